// The server's own trigonometry: as good as the C library's, and the same for ever.

#include "test_world.h"

#include <float.h>

static void it_is_within_a_few_units_of_the_last_place(void **state) {
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < 100000; i++) {
        double angle = prng_log_uniform(&random, 1e-9, 9e4) * (i % 2 ? 1 : -1);
        double x = prng_uniform(&random, -1, 1), y = prng_uniform(&random, -1, 1);
        assert_near(trig_sin(angle), sin(angle), 2 * DBL_EPSILON * lesser(fabs(angle), 1));
        assert_near(trig_cos(angle), cos(angle), 2 * DBL_EPSILON);
        assert_near(trig_sincos_coarse(angle).sin, sin(angle), FLT_EPSILON / 32);
        assert_near(trig_sincos_coarse(angle).cos, cos(angle), FLT_EPSILON / 32);
        assert_near(trig_atan(angle), atan(angle), 4 * DBL_EPSILON * fabs(atan(angle)));
        assert_near(trig_atan2(y, x), atan2(y, x), 4 * DBL_EPSILON * fabs(atan2(y, x)));
        assert_near(trig_asin(x), asin(x), 4 * DBL_EPSILON * fabs(asin(x)));
        assert_near(trig_tan(1.5 * x), tan(1.5 * x), 4 * DBL_EPSILON * fabs(tan(1.5 * x)));
    }
}

static void it_agrees_with_the_library_at_the_edges(void **state) {
    (void)state;
    const double edges[] = {0.0, -0.0, 1, -1, INFINITY, -INFINITY, DBL_MIN, DBL_MAX};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        for (size_t k = 0; k < COUNT_OF(edges); k++)
            assert_near(trig_atan2(edges[i], edges[k]), atan2(edges[i], edges[k]), 2 * DBL_EPSILON);
    }
    assert_true(trig_sin(0) == 0 && trig_cos(0) == 1 && trig_asin(1) == M_PI_2);
    assert_true(isnan(trig_sin(NAN)) && isnan(trig_cos(INFINITY)) && isnan(trig_atan2(NAN, 1)));
    assert_near(trig_sin(1e9), sin(1e9), 1e-7);
}

// If this changes, no recording replays any more.
static void its_bits_never_change(void **state) {
    (void)state;
    uint64_t hash = 0;
    for (int i = -5000; i <= 5000; i++) {
        double angle = i / 64.0;
        const double results[] = {trig_sin(angle),
                                  trig_cos(angle),
                                  trig_sincos_coarse(angle).sin,
                                  trig_sincos_coarse(angle).cos,
                                  trig_atan2(angle, 7 - angle),
                                  trig_asin(i / 5000.0)};
        uint64_t words[COUNT_OF(results)];
        memcpy(words, results, sizeof words);
        for (size_t k = 0; k < COUNT_OF(words); k++)
            hash = hash * 31 + words[k];
    }
    assert_int_equal(hash, 0xe12b2aec619229e9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_within_a_few_units_of_the_last_place),
        cmocka_unit_test(it_agrees_with_the_library_at_the_edges),
        cmocka_unit_test(its_bits_never_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
