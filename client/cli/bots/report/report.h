// A test's figures, for programs and for people.

#pragma once

#include "thresholds.h"

// Returns a new reference.
json_t *report_json(const summary *run, const verdicts *judged);

enum { MAX_REPORT_TABLES = 4 };

// Returns how many it made. Print or free each.
size_t report_tables(const summary *run, table tables[MAX_REPORT_TABLES]);

void report_print(const summary *run);
