// One run at one load: creates the worlds, measures the bots in them, and destroys them. Its figures
// are then held against the thresholds.

#pragma once

#include "thresholds.h"

typedef struct {
    uint32_t worlds, players; // The caller sets these, and leaves the rest at zero.

    bool overloaded;    // The server refused a world, so there is no record.
    run_record *record; // NULL unless the bots played. The rest is then zero.
    summary figures;
    verdicts verdicts;
} load_test;

// Complains if the worlds cannot be created or destroyed. The bots' own errors do not change the status.
exit_status load_test_run(load_test *self, context *ctx);
void load_test_free(load_test *self);
