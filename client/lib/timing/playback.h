// Which tick is arriving and which to show, judged from when snapshots come.
// The caller supplies the time, in seconds. Zero is one that has seen no snapshot.

#pragma once

#include "alloc.h"
#include "detent.h"

// Snapshots that came together: the time, less the world's at the last of them and at the one before the
// first.
typedef struct {
    double lag, need;
} arrival;

typedef struct {
    ARRAY(arrival) recent; // oldest first; empty while paused
    double tick_rate;
    double newest, newest_at; // a tick, and when it came
    double least_lag;         // of the recent ones: that of a snapshot that nothing held up
    double delay;             // by which to trail such a snapshot
    double shown, shown_at;
    bool starved; // the picture has run out of snapshots
} playback;

// Leaves it empty and usable.
void playback_free(playback *self);

// The world's rates must be above zero.
void playback_record(playback *self, const detent_world *world, double now);

// The tick of a snapshot that would arrive now, if nothing held it up.
double playback_arriving(const playback *self, double now);

// Moves the tick to show on to this moment, and returns it. It never passes the newest, nor goes back
// unless the world does.
double playback_advance(playback *self, double now);
