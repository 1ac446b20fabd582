// A trial's figures, for programs and for people.

#pragma once

#include "verdict.h"

// Returns a new reference.
json_t *report_json(const trial *run, const verdict *outcome);

void report_print(const trial *run);
