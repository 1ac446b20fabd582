// A real world and one player's predictor, joined in process by a seeded network whose time is simulated.

#pragma once

#include "prediction_feed.h"
#include "predictor.h"
#include "test_world.h"

typedef struct {
    double due; // s
    buffer bytes;
} packet;

typedef ARRAY(packet) packet_queue;

typedef struct {
    sim *world;
    publisher publisher;
    reader reader;
    prediction_feed feed;
    prediction_scratch scratch;
    const sim_player *player;

    double round_trip, jitter; // s, and s either way of that
    double stalled_until;      // Nothing arrives before then.
    packet_queue up, down;
    uint64_t random;
    buffer heard;           // every message that has reached the client, in frames
    buffer last_prediction; // encoded

    predictor *predictor;
    double now; // s, on the client
    uint32_t seq;
    bool hidden; // The client draws no frames.
    const predicted_frame *frame;
    ARRAY(double) errors; // m, each that the predictor has measured
} predicted_world;

// Takes ownership of the world, seats a player and plays until its prediction has settled. The jitter is a
// tenth of the round trip.
predicted_world *predicted_world_open(sim *world, const char *seat, double round_trip);
void predicted_world_close(predicted_world *self);

// Each tick ends with a frame.
void predicted_world_play(predicted_world *self, int ticks);

// An Input and a SpawnPrefab, as test_world.h gives JSON. The second returns what predictor_spawn does.
void predicted_world_input(predicted_world *self, const char *input, ...) FORMAT_AT(2);
uint32_t predicted_world_spawn(predicted_world *self, fault *why, const char *request, ...) FORMAT_AT(3);

// In the last frame. They return NULL for a body that is not there, and the last fails.
const predicted_body *predicted_world_find(const predicted_world *self, uint32_t id);
const predicted_body *predicted_world_named(const predicted_world *self, const char *name);
vec2 predicted_world_position(const predicted_world *self, const char *name);

// The error that this share of them do not exceed. There must be many.
double predicted_world_error(predicted_world *self, double share);
