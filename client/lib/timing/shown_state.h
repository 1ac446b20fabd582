// The properties as of the tick that is shown, which trails the mirror's, and what the picture has just
// passed.

#pragma once

#include "mirror.h"

// What one snapshot did.
typedef struct {
    double tick;
    ARRAY(detent_property_change) changes; // it owns the names and the values' texts
    id_array gone;                         // those that were destroyed, and then those that left
    size_t destroyed_count;
} pending_changes;

typedef struct {
    ARRAY(pending_changes) pending; // oldest first
    double newest, overdue;         // ticks: of the last snapshot, and before which no frame is waited for
    property_table properties;      // its `changes` are those of the last advance
    id_array destroyed;             // by the last advance
    ARRAY(const detent_body *) destroyed_bodies;
} shown_state;

void shown_state_init(shown_state *self);

// Leaves it empty and usable.
void shown_state_clear(shown_state *self);

// Call on joining. It takes the mirror as it is.
void shown_state_restart(shown_state *self, const mirror *source);

// Call after every later snapshot. What has waited too long for a frame takes effect unreported.
void shown_state_record(shown_state *self, const mirror *source);

void shown_state_advance(shown_state *self, double tick);

// Those of `destroyed` that the mirror still keeps.
detent_bodies shown_state_destroyed(shown_state *self, const mirror *source);
