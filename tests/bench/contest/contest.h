// Servers that take short turns on the machine, so that its drift falls on all alike.
//
// Each round starts every contestant afresh. A process keeps its memory layout, its compiled code and its
// game from turn to turn, so turns are not independent samples, and rounds are.

#pragma once

#include "contestant.h"
#include "series.h"

// One value for each round.
typedef struct {
    series cost;                  // ms of processor time for each second that a world advances
    series calls;                 // system calls in such a second
    series spawns;                // likewise
    series client_bytes;          // written to one player in such a second
    series bytes_per_moving_body; // not for Detent
    series moving_bodies;         // in a snapshot
    series megabytes;             // at the peak
    series faults;

    // The shares that were served. That of snapshots is of those that the ticks should have brought.
    series tick_pace, input_pace, snapshot_pace;
    series saturated_pace; // of ticks, in the rounds that were too much for the peer, which those leave out
} results;

// What is counted in a last turn, as it would disturb the others.
typedef enum { COUNT_NOTHING, COUNT_CALLS, COUNT_SPAWNS } extra_count;

typedef struct {
    const char *name;
    contestant who;
    extra_count counts;
    bool compared; // The other commit, if the run has one and it knows the scene, enters in the same way.
    results ours, theirs;
} entry;

// Fills in the results, and reports any that are not valid.
void contest_run(entry *entries, size_t count);

// Reports the cost, and how it has changed since the other commit.
void contest_report_cost(const entry *self);
