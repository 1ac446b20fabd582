// All that one process measured in one run. It has counts and histograms but no percentiles, so that it can
// be merged with others. In a file, each run is a line of JSON.

#pragma once

#include "bot_stats.h"
#include "timeline.h"

enum { MAX_BOTS = 50000 }; // One address has ports for little more.

typedef struct {
    text_line name;
    uint64_t skipped_before,
        skipped_after; // ticks that it had ever skipped, before the bots joined and at the end
} world_record;

// Zero is an empty one.
typedef struct {
    text_line id;               // random
    text_line machine, subject; // its host's name, and the scene or the world
    text_line seed;             // in decimal, as JSON has no number for the highest
    text_line server;           // as the user gave it
    server_start server_start;
    bool made_worlds, predicts, interrupted;
    ARRAY(world_record) worlds;
    uint64_t tick_rate; // Hz, that they are meant to keep
    uint64_t clients;   // bots that joined
    uint64_t refused_by_address;
    error_counts setup_failures; // outside the measured window
    timeline timeline;           // It has at least one slice.

    // These cover the measured window.
    double measured_from; // s since 1970
    double seconds;
    bot_stats counts;
    server_load first_load, last_load; // from the server's start; zero if it did not say
} run_record;

void run_record_free(run_record *self);
void run_record_write(const run_record *self, FILE *out);

typedef ARRAY(run_record) run_list;

// Adds the runs of a file, or with "-" of standard input. Complains and returns false if it is bad, or does
// not go with the runs that are there.
bool run_list_read(run_list *runs, const char *path);
void run_list_free(run_list *runs);
