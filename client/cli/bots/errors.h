// Errors, counted by kind. Zero is none.

#pragma once

#include "detent.h"
#include "spelling.h"

enum { MAX_ERROR_KINDS = 48 }; // More than there are.

typedef struct {
    uint64_t total;
    size_t kind_count;
    struct {
        spelling name; // as in "noSeat"
        uint64_t count;
    } kinds[MAX_ERROR_KINDS];
} errors;

// Complains of the first error of each kind.
void errors_add(errors *self, const char *kind, const char *text);

spelling errors_kind_of(const detent_error *error);
