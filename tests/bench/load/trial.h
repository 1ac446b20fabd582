// One run of a server under load: Detent here, and the others in baseline.h.

#pragma once

#include "server_process.h"

#include <jansson.h>

enum { TICK_RATE = 60, INPUT_RATE = 20, SNAPSHOT_RATE = 20, ARENA_PLAYERS = 16 };

// Seconds of play after which an arena has about as many crates awake as it will keep.
enum { ARENA_WARMUP = 4 };

// A number as an argument for a program. It lasts until the end of the enclosing block.
#define NUMBER(value) trial_format((char[32]){0}, value)
const char *trial_format(char text[static 32], double value);

typedef struct {
    int worlds, players;    // `players` in each
    double warmup, seconds; // The window of measurement follows the warm-up.
} workload;

workload trial_arenas(int worlds, double seconds);

// Over the window. What was not measured is NaN.
typedef struct {
    double cores;          // the server's processor seconds a second
    double peak_megabytes; // since it started
    double tick_rate;      // Hz

    // The least of the rates of ticks, inputs and snapshots, each as a share of the workload's.
    double pace;
    double moving_bodies; // in a snapshot
    double bytes_per_moving_body;

    // Only Detent's bots give the rest.
    double bodies_seen;
    double bytes_per_input, bytes_per_snapshot;
    double faults; // errors, and bots that did not join
    double skipped_ticks;
} trial;

// Completes `tick_rate` and `pace` from what all the players together sent and received a second.
void trial_set_rates(trial *self, workload load, double tick_rate, double inputs, double snapshots);

// Milliseconds of processor time for each second that a world has advanced.
double trial_world_cost(const trial *self, workload load);

// NaN if there is no such number.
double trial_figure(const json_t *object, const char *key);

// Starts a server with one worker and some arenas, plays and stops. `option`, or NULL, is for the bots.
trial trial_run(workload load, const char *option);

// The same on the caller's own server. The bots connect to the address of `front`, which leads to it.
trial trial_play_arenas(const server_process *server, const server_process *front, workload load,
                        const char *option);

// The two halves of that, for a caller with other worlds, or something to do in the window.
// Neither `cores` nor `peak_megabytes` is measured.
void trial_start_bots(child *bots, const server_process *server, workload load, const char *const options[]);
trial trial_finish_bots(child *bots, workload load);
