// What /metrics says. It is read from counters that the threads keep, so a scrape holds up no tick.

#pragma once

#include "buffer.h"

struct server;

// On the main thread. Appends every metric, in Prometheus's text format.
void metrics_write(struct server *owner, buffer *out);
