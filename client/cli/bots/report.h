// A test's figures, for programs and for people.

#pragma once

#include "load_test.h"

// Returns a new reference.
json_t *report_json(const load_test *run);

void report_print(const load_test *run);
