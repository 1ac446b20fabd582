// What each thread does a few times a second: it enforces its sessions' and its rooms' deadlines, takes
// the checkpoints that are due, measures its load, and shows that it is alive.

#pragma once

#include "directory.h"

// For before the worker's loop runs. It goes on until worker_close.
void housekeeping_start(directory *worlds, worker *home);
