// The server's log, on standard error.

#pragma once

// Writes one line, whatever its arguments hold. Safe from any thread.
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
