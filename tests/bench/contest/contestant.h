// A server with one worker and its bots, which can be stopped and continued together: Detent, the floor or
// the peer. Each gives up the ticks and inputs that it misses in a stop of over 250 ms.

#pragma once

#include "test_server.h"

#include <jansson.h>

// Over all worlds and players.
typedef struct {
    double ticks, inputs;
    double bytes_read, bytes_written;
    double moving_bodies; // summed over snapshots
} totals;

// Of all the play since the bots joined.
typedef struct {
    double faults; // errors, and bots that did not join
    double snapshots;
    double moving_bodies; // in a snapshot
    double bytes_per_input;
} record;

typedef struct contestant contestant;

// A kind of server counts either `inputs` or `bytes_read`, and leaves NaN in whatever else it does not know.
typedef struct {
    void (*start)(contestant *self, int seed); // Returns once all are playing.
    totals (*read_totals)(contestant *self);
    double (*count_spawns)(contestant *self); // Only differences mean anything.
    record (*finish)(contestant *self);
} contestant_kind;

extern const contestant_kind contestant_detent, contestant_floor, contestant_peer;

struct contestant {
    const contestant_kind *kind;
    const char *scene; // built in, or for Detent a file
    int worlds;

    // For Detent.
    const char *program;   // Default: this commit's detentd.
    const char *behaviour; // Default: the scene's.
    bool websocket;

    double input_bytes, snapshot_bytes; // for the floor
    const char *fields;                 // for the peer: "float" or "16-bit"

    // While it runs.
    test_server *host;
    child bots;
    double scraped;   // bytes that Detent has written to the benchmark, and not to players
    double probes;    // bodies that the benchmark has spawned
    json_t *at_start; // the totals of the floor or the peer
};

void contestant_stop(const contestant *self);
void contestant_continue(const contestant *self);
pid_t contestant_pid(const contestant *self); // of the server

// The seconds of play that so many ticks come to in each world.
double contestant_seconds(const contestant *self, double ticks);
