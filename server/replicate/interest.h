// How much of a world a client wants, or may have, and which bodies that comes to.

#pragma once

#include "alloc.h"
#include "sim.h"

typedef struct {
    sim_area wanted, imposed; // a body must be in both
    uint32_t seat;            // a body's id, or 0
    uint32_t rate;            // Hz
    uint32_t budget;          // bytes a second, or 0
} interest;

// `source` may be null. A player has the world's player area imposed, which shows nothing until it has a
// seat.
bool interest_read(const sim *world, const pb_interest *source, bool player, uint32_t seat, interest *out,
                   fault *why);

bool interest_has_area(const interest *self);

// Whether two clients with this interest would be sent the same.
bool interest_is_shareable(const interest *self);

typedef struct {
    uint32_t id;
    bool inside; // otherwise it is in the margin
} area_hit;

typedef ARRAY(area_hit) area_hit_list;

// Moves the areas to the bodies that they follow, and lists what is in them or their margins: each
// body once, by rising id.
void interest_search(interest *self, const sim *world, area_hit_list *found);

// The place that bodies are near to or far from. Returns false if there is none.
bool interest_focus(const interest *self, const sim *world, vec2 *focus);
