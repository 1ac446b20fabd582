// What /metrics says. It is read from counters that the threads keep, so a scrape holds up no tick.

#pragma once

#include "directory.h"

// On the main thread. Appends every metric, in Prometheus's text format.
void metrics_write(directory *worlds, buffer *out);
