#include "roles.h"

#include "spelling.h"

#define TRUE(name)                                                                                           \
    { "property:" name, SELECT_PROPERTY, name, NULL, false }
#define FALSE(name)                                                                                          \
    { name " is false", SELECT_FALSE, name, NULL, false }
#define TEXT(name, value)                                                                                    \
    { name " " value, SELECT_TEXT, name, value, false }
#define CLASS(name)                                                                                          \
    { "class:" name, SELECT_CLASS, name, NULL, false }
#define COLLISION_LAYER                                                                                      \
    { "the layer's name", SELECT_LAYER_WORD, "collision", NULL, false }

// In each table, the first row that matches applies.

// These hold for whatever is taken, by any rule.
static const role_rule own_keys[] = {
    {ROLE_SENSOR, TRUE("sensor")},
    {ROLE_SENSOR, TRUE("isSensor")},
    {ROLE_SENSOR, TEXT("collisionType", "passive")}, // Excalibur
    {ROLE_ONE_WAY, TRUE("oneWay")},
};

// These are taken whatever the selectors are.
static const role_rule moving[] = {
    {ROLE_SOLID, TRUE("character")},
    {ROLE_SOLID, TRUE("seat")},
    {ROLE_SOLID, TEXT("bodyType", "dynamic")},
    {ROLE_SOLID, TEXT("bodyType", "kinematic")},
    {ROLE_SOLID, TEXT("collisionType", "active")}, // Excalibur
};

static const role_rule conventions[] = {
    {ROLE_SOLID, {"bodyType", SELECT_TEXT, "bodyType", NULL, false}}, // Tiled's Sticker Knight
    {ROLE_SOLID, TRUE("collides")},                                   // Phaser
    {ROLE_SOLID, TEXT("collisionType", "fixed")},                     // Excalibur
    {ROLE_NONE, TEXT("collisionType", "preventCollision")},
    {ROLE_SOLID, TRUE("solid")},
    {ROLE_SOLID, CLASS("boxCollider")},
    {ROLE_SOLID, CLASS("circleCollider")},
    {ROLE_NONE, FALSE("collides")},
    {ROLE_NONE, FALSE("solid")},
    {ROLE_SOLID, COLLISION_LAYER}, // melonJS
};

static const selector floating = TRUE("floating");                                     // Sticker Knight
static const selector platform = CLASS("platform"), collision_layer = COLLISION_LAYER; // melonJS

#define FIRST_MATCH(table, it) first_match(table, COUNT_OF(table), it)

static verdict first_match(const role_rule *rules, size_t count, const subject *it) {
    for (size_t i = 0; i < count; i++) {
        if (selector_matches(&rules[i].by, it))
            return (verdict){rules[i].role, rules[i].by.text, false};
    }
    return (verdict){0};
}

bool roles_is_moving(const subject *it) {
    return FIRST_MATCH(moving, it).role != ROLE_NONE;
}

static bool is_about(const role_rule *rules, size_t count, const char *property) {
    for (size_t i = 0; i < count; i++) {
        const selector *by = &rules[i].by;
        if (by->kind != SELECT_CLASS && by->kind != SELECT_LAYER_WORD && spelling_matches(property, by->name))
            return true;
    }
    return false;
}

bool roles_heed(const char *property) {
    return is_about(own_keys, COUNT_OF(own_keys), property) ||
           is_about(conventions, COUNT_OF(conventions), property);
}

roles roles_create(const tiled_map *map, const role_rule *given, size_t count) {
    roles self = {given, count, .use_conventions = true, .use_tile_shapes = true};
    for (size_t i = 0; i < count; i++)
        self.use_conventions &= given[i].role != ROLE_SOLID;
    // A map that marks whole layers as solid means its other layers as scenery, whatever tiles they have.
    for (size_t i = 0; i < map->layers.count; i++) {
        subject layer = {.layer = map->layers.items[i]};
        self.use_tile_shapes &=
            layer.layer->chunk_count == 0 || FIRST_MATCH(conventions, &layer).role == ROLE_NONE;
    }
    return self;
}

static verdict by_convention(const roles *self, const subject *it) {
    if (it->layer->has_parallax)
        return (verdict){ROLE_NONE, "it has parallax", false};
    verdict found = FIRST_MATCH(own_keys, it);
    if (!found.reason)
        found = FIRST_MATCH(conventions, it);
    if (!found.reason && it->shape && self->use_tile_shapes)
        found = (verdict){ROLE_SOLID, "tile-shapes", false};
    if (found.role == ROLE_SOLID && selector_matches(&floating, it))
        return (verdict){ROLE_ONE_WAY, floating.text, false};
    if (found.role == ROLE_SOLID && selector_matches(&platform, it) && selector_matches(&collision_layer, it))
        return (verdict){ROLE_ONE_WAY, platform.text, false};
    return found;
}

verdict roles_decide(const roles *self, const subject *it) {
    verdict found = {0};
    for (size_t i = 0; i < self->given_count; i++) {
        const role_rule *rule = &self->given[i];
        if (rule->role > found.role && selector_matches(&rule->by, it))
            found = (verdict){rule->role, rule->by.text, false};
    }
    if (found.role == ROLE_NONE && self->use_conventions)
        found = by_convention(self, it);
    if (found.role == ROLE_NONE && roles_is_moving(it))
        found = (verdict){ROLE_SOLID, FIRST_MATCH(moving, it).reason, .unasked = true};
    verdict own = FIRST_MATCH(own_keys, it);
    own.unasked = found.unasked;
    return found.role == ROLE_SOLID && own.role != ROLE_NONE ? own : found;
}
