// One run of a verb: its arguments, its connection, and how it reports.

#pragma once

#include "json_map.h"
#include "parameters.h"
#include "script.h"

#include <poll.h>

typedef enum { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 } exit_status;

typedef struct {
    arguments args;
    script source; // what the verb's loader read
    detent_client *client;
    int timeout_ms;
} job;

// Prints a line on standard error, with no control characters. Returns EXIT_FAILED.
exit_status complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Complains of the client's last error.
exit_status job_fail(const job *work);

exit_status job_connect(job *work);

// For work that can take any time: lifts the timeout, unless the user gave one.
void job_be_patient(job *work);

// Returns the reply, or complains and returns NULL.
const detent_message *job_await(job *work, detent_request request);

// Returns the next message, or complains and returns NULL.
const detent_message *job_receive(job *work);

// Returns the joined world's body that BODY names, or complains and returns NULL.
const detent_body *job_find_body(const job *work);

// Sleeps until the client needs a poll or the other descriptor has something. Returns whether the other has.
bool job_sleep(const job *work, struct pollfd other);

// With --json, prints `json`, and otherwise the line, with no control characters. Takes the reference.
exit_status job_print(const job *work, json_t *json, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The reply, event or telemetry that the client returned last.
json_t *job_received_json(const job *work);

// Waits for a command's reply and prints it.
exit_status job_finish_command(job *work, detent_request request);
exit_status job_print_command(const job *work, const detent_message *reply);
