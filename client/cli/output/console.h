// Messages for the user, and the terminal that shows them.

#pragma once

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

typedef enum { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 } exit_status;

// These print a line with no control characters. A complaint goes to standard error, and returns EXIT_FAILED.
void console_print(FILE *out, const char *prefix, const char *format, va_list values)
    __attribute__((format(printf, 3, 0)));
exit_status complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The room to write in, in characters, and what ends each line.
typedef struct {
    int rows, columns;
    const char *ending;
} console_size;

#define CONSOLE_UNLIMITED ((console_size){INT_MAX, INT_MAX, "\n"})

// If standard error is a terminal, clears its last line to make way for other output.
void console_erase_progress(void);
void console_show_progress(const char *line); // in place of the last
