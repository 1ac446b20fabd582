// Structs of the caller's whose first field is their size, so that they can grow from release to release.
// One must not end in padding, which would hide the next field from its size.

#pragma once

#include "fault.h"

// Copies one, which may be NULL, into this release's form of it, which must start as zero. Refuses one from
// a later release that sets a field that this one lacks.
bool sized_struct_read(void *known, size_t known_size, const void *given, fault *why);
