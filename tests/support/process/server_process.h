// A real detentd on a free port of the loopback interface.

#pragma once

#include "child.h"

typedef struct {
    child process;
    char address[64]; // HOST:PORT
    uint16_t port;
} server_process;

// Returns once the server is listening. `arguments` may be NULL. Unless they say otherwise, it neither
// refuses a world nor drops a silent client, as on a slow machine it would.
void server_process_start(server_process *server, const char *const arguments[]);

// The same for a command that ends with the path of a detentd, which need not be this build's.
void server_process_start_under(server_process *server, const char *const command[],
                                const char *const arguments[]);

// The same for any command that prints `listening on HOST:PORT`. `more`, which may be NULL, follows it.
void server_process_start_command(server_process *server, const char *const command[],
                                  const char *const more[]);

// As server_process_start, with every limit as a user would find it.
void server_process_start_with_defaults(server_process *server, const char *const arguments[]);

// The same, with a limit on descriptors that it cannot raise.
void server_process_start_with_descriptors(server_process *server, const char *limit,
                                           const char *const arguments[]);

// The same for `detentd replay --listen`.
void server_process_replay(server_process *server, const char *recording);

// Sends SIGTERM, and fails unless the server exits with status 0.
void server_process_stop(server_process *server);
