// The properties of a mirror's world and bodies, and what the last snapshot changed of them.

#pragma once

#include "alloc.h"
#include "arena.h"
#include "detent.h"
#include "id_table.h"
#include "schema.h"

typedef struct {
    id_table owners; // the world, as 0, and each body that has had any
    ARRAY(detent_property_change) changes;
    arena memory; // of the changes' strings
} property_table;

void property_table_init(property_table *self);

// Leaves it empty and usable.
void property_table_clear(property_table *self);

// `bodies` are the mirror's after the snapshot, or NULL for any. Returns false if it names another, or is out
// of order.
bool property_table_apply(property_table *self, const pb_snapshot *snapshot, const id_table *bodies);

// For a table that follows another's changes, and not snapshots.
void property_table_forget_changes(property_table *self);
void property_table_set(property_table *self, uint32_t id, const char *name, detent_value value);
void property_table_remove_owners(property_table *self, uint32_t *ids, size_t count); // spoils `ids`

detent_properties property_table_list(const property_table *self, uint32_t id);
detent_value property_table_get(const property_table *self, uint32_t id, const char *name);
