// What a player that predicts is told beside its snapshots: how early its inputs come, and the state that
// snapshots leave out. It tells of no body that those snapshots have not given.
//
// Times are in seconds, on any clock.

#pragma once

#include "publisher.h"
#include "sim_predict.h"

// Zero is one that has not started.
typedef struct {
    bool active, described;
    uint64_t sent_tick;
    uint32_t last_body; // the highest id that it has looked at for spawns
    uint64_t highest_stamp;
    uint32_t inputs, late_inputs;
    struct {
        bool pending;
        uint64_t stamp;
        double time;
    } arrival;
} prediction_feed;

// Kept between messages only so that making one allocates nothing. Zero is an empty one.
typedef struct {
    arena memory;
    id_list near;
    sim_excerpt chosen;
} prediction_scratch;

void prediction_scratch_free(prediction_scratch *self);

// Also has the reader's next snapshot be a full one.
void prediction_feed_start(prediction_feed *self, reader *client, double now);
void prediction_feed_stop(prediction_feed *self, sim *world, uint64_t client);

// Call as a heartbeat comes, or before an input is submitted. `stamp` is its `at_tick`.
void prediction_feed_note_heartbeat(prediction_feed *self, uint64_t stamp, double now);
void prediction_feed_note_input(prediction_feed *self, sim *world, uint64_t client, uint64_t stamp,
                                double now);

// Call just after a player's snapshot. Returns NULL if no message is due. It lasts until the scratch is next
// used.
pb_prediction *prediction_feed_take(prediction_feed *self, const publisher *source, const reader *client,
                                    double now, prediction_scratch *scratch);
