// Counts the system calls of a child. It needs no privilege, but slows the child down meanwhile.

#pragma once

#include <sys/types.h>

// Of all its threads, over that long. NaN if the system does not let a parent trace its child.
double system_calls_count(pid_t pid, double seconds);
