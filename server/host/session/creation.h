// Where worlds come from: a client's request, or the data folder.

#pragma once

#include "directory.h"

// Builds the world on the calling thread, and answers the requester, or sees to it that something will.
// Otherwise returns false and the fault. `*from` may have been put on hold by then. `memory` is scratch.
bool creation_handle(directory *worlds, const char *name, const pb_create_world *request, requester *from,
                     arena *memory, fault *why);

// Starts every world in the data folder. A damaged file is no fault.
bool creation_restore_all(directory *worlds, fault *why);
