// A sensor sees every body that passes through it, and no other.

#include "test_world.h"

#define GATE "'box': {'width': 0.25, 'height': 50}"
#define STATIC "'type': 'static'"
#define SHOT "'shapes': [{'circle': {'radius': 0.1}}]"

enum { SHOTS = 20 };

typedef struct {
    unsigned rate;
    double speed, angle;
    const char *shot, *gate; // keys of those bodies
    const char *geometry;    // of the gate
} volley;

static const volley bullets = {60, 60, 0, "'bullet': true", STATIC, GATE};

static sim *put_up_gate(volley plan) {
    return test_world_create(
        "{'tickRate': %u, 'bodies': [{%s, 'angle': %g, 'shapes': [{%s, 'sensor': true}]}]}", plan.rate,
        plan.gate, plan.angle, plan.geometry);
}

// Returns how many shots entered. They are staggered, so they reach the gate at every moment of a tick.
static size_t fire(sim *world, volley plan) {
    for (int i = 0; i < SHOTS; i++) {
        vec2 start = vec2_rotate(vec2_of(-10 - plan.speed / plan.rate * i / SHOTS, i), plan.angle),
             velocity = vec2_rotate(vec2_of(plan.speed, 0), plan.angle);
        test_world_do(world,
                      "{'spawn': {%s, 'position': {'x': %g, 'y': %g}, 'velocity': {'x': %g, 'y': %g}, " SHOT
                      "}}",
                      plan.shot, start.x, start.y, velocity.x, velocity.y);
    }
    test_world_step(world, 40);
    int crossings[SHOTS] = {0};
    for (size_t i = 0; i < sim_event_count(world); i++) {
        const pb_event *event = sim_event_at(world, i);
        assert_int_equal(event->kind_case, crossings[event->sensor_entered->body - 2]++
                                               ? PB_EVENT_KIND_SENSOR_EXITED
                                               : PB_EVENT_KIND_SENSOR_ENTERED);
    }
    size_t entered = test_world_count_events(world, PB_EVENT_KIND_SENSOR_ENTERED);
    assert_int_equal(sim_event_count(world), 2 * entered);
    sim_destroy(world);
    return entered;
}

static void every_shot_enters_and_exits_once(void **state) {
    (void)state;
    const volley plans[] = {
        bullets,
        {60, 119, 2, "'bullet': false", STATIC, GATE},
        {10, 19, -1, "'angularVelocity': 9", STATIC, "'box': {'width': 0.02, 'height': 50}"},
        {240, 400, 0, "'bullet': true", STATIC, "'segment': {'a': {'y': -25}, 'b': {'y': 25}}"},
        {30, 50, 0, "'bullet': true", STATIC,
         "'chain': {'vertices': [{'y': -9}, {'x': 1, 'y': 9}, {'y': 25}]}"},
        {60, 60, 1, "'type': 'kinematic'", STATIC, GATE},
        {60, 0, 0, "'bullet': false", "'type': 'kinematic', 'velocity': {'x': -70}", GATE},
        {60, 60, 0, "'type': 'kinematic'", "'type': 'kinematic', 'velocity': {'x': -70}", GATE},
    };
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        size_t entered = fire(put_up_gate(plans[i]), plans[i]);
        require(entered == SHOTS, "row %zu: %zu entered", i, entered);
    }
}

static void an_old_recording_still_misses_most_bullets(void **state) {
    (void)state;
    assert_int_equal(fire(test_world_as_first_released(put_up_gate(bullets)), bullets), 9);
}

// A wall's face is at x = 0, and the shot comes from the left.
static void a_shot_is_followed_through_a_bounce(void **state) {
    (void)state;
    static const struct {
        double gate_x;
        size_t entries;
    } rows[] = {{-0.3, 1}, {0.4, 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = test_world_create(
            "{'bodies': [{" STATIC
            ", 'position': {'x': %g}, 'shapes': [{'box': {'width': 0.02, 'height': 9}, 'sensor': true}]},"
            " {" STATIC ", 'shapes': [{'segment': {'a': {'y': -9}, 'b': {'y': 9}}, 'restitution': 1}]},"
            " {'name': 'shot', 'position': {'x': -0.9}, 'velocity': {'x': 100}, " SHOT "}]}",
            rows[i].gate_x);
        test_world_step(world, 3);
        assert_true(test_world_velocity(world, "shot").x < -90);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_SENSOR_ENTERED), rows[i].entries);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_SENSOR_EXITED), rows[i].entries);
        sim_destroy(world);
    }
}

static void a_near_miss_a_teleport_and_a_filtered_shot_are_no_passage(void **state) {
    (void)state;
    static const char *const commands[] = {
        "'teleport': {'body': 2, 'position': {'x': -3, 'y': -2.1}, 'velocity': {'x': 60, 'y': 60}}",
        "'teleport': {'body': 2, 'position': {'x': 1}}",
        "'batch': {'commands': [{'updateBody': {'body': 2, 'filter': {'mask': 2}}}, {'teleport': {'body': 2, "
        "'velocity': {'x': 100}}}]}"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        sim *world = test_world_create("{'bodies': [{" STATIC
                                       ", 'shapes': [{'circle': {'radius': 0.5}, 'sensor': true}]},"
                                       " {'position': {'x': -0.7}, " SHOT "}]}");
        test_world_step(world, 1);
        test_world_do(world, "{%s}", commands[i]);
        test_world_step(world, 10);
        assert_int_equal(sim_event_count(world), 0);
        sim_destroy(world);
    }
}

static void check_shapes(sim *world, pb_event_kind kind, uint32_t sensor_shape) {
    const pb_sensor_touch *touch = test_world_only_event(world, kind)->sensor_entered;
    assert_int_equal(PB_GET(touch, sensor_shape, 99), sensor_shape);
    assert_int_equal(PB_GET(touch, shape, 99), 1);
}

static void events_name_the_first_and_last_shapes_even_across_a_restart(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{" STATIC
                                   ", 'shapes': [{'circle': {'radius': 1, 'center': {'y': -9}}},"
                                   " {'circle': {'radius': 1}, 'sensor': true}, {'circle': {'radius': 1, "
                                   "'center': {'x': 1.5}}, 'sensor': true}]},"
                                   " {'position': {'x': -2}, 'velocity': {'x': 1}, 'shapes': [{'circle': "
                                   "{'radius': 0.1, 'center': {'y': 5}}},"
                                   " {'circle': {'radius': 0.1}}]}]}");
    test_world_step(world, 240);
    check_shapes(world, PB_EVENT_KIND_SENSOR_ENTERED, 1);
    world = test_world_restart(world);
    test_world_do(world, "{'destroyBody': {'body': 2}}");
    test_world_step(world, 1);
    assert_int_equal(sim_event_count(world), 1);
    check_shapes(world, PB_EVENT_KIND_SENSOR_EXITED, 2);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shot_enters_and_exits_once),
        cmocka_unit_test(an_old_recording_still_misses_most_bullets),
        cmocka_unit_test(a_shot_is_followed_through_a_bounce),
        cmocka_unit_test(a_near_miss_a_teleport_and_a_filtered_shot_are_no_passage),
        cmocka_unit_test(events_name_the_first_and_last_shapes_even_across_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
