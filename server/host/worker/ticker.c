#include "ticker.h"

#include "alloc.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    MAX_SLEEP_NS = 2500000,
    SLICE_NS = 1000000, // of turns; then the sockets are read again

    // Ticks that a long turn has made late may take nine times as long to catch up, before the next long one.
    // That is enough for a worker that is 90% busy, and one that can never catch up still answers.
    LONG_TURN_NS = 500000,
    CATCH_UP_FACTOR = 9,
    MAX_CATCH_UP_NS = 1000000000,
};

static void find_next_tick(ticker *self) {
    self->next = 0;
    const tick_timer *timer;
    LIST_FOREACH (timer, &self->running, link) {
        uint64_t deadline = tick_schedule_deadline(&timer->schedule);
        self->next = self->next == 0 || deadline < self->next ? deadline : self->next;
    }
}

static struct timespec timespec_of(uint64_t time) {
    return (struct timespec){(time_t)(time / 1000000000), (long)(time % 1000000000)};
}

// Setting the timer also clears its last expiry, which saves reading it.
static void arm(ticker *self) {
    if (self->armed != self->next)
        timerfd_settime(self->fd, TFD_TIMER_ABSTIME,
                        &(struct itimerspec){.it_value = timespec_of(self->next)}, NULL);
    self->armed = self->next;
}

// Gives one tick to each world of that weight that has been due since `cutoff`. Returns whether any is still
// behind.
static bool tick_worlds(ticker *self, bool heavy, uint64_t cutoff) {
    bool behind = false;
    uint64_t now = uv_hrtime();
    for (tick_timer *timer = LIST_FIRST(&self->running), *next; timer; timer = next) {
        next = LIST_NEXT(timer, link);
        uint64_t deadline = tick_schedule_deadline(&timer->schedule), began = now;
        if (timer->heavy != heavy || deadline > cutoff)
            continue;
        uint64_t skipped = tick_schedule_advance(&timer->schedule, began);
        timer->on_tick(timer, skipped);
        now = uv_hrtime();
        load_record(&self->lateness, began - deadline);
        load_record(&self->tick_time, now - began);
        counter_add(&self->skipped_ticks, skipped);
        timer->ticks++;
        timer->spent += now - began;
        timer->heavy = (now - began) * timer->schedule.rate > 1000000000 / 2;
        behind |= tick_schedule_deadline(&timer->schedule) <= cutoff;
    }
    return behind;
}

// A world that is behind gets one tick each time, so that sockets are served while it catches up. A heavy
// one waits for the others to do so, and so is the one that slows down.
static void tick_due_worlds(ticker *self, uint64_t now) {
    bool behind = tick_worlds(self, false, now);
    tick_worlds(self, true, behind ? now - TICK_SCHEDULE_MAX_LAG : now);
}

static bool may_give_turn(const ticker *self, uint64_t now) {
    bool catching_up = self->next != 0 && self->next <= now && now < self->catch_up_until;
    return self->requests.queued > 0 && (!catching_up || share_expected_cost(&self->requests) < LONG_TURN_NS);
}

// A turn costs the processor time that it took, which leaves out what other programs took meanwhile. It is
// rounded up, so that none is free. Returns the time at its end.
static uint64_t give_turn(ticker *self, uint64_t began) {
    uint64_t cpu = load_read_clock(CLOCK_THREAD_CPUTIME_ID);
    share *turn = share_next(&self->requests);
    turn->run(turn);
    uint64_t cost = 1000 * (load_read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu + 1), now = uv_hrtime();
    share_charge(&self->requests, cost);
    if (cost >= LONG_TURN_NS) {
        uint64_t allowed = CATCH_UP_FACTOR * (now - began);
        self->catch_up_until = now + (allowed < MAX_CATCH_UP_NS ? allowed : MAX_CATCH_UP_NS);
    }
    return now;
}

static void serve_requests(ticker *self) {
    if (self->requests.queued == 0)
        return;
    for (uint64_t now = uv_hrtime(), end = now + SLICE_NS; now < end && may_give_turn(self, now);)
        now = give_turn(self, now);
}

// Inputs that were read along with the timer go into this tick, and its snapshots go out at once.
static void after_reading(uv_check_t *check) {
    ticker *self = CONTAINER_OF(check, ticker, after_reading);
    uint64_t began = uv_hrtime();
    if (self->next == 0 || began < self->next)
        return;
    self->home->awaited = false;
    loop_run_deferred(self->home);
    serve_requests(self);
    tick_due_worlds(self, uv_hrtime());
    loop_run_deferred(self->home);
    self->busy += uv_hrtime() - began;
    find_next_tick(self);
}

static void on_timer(uv_poll_t *poll, int status, int events) {
    (void)poll, (void)status, (void)events; // It has only to end the wait.
}

static void do_nothing(task *unused) {
    (void)unused;
}

// Returns whether a tick is due, after sleeping until then if it is at hand and nothing else is to be done.
static bool await_tick(const ticker *self) {
    uint64_t now = uv_hrtime();
    if (self->next <= now)
        return self->next != 0;
    if (self->next - now > MAX_SLEEP_NS || self->home->awaited || !TAILQ_EMPTY(&self->home->deferred))
        return false;
    struct timespec deadline = timespec_of(self->next);
    return clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL) == 0;
}

static void before_waiting(uv_prepare_t *prepare) {
    ticker *self = CONTAINER_OF(prepare, ticker, before_waiting);
    serve_requests(self);
    if (self->requests.queued > 0 || await_tick(self))
        loop_defer(self->home, &self->stay_awake);
    else
        arm(self);
}

int ticker_init(ticker *self, loop *home) {
    LIST_INIT(&self->running);
    share_init_root(&self->requests);
    self->stay_awake.run = do_nothing;
    self->home = home;
    self->fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    uv_check_init(&home->uv, &self->after_reading);
    uv_check_start(&self->after_reading, after_reading);
    uv_prepare_init(&home->uv, &self->before_waiting);
    uv_prepare_start(&self->before_waiting, before_waiting);
    int error = self->fd < 0 ? -errno : uv_poll_init(&home->uv, &self->poll, self->fd);
    return error ? error : uv_poll_start(&self->poll, UV_READABLE, on_timer);
}

void ticker_close(ticker *self) {
    loop_cancel(self->home, &self->stay_awake);
    uv_close((uv_handle_t *)&self->before_waiting, NULL);
    uv_close((uv_handle_t *)&self->after_reading, NULL);
    uv_close((uv_handle_t *)&self->poll, NULL);
    close(self->fd);
}

void ticker_resume(ticker *self, tick_timer *timer) {
    timer->running = true;
    LIST_INSERT_HEAD(&self->running, timer, link);
    find_next_tick(self);
}

void ticker_start(ticker *self, tick_timer *timer, uint32_t rate) {
    if (timer->running)
        return;
    timer->schedule = tick_schedule_start(rate, self->started++, uv_hrtime());
    ticker_resume(self, timer);
}

void ticker_stop(tick_timer *timer) {
    if (timer->running)
        LIST_REMOVE(timer, link);
    timer->running = false;
}
