// The last second of each body's motion, and its pose at any moment of that.

#pragma once

#include "detent.h"
#include "id_table.h"

typedef struct {
    id_table trails;
    uint64_t newest; // tick
} pose_history;

void pose_history_init(pose_history *self);

// Leaves it empty and usable.
void pose_history_clear(pose_history *self);

// Call after every snapshot. The world's tick rate must be above zero.
void pose_history_record(pose_history *self, const detent_world *world);

detent_pose pose_history_at(const pose_history *self, const detent_body *body, double tick, double tick_rate);
