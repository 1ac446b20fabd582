// libdetent-predict: the player's own bodies answer its inputs at once. docs/prediction.md is the guide.
//
// Connect with `interpolate`, join as a player, and call detent_predict. From then on each input is stamped
// with its tick, and detent_shown_bodies, detent_pose_at and detent_wheel_at give what is predicted, for the
// tick that detent_render_tick last returned. The mirror stays as the server has it.
//
// What detent.h says of ownership, threads and later releases holds here too.

#pragma once

#include <detent.h>

DETENT_BEGIN

// Starts predicting, and starts again after each join and reconnection. It shows a round trip later. Calling
// it again does nothing. Returns false, with the reason in detent_last_error, if the client does not
// interpolate or is not a player in a world, or the server is too old. If the server refuses, a poll returns
// the refusal.
bool detent_predict(detent_client *client);

void detent_stop_predicting(detent_client *client);

// Shows at once a body that the server is expected to spawn for an input that is sent now, such as a bullet.
// Give it `relative_to` one of the player's bodies. It sends nothing. The server's body takes its place, or
// else it disappears.
//
// Returns its id among the shown bodies, or 0 with the reason in detent_last_error. It ends the life of the
// last list of those.
uint32_t detent_predict_spawn(detent_client *client, const detent_instance *instance);

// The id from detent_predict_spawn whose place this shown body has taken, or 0.
uint32_t detent_replaced_spawn(const detent_client *client, uint32_t body);

// The counts start again with each join and reconnection.
typedef struct {
    size_t size;
    double tick;       // Of the predicted poses, with its fraction, as of the last detent_render_tick. Or 0.
    double round_trip; // s
    double lead;       // s by which the prediction is ahead of the last snapshot.
    double earliness;  // s by which inputs have lately arrived before their ticks.
    double error;      // m between the seat as it was first predicted for a tick, and as the server had it.
    uint32_t errors;   // How many times that has been measured.
    uint32_t inputs, late_inputs;
    bool stalled; // Snapshots have stopped for so long that the prediction holds still.
    uint8_t reserved[3];
} detent_prediction_stats;

// Returns the figures for this moment, which last until the next call, poll or wait. Returns NULL while the
// client is not predicting, which includes the round trip at the start.
const detent_prediction_stats *detent_read_prediction(detent_client *client);

DETENT_END
