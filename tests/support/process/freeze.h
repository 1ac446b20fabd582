// Stops one thread of a child, as a debugger would, while the rest run on.

#pragma once

#include "child.h"

// Returns the id of the thread that has this name.
pid_t freeze_thread(const child *process, const char *name);

void freeze_end(pid_t thread);
