// The properties of a body, or of the world.

#pragma once

#include "arena.h"
#include "bounds.h"
#include "sim_game.h"

enum { MAX_PROPERTY_BYTES = 4 << 20 }; // in one world

// What is summed over all of a world's properties.
typedef struct {
    uint64_t version, hash;
    size_t bytes;
    bool restricted; // One has had an audience other than everyone.
} property_totals;

// A map of the schema. A name whose value is empty is to be removed.
typedef struct {
    pb_property_value_entry *const *entries;
    size_t count;
} property_edits;

#define PROPERTY_EDITS(message, field) ((property_edits){(message)->field, (message)->n_##field})

// Of the edits alone, for a list that may hold `most`.
bool properties_check(property_edits edits, size_t most, const char *path, fault *why);

// Whether that list, and the world, have room for the outcome. The edits must have passed the check above.
bool properties_check_room(const property_totals *totals, const sim_properties *list, property_edits edits,
                           size_t most, const char *path, fault *why);

// `audience` is null to leave it as it was, which for a new property is everyone.
void properties_edit(property_totals *totals, sim_properties *list, property_edits edits,
                     const pb_audience *audience);

sim_properties properties_copy(const sim_properties *list);

// `totals` is null if they go too.
void properties_free(property_totals *totals, sim_properties *list);

pb_saved_property **properties_save(const sim_properties *list, size_t *count, arena *memory);
bool properties_restore(property_totals *totals, sim_properties *list, pb_saved_property *const *saved,
                        size_t count, size_t most, fault *why);
