// Which world moves to which worker, with loads that the test chooses.

#include "alloc.h"
#include "check.h"
#include "load.h"
#include "policy.h"
#include "prng.h"

enum { MAX_WORKERS = 8, MAX_WORLDS = 200 };

typedef struct {
    policy_world worlds[MAX_WORLDS];
    bool stalled[MAX_WORKERS];
    policy_input in;
} rig;

static void start(rig *self, size_t workers) {
    *self = (rig){.in = {self->worlds, 0, self->stalled, workers, load_busy_threshold(0.8), false}};
}

static void add(rig *self, size_t worker, size_t count, double load) {
    while (count-- > 0)
        self->worlds[self->in.world_count++] = (policy_world){worker, load, true};
}

static double load_of(const rig *self, size_t worker) {
    double sum = 0;
    for (size_t i = 0; i < self->in.world_count; i++)
        sum += self->worlds[i].worker == worker ? self->worlds[i].load : 0;
    return sum;
}

// Makes moves until there is none to make, and returns how many.
static unsigned settle(rig *self) {
    unsigned moves = 0;
    for (policy_move move; policy_choose(&self->in, &move); moves++) {
        policy_world *world = &self->worlds[move.world];
        assert_near(move.from_load, load_of(self, world->worker), 1e-9);
        assert_near(move.to_load, load_of(self, move.to), 1e-9);
        assert_true(move.to_load + world->load < move.from_load);
        world->worker = move.to;
        self->in.under_way = true;
    }
    self->in.under_way = false;
    return moves;
}

static void a_server_with_no_busy_worker_moves_nothing(void **state) {
    rig *test = *state;
    start(test, 2);
    assert_int_equal(settle(test), 0);
    add(test, 0, 59, 0.01);
    assert_int_equal(settle(test), 0);
}

static void a_busy_worker_goes_on_giving_until_it_is_well_under_the_threshold(void **state) {
    rig *test = *state;
    start(test, 2);
    add(test, 0, 31, 0.02);
    assert_int_equal(settle(test), 9);
    assert_near(load_of(test, 0), 0.44, 1e-9);
}

static void a_worker_that_is_busy_with_many_light_worlds_gives_some_up(void **state) {
    rig *test = *state;
    start(test, 2);
    add(test, 0, 180, 0.004);
    assert_int_equal(settle(test), 68);
    assert_near(load_of(test, 0), 0.448, 1e-9);
}

static void the_world_that_evens_them_out_best_goes_to_the_least_loaded(void **state) {
    rig *test = *state;
    start(test, 3);
    add(test, 0, 1, 0.05);
    add(test, 0, 1, 0.4);
    add(test, 0, 1, 0.3);
    add(test, 0, 1, 0.1);
    add(test, 1, 1, 0.3);
    add(test, 2, 1, 0.2);
    policy_move move;
    assert_true(policy_choose(&test->in, &move));
    assert_int_equal(move.world, 2);
    assert_int_equal(move.to, 2);
    test->worlds[2].movable = false;
    assert_true(policy_choose(&test->in, &move));
    assert_int_equal(move.world, 3);
}

static void a_world_too_heavy_for_any_worker_stays_and_its_running_neighbours_leave(void **state) {
    rig *test = *state;
    start(test, 2);
    add(test, 0, 1, 2.5);
    add(test, 0, 1, 0); // paused
    add(test, 0, 3, 0.1);
    add(test, 0, 2, 0.0001);
    assert_int_equal(settle(test), 5);
    assert_int_equal(test->worlds[0].worker, 0);
    assert_int_equal(test->worlds[1].worker, 0);
}

static void a_worker_that_cannot_be_helped_does_not_keep_help_from_the_next(void **state) {
    rig *test = *state;
    start(test, 3);
    add(test, 0, 1, 3);
    add(test, 1, 2, 0.4);
    assert_int_equal(settle(test), 1);
    assert_near(load_of(test, 2), 0.4, 0);
}

static void no_move_overloads_a_worker_that_has_worlds_to_run(void **state) {
    rig *test = *state;
    start(test, 2);
    add(test, 0, 2, 1.5);
    add(test, 1, 1, 0.1);
    assert_int_equal(settle(test), 0);
    test->worlds[2].load = 0;
    assert_int_equal(settle(test), 1);
}

static void a_move_that_gains_little_is_not_made(void **state) {
    rig *test = *state;
    start(test, 2);
    add(test, 0, 2, 0.4);
    add(test, 0, 9, 0.001);
    add(test, 1, 1, 0.3);
    assert_int_equal(settle(test), 0);
}

static void a_stalled_worker_neither_gives_nor_takes(void **state) {
    rig *test = *state;
    start(test, 2);
    add(test, 0, 4, 0.25);
    for (size_t i = 0; i < 2; i++) {
        test->stalled[i] = true;
        assert_int_equal(settle(test), 0);
        test->stalled[i] = false;
    }
    test->stalled[0] = test->stalled[1] = true;
    assert_int_equal(settle(test), 0);
}

static void worlds_leave_a_worker_before_it_would_refuse_new_ones(void **state) {
    (void)state;
    for (int percent = 1; percent <= 1000; percent++)
        assert_true(load_busy_threshold(percent / 100.0) < fmin(percent / 100.0, 0.7));
}

// Each reading of each world is up to 5% out.
static void noise_sends_no_world_back_to_where_it_came_from(void **state) {
    rig *test = *state;
    uint64_t random = 19;
    for (int trial = 0; trial < 200; trial++) {
        start(test, 2);
        double loads[MAX_WORLDS] = {0}, weight = prng_uniform(&random, 0.02, 0.4);
        for (size_t i = 0; load_of(test, 0) < 1; i++) {
            loads[i] = weight * prng_uniform(&random, 0.1, 1);
            add(test, 0, 1, loads[i]);
        }
        assert_true(settle(test) > 0);
        for (int round = 0; round < 50; round++) {
            size_t before[MAX_WORLDS] = {0};
            for (size_t i = 0; i < test->in.world_count; i++) {
                test->worlds[i].load = loads[i] * prng_uniform(&random, 0.95, 1.05);
                before[i] = test->worlds[i].worker;
            }
            settle(test);
            for (size_t i = 0; i < test->in.world_count; i++)
                assert_true(test->worlds[i].worker >= before[i]);
        }
    }
}

#define TEST(name) cmocka_unit_test_prestate(name, &test)

int main(void) {
    rig test;
    const struct CMUnitTest tests[] = {
        TEST(a_server_with_no_busy_worker_moves_nothing),
        TEST(a_busy_worker_goes_on_giving_until_it_is_well_under_the_threshold),
        TEST(a_worker_that_is_busy_with_many_light_worlds_gives_some_up),
        TEST(the_world_that_evens_them_out_best_goes_to_the_least_loaded),
        TEST(a_world_too_heavy_for_any_worker_stays_and_its_running_neighbours_leave),
        TEST(a_worker_that_cannot_be_helped_does_not_keep_help_from_the_next),
        TEST(no_move_overloads_a_worker_that_has_worlds_to_run),
        TEST(a_move_that_gains_little_is_not_made),
        TEST(a_stalled_worker_neither_gives_nor_takes),
        TEST(worlds_leave_a_worker_before_it_would_refuse_new_ones),
        TEST(noise_sends_no_world_back_to_where_it_came_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
