// Turns the short form in which a body from a prefab is sent into the usual one.

#pragma once

#include "arena.h"
#include "id_table.h"
#include "schema.h"

typedef struct {
    id_table by_number; // since the last full snapshot
    arena memory;
} prefab_table;

void prefab_table_init(prefab_table *self);
void prefab_table_free(prefab_table *self);

// Moves the snapshot's instances among its `added_bodies`, which then last until the next call. Returns false
// if one is of a prefab that never came.
bool prefab_table_expand(prefab_table *self, pb_snapshot *snapshot);
