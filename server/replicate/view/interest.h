// How much of a world a client wants, or may have, and which bodies that comes to.

#pragma once

#include "alloc.h"
#include "sim.h"
#include "viewpoint.h"

typedef struct {
    sim_area wanted, imposed; // a body must be in both
    uint32_t seat;            // a body's id, or 0
    uint32_t rate;            // Hz
    uint32_t budget;          // bytes a second, or 0
    const id_list *only;      // if not null, these bodies in place of any area, by rising id
} interest;

// `source` may be null. A player has the world's player area imposed, which shows nothing until it has a
// seat.
bool interest_read(const sim *world, const pb_interest *source, bool player, uint32_t seat, interest *out,
                   fault *why);

bool interest_has_area(const interest *self);

// Whether two clients with this interest would be sent the same.
bool interest_is_shareable(const interest *self);

typedef struct {
    uint32_t id;            // first, for sim_id_order
    bool inside;            // otherwise it is in the margin
    const sim_entity *body; // null unless it came at no cost
} area_hit;

static inline const sim_entity *area_hit_body(const area_hit *self, const sim *world) {
    return self->body ? self->body : sim_body_with_id(world, self->id);
}

typedef ARRAY(area_hit) area_hit_list;

typedef struct {
    area_hit_list found, everything;
    uint64_t version;  // sim_bodies_version, when `everything` was listed
    uint32_t rebuilds; // and sim_rebuilds
} interest_scratch;

void interest_scratch_free(interest_scratch *self);

// Moves the areas to the bodies that they follow, unless that would give away a hidden one, and lists what is
// in them or their margins: each body once, by rising id. The list lasts until the next search. `*common` is
// what the areas have in common.
const area_hit_list *interest_search(interest *self, const sim *world, const viewpoint *view,
                                     interest_scratch *scratch, box2 *common);

// The place that bodies are near to or far from. Returns false if there is none.
bool interest_focus(const interest *self, const sim *world, vec2 *focus);
