// Who a connection is.

#pragma once

#include "server_context.h"
#include "sim_players.h"

enum { AUTH_MAX_WORLD = 64, AUTH_MAX_SEAT = 64 }; // bytes

typedef struct {
    pb_role role;
    char subject[SIM_MAX_SUBJECT + 1];
    char world[AUTH_MAX_WORLD + 1]; // the only one that it may use; empty for a backend
    // The only seat that a player may take, by one of these. With neither, it may take any.
    uint32_t seat_id;
    char seat_name[AUTH_MAX_SEAT + 1];
} identity;

// In the lobby. With no secret, everyone is a backend. The fault never quotes the token.
bool auth_identify(const server_options *options, const char *token, identity *who, fault *why);

// As in "a player".
const char *auth_role_name(pb_role role);

// The field by which a join asks to play, or NULL if it asks only to watch.
const char *auth_playing_field(const pb_join *join);
