// A stage whose data folder outlasts its servers. It begins with none running, and with no world.

#pragma once

#include "stage.h"

typedef struct {
    stage stage;
    scratch root; // The data folder is "data", in this.
    char *log;    // of the last server that ended
    arena memory; // for the paths, lists and files that are returned, which last as long as the test
} depot;

int depot_setup(void **state);
int depot_teardown(void **state);
#define DEPOT_TEST(name) cmocka_unit_test_setup_teardown(name, depot_setup, depot_teardown)

// Starts a server with two workers, and returns the stage's backend. `arguments` may be NULL.
wire *depot_start(depot *self, const char *const arguments[]);

// Signals the server, closes its connections and fails unless it ends with this status.
void depot_end(depot *self, int signal, int status);

// SIGTERM or SIGKILL, and then depot_start.
wire *depot_restart(depot *self, int signal, const char *const arguments[]);

// Fails unless a server on this folder refuses to start, with this status. What it said goes in `log`.
void depot_expect_no_start(depot *self, const char *const arguments[], int status);

// Fails unless the list of worlds matches, as in "{'name': 'yard'}".
void depot_expect_worlds(depot *self, const char *worlds);

double depot_metric(depot *self, const char *series);
void depot_await_metric(depot *self, const char *series, double at_least);

// From now on the server can write no file, its log included, beyond this size. RLIM_INFINITY ends that.
void depot_limit_files(const depot *self, uint64_t bytes);

// Paths that are given start in the data folder.
const char *depot_path(depot *self, const char *path);
ProtobufCBinaryData depot_read(depot *self, const char *path);
void depot_write(depot *self, const char *path, ProtobufCBinaryData bytes);

typedef struct {
    const char **items; // sorted
    size_t count;
} path_list;

// The paths that match a shell's pattern.
path_list depot_find(depot *self, const char *pattern);

// Fails unless the names in a folder are these, sorted and with a space after each.
void depot_expect_files(depot *self, const char *folder, const char *names);

// The path of a world's one recording.
const char *depot_recording(depot *self, const char *world);

// Runs `detentd replay`, and fails unless it ends with this status. Free the result.
outcome depot_replay(depot *self, const char *path, const char *const arguments[], int status);
