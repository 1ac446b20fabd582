// Programs that a test runs. Every wait has a deadline, past which the test fails, and no child
// outlives the thread that started it.

#pragma once

#include "buffer.h"

#include <sys/types.h>

// A list of arguments, as in child_run(ARGS(DETENT_PATH, "worlds"), NULL).
#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    pid_t pid;
    int input;    // its standard input, or -1 once closed
    int output;   // its standard output, or -1 once closed
    int errors;   // a file in memory, so that the child never blocks on it
    int lifeline; // a pipe that hangs up when the child ends
    buffer unread;
    size_t line_size; // of the line at the start of `unread` that was returned last
} child;

typedef struct {
    int status; // the exit status, or 128 plus the signal that ended it; 99 after a sanitizer's report
    char *out;  // what child_read_line had not returned
    char *err;
} outcome;

// `argv` starts with the program's path. `more`, which may be NULL, goes on the end of it.
void child_start(child *process, const char *const argv[], const char *const more[]);

// The same, with a pseudo-terminal of the given size as standard output.
void child_start_on_terminal(child *process, const char *const argv[], int rows, int columns);

// Returns the next line of standard output, without its newline and valid until the next call.
const char *child_read_line(child *process);

// Returns once standard error has this text in it.
void child_await_error(const child *process, const char *text);

void child_write(child *process, const char *text);
void child_close_output(child *process);
void child_signal(const child *process, int signal);

// Stops the child for at least that long.
void child_stall(const child *process, int milliseconds);

// Closes standard input, waits for the child to end and releases it.
outcome child_finish(child *process);

// The same with no deadline, for a child that needs no input and whose output fits in a pipe.
outcome child_finish_slow(child *process);

// Starts a program and finishes it.
outcome child_run(const char *const argv[], const char *const more[]);

// Fails, showing standard error, unless the status is the one given.
void outcome_expect(const outcome *result, int status);
void outcome_free(outcome *result);
