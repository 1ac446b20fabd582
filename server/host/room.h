// A live world: a simulation with a clock and an audience.

#pragma once

#include "audience.h"
#include "worker.h"

typedef struct room room;

// From any thread. Takes ownership of `world`, and starts it on its worker.
room *room_create(const char *name, sim *world, worker *home, unsigned serial);

// From any thread, for as long as the directory keeps the room from being destroyed.
const char *room_name(const room *self);
worker *room_home(const room *self);

// The result lives in `memory`.
pb_world_info *room_describe(const room *self, arena *memory);

// The rest are for the room's own worker.

// Tells the members and everyone who is waiting for an answer.
void room_destroy(room *self);

// Answers a ping, a step or a command. A step's caller must be on hold.
void room_handle(room *self, const pb_client_message *message, caller from);

// Applies an input to the member's seat. Only a refusal is answered.
void room_handle_input(member *player, const pb_client_message *message, caller from);

bool room_subscribe(member *client, const pb_subscribe_telemetry *request, fault *why);
bool room_set_interest(member *client, const pb_interest *request, fault *why);

// The caller must be on hold: it is answered after the member's first snapshot.
void room_join(room *self, member *newcomer, const pb_join *join, caller from);
void room_leave(member *leaver);

// Call when a member's connection may have drained. A paused world has no next snapshot to wait for.
void room_refresh(member *client);

uint64_t room_tick(const room *self);
