// The files of --html, --junit and --save. They are opened first, so that no run is wasted on a bad path.

#pragma once

#include "thresholds.h"

enum { REPORT_FILE_COUNT = 3 };

typedef struct {
    const char *paths[REPORT_FILE_COUNT]; // NULL for one that is not wanted
    FILE *streams[REPORT_FILE_COUNT];
} report_files;

// Complains on failure. Close them whatever the result.
exit_status report_files_open(report_files *self, const arguments *args);

void report_files_write(const report_files *self, const summary *figures, const verdicts *judged);

// Also prints the report, unless one of them is standard output, and complains of each threshold that failed.
exit_status report_files_publish(const report_files *self, const summary *figures, const verdicts *judged,
                                 const arguments *args);

// Returns `status`, unless a file could not be written.
exit_status report_files_close(report_files *self, exit_status status);
