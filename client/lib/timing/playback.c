#include "playback.h"

#include "sorted.h"

#include <math.h>

enum {
    WINDOW = 64,  // arrivals
    SETTLING = 8, // arrivals, before their timing is believed
    OUTLIERS = 2, // of the window's worst are ignored, so that one stall does not add delay for seconds
    SHIFTED = 4,  // arrivals that are all late by the same time show that it is for good
};
static const double margin = 0.01;     // s
static const double max_jitter = 0.5;  // s of it that the delay will cover
static const double max_slew = 0.1;    // of real time: too little to be seen
static const double max_behind = 0.75; // s, beyond which the picture jumps to catch up
static const double max_stall = 0.05;  // s, and the same for one that has been standing still anyway

void playback_free(playback *self) {
    free(self->recent.items);
    *self = (playback){0};
}

// Each snapshot had to have come by the time that the one before it was shown.
static double choose_delay(const playback *self, double interval) {
    double worst[OUTLIERS + 1] = {0}; // falling
    for (size_t i = 0; i < self->recent.count; i++) {
        double need = self->recent.items[i].need - self->least_lag;
        for (size_t rank = 0; rank <= OUTLIERS; rank++) {
            double displaced = worst[rank];
            if (need > displaced)
                worst[rank] = need, need = displaced;
        }
    }
    double need = self->recent.count < SETTLING ? fmax(worst[0], 2 * interval) : worst[OUTLIERS];
    return fmin(need, interval + max_jitter) + margin;
}

// What a stall held up comes all at once. It is one piece of bad luck, and not one for each snapshot.
static void add_arrival(playback *self, double tick, double previous, double now) {
    double lag = now - tick / self->tick_rate;
    if (self->recent.count > 0 && now - self->newest_at < (tick - previous) / self->tick_rate / 2) {
        self->recent.items[self->recent.count - 1].lag = lag;
        return;
    }
    if (self->recent.count == WINDOW)
        ARRAY_REMOVE(&self->recent, 0);
    *ARRAY_PUSH(&self->recent) = (arrival){.lag = lag, .need = now - previous / self->tick_rate};
}

// If the server has skipped ticks, or the route has grown longer, the earlier arrivals no longer count.
static void find_least_lag(playback *self, double interval) {
    double earlier = INFINITY, least = INFINITY, most = -INFINITY; // the last two are of the latest few
    for (size_t i = 0; i < self->recent.count; i++) {
        double lag = self->recent.items[i].lag;
        if (i + SHIFTED < self->recent.count)
            earlier = fmin(earlier, lag);
        else
            least = fmin(least, lag), most = fmax(most, lag);
    }
    bool has_shifted = least - earlier > 2 * interval + 2 * (most - least);
    while (has_shifted && self->recent.count > SHIFTED)
        ARRAY_REMOVE(&self->recent, 0);
    self->least_lag = has_shifted ? least : fmin(least, earlier);
}

void playback_record(playback *self, const detent_world *world, double now) {
    double tick = (double)world->tick, previous = self->newest;
    if (world->paused || tick < previous)
        self->recent.count = 0;
    self->tick_rate = world->tick_rate;
    self->newest = tick;
    if (self->recent.count == 0) {
        // After a pause the picture carries on from where it stood.
        self->shown = self->shown_at > 0 && !world->paused ? fmin(previous, tick) : tick;
        self->shown_at = now;
        previous = tick;
    }
    if (world->paused)
        return;

    double interval = 1.0 / world->snapshot_rate;
    add_arrival(self, tick, previous, now);
    find_least_lag(self, interval);
    self->newest_at = now;
    self->delay = choose_delay(self, fmax(interval, (tick - previous) / self->tick_rate));
}

double playback_arriving(const playback *self, double now) {
    return self->recent.count > 0 ? (now - self->least_lag) * self->tick_rate : self->newest;
}

double playback_advance(playback *self, double now) {
    if (self->recent.count == 0)
        return self->newest;
    double elapsed = fmax(0, now - self->shown_at) * self->tick_rate; // ticks
    double goal = playback_arriving(self, now - self->delay);
    double error = goal - (self->shown + elapsed);
    // Far ahead, as at the start, it would keep running out of snapshots. It is better to stand still once.
    bool far_off = error > (self->starved ? max_stall : max_behind) * self->tick_rate ||
                   error < -self->delay / 2 * self->tick_rate;
    double next =
        far_off ? goal : self->shown + elapsed + copysign(fmin(fabs(error), max_slew * elapsed), error);
    self->shown = fmin(fmax(self->shown, next), self->newest);
    self->shown_at = fmax(self->shown_at, now);
    self->starved = next > self->newest;
    return self->shown;
}
