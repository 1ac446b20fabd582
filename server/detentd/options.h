// What detentd's modes share in reading their command lines.

#pragma once

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

enum { EXIT_USAGE = 2 }; // also for a bad file

// Prints the message, with a pointer to --help, and returns false.
bool options_refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Returns the next option's `val`, -1 after the last, or '?' having said what is wrong.
int options_next(int argc, char **argv, const struct option *known);

// These parse `text`, or say what is wrong with it. `source` is the flag or the variable that it came from.
bool options_whole_number(const char *source, const char *text, uint64_t lowest, uint64_t highest,
                          uint64_t *value);
bool options_seconds(const char *source, const char *text, uint64_t lowest_ms, uint64_t highest_ms,
                     uint64_t *milliseconds);
bool options_choice(const char *source, const char *text, const char *const *choices, uint64_t *index);
