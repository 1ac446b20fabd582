// One unbroken run of Detent under its bots.

#pragma once

#include "server_process.h"

#include <jansson.h>
#include <stdbool.h>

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

// The bots' figures for the window. They are NaN if the bots failed.
typedef struct {
    double tick_rate; // Hz

    // The least of the rates of ticks, inputs and snapshots, each as a share of the workload's.
    double pace;
    double snapshots;
    double moving_bodies, bodies_seen; // in a snapshot
    double bytes_per_moving_body;
    double bytes_per_input, bytes_per_snapshot;
    double faults; // errors, and bots that did not join
    double skipped_ticks;
} trial;

// NaN if there is no such number.
double trial_figure(const json_t *object, const char *key);

// Whether the run has another commit, and that can load a scene, which is built in or a file.
bool trial_other_server_knows(const char *scene);

// Starts a server with one worker and some arenas, plays and stops.
trial trial_run(workload load);

// The two halves of the play, for a caller with its own server.
void trial_start_bots(child *bots, const server_process *server, workload load, const char *const options[]);
trial trial_finish_bots(child *bots, workload load);
