// Asks a stage's server for things over HTTP. What is returned lasts as long as the stage.

#pragma once

#include "stage.h"

// `head` lacks its last, empty line. Returns the response, or for an upgrade its head.
const char *scrape_fetch(stage *test, const char *head);

// Returns the body of /metrics, from a server with no secret.
const char *scrape_metrics(stage *test);

// The value of a series, as in `detent_worlds{state="paused"}`, which must be there.
double scrape_value(const char *metrics, const char *series);
