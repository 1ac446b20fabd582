// The generated schema, under the short names that cmake/generate.cmake explains.

#pragma once

#include "schema_names.h"

enum { PROTOCOL_VERSION = 1 };

// For fields that the schema declares `optional`.
#define PB_HAS(message, field) ((message)->has_##field##_case != 0)
#define PB_GET(message, field, fallback) (PB_HAS(message, field) ? (message)->field : (fallback))
