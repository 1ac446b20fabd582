// The generated schema, under the short names that cmake/generate.cmake explains.

#pragma once

#include "schema_names.h"

typedef Detent__V1__ClientMessage__RequestCase pb_request_kind;
typedef Detent__V1__Event__KindCase pb_event_kind;

enum { PROTOCOL_VERSION = 1 };

// For fields that the schema declares `optional`.
#define PB_HAS(message, field) ((message)->has_##field##_case != 0)
#define PB_GET(message, field, fallback) (PB_HAS(message, field) ? (message)->field : (fallback))
