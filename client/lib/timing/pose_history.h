// The last second of each body's motion, and its pose at any moment of that.

#pragma once

#include "detent.h"
#include "id_table.h"

typedef struct {
    roster trails;
    uint64_t newest; // tick
} history;

void history_init(history *self);

// Leaves it empty and usable.
void history_clear(history *self);

// Call after every snapshot. The world's tick rate must be above zero.
void history_record(history *self, const detent_world *world);

detent_pose history_pose(const history *self, const detent_body *body, double tick, double tick_rate);
