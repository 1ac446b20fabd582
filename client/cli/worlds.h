#pragma once

#include "job.h"

// Creates a world from the job's scene. Without a name, the server picks one. Returns the reply, or
// complains, sets the status and returns NULL. With --find-capacity, an overloaded server gives NULL and
// nothing else.
const detent_message *worlds_create(job *work, const char *name, exit_status *status);
