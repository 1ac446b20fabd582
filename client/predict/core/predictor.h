// The engine, run ahead of the server: encoded messages and the time in, poses out.
//
// It has no socket and no clock, so the same code serves libdetent-predict and, as WebAssembly, the
// TypeScript client. Times are in seconds, on any clock that never goes back.

#pragma once

#include "buffer.h"
#include "fault.h"
#include "predicted_body.h"

typedef struct predictor predictor;

// Make one as the request `predict` is sent, and a new one after each join.
predictor *predictor_create(double now);
void predictor_destroy(predictor *self);

// Takes every ServerMessage that arrives from then on, in order.
void predictor_receive(predictor *self, const uint8_t *bytes, size_t size, double now);

// Whether the server has described the world. Until then the rest do nothing.
bool predictor_is_ready(const predictor *self);

// Inputs

// The tick to stamp on an input that is sent now. 0 while the world is paused.
uint64_t predictor_stamp(predictor *self, double now);

// Takes a ClientMessage that has just been sent, with its `seq` and `at_tick`. Only inputs count.
void predictor_note_sent(predictor *self, const uint8_t *bytes, size_t size, double now);

// Call after each predictor_receive. Unless it returns 0, send a heartbeat whose `at_tick` is the result, so
// that the clock stays true while there are no inputs.
uint64_t predictor_probe(predictor *self, double now);

// Shows a SpawnPrefab from the tick of an input that is sent now, until the server's body takes its place.
// Returns an id for the meantime, or 0 and the fault. `description` gets an encoded BodyInfo. The
// fault is `wrongState` while nothing is being predicted, and `unknownBody` while `relative_to` is not.
uint32_t predictor_spawn(predictor *self, const uint8_t *bytes, size_t size, double now, buffer *description,
                         fault *why);

// Frames

// Draw each that is not hidden, even if the interpolated clock has yet to reach its spawn.
typedef struct {
    double tick;                  // with its fraction; 0 if nothing is being predicted
    const predicted_body *bodies; // by rising id
    size_t count;
} predicted_frame;

// Runs the world up to that moment. The result lasts until the next call.
const predicted_frame *predictor_show(predictor *self, double now);

typedef struct {
    double round_trip; // s
    double lead;       // s by which the prediction is ahead of the last snapshot
    double earliness;  // s by which inputs have lately arrived before their ticks
    double error;      // m between the seat as it was first predicted for a tick, and as the server had it
    uint32_t errors;   // how many times that has been measured
    uint32_t inputs, late_inputs;
    bool stalled; // It has reached its horizon, and holds still.
} predictor_stats;

const predictor_stats *predictor_read_stats(const predictor *self);
