// The benchmark's intervals and verdicts, on figures that are made up.

#include "check.h"
#include "prng.h"
#include "verdict.h"

enum { RUNS = 4000, ROUNDS = 5 };

static series of(const double *values, size_t count) {
    series all = {0};
    for (size_t i = 0; i < count; i++)
        series_add(&all, values[i]);
    return all;
}

#define SERIES(...) of((const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static double normal(uint64_t *random) {
    double radius = sqrt(-2 * log(prng_uniform(random, 1e-12, 1)));
    return radius * cos(prng_uniform(random, 0, 2 * M_PI));
}

// The machine drifts by a fifth between rounds, and each side has 2% of noise of its own.
static estimate race(uint64_t *random, size_t rounds, double true_ratio) {
    series ours = {0}, theirs = {0};
    while (ours.count < rounds) {
        double drift = exp(0.2 * normal(random));
        series_add(&ours, true_ratio * drift * exp(0.02 * normal(random)));
        series_add(&theirs, drift * exp(0.02 * normal(random)));
    }
    return series_ratio(ours, theirs);
}

static double share_of_regressions(double true_ratio) {
    uint64_t random = 1;
    double found = 0;
    for (int run = 0; run < RUNS; run++)
        found += verdict_on_change(race(&random, ROUNDS, true_ratio), 0.03) == VERDICT_REGRESSION;
    return found / RUNS;
}

// The logarithms to base 2 have a mean of 2 and a deviation of 1, and 4.303 / √3 is 2.484.
static void an_interval_is_students_for_the_logarithms(void **state) {
    (void)state;
    estimate found = series_estimate(SERIES(2, 8, 4));
    assert_near(found.value, 4, 1e-9);
    assert_near(log2(found.low), 2 - 2.484, 1e-3);
    assert_near(log2(found.high), 2 + 2.484, 1e-3);
}

static void a_ratio_pairs_the_rounds(void **state) {
    (void)state;
    estimate found = series_ratio(SERIES(30, 15, 60), SERIES(20, 10, 40));
    assert_near(found.low, 1.5, 1e-9);
    assert_near(found.high, 1.5, 1e-9);
}

static void the_interval_holds_the_true_ratio_19_times_in_20(void **state) {
    (void)state;
    uint64_t random = 1;
    for (size_t rounds = 2; rounds <= MAX_ROUNDS; rounds++) {
        double held = 0;
        for (int run = 0; run < RUNS; run++) {
            estimate found = race(&random, rounds, 1.3);
            held += found.low <= 1.3 && 1.3 <= found.high;
        }
        assert_near(held / RUNS, 0.95, 0.015);
    }
}

static void the_same_code_is_seldom_a_regression_and_a_tenth_more_mostly_is(void **state) {
    (void)state;
    assert_true(share_of_regressions(1) < 0.002);
    assert_true(share_of_regressions(1.1) > 0.9);
}

static void a_round_that_failed_spoils_the_figure(void **state) {
    (void)state;
    assert_true(isnan(series_least(SERIES(1, NAN, 3))));
    assert_true(isnan(series_most(SERIES(1, NAN, 3))));
    assert_true(isnan(series_estimate((series){0}).value));
    assert_int_equal(verdict_on_target(series_estimate(SERIES(1, NAN)), 0, 2), VERDICT_INVALID);
    assert_int_equal(verdict_on_target(series_estimate(SERIES(1, 0)), 0, 2), VERDICT_INVALID);
    assert_int_equal(verdict_on_change(series_ratio(SERIES(1, 1), SERIES(1, 0)), 0), VERDICT_INVALID);
}

static void a_target_within_the_interval_is_not_settled(void **state) {
    (void)state;
    estimate figure = {.value = 2, .low = 1, .high = 3};
    assert_int_equal(verdict_on_target(figure, -INFINITY, 3), VERDICT_MET);
    assert_int_equal(verdict_on_target(figure, -INFINITY, 2), VERDICT_NEARLY_MISSED);
    assert_int_equal(verdict_on_target(figure, -INFINITY, 1.5), VERDICT_NEARLY_MET);
    assert_int_equal(verdict_on_target(figure, -INFINITY, 0.5), VERDICT_MISSED);
    assert_int_equal(verdict_on_target(figure, 1.5, INFINITY), VERDICT_NEARLY_MISSED);
    assert_int_equal(verdict_on_target(figure, 3.5, INFINITY), VERDICT_MISSED);
    assert_int_equal(verdict_on_target(estimate_once(2), -INFINITY, 2), VERDICT_MET);
    assert_int_equal(verdict_on_target(estimate_once(2), -INFINITY, 1.9), VERDICT_MISSED);
}

static void a_change_must_clear_the_noise_and_the_margin(void **state) {
    (void)state;
    assert_int_equal(verdict_on_change((estimate){1.5, 0.9, 2.5}, 0.03), VERDICT_SAME);
    assert_int_equal(verdict_on_change((estimate){1.03, 1.02, 1.04}, 0.03), VERDICT_SAME);
    assert_int_equal(verdict_on_change((estimate){1.05, 1.04, 1.06}, 0.03), VERDICT_REGRESSION);
    assert_int_equal(verdict_on_change((estimate){0.9, 0.85, 0.95}, 0.03), VERDICT_BETTER);
    assert_int_equal(verdict_on_change(series_ratio(SERIES(104), SERIES(100)), 0.03), VERDICT_REGRESSION);
}

static void only_a_regression_or_an_invalid_trial_fails_a_run(void **state) {
    (void)state;
    unsigned counts[VERDICT_COUNT] = {
        [VERDICT_MISSED] = 1, [VERDICT_NEARLY_MET] = 1, [VERDICT_INCOMPARABLE] = 1};
    assert_int_equal(verdict_status(counts), 0);
    counts[VERDICT_REGRESSION]++;
    assert_int_equal(verdict_status(counts), EXIT_REGRESSION);
    counts[VERDICT_INVALID]++;
    assert_int_equal(verdict_status(counts), EXIT_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interval_is_students_for_the_logarithms),
        cmocka_unit_test(a_ratio_pairs_the_rounds),
        cmocka_unit_test(the_interval_holds_the_true_ratio_19_times_in_20),
        cmocka_unit_test(the_same_code_is_seldom_a_regression_and_a_tenth_more_mostly_is),
        cmocka_unit_test(a_round_that_failed_spoils_the_figure),
        cmocka_unit_test(a_target_within_the_interval_is_not_settled),
        cmocka_unit_test(a_change_must_clear_the_noise_and_the_margin),
        cmocka_unit_test(only_a_regression_or_an_invalid_trial_fails_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
