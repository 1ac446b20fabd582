// A test's own server that has a secret, with a backend that has not joined the paused yard of live.h.

#pragma once

#include "live.h"
#include "scratch.h"

typedef struct {
    char text[512];
} token;

typedef struct {
    server_fixture server;
    scratch secret;
    token backend_token, player_token; // The player's is for the yard, and its `sub` is "ann".
    detent_client *backend;
} guarded;

// `options` are the server's, and may be NULL.
void guarded_start(guarded *self, const char *const options[]);
void guarded_stop(guarded *self);

// For a test whose state is an allocated `guarded`: stops it and frees it.
int guarded_teardown(void **state);

// Runs `detent token` with the server's secret.
token guarded_mint(const guarded *self, const char *const options[]);

// Connects with the player's token, unless the options have one, and takes the first free seat in the yard.
detent_client *guarded_seat(const guarded *self, detent_options options);
