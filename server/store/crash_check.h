// Finds out whether some work would crash the server, by doing it in a child process.
//
// Only a server that outlives the child gives a verdict, so a kill or a power cut accuses nothing.

#pragma once

#include "fault.h"

// Returns false, and how it ended, if the work crashes. The child has no other thread and no open file, and
// all that it changes is lost.
bool crash_check(void (*work)(void *context), void *context, fault *why);
