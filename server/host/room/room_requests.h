// The requests that a room answers, on its own worker.

#pragma once

#include "room.h"

// Who may send one kind of request, and how it travels. Zero is for backends alone, from anywhere.
typedef struct {
    sim_permission permission;
    bool before_joining; // A player may send it before it has joined.
    bool members_only;
    bool exclusive;  // The connection's later requests wait for the answer.
    bool concurrent; // They never do, however long it takes.

    // These may be null. The first refuses the fields that are not for a player or a spectator.
    bool (*check)(pb_role role, const pb_client_message *message, fault *why);
    uint32_t (*most_items)(const pb_client_message *message); // in an answer that is a list
} request_rule;

enum { ANYONE = SIM_PLAYERS | SIM_SPECTATORS };

request_rule room_requests_rule(const pb_client_message *message);

// Answers a request that the sender's role allows, and may change the message. `sender` is null unless it
// is a member. An exclusive or concurrent request's requester must be on hold.
void room_requests_handle(room *self, member *sender, pb_client_message *message, requester from);

// As rules_host has it. The context is the room.
bool room_requests_serve_rules(void *context, pb_client_message *message, pb_reply *reply, arena *memory,
                               fault *why);
