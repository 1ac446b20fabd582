// What a server says that it can do, in Welcome.capabilities.

#pragma once

#include "arena.h"
#include "schema.h"

// Lists this build's in the welcome, in an arena that has no limit.
void capabilities_list(pb_welcome *welcome, arena *memory);

// Whether the server that sent this has one, even if it is too old to list any.
bool capabilities_include(const pb_welcome *welcome, const char *name);
