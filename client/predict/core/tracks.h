// The bodies that are drawn ahead of the interpolated clock, and how their poses are kept smooth.
//
// Times are in seconds.

#pragma once

#include "predicted_body.h"
#include "sim_state.h"

typedef struct {
    vec2 position;
    double angle;
} track_pose;

typedef struct {
    predicted_body shown;     // first, as it starts with the id
    track_pose before, after; // the last step
    track_pose expected;      // `after`, as of the last frame
    track_pose error;         // that is added to its pose, and fades
    bool drawn;               // It has been in a frame.
    bool is_spawn;            // It is the player's, and is wanted for as long as it moves.
    double wanted_at, present_at;
} track;

typedef struct {
    ARRAY(track) all; // by rising id
    ARRAY(predicted_body) frame;
    double shown_at;
} tracks;

void tracks_free(tracks *self);

track *tracks_find(const tracks *self, uint32_t id); // or NULL
void tracks_remove(tracks *self, uint32_t id);

// Has a body drawn ahead for a while, starting `at_once` or else by degrees. The result lasts until the next
// call.
track *tracks_want(tracks *self, const sim_entity *body, double dt, bool at_once, double now);

// The server's body goes on from where its stand-in is.
void tracks_hand_over(tracks *self, uint32_t stand_in, uint32_t id, double now);

// Call whenever the world has been reseeded, or has stepped.
void tracks_follow(tracks *self, const sim *world);

// These hide what a new seed has changed. Call the first when the world is at the last frame's tick again.
// The second is for when it cannot be, and goes on from the last frame's poses.
void tracks_absorb_correction(tracks *self);
void tracks_absorb_jump(tracks *self, double fraction, double now);

void tracks_snap(tracks *self, uint32_t id);

// Fills in `frame`, for this fraction of the last step.
void tracks_show(tracks *self, double fraction, double now);
