// What an import tells its user: what it took, what it left, and what could be selected.

#pragma once

#include "roles.h"

typedef struct {
    const tiled_layer *layer;
    verdict decided;
    size_t count;
    json_t *names; // of the first few, as keys
} report_row;

// Zero is an empty one.
typedef struct {
    ARRAY(char *) lines; // fit for a terminal, with no newline
    ARRAY(report_row) rows;
    json_t *selectors; // all that match something, as keys
    size_t note_count;
    bool has_solid;
} report;

void report_free(report *self);

void report_line(report *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

// A line about one thing. An error returns false, and only the first few notes are kept.
bool report_error(report *self, const subject *it, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void report_note(report *self, const subject *it, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Decides, and remembers which selectors would match.
verdict report_decide(report *self, const roles *rules, const subject *it);

// Counts tiles or objects. A layer's must come together.
void report_count(report *self, const subject *it, verdict decided, size_t count);

// Adds the lines for what was counted, and for selectors that matched nothing. If nothing is solid, it lists
// what could be selected and returns false.
bool report_finish(report *self, const roles *rules);
