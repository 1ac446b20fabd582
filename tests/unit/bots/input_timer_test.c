// The time from an input to its acknowledgement, and to its effect on the screen.

#include "check.h"
#include "input_timer.h"

typedef struct {
    bot_stats counts;
    double counted_from;
    input_timer timer;
    detent_world world;
} fixture;

// 20 a second.
static double next_arrival(const fixture *test) {
    return 100 + (double)(test->world.tick + 3) / 60;
}

static void receive(fixture *test, int snapshots, double lateness) {
    for (int i = 0; i < snapshots; i++) {
        double now = next_arrival(test) + lateness;
        test->world.tick += 3;
        input_timer_note_snapshot(&test->timer, &test->world, now);
    }
}

// The next snapshot acknowledges it.
static void send_early_by(fixture *test, double seconds, uint32_t dropped) {
    input_timer_note_input(&test->timer, (timed_input){++test->world.last_input, next_arrival(test) - seconds,
                                                       .dropped = dropped});
}

static int set_up(void **state) {
    fixture *test = *state = alloc(sizeof *test);
    test->timer = (input_timer){.counts = &test->counts, .counted_from = &test->counted_from};
    test->world = (detent_world){.tick_rate = 60, .snapshot_rate = 20};
    send_early_by(test, 0, 0);
    receive(test, 100, 0);
    test->counts = (bot_stats){0};
    return 0;
}

static int tear_down(void **state) {
    input_timer_free(&((fixture *)*state)->timer);
    free(*state);
    return 0;
}

static void expect_longest(const histogram *times, uint64_t count, double ms) {
    assert_int_equal(histogram_total(times), count);
    assert_near(format_percentile_ms(times, 1), ms * (1 + 1.0 / 32), ms / 32);
}

// On a steady network the picture trails by one interval and 10 ms.
static void the_effect_follows_the_acknowledgement_by_the_pictures_delay(void **state) {
    fixture *test = *state;
    send_early_by(test, 0.02, 0);
    receive(test, 2, 0);
    expect_longest(&test->counts.latency, 1, 20);
    assert_int_equal(histogram_total(&test->counts.effect), 0);
    receive(test, 1, 0);
    expect_longest(&test->counts.effect, 1, 80);
}

static void jitter_delays_the_effect_of_an_input_that_was_answered_on_time(void **state) {
    fixture *test = *state;
    for (int i = 0; i < 40; i++)
        receive(test, 1, i % 2 ? 0 : 0.02);
    send_early_by(test, 0.02, 0);
    receive(test, 4, 0);
    expect_longest(&test->counts.latency, 1, 20);
    expect_longest(&test->counts.effect, 1, 100);
}

static void a_paused_world_shows_it_at_once(void **state) {
    fixture *test = *state;
    test->world.paused = true;
    send_early_by(test, 0.02, 0);
    receive(test, 1, 0);
    expect_longest(&test->counts.effect, 1, 20);
}

static void dropped_inputs_count_unless_they_were_due_before_the_window(void **state) {
    fixture *test = *state;
    test->counted_from = next_arrival(test) - 0.13;
    send_early_by(test, 0.02, 5);
    receive(test, 3, 0);
    expect_longest(&test->counts.latency, 3, 120);
    expect_longest(&test->counts.effect, 3, 180);
}

static void what_is_still_awaited_counts_only_if_it_is_late(void **state) {
    fixture *test = *state;
    send_early_by(test, 2, 0);
    send_early_by(test, 0.05, 0);
    input_timer_finish(&test->timer, next_arrival(test), 0.025, 0.085);
    expect_longest(&test->counts.latency, 2, 2000);
    expect_longest(&test->counts.effect, 1, 2000);
}

#define TIMER_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMER_TEST(the_effect_follows_the_acknowledgement_by_the_pictures_delay),
        TIMER_TEST(jitter_delays_the_effect_of_an_input_that_was_answered_on_time),
        TIMER_TEST(a_paused_world_shows_it_at_once),
        TIMER_TEST(dropped_inputs_count_unless_they_were_due_before_the_window),
        TIMER_TEST(what_is_still_awaited_counts_only_if_it_is_late),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
