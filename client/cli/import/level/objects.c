#include "objects.h"

#include "bounds.h"
#include "keys.h"
#include "lift.h"
#include "shapes.h"
#include "spelling.h"

#include <string.h>

#define CHARACTER_WIDTH 0.6 // m
#define CHARACTER_HEIGHT 1.8

typedef struct {
    subject it;
    tiled_figures figures; // from `position`, before the rotation
    tiled_figure whole;
    point position; // px
    double rotation;
    json_t *keys;
    bool is_dynamic;
} body_plan;

static subject subject_of(const body_plan *plan, const tiled_figure *figure) {
    subject it = plan->it;
    it.shape = figure->shape;
    return it;
}

// Each of a tile's shapes has a role of its own. The first that is taken speaks for the body.
static verdict decide(draft *scene, const body_plan *plan) {
    verdict first = {0};
    for (size_t i = 0; i < plan->figures.count; i++) {
        subject it = subject_of(plan, &plan->figures.items[i]);
        verdict each = report_decide(scene->said, &scene->rules, &it);
        first = first.role == ROLE_NONE ? each : first;
    }
    return first;
}

static bool has_type(json_t *keys, const char *type) {
    const char *given = json_string_value(json_object_get(keys, "type"));
    return given && spelling_matches(given, type);
}

// A point that is a seat can only be meant as a character.
static bool read_keys(draft *scene, body_plan *plan) {
    fault why;
    json_t *keys = plan->keys = keys_of_body(&plan->it, &why);
    if (!keys)
        return draft_refuse_property(scene, &plan->it, &why);
    bool is_seat = json_is_true(json_object_get(keys, "seat"));
    if (is_seat && plan->whole.kind == TILED_POINT && !json_object_get(keys, "character"))
        json_object_set_new(keys, "character", json_object());
    bool is_character = json_object_get(keys, "character") != NULL;
    const char *type = has_type(keys, "kinematic") ? "kinematic"
                       : has_type(keys, "static") || !(is_character || roles_is_moving(&plan->it))
                           ? "static"
                           : "dynamic";
    json_object_set_new(keys, "type", json_string(type));
    plan->is_dynamic = has_type(keys, "dynamic");
    if (is_character && !plan->is_dynamic)
        return report_error(scene->said, &plan->it, "a character's bodyType must be dynamic");
    return !is_seat || !has_type(keys, "static") ||
           report_error(scene->said, &plan->it, "a seat's bodyType cannot be static");
}

// It stands on a point, and fills a rectangle or an ellipse. Shapes that were drawn for it stay as they are.
static void shape_character(const draft *scene, body_plan *plan) {
    tiled_figure *figure = &plan->figures.items[0];
    if (figure->kind == TILED_POINT) {
        point size = point_scale((point){CHARACTER_WIDTH, CHARACTER_HEIGHT}, 1 / scene->scale);
        plan->whole = *figure =
            (tiled_figure){TILED_CAPSULE, size, .place = transform_shift((point){-size.x / 2, -size.y})};
    } else if (!figure->shape && (figure->kind == TILED_RECTANGLE || figure->kind == TILED_ELLIPSE)) {
        extent around = tiled_figure_extent(figure);
        *figure = (tiled_figure){TILED_CAPSULE, point_sub(around.high, around.low),
                                 .place = transform_shift(around.low)};
    }
}

// A one-way shape holds from above however it was turned, so its body must not turn with it.
static bool stays_upright(const draft *scene, const body_plan *plan) {
    bool upright = json_object_get(plan->keys, "character") != NULL;
    for (size_t i = 0; i < plan->figures.count; i++) {
        subject it = subject_of(plan, &plan->figures.items[i]);
        upright |= roles_decide(&scene->rules, &it).role == ROLE_ONE_WAY;
    }
    return upright;
}

static bool check_size(draft *scene, const body_plan *plan, const tiled_figure *figure) {
    tiled_figure outer = *figure; // A curve may bulge past the corners of its path.
    if (figure->kind == TILED_ELLIPSE || figure->kind == TILED_CAPSULE)
        outer.kind = TILED_RECTANGLE;
    extent around = tiled_figure_extent(&outer);
    double across = point_distance(around.low, around.high);
    return draft_check_reach(scene, &plan->it, fmax(extent_reach(around), across / 2)) &&
           (has_type(plan->keys, "static") || across <= 2 * MAX_RADIUS ||
            report_error(scene->said, &plan->it,
                         "it is %g m across, and a shape that moves can be %g m; raise --pixels-per-metre",
                         across, 2 * MAX_RADIUS));
}

static bool add_shapes(draft *scene, const body_plan *plan, transform to_body, shape_writer *out) {
    for (size_t i = 0; i < plan->figures.count; i++) {
        tiled_figure figure = plan->figures.items[i];
        subject it = subject_of(plan, &figure);
        out->role = roles_decide(&scene->rules, &it).role;
        if (out->role == ROLE_NONE || tiled_figure_is_marker(&figure))
            continue;
        figure.place = transform_then(figure.place, to_body);
        if (!check_size(scene, plan, &figure))
            return false;
        fault why;
        if (!(out->material = keys_of_shape(&it, &why)))
            return draft_refuse_property(scene, &it, &why);
        shapes_add_figure(out, &figure);
        json_decref(out->material);
    }
    return !out->is_dynamic || out->parts <= MAX_DYNAMIC_PARTS ||
           report_error(scene->said, &plan->it, "it needs %zu convex pieces, and a dynamic body can have %d",
                        out->parts, MAX_DYNAMIC_PARTS);
}

static void limit_user_data(draft *scene, const body_plan *plan, json_t *body) {
    if (json_string_length(json_object_get(body, "userData")) > MAX_USER_DATA) {
        report_note(scene->said, &plan->it, "left out its userData, which would be over %d bytes",
                    MAX_USER_DATA);
        json_object_del(body, "userData");
    }
}

// The other end is a static body with no shapes, so that this one still collides with all of the level.
static bool add_joint(draft *scene, const body_plan *plan, json_t *body) {
    fault why;
    json_t *keys = keys_of_joint(&plan->it, &why);
    if (!keys)
        return draft_refuse_property(scene, &plan->it, &why);
    bool wanted = json_object_get(keys, "revolute") || json_object_get(keys, "prismatic");
    if (wanted && plan->is_dynamic) {
        json_t *mount = json_pack("{sosssO}", "name", draft_name(scene, "mount"), "type", "static",
                                  "position", json_object_get(body, "position"));
        json_t *joint = json_pack("{sOsO}", "bodyA", json_object_get(mount, "name"), "bodyB",
                                  draft_refer_to(scene, body, "mounted"));
        json_object_update(joint, keys);
        json_array_append_new(scene->bodies, mount);
        json_array_append_new(scene->joints, joint);
    }
    json_decref(keys);
    return !wanted || plan->is_dynamic ||
           report_error(scene->said, &plan->it, "it has a joint, so its bodyType must be dynamic");
}

// Takes the reference to the shapes.
static bool write_body(draft *scene, const body_plan *plan, point position, double angle, json_t *shapes) {
    json_t *body = json_object();
    json_array_append_new(scene->bodies, body);
    if (plan->it.object && plan->it.object->tags.name[0])
        json_object_set_new(body, "name", draft_name(scene, plan->it.object->tags.name));
    json_object_set(body, "type", json_object_get(plan->keys, "type"));
    json_object_set_new(body, "position", keys_vector(position));
    if (angle != 0)
        json_object_set_new(body, "angle", keys_number(angle));
    json_object_update(body, plan->keys);
    limit_user_data(scene, plan, body);
    draft_add_properties(scene, &plan->it, body, keys_left_over(&plan->it));
    bool added = lift_add(scene, &plan->it, body, position) && add_joint(scene, plan, body);
    json_object_set_new(body, "shapes", shapes);
    return added;
}

// A body's origin is its middle, so that a game can draw its picture there.
static bool build(draft *scene, body_plan *plan) {
    if (json_object_get(plan->keys, "character"))
        shape_character(scene, plan);
    point middle = extent_center(tiled_figure_extent(&plan->whole));
    transform turn = transform_rotation(plan->rotation), to_body = transform_shift(point_scale(middle, -1));
    point position =
        transform_point(draft_to_world(scene), point_add(plan->position, transform_point(turn, middle)));
    bool upright = stays_upright(scene, plan);
    to_body = transform_then(upright ? transform_then(to_body, turn) : to_body, draft_to_world(scene));

    shape_writer out = {.list = json_array(), .is_dynamic = plan->is_dynamic};
    bool built = draft_check_reach(scene, &plan->it, extent_reach((extent){position, position})) &&
                 add_shapes(scene, plan, to_body, &out) &&
                 draft_check_parts(scene, scene->parts += out.parts);
    if (built && out.parts == 0 && plan->is_dynamic)
        report_note(scene->said, &plan->it, "left out, because a dynamic body needs a shape with an area");
    else if (built && out.parts == 0 && out.dropped > 0)
        report_note(scene->said, &plan->it, "left out, because it is under %g m across", MIN_EDGE);
    else if (built)
        built = write_body(scene, plan, position, upright ? 0 : -remainder(plan->rotation, 2 * M_PI),
                           json_incref(out.list));
    json_decref(out.list);
    return built;
}

// Frees the plan.
static bool add_body(draft *scene, body_plan *plan) {
    verdict decided = decide(scene, plan);
    report_count(scene->said, &plan->it, decided, 1);
    bool added = decided.role == ROLE_NONE || (read_keys(scene, plan) && build(scene, plan));
    free(plan->figures.items);
    json_decref(plan->keys);
    return added;
}

bool objects_add_layer(draft *scene, const tiled_layer *layer) {
    for (size_t i = 0; i < layer->objects.count; i++) {
        const tiled_object *object = &layer->objects.items[i];
        body_plan plan = {.it = {.object = object, .tile = object->tile, .layer = layer},
                          .position = point_add(layer->offset, object->position),
                          .rotation = object->rotation};
        plan.whole = tiled_object_figures(object, &plan.figures);
        if (!add_body(scene, &plan))
            return false;
    }
    return true;
}

bool objects_add_cell(draft *scene, const subject *it, uint32_t flips, point corner) {
    body_plan plan = {.it = *it, .position = corner};
    plan.whole = tiled_cell_figures(scene->map, it->tile, flips, &plan.figures);
    return add_body(scene, &plan);
}
