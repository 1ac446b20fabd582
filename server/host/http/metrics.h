// What /metrics says. It is read from counters that the threads keep, so a scrape holds up no tick.

#pragma once

#include "directory.h"

#define METRICS_CONTENT_TYPE "text/plain; version=0.0.4"

// On the main thread. Appends every metric, in Prometheus's text format.
void metrics_write(directory *worlds, buffer *out);
