// A test_server whose data folder outlasts it. It begins with none running, and with no world.

#pragma once

#include "test_server.h"

#include <sys/resource.h>

typedef struct {
    test_server base;
    scratch root; // The data folder is "data", in this.
    char *log;    // of the last server that ended
    arena memory; // for the paths, lists and files that are returned, which last as long as the test
} durable_server;

int durable_server_setup(void **state);
int durable_server_teardown(void **state);
#define DURABLE_TEST(name)                                                                                   \
    cmocka_unit_test_setup_teardown(name, durable_server_setup, durable_server_teardown)

// Starts a server with two workers, and returns its backend. `arguments` may be NULL.
wire *durable_server_start(durable_server *self, const char *const arguments[]);

// The same, for a server that has this limit from its start.
wire *durable_server_start_within(durable_server *self, int resource, rlim_t most,
                                  const char *const arguments[]);

// Signals the server, closes its connections and fails unless it ends with this status.
void durable_server_end(durable_server *self, int signal, int status);

// SIGTERM or SIGKILL, and then durable_server_start.
wire *durable_server_restart(durable_server *self, int signal, const char *const arguments[]);

// Fails unless a server on this folder refuses to start, with this status. What it said goes in `log`.
void durable_server_expect_no_start(durable_server *self, const char *const arguments[], int status);

// Fails unless the list of worlds matches, as in "{'name': 'yard'}".
void durable_server_expect_worlds(durable_server *self, const char *worlds);

double durable_server_metric(durable_server *self, const char *series);
void durable_server_await_metric(durable_server *self, const char *series, double at_least);

// From now on the server can write no file, its log included, beyond this size. RLIM_INFINITY ends that.
void durable_server_limit_files(const durable_server *self, uint64_t bytes);

// Paths that are given start in the data folder.
const char *durable_server_path(durable_server *self, const char *path);
ProtobufCBinaryData durable_server_read(durable_server *self, const char *path);
void durable_server_write(durable_server *self, const char *path, ProtobufCBinaryData bytes);

typedef struct {
    const char **items; // sorted
    size_t count;
} path_list;

// The paths that match a shell's pattern.
path_list durable_server_find(durable_server *self, const char *pattern);

// Fails unless the names in a folder are these, sorted and with a space after each.
void durable_server_expect_files(durable_server *self, const char *folder, const char *names);

// The path of a world's one recording.
const char *durable_server_recording(durable_server *self, const char *world);

// Runs `detentd replay`, and fails unless it ends with this status. Free the result.
outcome durable_server_replay(durable_server *self, const char *path, const char *const arguments[],
                              int status);
