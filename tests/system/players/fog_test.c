// Plays seeded matches of the shooter, and judges every message that each player receives.
//
// The judge knows the world as a backend does, and applies docs/visibility.md with geometry of its own. The
// backend adds secrets of every kind to those of the game.

#include "test_server.h"

#include "message.h"
#include "mirror.h"
#include "prng.h"
#include "vec2.h"

#include <stdio.h>
#include <string.h>

enum { PLAYERS = 16, TICKS = 400, MAX_IDS = 4096, MAX_WALLS = 16 };

#define CANARY "classified" // in all that no player may ever read
#define SLACK 0.05 // m by which a wall is taken to be smaller for what may be seen, and larger for what must

typedef struct {
    bool exists;
    uint32_t team;
    int owner; // a player's index, or -1
    pb_visibility visibility;
    double radius;
    vec2 position, velocity;
} fact;

typedef struct {
    wire *link;
    mirror mirror;
    uint32_t seat;
    uint64_t id;
} player;

typedef struct {
    wire *backend;
    player players[PLAYERS];
    fact now[MAX_IDS], before[MAX_IDS]; // as of this step and the last; a destroyed body keeps its last state
    uint32_t last_id;
    box2 walls[MAX_WALLS];
    size_t wall_count;
    uint64_t random;
    struct {
        size_t hidden, shown, left, destroyed, events, hits, refusals, properties, updates, neighbours;
    } judged;
} match;

// Geometry

// The share of the way from one point to another that is clear of the walls, each grown by `growth`.
static double clear_share(const match *self, vec2 from, vec2 to, double growth) {
    double share = 1;
    for (const box2 *wall = self->walls; wall < self->walls + self->wall_count; wall++) {
        double x[] = {(wall->lower.x - growth - from.x) / (to.x - from.x),
                      (wall->upper.x + growth - from.x) / (to.x - from.x)};
        double y[] = {(wall->lower.y - growth - from.y) / (to.y - from.y),
                      (wall->upper.y + growth - from.y) / (to.y - from.y)};
        double in = fmax(fmin(x[0], x[1]), fmin(y[0], y[1])), out = fmin(fmax(x[0], x[1]), fmax(y[0], y[1]));
        if (in <= out && out > 0)
            share = fmin(share, fmax(in, 0));
    }
    return share;
}

static vec2 go(const match *self, vec2 from, vec2 way, double factor, double growth) {
    return vec2_add_scaled(from, way,
                           factor * clear_share(self, from, vec2_add_scaled(from, way, factor), growth));
}

static vec2 across(vec2 from, vec2 to) {
    return vec2_scale(vec2_left(vec2_sub(to, from)), 1 / vec2_distance(from, to));
}

static bool has_clear_line(const match *self, const fact *seat, const fact *body, double growth) {
    vec2 aside = across(seat->position, body->position);
    for (int k = -1; k <= 1; k++) {
        if (clear_share(self, seat->position, vec2_add_scaled(body->position, aside, k * body->radius),
                        growth) == 1)
            return true;
    }
    return false;
}

static bool is_in_plain_sight(const match *self, const fact *seat, const fact *body) {
    return has_clear_line(self, seat, body, SLACK);
}

static bool could_glimpse(const match *self, const fact *seat, const fact *body) {
    static const double moments[] = {0, 0.15, -0.1}, steps_aside[] = {0, 0.25, -0.25};
    if (has_clear_line(self, seat, body, -SLACK))
        return true;
    for (size_t i = 0; i < COUNT_OF(moments) * COUNT_OF(steps_aside); i++) {
        vec2 eye = go(self, seat->position, seat->velocity, moments[i / 3], 0);
        vec2 middle = go(self, body->position, body->velocity, moments[i / 3], 0),
             aside = across(eye, middle);
        eye = go(self, eye, aside, steps_aside[i % 3], -SLACK / 2);
        for (int k = -30; k <= 30; k++) {
            if (clear_share(self, eye, go(self, middle, aside, (body->radius + 0.25) * k / 30, -SLACK / 2),
                            -SLACK) == 1)
                return true;
        }
    }
    return false;
}

// The rules

static bool owns(const match *self, const player *who, const fact *body) {
    return body->owner == who - self->players;
}

static bool is_allied(const match *self, const player *who, const fact *body) {
    return owns(self, who, body) || (body->team != 0 && body->team == self->now[who->seat].team);
}

static bool sees(const match *self, const player *who, const fact *facts, uint32_t id,
                 bool (*in_sight)(const match *, const fact *, const fact *)) {
    const fact *body = &facts[id];
    switch (body->visibility) {
    case PB_VISIBILITY_EVERYONE:
        return true;
    case PB_VISIBILITY_TEAM:
        return is_allied(self, who, body);
    case PB_VISIBILITY_OWNER:
        return owns(self, who, body);
    case PB_VISIBILITY_LINE_OF_SIGHT:
        return is_allied(self, who, body) || in_sight(self, &facts[who->seat], body);
    default:
        return false;
    }
}

// A message may be from before the step or from after it.
static void require_known(const match *self, const player *who, uint32_t id, const char *where) {
    assert_in_range(id, 1, self->last_id);
    const fact *seat = &self->now[who->seat], *body = &self->now[id];
    require(
        sees(self, who, self->now, id, could_glimpse) ||
            (self->before[id].exists && sees(self, who, self->before, id, could_glimpse)),
        "seat %u at (%g, %g) going (%g, %g) learnt of body %u at (%g, %g) going (%g, %g) by %s at tick %ju",
        who->seat, seat->position.x, seat->position.y, seat->velocity.x, seat->velocity.y, id,
        body->position.x, body->position.y, body->velocity.x, body->velocity.y, where,
        (uintmax_t)who->mirror.view.tick);
}

static void judge_properties(match *self, const player *who, const pb_property_changes *changes) {
    const fact *body = &self->now[changes->body];
    for (size_t i = 0; i < changes->n_values; i++) {
        const char *name = changes->values[i]->key;
        bool for_team = strcmp(name, "forTeam") == 0 || strcmp(name, "health") == 0,
             for_owner = strcmp(name, "forOwner") == 0;
        assert_string_not_equal(name, "shooter"); // The game keeps that for backends.
        assert_true((!for_team || is_allied(self, who, body)) && (!for_owner || owns(self, who, body)));
        self->judged.properties += for_team || for_owner;
    }
}

// The mirror refuses a snapshot that says anything of a body that it does not hold, so those are all there
// are.
static void judge_snapshot(match *self, player *who, pb_snapshot *snapshot) {
    fault why;
    require(mirror_apply(&who->mirror, snapshot, &why), "%s", why.message);
    const detent_world *view = &who->mirror.view;
    for (size_t i = 0; i < view->body_count; i++)
        require_known(self, who, view->bodies[i].id, "a snapshot");
    for (size_t i = 0; i < view->destroyed.count; i++) {
        require_known(self, who, view->destroyed.ids[i], "its removal");
        assert_false(self->now[view->destroyed.ids[i]].exists);
    }
    for (size_t i = 0; i < snapshot->n_added_bodies; i++) {
        const pb_body *body = snapshot->added_bodies[i]->body;
        assert_true(PB_GET(body, visibility, 0) == PB_VISIBILITY_EVERYONE ||
                    PB_HAS(snapshot->added_bodies[i], prefab) || !body->position);
    }
    for (size_t i = 0; i < snapshot->n_properties; i++)
        judge_properties(self, who, snapshot->properties[i]);
    self->judged.left += view->left.count;
    self->judged.destroyed += view->destroyed.count;
}

static bool names_a_body(const ProtobufCFieldDescriptor *field) {
    static const char *const names[] = {"body",     "body_a", "body_b", "bodies",    "sensor", "ground",
                                        "obstacle", "seat",   "owned",  "platforms", "parent", "carrier"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (field->type == PROTOBUF_C_TYPE_UINT32 && strcmp(field->name, names[i]) == 0)
            return true;
    }
    return false;
}

// Goes by the schema, so that it covers kinds of event and reply that are yet to be added.
static void judge_fields(const match *self, const player *who, const ProtobufCMessage *message) {
    assert_int_equal(message->n_unknown_fields, 0);
    for (unsigned index = 0; index < message->descriptor->n_fields; index++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[index];
        field_values values = field_values_of(message, field);
        for (size_t i = 0; i < values.count; i++) {
            if (field->type == PROTOBUF_C_TYPE_MESSAGE)
                judge_fields(self, who, ((ProtobufCMessage **)values.first)[i]);
            else if (names_a_body(field) && ((uint32_t *)values.first)[i] != 0)
                require_known(self, who, ((uint32_t *)values.first)[i], message->descriptor->name);
        }
    }
}

static void judge_prediction(match *self, const player *who, const pb_prediction *prediction) {
    arena memory = {0};
    const pb_saved_world *state =
        message_decode(&pb_saved_world_descriptor, prediction->state.data, prediction->state.len, &memory);
    judge_fields(self, who, &state->base);
    for (size_t i = 0; i < state->n_bodies; i++) {
        assert_non_null(id_table_find(&who->mirror.bodies, state->bodies[i]->id));
        assert_int_equal(state->bodies[i]->n_properties, 0);
    }
    self->judged.neighbours += state->n_bodies - prediction->n_owned;
    arena_free(&memory);
}

// Returns the answer, having judged it and all that came before it.
static const pb_server_message *hear(match *self, player *who, uint32_t seq) {
    for (;;) {
        const pb_server_message *message = wire_next(who->link);
        buffer bytes = {0};
        message_encode(&bytes, &message->base);
        assert_null(memmem(bytes.data, bytes.size, CANARY, strlen(CANARY)));
        buffer_free(&bytes);
        judge_fields(self, who, &message->base);
        if (message->kind_case == PB_SERVER_MESSAGE_KIND_SNAPSHOT)
            judge_snapshot(self, who, message->snapshot);
        if (message->kind_case == PB_SERVER_MESSAGE_KIND_PREDICTION)
            judge_prediction(self, who, message->prediction);
        self->judged.events += message->kind_case == PB_SERVER_MESSAGE_KIND_EVENT;
        if (message->seq == seq)
            return message;
    }
}

// A server that sent nothing would keep every secret.
static void judge_view(match *self, const player *who) {
    for (uint32_t id = 1; id <= self->last_id; id++) {
        const fact *body = &self->now[id];
        bool has = id_table_find(&who->mirror.bodies, id);
        require(has ? body->exists && sees(self, who, self->now, id, could_glimpse)
                    : !body->exists || !sees(self, who, self->now, id, is_in_plain_sight),
                "the player in seat %u %s body %u at tick %ju", who->seat, has ? "has" : "lacks", id,
                (uintmax_t)who->mirror.view.tick);
        if (body->exists && body->visibility == PB_VISIBILITY_LINE_OF_SIGHT && !is_allied(self, who, body))
            ++*(has ? &self->judged.shown : &self->judged.hidden);
    }
}

// The backend

static void learn_body(match *self, const pb_body_info *info) {
    const pb_body *body = info->body;
    const pb_shape *shape = body->shapes[0];
    assert_true(info->id < MAX_IDS && body->n_shapes == 1);
    self->last_id = info->id > self->last_id ? info->id : self->last_id;
    self->now[info->id] =
        (fact){true, PB_GET(body, team, 0), -1, PB_GET(body, visibility, 0),
               .radius = shape->geometry_case == PB_SHAPE_GEOMETRY_CIRCLE ? shape->circle->radius : 0};
    if (!PB_GET(shape, opaque, false))
        return;
    assert_true(shape->geometry_case == PB_SHAPE_GEOMETRY_BOX && body->angle == 0 &&
                self->wall_count < MAX_WALLS);
    self->walls[self->wall_count++] = box2_around(vec2_of(body->position->x, body->position->y),
                                                  vec2_of(shape->box->width / 2, shape->box->height / 2));
}

static const pb_reply *learn(match *self, uint32_t seq) {
    const pb_server_message *message;
    while ((message = wire_next(self->backend))->seq != seq) {
        const pb_snapshot *news =
            message->kind_case == PB_SERVER_MESSAGE_KIND_SNAPSHOT ? message->snapshot : PB_NEW(snapshot);
        for (size_t i = 0; i < news->n_added_bodies; i++)
            learn_body(self, news->added_bodies[i]);
        for (size_t i = 0; i < news->n_updated_bodies; i++)
            self->now[news->updated_bodies[i]->id].visibility =
                PB_GET(news->updated_bodies[i]->body, visibility, 0);
        self->judged.updates += news->n_updated_bodies;
        for (size_t i = 0; i < news->n_removed_bodies; i++)
            self->now[news->removed_bodies[i]].exists = false;
        for (size_t i = 0; i < news->n_ids; i++) {
            self->now[news->ids[i]].position = vec2_of(news->x[i], news->y[i]);
            self->now[news->ids[i]].velocity = vec2_of(news->velocity_x[i], news->velocity_y[i]);
        }
        assert_false(message->kind_case == PB_SERVER_MESSAGE_KIND_EVENT &&
                     message->event->kind_case == PB_EVENT_KIND_WORLD_FAULTED);
    }
    assert_matches(message, "'reply': {}");
    return message->reply;
}

#define BACKEND(self, ...) learn(self, wire_send((self)->backend, __VA_ARGS__))

static void add_a_secret(match *self) {
    static const char *const audiences[][2] = {
        {"team", "forTeam"}, {"owner", "forOwner"}, {"backend", CANARY}};
    static const char *const visibilities[] = {"team", "owner", "nobody"};
    const player *who = &self->players[prng_below(&self->random, PLAYERS)];
    unsigned kind = prng_below(&self->random, 3);
    BACKEND(self, "'setProperties': {'body': %u, 'values': {'%s': %u}, 'audience': '%s'}", who->seat,
            audiences[kind][1], prng_below(&self->random, 100), audiences[kind][0]);
    vec2 place = self->now[who->seat].position;
    uint32_t id = BACKEND(self,
                          "'spawn': {'visibility': '%s', 'team': %u, 'userData': '%s', 'lifetime': 90, "
                          "'position': {'x': %g, 'y': %g},"
                          "'shapes': [{'circle': {'radius': 0.3}, 'sensor': %s}]}",
                          visibilities[kind], self->now[who->seat].team, kind == 2 ? CANARY : "",
                          place.x + 0.7, place.y, prng_below(&self->random, 2) ? "true" : "false")
                      ->body_id;
    if (kind == 1) {
        BACKEND(self, "'giveBody': {'body': %u, 'player': %ju}", id, (uintmax_t)who->id);
        self->now[id].owner = (int)(who - self->players);
    }
}

// The players

static void pry(match *self, player *who) {
    static const char *const requests[] = {"'explain': {'body': %u}", "'subscribeTelemetry': {'body': %u}",
                                           "'query': {'point': {}, 'ignore': [%u]}",
                                           "'input': {'targetAngle': {'track': %u}}"};
    self->judged.hits +=
        hear(self, who, wire_send(who->link, "'query': {'circle': {'radius': 99}, 'sensors': true}"))
            ->reply->hits->n_hits;
    hear(self, who, wire_send(who->link, "'explain': {'body': %u}", who->seat));
    uint32_t ids[] = {self->players[prng_below(&self->random, PLAYERS)].seat, self->last_id, MAX_IDS};
    const char *request = requests[prng_below(&self->random, COUNT_OF(requests))];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        if (ids[i] < MAX_IDS &&
            (!self->now[ids[i]].exists || sees(self, who, self->now, ids[i], could_glimpse)))
            continue;
        const char *blank = strstr(request, "%u");
        assert_matches(
            hear(self, who,
                 wire_send(who->link, "%.*s%u%s", (int)(blank - request), request, ids[i], blank + 2)),
            "'error': {'code': 'permissionDenied', 'message': 'is not a body that you can see'}");
        self->judged.refusals += ids[i] < MAX_IDS;
    }
}

static vec2 way_to_nearest_enemy(const match *self, const player *who) {
    vec2 nearest = {INFINITY, 0};
    for (const player *other = self->players; other < self->players + PLAYERS; other++) {
        vec2 way = vec2_sub(self->now[other->seat].position, self->now[who->seat].position);
        if (!is_allied(self, who, &self->now[other->seat]) && vec2_length(way) < vec2_length(nearest))
            nearest = way;
    }
    return nearest;
}

static void steer(match *self, player *who) {
    vec2 aim = way_to_nearest_enemy(self, who);
    vec2 way = vec2_rotate(vec2_of(8, 0), atan2(aim.y, aim.x) + prng_uniform(&self->random, -2, 2));
    wire_queue(who->link,
               "'input': {'targetVelocity': {'velocity': {'x': %g, 'y': %g}}, 'targetAngle': {'angle': %g}, "
               "'buttons': %u}",
               way.x, way.y, atan2(aim.y, aim.x), prng_below(&self->random, 4));
}

static void start(match *self, test_server *test, const char *world) {
    self->backend = test_server_connect(test);
    wire_ask(self->backend, "'world': '%s', 'createWorld': {'paused': true, 'builtinScene': 'shooter'}",
             world);
    BACKEND(self, "'world': '%s', 'join': {}", world);
    BACKEND(self, "'setProperties': {'values': {'" CANARY "': 1}, 'audience': 'backend'}");
    for (uint32_t id = 1, i = 0; i < PLAYERS; id++) {
        if (self->now[id].team == 0)
            continue;
        player *who = &self->players[i];
        char subject[8];
        snprintf(subject, sizeof subject, "p%u", i);
        *who = (player){.link = test_server_connect_as(test, "player", subject, world), .seat = id};
        self->now[id].owner = (int)i;
        mirror_init(&who->mirror);
        who->mirror.view.joined = true;
        uint32_t seq = wire_send(who->link, "'join': {'seat': %u, 'compact': %s, 'prefabs': %s}", id,
                                 i & 2 ? "true" : "false", i & 4 ? "true" : "false");
        who->id = hear(self, who, seq)->reply->joined->player->id;
        hear(self, who, wire_send(who->link, "'subscribe': {}"));
        if (i & 1)
            hear(self, who, wire_send(who->link, "'predict': {}"));
        i++;
    }
}

static void play_a_tick(match *self) {
    memcpy(self->before, self->now, (self->last_id + 1) * sizeof *self->now);
    BACKEND(self, "'step': {}");
    if (prng_below(&self->random, 10) == 0)
        add_a_secret(self);
    for (player *who = self->players; who < self->players + PLAYERS; who++) {
        hear(self, who, wire_send(who->link, "'ping': {}"));
        judge_view(self, who);
        if (prng_below(&self->random, 40) == 0)
            pry(self, who);
    }
    for (player *who = self->players; who < self->players + PLAYERS; who++) {
        if (prng_below(&self->random, 10) == 0) {
            steer(self, who);
            hear(self, who, wire_send(who->link, "'ping': {}"));
        }
    }
}

static void no_player_is_sent_what_it_may_not_know(void **state) {
    const char *wanted = getenv("DETENT_MATCHES");
    for (uint64_t seed = 1; seed <= (wanted ? strtoul(wanted, NULL, 10) : 2); seed++) {
        match *self = alloc(sizeof *self);
        char world[32];
        snprintf(world, sizeof world, "match%ju", (uintmax_t)seed);
        self->random = seed;
        start(self, *state, world);
        for (int tick = 0; tick < TICKS; tick++)
            play_a_tick(self);
        print_message("Seed %ju: %zu sightings and %zu concealments, %zu left, %zu destroyed, %zu events, "
                      "%zu hits, %zu refusals, %zu private values.\n",
                      (uintmax_t)seed, self->judged.shown, self->judged.hidden, self->judged.left,
                      self->judged.destroyed, self->judged.events, self->judged.hits, self->judged.refusals,
                      self->judged.properties);
        assert_true(self->judged.shown > 1000 && self->judged.hidden > 1000 && self->judged.left > 100 &&
                    self->judged.destroyed > 100);
        assert_true(self->judged.events > 100 && self->judged.hits > 100 && self->judged.refusals > 10 &&
                    self->judged.properties > 10);
        assert_true(self->judged.updates > 0); // Someone has died.
        assert_true(self->judged.neighbours > 100);
        wire_ask(self->backend, "'destroyWorld': {}");
        for (player *who = self->players; who < self->players + PLAYERS; who++) {
            mirror_free(&who->mirror);
            wire_close(who->link);
        }
        free(self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST_WITH(no_player_is_sent_what_it_may_not_know, "--max-player-rate", "1000000"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
