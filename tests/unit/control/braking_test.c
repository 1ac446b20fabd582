#include "braking.h"
#include "test_world.h"

// Brakes as hard as allowed from `speed`, one tick at a time.
static double stopping_distance(const brakes *limits, double speed, double dt) {
    double distance = 0;
    while (speed > 0) {
        distance += speed * dt;
        speed = greater(speed - limits->max_acceleration * dt,
                        (speed - limits->max_effort * dt) / (1 + limits->damping * dt));
    }
    return distance;
}

static void the_speed_is_the_highest_that_can_still_stop(void **state) {
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < 5000; i++) {
        brakes limits = {.max_acceleration = i % 4 == 0 ? INFINITY : prng_log_uniform(&random, 0.1, 1000),
                         .max_effort = i % 4 == 1 ? INFINITY : prng_log_uniform(&random, 0.1, 1000),
                         .damping = i % 5 == 0 ? 0 : prng_log_uniform(&random, 0.001, 50)};
        double distance = prng_log_uniform(&random, 1e-5, 100), dt = 1 / prng_uniform(&random, 10, 240);
        double speed = braking_speed(&limits, distance, dt);
        assert_true(stopping_distance(&limits, speed, dt) <= distance * (1 + 1e-9));
        assert_true(stopping_distance(&limits, speed * 1.05, dt) > distance);
    }
}

static void extreme_limits_give_a_finite_answer(void **state) {
    (void)state;
    const double values[] = {1e-30, 1e-9, 1, 1e15};
    for (size_t i = 0; i < 64; i++) {
        brakes limits = {values[i % 4], values[i / 4 % 4], lesser(values[i / 16], 1e4)};
        double speed = braking_speed(&limits, M_PI, 1.0 / 240);
        assert_true(speed > 0 && speed <= M_PI * 240 * (1 + 1e-12));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_speed_is_the_highest_that_can_still_stop),
        cmocka_unit_test(extreme_limits_give_a_finite_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
