#include "test_world.h"
#include "tick_schedule.h"

#define SECOND UINT64_C(1000000000)

static void a_day_of_late_ticks_does_not_drift(void **state) {
    (void)state;
    const uint32_t rates[] = {10, 60, 77, 240};
    uint64_t random = 1;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        tick_schedule beat = tick_schedule_start(rates[i], (unsigned)i, 12345 * SECOND + 678);
        uint64_t first = tick_schedule_deadline(&beat), skipped = 0;
        for (uint64_t tick = 0; tick < UINT64_C(86400) * rates[i]; tick++)
            skipped +=
                tick_schedule_advance(&beat, tick_schedule_deadline(&beat) + prng_below(&random, 30000000));
        assert_int_equal(skipped, 0);
        assert_int_equal(tick_schedule_deadline(&beat) - first, 86400 * SECOND);
    }
}

static void phases_spread_the_first_ticks_over_one_period(void **state) {
    (void)state;
    for (unsigned phase = 0; phase < 2 * TICK_SCHEDULE_PHASES; phase++) {
        tick_schedule beat = tick_schedule_start(10, phase, 5 * SECOND - 1);
        assert_int_equal(tick_schedule_deadline(&beat),
                         5 * SECOND + phase % TICK_SCHEDULE_PHASES * SECOND / 10 / TICK_SCHEDULE_PHASES);
    }
}

static void a_short_stall_is_caught_up_and_a_long_one_is_counted(void **state) {
    (void)state;
    tick_schedule beat = tick_schedule_start(100, 0, SECOND - 1);
    assert_int_equal(tick_schedule_advance(&beat, SECOND + SECOND / 5), 0);
    assert_int_equal(tick_schedule_deadline(&beat), SECOND + SECOND / 100);
    assert_int_equal(tick_schedule_advance(&beat, 4 * SECOND + 1), 299);
    assert_int_equal(tick_schedule_deadline(&beat), 4 * SECOND + SECOND / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_day_of_late_ticks_does_not_drift),
        cmocka_unit_test(phases_spread_the_first_ticks_over_one_period),
        cmocka_unit_test(a_short_stall_is_caught_up_and_a_long_one_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
