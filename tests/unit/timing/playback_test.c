// The estimates of the server's clock and of the tick to show, on a simulated network.

#include "check.h"
#include "playback.h"
#include "server_clock.h"

enum { TICK_RATE = 60, TICKS_APART = 3, FRAME_RATE = 250 };
static const double start = 1000, latency = 0.04; // s

typedef struct {
    playback timeline;
    detent_world world;
    double now, next_arrival, shown;
    double lost; // s by which the world has fallen behind for good
    unsigned short seed[3];
} viewer;

typedef struct {
    double slowest, fastest; // frames, as shares of real time
} pace;

static viewer start_viewer(void) {
    return (viewer){.world = {.tick_rate = TICK_RATE, .snapshot_rate = TICK_RATE / TICKS_APART},
                    .now = start,
                    .next_arrival = start + latency,
                    .seed = {1, 2, 3}};
}

static pace watch_for(viewer *self, double seconds, double jitter) {
    pace seen = {INFINITY, 0};
    for (int frame = 0; frame < seconds * FRAME_RATE; frame++) {
        self->now += 1.0 / FRAME_RATE;
        while (self->next_arrival <= self->now) {
            playback_record(&self->timeline, &self->world, self->next_arrival);
            self->world.tick += TICKS_APART;
            double unhindered = start + (double)self->world.tick / TICK_RATE + latency + self->lost;
            self->next_arrival = fmax(self->next_arrival, unhindered + jitter * erand48(self->seed));
        }
        double shown = playback_advance(&self->timeline, self->now),
               speed = (shown - self->shown) * FRAME_RATE / TICK_RATE;
        assert_true(speed >= 0 && shown <= self->timeline.newest);
        seen = (pace){fmin(seen.slowest, speed), fmax(seen.fastest, speed)};
        self->shown = shown;
    }
    return seen;
}

static double seconds_behind(const viewer *self) {
    return self->now - start - latency - self->lost - self->shown / TICK_RATE;
}

static void on_a_steady_network_the_picture_runs_evenly_one_snapshot_behind(void **state) {
    (void)state;
    viewer self = start_viewer();
    watch_for(&self, 2, 0);
    pace seen = watch_for(&self, 5, 0);
    assert_near(seen.slowest, 1, 1e-6);
    assert_near(seen.fastest, 1, 1e-6);
    assert_near(seconds_behind(&self), 0.06, 1e-6);
    assert_near(playback_arriving(&self.timeline, self.now + latency), (self.now - start) * TICK_RATE, 1e-6);
    playback_free(&self.timeline);
}

static void the_delay_grows_to_cover_jitter_and_shrinks_unseen_when_it_ends(void **state) {
    (void)state;
    viewer self = start_viewer();
    watch_for(&self, 5, 0.1);
    pace seen = watch_for(&self, 20, 0.1);
    assert_true(seen.slowest > 0.89 && seen.fastest < 1.11);
    assert_near(seconds_behind(&self), 0.155, 0.015);
    seen = watch_for(&self, 6, 0);
    assert_true(seen.slowest > 0.89 && seen.fastest < 1.11);
    assert_near(seconds_behind(&self), 0.06, 1e-6);
    playback_free(&self.timeline);
}

static void after_a_stall_the_picture_and_its_delay_are_back_at_once(void **state) {
    (void)state;
    const double stalls[] = {0.2, 0.5, 2, 60};
    for (size_t i = 0; i < COUNT_OF(stalls); i++) {
        viewer self = start_viewer();
        watch_for(&self, 5, 0);
        self.next_arrival += stalls[i];
        assert_near(watch_for(&self, stalls[i], 0).slowest, 0, 0);
        watch_for(&self, 0.06, 0);
        assert_near(seconds_behind(&self), 0.06, 1e-6);
        pace seen = watch_for(&self, 4, 0);
        assert_near(seen.slowest, 1, 1e-6);
        assert_near(seen.fastest, 1, 1e-6);
        playback_free(&self.timeline);
    }
}

static void when_the_server_skips_ticks_the_estimate_follows_within_a_few_snapshots(void **state) {
    (void)state;
    const double losses[] = {0.2, 0.5, 2};
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        viewer self = start_viewer();
        watch_for(&self, 5, 0.02);
        self.next_arrival += self.lost = losses[i];
        watch_for(&self, self.lost + 0.3, 0.02);
        assert_near(playback_arriving(&self.timeline, self.now + latency) / TICK_RATE,
                    self.now - start - self.lost, 0.02);
        pace seen = watch_for(&self, 4, 0.02);
        assert_true(seen.slowest > 0.89 && seen.fastest < 1.11);
        assert_near(seconds_behind(&self), 0.08, 0.005);
        playback_free(&self.timeline);
    }
}

static void heavy_jitter_is_covered_within_a_second_and_let_go_without_a_jump(void **state) {
    (void)state;
    viewer self = start_viewer();
    watch_for(&self, 5, 0);
    watch_for(&self, 1, 0.4);
    assert_true(seconds_behind(&self) > 0.3);
    watch_for(&self, 10, 0.4);
    pace seen = watch_for(&self, 10, 0);
    assert_true(seen.slowest > 0.89 && seen.fastest < 1.11);
    assert_near(seconds_behind(&self), 0.06, 1e-6);
    playback_free(&self.timeline);
}

static void the_quickest_recent_ping_sets_the_clock(void **state) {
    (void)state;
    enum { OFFSET = 500 };
    server_clock clock = {0};
    assert_null(server_clock_best(&clock));
    server_clock_record(&clock, 1, 1.02, OFFSET + 1.01);
    for (int sent = 2; sent <= SERVER_CLOCK_SAMPLES; sent++) // held up on the way back
        server_clock_record(&clock, sent, sent + 0.3, OFFSET + sent + 0.01);
    assert_near(server_clock_best(&clock)->offset, OFFSET, 1e-9);
    server_clock_record(&clock, 20, 20.1, OFFSET + 20.05);
    assert_near(server_clock_best(&clock)->round_trip, 0.1, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_steady_network_the_picture_runs_evenly_one_snapshot_behind),
        cmocka_unit_test(the_delay_grows_to_cover_jitter_and_shrinks_unseen_when_it_ends),
        cmocka_unit_test(after_a_stall_the_picture_and_its_delay_are_back_at_once),
        cmocka_unit_test(when_the_server_skips_ticks_the_estimate_follows_within_a_few_snapshots),
        cmocka_unit_test(heavy_jitter_is_covered_within_a_second_and_let_go_without_a_jump),
        cmocka_unit_test(the_quickest_recent_ping_sets_the_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
