#include "test_world.h"

#include "checkpoint.h"
#include "document.h"
#include "message.h"

#include <stdio.h>

static void *parse(const ProtobufCMessageDescriptor *type, arena *memory, fault *why, const char *format,
                   va_list arguments) __attribute__((format(printf, 4, 0)));

static void *parse(const ProtobufCMessageDescriptor *type, arena *memory, fault *why, const char *format,
                   va_list arguments) {
    char *text;
    require(vasprintf(&text, format, arguments) >= 0, "out of memory");
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    document file;
    document_open_text(&file, "test", text, strlen(text));
    ProtobufCMessage *message = document_read_only(&file, type, memory, why);
    document_close(&file);
    free(text);
    return message && message_sanitize(message, why) ? message : NULL;
}

void *test_world_parse(const ProtobufCMessageDescriptor *type, arena *memory, const char *format,
                       va_list arguments) {
    fault why;
    void *message = parse(type, memory, &why, format, arguments);
    require(message, "%s", fault_describe(&why).text);
    return message;
}

// Parses the function's variable arguments, whose format is `format`.
#define PARSE(result, type, memory, why, format)                                                             \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        (result) = parse(type, memory, why, format, arguments);                                              \
        va_end(arguments);                                                                                   \
    } while (0)

static sim *create(const pb_scene *scene, const sim_limits *limits, arena *memory, fault *why) {
    sim *world = scene ? sim_create(scene, limits, why) : NULL;
    arena_free(memory);
    return world;
}

sim *test_world_try_create(fault *why, const char *scene, ...) {
    arena memory = {0};
    pb_scene *message;
    PARSE(message, &pb_scene_descriptor, &memory, why, scene);
    return create(message, &sim_default_limits, &memory, why);
}

sim *test_world_create(const char *scene, ...) {
    arena memory = {0};
    fault why;
    pb_scene *message;
    PARSE(message, &pb_scene_descriptor, &memory, &why, scene);
    sim *world = create(message, &sim_default_limits, &memory, &why);
    require(world, "%s", fault_describe(&why).text);
    return world;
}

sim *test_world_create_within(const sim_limits *limits, const char *scene, ...) {
    arena memory = {0};
    fault why;
    pb_scene *message;
    PARSE(message, &pb_scene_descriptor, &memory, &why, scene);
    sim *world = create(message, limits, &memory, &why);
    require(world, "%s", fault_describe(&why).text);
    return world;
}

sim *test_world_restored(const sim *world) {
    arena memory = {0};
    buffer bytes = {0};
    checkpoint_encode(&bytes, "test", sim_save(world, &memory));
    fault why;
    const pb_checkpoint *saved = checkpoint_decode(bytes.data, bytes.size, NULL, &memory, &why);
    sim *copy = saved ? sim_restore(saved, &sim_default_limits, true, &why) : NULL;
    require(copy, "at tick %ju: %s", (uintmax_t)sim_tick(world), fault_describe(&why).text);
    arena_free(&memory);
    buffer_free(&bytes);
    return copy;
}

sim *test_world_restart(sim *world) {
    sim *copy = test_world_restored(world);
    sim_destroy(world);
    return copy;
}

sim *test_world_as_first_released(sim *world) {
    arena memory = {0};
    buffer bytes = sim_take_start(world);
    pb_recording_start *start =
        message_decode(&pb_recording_start_descriptor, bytes.data, bytes.size, &memory);
    start->engine_revision = 1;
    fault why;
    sim *old = sim_create_replay(start, &why);
    require(old, "%s", fault_describe(&why).text);
    arena_free(&memory);
    buffer_free(&bytes);
    sim_destroy(world);
    return old;
}

static bool submit(sim *world, const pb_client_message *command, uint32_t owned, arena *memory, fault *why) {
    pb_reply reply = PB_REPLY_INIT;
    bool accepted = command && sim_submit(world, command, TEST_WORLD_CLIENT, owned, &reply, why);
    arena_free(memory);
    return accepted;
}

bool test_world_try(sim *world, fault *why, const char *command, ...) {
    arena memory = {0};
    pb_client_message *message;
    PARSE(message, &pb_client_message_descriptor, &memory, why, command);
    return submit(world, message, 0, &memory, why);
}

void test_world_do(sim *world, const char *command, ...) {
    arena memory = {0};
    fault why;
    pb_client_message *message;
    PARSE(message, &pb_client_message_descriptor, &memory, &why, command);
    require(submit(world, message, 0, &memory, &why), "%s", fault_describe(&why).text);
}

bool test_world_try_as(sim *world, uint32_t owned, fault *why, const char *command, ...) {
    arena memory = {0};
    pb_client_message *message;
    PARSE(message, &pb_client_message_descriptor, &memory, why, command);
    return submit(world, message, owned, &memory, why);
}

bool test_world_try_player(sim *world, const sim_player *player, fault *why, const char *command, ...) {
    arena memory = {0};
    pb_client_message *message;
    PARSE(message, &pb_client_message_descriptor, &memory, why, command);
    bool accepted = message && sim_submit_as_player(world, player, message, &(pb_reply)PB_REPLY_INIT, why);
    arena_free(&memory);
    return accepted;
}

void test_world_come_and_go(sim *world, uint64_t client, uint32_t body) {
    sim_leave(world, sim_join(world, client, PB_ROLE_PLAYER, "", body), PB_LEAVE_REASON_LEFT);
}

pb_hits *test_world_query(sim *world, arena *memory, fault *why, const char *query, ...) {
    pb_query *message;
    PARSE(message, &pb_query_descriptor, memory, why, query);
    return message ? sim_query(world, message, (sim_filter){0}, memory, why) : NULL;
}

void test_world_step(sim *world, int ticks) {
    for (int i = 0; i < ticks; i++)
        require(sim_step(world), "the world faulted after tick %ju", (uintmax_t)sim_tick(world));
}

const sim_entity *test_world_entity(const sim *world, const char *name) {
    pb_ref ref = PB_REF_INIT;
    ref.by_case = PB_REF_BY_NAME;
    ref.name = (char *)name;
    fault why;
    const sim_entity *body = sim_body_find(world, &ref, &why);
    require(body, "%s", why.message);
    return body;
}

sim_state test_world_body(const sim *world, const char *name) {
    return sim_body_state(test_world_entity(world, name));
}

vec2 test_world_position(const sim *world, const char *name) {
    sim_state now = test_world_body(world, name);
    return vec2_of(now.x, now.y);
}

vec2 test_world_velocity(const sim *world, const char *name) {
    sim_state now = test_world_body(world, name);
    return vec2_of(now.velocity_x, now.velocity_y);
}

test_world_mass test_world_weigh(const sim *world, const char *name) {
    const buffer *bytes = &test_world_entity(world, name)->description;
    arena memory = {0};
    const pb_body_info *info = message_decode(&pb_body_info_descriptor, bytes->data, bytes->size, &memory);
    test_world_mass result = {info->mass, info->inertia, {info->center_of_mass->x, info->center_of_mass->y}};
    arena_free(&memory);
    return result;
}

size_t test_world_count_events(sim *world, pb_event_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < sim_event_count(world); i++)
        count += sim_event_at(world, i)->kind_case == kind;
    return count;
}

pb_event *test_world_only_event(sim *world, pb_event_kind kind) {
    assert_int_equal(test_world_count_events(world, kind), 1);
    size_t i = 0;
    while (sim_event_at(world, i)->kind_case != kind)
        i++;
    return sim_event_at(world, i);
}

test_world_turn test_world_watch_turn(sim *world, const char *name, double target, int ticks) {
    sim_state before = test_world_body(world, name);
    double error = angle_wrap(target - before.angle), direction = copysign(1, error);
    test_world_turn turn = {0};
    for (int tick = 1; tick <= ticks; tick++) {
        turn.settled = fabs(error) > 0.1 * DEGREE ? tick : turn.settled;
        test_world_step(world, 1);
        sim_state now = test_world_body(world, name);
        error -= angle_wrap((double)now.angle - before.angle);
        double change = fabs((double)now.angular_velocity - before.angular_velocity);
        turn.overshoot = greater(turn.overshoot, -direction * error);
        turn.peak_speed = greater(turn.peak_speed, fabsf(now.angular_velocity));
        turn.peak_acceleration = greater(turn.peak_acceleration, change * sim_settings_of(world)->tick_rate);
        before = now;
    }
    turn.settled = fabs(error) > 0.1 * DEGREE ? ticks + 1 : turn.settled;
    return turn;
}

// Asks for the next tick but one, so that the answer comes as an event.
void test_world_expect_cause(sim *world, const char *name, pb_cause cause, const char *words) {
    sim_clear_events(world);
    test_world_do(world, "{'atTick': %ju, 'explain': {'body': '%s'}}", (uintmax_t)sim_tick(world) + 2, name);
    test_world_step(world, 2);
    const pb_explanation *answer = test_world_only_event(world, PB_EVENT_KIND_EXPLANATION)->explanation;
    bool listed = false;
    for (size_t i = 0; i < answer->n_causes; i++)
        listed |= answer->causes[i] == cause;
    require(listed && strstr(answer->text, words), "wanted cause %d and \"%s\" in: %s", cause, words,
            answer->text);
}
