// Takes a world from one worker to another, between two of its ticks, along with its members' connections.
//
// Nothing is saved or built again: the room and the sessions only change hands. So it costs the same whatever
// the size of the world, and no client, recording or rule can tell.

#pragma once

#include "directory.h"

// From any thread. Returns false, and does nothing, when directory_begin_move does.
bool migration_start(directory *worlds, const char *name, worker *destination);
