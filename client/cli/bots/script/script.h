// One bot's Lua script, which reads its client's mirror and chooses its inputs. docs/bots.md is the guide.

#pragma once

#include "detent.h"
#include "message.h"

enum { TURN_RATE = 20 }; // Hz. A bot acts, and sends at most one input, in each of its turns.

typedef struct {
    const char *file, *text;
} script_source;

// Finds a built-in script, or else reads a file into `memory`. Then checks that it loads.
bool script_read(script_source *out, const char *name, arena *memory, fault *why);

script_source script_builtin(const char *name); // both NULL if there is none

typedef struct {
    uint64_t seed, number; // Together these decide its random numbers.
    const char *behaviour;
} script_identity;

typedef struct script script;

// In each of these, a fault's message has the file and the line.

script *script_create(script_source source, script_identity identity, fault *why);
void script_destroy(script *self); // which may be NULL

// For each time that the bot has joined. The client must stay open for the calls that follow.
bool script_start(script *self, detent_client *client, fault *why);

// Gives the message that the client returned last to its handler, if it is an event that has one.
bool script_hear(script *self, fault *why);

// Sets `input` to NULL, or to what the caller is to send. That lasts until the next call of any of these.
bool script_take_turn(script *self, pb_input **input, fault *why);
