// A test's own server that has a secret, with a backend that has not joined the paused yard of test_client.h.

#pragma once

#include "scratch.h"
#include "test_client.h"

typedef struct {
    char text[512];
} token;

typedef struct {
    server_process server;
    scratch secret;
    token backend_token, player_token; // The player's is for the yard, and its `sub` is "ann".
    detent_client *backend;
} auth_server;

// `options` are the server's, and may be NULL.
void auth_server_start(auth_server *self, const char *const options[]);
void auth_server_stop(auth_server *self);

// For a test whose state is an allocated `auth_server`: stops it and frees it.
int auth_server_teardown(void **state);

// Runs `detent token` with the server's secret.
token auth_server_mint(const auth_server *self, const char *const options[]);

// Connects with the player's token, unless the options have one, and takes the first free seat in the yard.
detent_client *auth_server_seat(const auth_server *self, detent_options options);
