#include "ticker.h"

#include "alloc.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

// Setting the timer also clears its last expiry, which saves reading it.
static void arm(const ticker *self) {
    uint64_t earliest = 0; // disarms
    const metronome *beat;
    LIST_FOREACH (beat, &self->running, link) {
        uint64_t deadline = cadence_deadline(&beat->cadence);
        earliest = earliest == 0 || deadline < earliest ? deadline : earliest;
    }
    struct itimerspec when = {.it_value = {(time_t)(earliest / 1000000000), (long)(earliest % 1000000000)}};
    timerfd_settime(self->fd, TFD_TIMER_ABSTIME, &when, NULL);
}

// A world that is behind gets one tick each time, so that sockets are served while it catches up.
static void on_timer(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    ticker *self = CONTAINER_OF(poll, ticker, poll);
    uint64_t now = uv_hrtime();
    for (metronome *beat = LIST_FIRST(&self->running), *next; beat; beat = next) {
        next = LIST_NEXT(beat, link);
        uint64_t deadline = cadence_deadline(&beat->cadence), began = now;
        if (deadline > began)
            continue;
        uint64_t skipped = cadence_advance(&beat->cadence, began);
        beat->on_tick(beat, skipped);
        now = uv_hrtime();
        load_record_tick(&self->load, began - deadline, now - began, skipped);
    }
    arm(self);
}

int ticker_init(ticker *self, loop *home) {
    LIST_INIT(&self->running);
    self->fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    int error = self->fd < 0 ? -errno : uv_poll_init(&home->uv, &self->poll, self->fd);
    return error ? error : uv_poll_start(&self->poll, UV_READABLE, on_timer);
}

void ticker_close(ticker *self) {
    uv_close((uv_handle_t *)&self->poll, NULL);
    close(self->fd);
}

void ticker_start(ticker *self, metronome *beat, uint32_t rate) {
    if (beat->running)
        return;
    beat->running = true;
    beat->cadence = cadence_start(rate, self->started++, uv_hrtime());
    LIST_INSERT_HEAD(&self->running, beat, link);
    arm(self);
}

void ticker_stop(metronome *beat) {
    if (beat->running)
        LIST_REMOVE(beat, link);
    beat->running = false;
}
