// A test's figures, for programs and for people.

#pragma once

#include "thresholds.h"

// Returns a new reference.
json_t *report_json(const load_test *run, const threshold_results *outcome);

void report_print(const load_test *run);
