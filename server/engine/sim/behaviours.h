// The table of behaviours, and the commands that come with it.

#pragma once

#include "command.h"

extern const behaviour_type *const behaviour_types[]; // ends with NULL

// The tables of all the commands that can be in a batch or a scene, by index from 0. NULL after the last.
const command_type *command_table_at(size_t index);

// Searches those. Returns NULL if there is no such command.
const command_type *command_table_find(pb_request_kind kind);
