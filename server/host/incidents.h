// Counts of what has gone wrong or ended since the server started. Any thread adds to them, with no lock.

#pragma once

#include "fault.h"

#include <stdatomic.h>

enum { INCIDENTS_CODES = 64 }; // room for every pb_error_code

typedef struct {
    atomic_uint_least64_t refusals[INCIDENTS_CODES], goodbyes[INCIDENTS_CODES];
    atomic_uint_least64_t departures; // of clients that closed the connection, or lost it
    atomic_uint_least64_t world_faults;
} incidents;

static inline size_t incidents_index(pb_error_code code) {
    return (size_t)code < INCIDENTS_CODES ? (size_t)code : PB_ERROR_CODE_UNSPECIFIED;
}
