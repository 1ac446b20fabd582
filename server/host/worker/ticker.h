// Calls each running world of a worker when its tick is due, and gives the time between ticks to requests.
//
// It uses a timerfd, because libuv's timers count whole milliseconds and run most of one late.
//
// Waking a thread costs more than the input that wakes it, and an input can do nothing until the next
// tick. So with a tick at hand and nobody waiting for an answer, the worker sleeps until then without
// listening, and reads all that has come.

#pragma once

#include "load.h"
#include "loop.h"
#include "share.h"
#include "tick_schedule.h"

// Embed one in the world.
typedef struct tick_timer {
    void (*on_tick)(struct tick_timer *self, uint64_t skipped); // may stop this tick_timer, but no other
    bool running;
    bool heavy; // its last tick took over half its period
    tick_schedule schedule;
    uint64_t ticks, spent; // a count, and the ns that they took, since the owner last cleared these
    LIST_ENTRY(tick_timer) link;
} tick_timer;

typedef struct {
    loop *home;
    int fd;
    uint64_t next, armed; // the earliest deadline, and the one that the timer is set to; 0 for none
    uv_poll_t poll;
    uv_prepare_t before_waiting;
    uv_check_t after_reading;
    LIST_HEAD(, tick_timer) running;
    unsigned started;        // hands out the phases
    share requests;          // the root of all that waits for a turn
    uint64_t catch_up_until; // Before then, no long turn starts while a tick is due.
    task stay_awake;
    tick_times lateness, tick_time;
    counter skipped_ticks;
    uint64_t busy; // ns that it has spent on ticks, and on the reads and writes around them
} ticker;

// Returns 0 or a libuv error.
int ticker_init(ticker *self, loop *home);
void ticker_close(ticker *self);

// These do nothing if the tick_timer is that way already.
void ticker_start(ticker *self, tick_timer *timer, uint32_t rate);
void ticker_stop(tick_timer *timer);

// Starts a tick_timer that was stopped, perhaps by another ticker, on the schedule that it had.
void ticker_resume(ticker *self, tick_timer *timer);
