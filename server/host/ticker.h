// Calls each running world of a worker when its tick is due.
//
// It uses a timerfd, because libuv's timers count whole milliseconds and run most of one late.

#pragma once

#include "cadence.h"
#include "load.h"
#include "loop.h"

// Embed one in the world.
typedef struct metronome {
    void (*on_tick)(struct metronome *self, uint64_t skipped); // may stop this metronome, but no other
    bool running;
    cadence cadence;
    LIST_ENTRY(metronome) link;
} metronome;

typedef struct {
    int fd;
    uv_poll_t poll;
    LIST_HEAD(, metronome) running;
    unsigned started; // hands out the phases
    tick_load load;
} ticker;

// Returns 0 or a libuv error.
int ticker_init(ticker *self, loop *home);
void ticker_close(ticker *self);

// These do nothing if the metronome is that way already.
void ticker_start(ticker *self, metronome *beat, uint32_t rate);
void ticker_stop(metronome *beat);
