// Asks a test_server for things over HTTP. What is returned lasts as long as the test.

#pragma once

#include "test_server.h"

// `head` lacks its last, empty line. Returns the response, or for an upgrade its head.
const char *scrape_fetch(test_server *test, const char *head);

// Returns the body of /metrics, from a server with no secret.
const char *scrape_metrics(test_server *test);

// The value of a series, as in `detent_worlds{state="paused"}`, which must be there.
double scrape_value(const char *metrics, const char *series);
