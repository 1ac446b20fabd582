// Prints a world's state as a line of JSON, for simulate and replay.

#pragma once

#include "sim.h"

#include <getopt.h>

#define MAX_TICKS UINT64_C(1000000000000)

typedef struct {
    uint64_t every;
    bool hash, telemetry;
} printer;

#define PRINTER_DEFAULTS ((printer){.every = 1})
#define PRINTER_OPTIONS                                                                                      \
    {"every", required_argument, NULL, 'e'}, {"hash", no_argument, NULL, 'h'}, {                             \
        "telemetry", no_argument, NULL, 'T'                                                                  \
    }

// Returns false for an option that is not one of those, or having said what is wrong with its value.
bool printer_read_option(printer *self, int option);

// Call after each step. A line has every event since the line before. These return false having said why.
bool printer_print(const printer *self, sim *world);
bool printer_flush(void);
