// Time in seconds, on a clock that never jumps.

#pragma once

double monotonic_now(void);

// These two convert to and from a timeout as poll() takes it. A negative one is an infinite deadline.
double monotonic_deadline(int timeout_ms);
int monotonic_timeout(double deadline);
