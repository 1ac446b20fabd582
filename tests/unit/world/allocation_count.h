// Counts the heap allocations of the whole process, those of shared libraries and of libc itself included.

#pragma once

#include <stddef.h>

// Returns how many there have been since the last call.
size_t allocation_count_take(void);
