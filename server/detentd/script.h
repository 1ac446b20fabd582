// A commands file, played into a world offline as a server would apply it live.

#pragma once

#include "alloc.h"
#include "document.h"
#include "sim.h"

typedef struct {
    pb_client_message *message;
    uint64_t tick;
    size_t start; // in the file
} script_line;

// Zero is a script with no commands.
typedef struct {
    document file;
    arena memory;
    ARRAY(script_line) lines; // in the order in which they apply
    size_t next;
    uint64_t players; // that have joined
    bool failed;      // some command has been refused
} script;

// Reads the whole file, and makes every check that it can before the world runs. Says what is
// wrong on standard error. Close the script whatever the result.
bool script_open(script *self, const char *path, sim *world);
void script_close(script *self);

// Applies the commands for the world's next step. A refusal goes to standard error, and becomes an
// event as it would live.
void script_play(script *self, sim *world);
