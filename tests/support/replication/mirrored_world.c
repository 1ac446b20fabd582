#include "mirrored_world.h"

#include "characters.h"
#include "frame.h"
#include "json_map.h"
#include "message.h"
#include "pendulums.h"

void mirrored_world_open(mirrored_world *self, sim *world) {
    *self = (mirrored_world){.world = world};
    publisher_init(&self->publisher, world, 0);
}

void mirrored_world_close(mirrored_world *self) {
    for (viewer *each = self->viewers; each < self->viewers + MAX_VIEWERS; each++) {
        if (each->present)
            mirrored_world_leave(self, each);
    }
    publisher_free(&self->publisher);
    buffer_free(&self->last);
    sim_destroy(self->world);
}

bool mirrored_world_read_interest(const mirrored_world *self, uint32_t seat, const char *json, interest *out,
                                  fault *why) {
    char *text = alloc_string(json);
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    json_t *parsed = json_loads(text, 0, NULL);
    require(parsed, "not JSON: %s", text);
    arena memory = {0};
    const pb_interest *source = json_map_read(&pb_interest_descriptor, parsed, &memory, why);
    bool valid = source && interest_read(self->world, source, seat != 0, seat, out, why);
    arena_free(&memory);
    json_decref(parsed);
    free(text);
    return valid;
}

static __attribute__((format(printf, 3, 0))) interest
format_interest(const mirrored_world *self, uint32_t seat, const char *json, va_list arguments) {
    char text[512];
    vsnprintf(text, sizeof text, json, arguments);
    interest wanted;
    fault why;
    require(mirrored_world_read_interest(self, seat, text, &wanted, &why), "%s", fault_describe(&why).text);
    return wanted;
}

void mirrored_world_add(mirrored_world *self, viewer *each, reader_profile profile, const interest *wanted) {
    *each = (viewer){.present = true};
    mirror_init(&each->mirror);
    each->mirror.view.joined = true;
    publisher_add(&self->publisher, &each->reader, profile, wanted);
}

static viewer *vacant_place(mirrored_world *self) {
    viewer *each = self->viewers;
    while (each->present)
        require(++each < self->viewers + MAX_VIEWERS, "too many viewers");
    return each;
}

viewer *mirrored_world_join(mirrored_world *self, bool compact, uint32_t seat, const char *json, ...) {
    va_list arguments;
    va_start(arguments, json);
    interest wanted = format_interest(self, seat, json, arguments);
    va_end(arguments);
    viewer *each = vacant_place(self);
    mirrored_world_add(self, each, (reader_profile){.encoding.compact = compact ? COMPACT_NEWEST : 0},
                       &wanted);
    return each;
}

viewer *mirrored_world_enter(mirrored_world *self, encoding how, pb_role role, uint32_t seat) {
    interest wanted;
    assert_true(interest_read(self->world, NULL, role == PB_ROLE_PLAYER, seat, &wanted, &(fault){0}));
    viewer *each = vacant_place(self);
    const sim_player *player =
        role == PB_ROLE_PLAYER ? sim_join(self->world, ++self->last_client, role, "", seat) : NULL;
    mirrored_world_add(self, each, (reader_profile){how, role, player}, &wanted);
    return each;
}

void mirrored_world_set_interest(mirrored_world *self, viewer *each, const char *json, ...) {
    va_list arguments;
    va_start(arguments, json);
    interest wanted = format_interest(self, each->reader.interest.seat, json, arguments);
    va_end(arguments);
    publisher_set_interest(&self->publisher, &each->reader, &wanted);
}

void mirrored_world_leave(mirrored_world *self, viewer *each) {
    publisher_remove(&self->publisher, &each->reader);
    if (each->reader.profile.player)
        sim_leave(self->world, each->reader.profile.player, PB_LEAVE_REASON_LEFT);
    mirror_free(&each->mirror);
    each->present = false;
}

// Half a step of each kind, and a hair for the arithmetic; or zero for plain snapshots.
typedef struct {
    double length, angle, speed, angular_speed;
} slack;

static slack slack_of(const mirrored_world *self, const viewer *each) {
    compact_steps steps = sim_settings_of(self->world)->precision;
    double half = each->reader.profile.encoding.compact ? 0.5 + 1e-6 : 0;
    return (slack){half / steps.position, half * 2 * M_PI / steps.angle, half / steps.velocity,
                   half / steps.angular_velocity};
}

static void check_vehicle(const sim_entity *chassis, const detent_vehicle *seen, slack most) {
    const double single = most.length > 0 ? 1e-6 : 0; // It passes through a float on its way back.
    sim_vehicle_storage storage;
    const pb_vehicle_state *truth = sim_vehicle_state(chassis, &storage);
    assert_int_equal(seen->gear, truth->gear);
    assert_int_equal(seen->target_gear, truth->target_gear);
    assert_int_equal(seen->automatic, truth->automatic);
    assert_near(seen->engine_speed, truth->engine_speed, most.angular_speed + 100 * single);
    for (int i = 0; i < DETENT_WHEEL_COUNT; i++) {
        const pb_wheel_pose *wheel = truth->wheels[i];
        assert_near(seen->wheels[i].position.x, wheel->x, most.length + single);
        assert_near(seen->wheels[i].position.y, wheel->y, most.length + single);
        assert_near(seen->wheels[i].jounce, wheel->jounce, most.length + single);
        assert_near(seen->wheels[i].steer, wheel->steer, most.angle + single);
        assert_near(angle_wrap(seen->wheels[i].roll - wheel->roll), 0, most.angle + single);
        assert_int_equal(seen->wheels[i].grounded, wheel->grounded);
    }
}

static void check_body(const sim_entity *entity, const detent_body *seen, slack most) {
    sim_state truth = sim_body_state(entity);
    assert_near(seen->position.x, truth.x, most.length);
    assert_near(seen->position.y, truth.y, most.length);
    assert_near(angle_wrap(seen->angle - truth.angle), 0, most.angle);
    assert_near(seen->angle, 0, M_PI);
    assert_near(seen->velocity.x, truth.velocity_x, most.speed);
    assert_near(seen->velocity.y, truth.velocity_y, most.speed);
    assert_near(seen->angular_velocity, truth.angular_velocity, most.angular_speed);
    assert_int_equal(seen->asleep, truth.asleep);
    assert_int_equal(seen->vehicle != NULL, sim_body_is_vehicle(entity));
    if (seen->vehicle)
        check_vehicle(entity, seen->vehicle, most);
}

static void check_character(const viewer *each, const sim_entity *entity) {
    const detent_character *seen = mirror_find_character(&each->mirror, entity->id);
    assert_int_equal(seen != NULL, sim_body_is_character(entity));
    if (!seen)
        return;
    pb_character_state truth = sim_character_state(entity);
    assert_int_equal(seen->grounded, truth.grounded);
    assert_int_equal(seen->ground, viewer_body(each, truth.ground) ? truth.ground : 0);
}

// A mirror has a joint or a pendulum if, and only if, it has its bodies.
static void check_links(const mirrored_world *self, const viewer *each) {
    size_t joints = 0, pendulums = 0;
    const detent_world *seen = &each->mirror.view;
    for (size_t i = 0; i < sim_joint_count(self->world); i++) {
        const buffer *bytes = &sim_joint_at(self->world, i)->description;
        arena memory = {0};
        const pb_joint_info *info =
            message_decode(&pb_joint_info_descriptor, bytes->data, bytes->size, &memory);
        if (viewer_body(each, info->body_a) && viewer_body(each, info->body_b))
            require(joints < seen->joint_count && seen->joints[joints++].id == info->id, "no joint %u",
                    info->id);
        arena_free(&memory);
    }
    for (size_t i = 0; i < seen->body_count; i++) {
        const sim_entity *entity = sim_body_with_id(self->world, seen->bodies[i].id);
        pendulums += entity && sim_body_pendulum(entity);
    }
    assert_int_equal(seen->joint_count, joints);
    assert_int_equal(seen->pendulum_count, pendulums);
}

static bool plays(const viewer *each) {
    return each->reader.profile.player || each->reader.profile.role == PB_ROLE_PLAYER;
}

static bool owns(const viewer *each, const sim_entity *entity) {
    return each->reader.profile.player && sim_player_owns(each->reader.profile.player, entity->id);
}

static bool is_allied(const sim *world, const viewer *each, const sim_entity *entity) {
    const sim_player *player = each->reader.profile.player;
    const sim_entity *seat = player ? sim_body_with_id(world, player->seat) : NULL;
    return owns(each, entity) ||
           (seat && sim_body_team(seat) != 0 && sim_body_team(seat) == sim_body_team(entity));
}

static bool must_see(const sim *world, const viewer *each, const sim_entity *entity) {
    switch (plays(each) ? sim_body_visibility(entity) : PB_VISIBILITY_EVERYONE) {
    case PB_VISIBILITY_EVERYONE:
        return true;
    case PB_VISIBILITY_OWNER:
        return owns(each, entity);
    case PB_VISIBILITY_NOBODY:
        return false;
    default:
        return is_allied(world, each, entity);
    }
}

static bool may_read(const sim *world, const viewer *each, const sim_entity *entity, pb_audience audience) {
    if (!plays(each))
        return audience != PB_AUDIENCE_BACKEND || each->reader.profile.role != PB_ROLE_SPECTATOR;
    if (!entity)
        return audience == PB_AUDIENCE_EVERYONE;
    return audience == PB_AUDIENCE_EVERYONE ||
           (audience == PB_AUDIENCE_TEAM && is_allied(world, each, entity)) ||
           (audience == PB_AUDIENCE_OWNER && owns(each, entity));
}

// `entity` is null for the world's.
static void check_properties(const sim *world, const viewer *each, const sim_entity *entity) {
    const sim_properties *truth = entity ? sim_body_properties(entity) : sim_world_properties(world);
    detent_properties seen = property_table_list(&each->mirror.properties, truth->body);
    size_t count = 0;
    for (size_t i = 0; i < truth->list.count; i++) {
        const sim_property *wanted = &truth->list.items[i];
        if (!may_read(world, each, entity, wanted->audience))
            continue;
        require(count < seen.count, "body %u lacks \"%s\"", truth->body, wanted->name);
        const detent_property *got = &seen.items[count++];
        assert_string_equal(got->name, wanted->name);
        if (wanted->value.kind_case == PB_PROPERTY_VALUE_KIND_TEXT)
            assert_true(got->value.kind == DETENT_VALUE_TEXT &&
                        strcmp(got->value.text, wanted->value.text) == 0);
        else if (wanted->value.kind_case == PB_PROPERTY_VALUE_KIND_NUMBER)
            assert_true(got->value.kind == DETENT_VALUE_NUMBER && got->value.number == wanted->value.number);
        else
            assert_true(got->value.kind == DETENT_VALUE_BOOLEAN &&
                        got->value.boolean == !!wanted->value.boolean);
    }
    assert_int_equal(seen.count, count);
}

static void check_mirror(const mirrored_world *self, const viewer *each, bool complete) {
    const detent_world *seen = &each->mirror.view;
    assert_int_equal(seen->tick, sim_tick(self->world));
    check_properties(self->world, each, NULL);
    for (const detent_body *body = seen->bodies; body < seen->bodies + seen->body_count; body++) {
        const sim_entity *entity = sim_body_with_id(self->world, body->id);
        if (!entity && body->updated == seen->tick && feed_find(each->reader.source, body->id)->posthumous)
            continue;
        require(entity, "the mirror still has body %u", body->id);
        require(must_see(self->world, each, entity) ||
                    sim_body_visibility(entity) == PB_VISIBILITY_LINE_OF_SIGHT,
                "the mirror has body %u, which is hidden from it", body->id);
        assert_int_equal(mirror_find_extras(&each->mirror, body->id)->team, sim_body_team(entity));
        if (complete || ids_contain(seen->appeared, body->id) || body->id == each->reader.interest.seat)
            check_properties(self->world, each, entity);
        if (complete || body->updated == seen->tick || body->id == each->reader.interest.seat) {
            check_body(entity, body, slack_of(self, each));
            check_character(each, entity);
        }
    }
    for (size_t i = 0; i < seen->left.count && !plays(each); i++)
        assert_non_null(sim_body_with_id(self->world, seen->left.ids[i]));
    // A reset destroys every body, and the new one with the same id may be out of view.
    for (size_t i = 0; i < seen->destroyed.count && !each->was_reset; i++)
        assert_null(sim_body_with_id(self->world, seen->destroyed.ids[i]));
    for (size_t i = 0;
         complete && !interest_has_area(&each->reader.interest) && i < sim_body_count(self->world); i++) {
        const sim_entity *entity = sim_body_at(self->world, i);
        require(viewer_body(each, entity->id) || !must_see(self->world, each, entity),
                "the mirror lacks body %u", entity->id);
    }
    check_links(self, each);
}

static void receive(mirrored_world *self, viewer *each, const buffer *bytes) {
    frame found;
    assert_int_equal(frame_parse(bytes->data, bytes->size, FRAME_MAX_RESPONSE, &found), FRAME_COMPLETE);
    assert_int_equal(found.size, bytes->size);
    arena memory = {0};
    pb_server_message *message =
        message_decode(&pb_server_message_descriptor, found.payload, found.payload_size, &memory);
    self->last.size = 0;
    message_encode(&self->last, &message->snapshot->base);
    fault why;
    require(mirror_apply(&each->mirror, message->snapshot, &why), "%s", why.message);
    each->full_snapshots += (size_t)message->snapshot->full;
    arena_free(&memory);
    each->snapshots++;
    each->bytes += bytes->size;
}

void mirrored_world_start_over(mirrored_world *self) {
    publisher_start_over(&self->publisher);
    for (size_t i = 0; i < MAX_VIEWERS; i++)
        self->viewers[i].was_reset = true;
}

void mirrored_world_publish(mirrored_world *self, bool periodic) {
    for (viewer *each = self->viewers; each < self->viewers + MAX_VIEWERS; each++) {
        if (each->present && each->stalled)
            publisher_hold(&self->publisher, &each->reader);
    }
    publisher_begin(&self->publisher, periodic);
    for (viewer *each = self->viewers; each < self->viewers + MAX_VIEWERS; each++) {
        buffer bytes = {0};
        shared_buffer *body = each->present && !each->stalled
                                  ? publisher_take(&self->publisher, &each->reader, 0, &bytes)
                                  : NULL;
        each->fresh = body != NULL;
        if (!body)
            continue;
        buffer_append(&bytes, body->bytes.data, body->bytes.size);
        shared_buffer_release(body);
        receive(self, each, &bytes);
        buffer_free(&bytes);
        check_mirror(self, each, !periodic || !each->reader.interest.budget);
        each->was_reset = false;
    }
}

void mirrored_world_play(mirrored_world *self, int beats) {
    for (int i = 0; i < 3 * beats; i++) {
        test_world_step(self->world, 1);
        if (publisher_is_due(&self->publisher))
            mirrored_world_publish(self, true);
    }
}

const detent_body *viewer_body(const viewer *each, uint32_t id) {
    return id_table_find(&each->mirror.bodies, id);
}

const char *viewer_properties(const viewer *each, uint32_t id) {
    static char text[1024];
    FILE *out = fmemopen(text, sizeof text, "w");
    detent_properties list = property_table_list(&each->mirror.properties, id);
    text[0] = 0;
    for (size_t i = 0; i < list.count; i++) {
        detent_value value = list.items[i].value;
        fprintf(out, "%s%s=", i > 0 ? " " : "", list.items[i].name);
        if (value.kind == DETENT_VALUE_NUMBER)
            fprintf(out, "%g", value.number);
        else
            fputs(value.text ? value.text : value.boolean ? "true" : "false", out);
    }
    fclose(out);
    return text;
}

bool ids_contain(detent_ids list, uint32_t id) {
    for (size_t i = 0; i < list.count; i++) {
        if (list.ids[i] == id)
            return true;
    }
    return false;
}
