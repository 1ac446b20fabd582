// The report as a page, and as JUnit XML.

#pragma once

#include "thresholds.h"

// The page has no script, and loads nothing.
void markup_write_html(FILE *out, const summary *figures, const verdicts *judged);

// Each threshold is a test case.
void markup_write_junit(FILE *out, const summary *figures, const verdicts *judged);
