#pragma once

#include "job.h"

// For a table's cell: whether it is being recorded, or is itself a replay.
const char *worlds_describe_recording(const pb_world_info *world);

// Creates a world from the job's scene or checkpoint. Without a name, the server picks one. Returns the
// reply, or complains, sets the status and returns NULL. With --find-capacity, an overloaded server gives
// NULL and nothing else.
const detent_message *worlds_create(job *work, const char *name, exit_status *status);
