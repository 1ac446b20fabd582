// Runs `detent` against a given server.

#pragma once

#include "child.h"

#include <jansson.h>

void cli_start(child *process, const char *address, const char *const words[]);

// Fails unless the status is the one given and `part` is in the right stream: standard output for
// status 0, with nothing on standard error, and otherwise standard error.
void cli_expect(const char *address, const char *const words[], int status, const char *part);

// The same check, on a child that is still to be finished.
void cli_finish(child *process, int status, const char *part);

// Fails unless the program succeeds and prints just one JSON value. These return a new reference.
json_t *cli_json(const char *address, const char *const words[]);
json_t *parse_json(const char *text);

// The short forms, for a test whose `test` is a `test_client`.
#define EXPECT(status, part, ...) cli_expect(test->server.address, ARGS(__VA_ARGS__), status, part)
#define JSON_OF(...) cli_json(test->server.address, ARGS(__VA_ARGS__))

// Follows a path such as "bodies.0.position.x", and fails if it leads nowhere.
json_t *json_at(json_t *root, const char *path);
double number_at(json_t *root, const char *path);
const char *string_at(json_t *root, const char *path);
