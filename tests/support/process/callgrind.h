// Counts a program's instructions, on any machine. Those of the kernel are left out.

#pragma once

#include "child.h"

// The first words of the command.
#define CALLGRIND "valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"

// Finishes a child that was started so, however long that takes. It must succeed.
double callgrind_finish(child *valgrind);
