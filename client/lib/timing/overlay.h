// A predictor's frame, laid over the interpolated picture. Times are in seconds.

#pragma once

#include "pose_history.h"

typedef struct {
    detent_predicted_bodies frame; // the predictor's own
    id_table spawns;               // the bodies that only the predictor has
    ARRAY(const detent_body *) shown;
} overlay;

void overlay_init(overlay *self);

// Leaves it empty and usable.
void overlay_clear(overlay *self);

// `info->body` must be present, and a vehicle's `wheels`.
void overlay_add_spawn(overlay *self, const pb_body_info *info, double now);

// Call these two around the making of each frame, which ends the life of the one before.
void overlay_end_frame(overlay *self, pose_history *history, const mirror *source);
void overlay_begin_frame(overlay *self, detent_predicted_bodies frame, double now);

// These return NULL if there is none.
const detent_predicted_body *overlay_find(const overlay *self, uint32_t id);
const body_extras *overlay_find_extras(const overlay *self, uint32_t id);

// Each takes what would be drawn without prediction.
detent_bodies overlay_shown(overlay *self, const mirror *source, detent_bodies plain);
detent_pose overlay_pose(const overlay *self, uint32_t id, detent_pose plain);
detent_wheel_pose overlay_wheel(const overlay *self, uint32_t id, size_t wheel, detent_wheel_pose plain);
