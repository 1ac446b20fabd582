// The last second of each body's motion, and its pose at any moment of that.

#pragma once

#include "mirror.h"

typedef struct {
    id_table trails;
    uint64_t newest; // tick
    ARRAY(const detent_body *) shown;
} pose_history;

void pose_history_init(pose_history *self);

// Leaves it empty and usable.
void pose_history_clear(pose_history *self);

// Call after every snapshot. The world's tick rate must be above zero.
void pose_history_record(pose_history *self, const mirror *source);

// The picture trails the snapshots, so a body must come and go that much later too. Otherwise a bullet would
// wait in the air for the picture to catch up, and vanish short of what it hit. With no history, gives all.
detent_bodies pose_history_shown(pose_history *self, const mirror *source, double tick);

// Takes a body out of the picture for good.
void pose_history_hide(pose_history *self, uint32_t id);

detent_pose pose_history_at(const pose_history *self, const detent_body *body, double tick, double tick_rate);

// The body must be a chassis, and `wheel` one of its four.
detent_wheel_pose pose_history_wheel_at(const pose_history *self, const detent_body *body, size_t wheel,
                                        double tick, double tick_rate);

detent_wheel_pose wheel_pose_between(detent_wheel_pose from, detent_wheel_pose to, double expected_roll,
                                     double share);
