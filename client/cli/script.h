// Requests that were read from a user's files or JSON, and the way back from a refusal to its place there.

#pragma once

#include "alloc.h"
#include "detent.h"
#include "document.h"

typedef struct {
    pb_client_message message;
    size_t start; // in the file
} script_line;

// Zero is an empty one.
typedef struct {
    document file;
    arena memory;
    const char *field; // where in a request the file's value goes, as in "createWorld.scene"
    ARRAY(script_line) lines;
} script;

// On failure the fault is about the value at `source->file.start`.
typedef bool script_loader(script *source, const char *argument, fault *why);

script_loader script_load_scene;                   // a file or a built-in scene's name, as a createWorld
script_loader script_load_checkpoint;              // a file, as a createWorld
script_loader script_load_body, script_load_joint; // JSON text or a file, as a spawn or a createJoint
script_loader script_load_vehicle;                 // JSON text, a file or just a name, as a spawnVehicle
script_loader script_load_commands;                // a file of any number of requests

void script_free(script *source);

// Whether the error lies in what the user wrote.
bool script_is_at_fault(const script *source, const detent_error *error);

// The error's text, after its file, line and column if the script is at fault.
document_report script_describe(script *source, size_t line, const detent_error *error);
