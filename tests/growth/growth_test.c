// Work that could be quadratic grows no faster than n log n.
//
// Most of it is inside Box2D, where only instructions can be counted. So this program runs itself under
// callgrind, as `growth_test JOB SIZE`.

#include "callgrind.h"
#include "test_world.h"

#include "message.h"

#include <errno.h>
#include <stdio.h>
#include <valgrind/callgrind.h>

#define BALL "'shapes': [{'circle': {'radius': 0.4}}]"
#define BALL_AT_X "{'position': {'x': %d, 'y': 0.9}, " BALL "}"
#define TILE_AT_X "{'box': {'width': 1, 'height': 1, 'center': {'x': %d}}}"
#define ROUGH "'velocityIterations': 1, 'positionIterations': 1" // so that the solver hides less
#define GROUND "{'type': 'static', 'shapes': [{'box': {'width': 20000, 'height': 1}}]}"

enum { SMALL = 1000, LARGE = 4 * SMALL };

// Returns `count` items, numbered from 1, with commas between them. They last as long as the program.
#define LIST(count, ...)                                                                                     \
    __extension__({                                                                                          \
        buffer text = {0};                                                                                   \
        for (int i = 1; i <= (count); i++) {                                                                 \
            buffer_print(&text, __VA_ARGS__);                                                                \
            buffer_append(&text, i < (count) ? "," : "", 1);                                                 \
        }                                                                                                    \
        (const char *)text.data;                                                                             \
    })

static sim *chain(int n) {
    return test_world_create("{'bodies': [{'type': 'static', 'shapes': [{'chain': {'vertices': [%s]}}]}]}",
                             LIST(n, "{'x': %d}", i));
}

static sim *segments(int n) {
    return test_world_create(
        "{'bodies': [%s]}",
        LIST(n, "{'type': 'static', 'position': {'x': %d}, 'shapes': [{'segment': {'b': {'x': 1}}}]}", i));
}

static sim *sensors(int n) {
    return test_world_create("{'bodies': [%s]}", LIST(n,
                                                      "{'type': 'static', 'position': {'x': %d}, 'shapes': "
                                                      "[{'circle': {'radius': 0.2}, 'sensor': true}]}",
                                                      i));
}

static sim *shapeless(int n) {
    return test_world_create("{'bodies': [%s]}", LIST(n, "{'type': 'static'}"));
}

// Box2D looks at the contacts and joints of the body that was made later.
static sim *balls_on_ground(int n) {
    return test_world_create("{" ROUGH ", 'bodies': [%s, " GROUND "]}", LIST(n, BALL_AT_X, i));
}

static sim *balls_tied_to_ground(int n) {
    return test_world_create(
        "{" ROUGH ", 'bodies': [%s, " GROUND "], 'joints': [%s]}", LIST(n, BALL_AT_X, i),
        LIST(n, "{'bodyA': %d, 'bodyB': %d, 'weld': {}, 'collideConnected': true}", i, n + 1));
}

static sim *sensor_over_pebbles(int n) {
    return test_world_create(
        "{'bodies': [{'type': 'static', 'shapes': [%s]}, {'shapes': [{'box': {'width': 200, 'height': 200}, "
        "'sensor': true}]}]}",
        LIST(n, "{'circle': {'radius': 0.2, 'center': {'x': %d, 'y': %d}}}", i % 90, i / 90));
}

static sim *balls_on_tiles(int n) {
    sim *world = test_world_create("{'bodies': [{'type': 'static', 'shapes': [%s]}, %s]}",
                                   LIST(n, TILE_AT_X, i), LIST(n, BALL_AT_X, i));
    test_world_step(world, 1);
    return world;
}

static sim *tiles(int n) {
    sim *world = test_world_create("{'bodies': [{'type': 'static', 'shapes': [%s]}]}", LIST(n, TILE_AT_X, i));
    test_world_step(world, 1);
    test_world_do(world, "{'updateBody': {'body': 1, 'shape': 0, 'friction': 1}}"); // The first sorts them.
    return world;
}

static sim *welded_chain(int n) {
    return test_world_create("{" EARTH ", 'bodies': [%s], 'joints': [%s]}", LIST(n, BALL_AT_X, i),
                             LIST(n - 1, "{'bodyA': %d, 'bodyB': %d, 'weld': {}}", i, i + 1));
}

static sim *static_pile(int n) {
    sim_limits limits = sim_default_limits;
    limits.pairs = 0;
    return test_world_create_within(&limits, "{'bodies': [%s]}", LIST(n, "{'type': 'static', " SQUARE "}"));
}

// Without JSON, which would cost more than what is measured.
static void destroy_bodies(sim *world, int n) {
    (void)n;
    enum { STRIDE = 1237 }; // a prime, so that the order is scattered and takes in every body
    for (size_t i = 0, count = sim_body_count(world); i < count; i++) {
        pb_ref *ref = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = (uint32_t)(i * STRIDE % count + 1));
        pb_client_message *command =
            PB_NEW(client_message, .request_case = PB_CLIENT_MESSAGE_REQUEST_DESTROY_BODY,
                   .destroy_body = PB_NEW(destroy_body, .body = ref));
        assert_true(sim_submit(world, command, TEST_WORLD_CLIENT, 0, &(pb_reply)PB_REPLY_INIT, &(fault){0}));
    }
}

static void destroy_world(sim *world, int n) {
    (void)n;
    sim_destroy(world);
}

static void step_twice(sim *world, int n) {
    (void)n;
    test_world_step(world, 2);
}

static void change_all_shapes(sim *world, int n) {
    (void)n;
    test_world_do(world, "{'updateBody': {'body': 1, 'friction': 0.5}}");
    test_world_step(world, 1);
}

static void change_one_shape(sim *world, int n) {
    test_world_do(world, "{'updateBody': {'body': 1, 'shape': %d, 'friction': 0.5}}", n / 2);
    test_world_step(world, 1);
}

static void hang_pendulums(sim *world, int n) {
    test_world_do(
        world, "{'batch': {'commands': [%s]}}",
        LIST(n / 8, "{'createPendulum': {'body': %d, 'anchor': {'x': %d, 'y': 99}}}", 8 * i, 8 * i));
}

static void restore(sim *world, int n) {
    sim_limits limits = sim_default_limits;
    limits.pairs = (uint32_t)n;
    test_world_step(sim_restore(sim_save(world, &(arena){0}), &limits, true, &(fault){0}), 1);
}

typedef struct {
    const char *name;
    sim *(*build)(int n);
    void (*work)(sim *world, int n);
} job;

#define JOB(build, work)                                                                                     \
    { #build "/" #work, build, work }

static const job jobs[] = {
    JOB(chain, destroy_bodies),
    JOB(chain, destroy_world),
    JOB(segments, destroy_bodies),
    JOB(sensors, destroy_bodies),
    JOB(shapeless, destroy_bodies),
    JOB(balls_on_ground, step_twice),
    JOB(balls_tied_to_ground, step_twice),
    JOB(sensor_over_pebbles, step_twice),
    JOB(balls_on_tiles, change_all_shapes),
    JOB(welded_chain, hang_pendulums),
    JOB(static_pile, restore),
    JOB(tiles, change_all_shapes),
    JOB(tiles, change_one_shape),
};

static int run_job(const char *name, int n) {
    for (const job *each = jobs; each < jobs + COUNT_OF(jobs); each++) {
        if (strcmp(each->name, name) != 0)
            continue;
        sim *world = each->build(n);
        CALLGRIND_START_INSTRUMENTATION;
        each->work(world, n);
        CALLGRIND_STOP_INSTRUMENTATION;
        return 0;
    }
    return 2;
}

static double count_instructions(const char *name, int n) {
    char size[16];
    snprintf(size, sizeof size, "%d", n);
    child valgrind;
    child_start(&valgrind, ARGS(CALLGRIND, "--instr-atstart=no"), ARGS(program_invocation_name, name, size));
    return callgrind_finish(&valgrind);
}

// From SMALL to LARGE, n log n grows 4.7 times, and n² 16 times.
static void it_grows_as_n_log_n(void **state) {
    const job *self = *state;
    double small = count_instructions(self->name, SMALL), large = count_instructions(self->name, LARGE);
    print_message("%.0f instructions, then %.0f: %.2f times as many\n", small, large, large / small);
    assert_true(large < 5 * small);
}

static void one_shape_costs_under_a_tenth_of_them_all(void **state) {
    (void)state;
    assert_true(10 * count_instructions("tiles/change_one_shape", 10000) <
                count_instructions("tiles/change_all_shapes", 10000));
}

int main(int argc, char **argv) {
    if (argc == 3)
        return run_job(argv[1], (int)strtol(argv[2], NULL, 10));
    struct CMUnitTest tests[1 + COUNT_OF(jobs)] = {
        cmocka_unit_test(one_shape_costs_under_a_tenth_of_them_all)};
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        tests[1 + i] =
            (struct CMUnitTest){jobs[i].name, it_grows_as_n_log_n, .initial_state = (void *)&jobs[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
