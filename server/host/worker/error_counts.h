// Counts of what has gone wrong or ended since the server started. Any thread adds to them, with no lock.

#pragma once

#include "fault.h"

#include <stdatomic.h>

enum { ERROR_COUNTS_CODES = 64 }; // room for every pb_error_code

typedef struct {
    atomic_uint_least64_t refusals[ERROR_COUNTS_CODES], goodbyes[ERROR_COUNTS_CODES];
    atomic_uint_least64_t departures; // of clients that closed the connection, or lost it
    atomic_uint_least64_t world_faults;
} error_counts;

static inline size_t error_counts_index(pb_error_code code) {
    return (size_t)code < ERROR_COUNTS_CODES ? (size_t)code : PB_ERROR_CODE_UNSPECIFIED;
}
