// Requests that were read from a user's files or JSON, and the way back from a refusal to its place there.

#pragma once

#include "alloc.h"
#include "console.h"
#include "detent.h"
#include "document.h"

typedef struct {
    pb_client_message message;
    size_t start; // in the file
} request_file_line;

// Zero is an empty one.
typedef struct {
    document file;
    arena memory;
    const char *field; // where in a request the file's value goes, as in "createWorld.scene"
    ARRAY(request_file_line) lines;
} request_file;

// On failure the fault is about the value at `source->file.start`.
typedef bool request_file_loader(request_file *source, const char *argument, fault *why);

request_file_loader request_file_load_scene;      // a file or a built-in scene's name, as a createWorld
request_file_loader request_file_load_checkpoint; // a file, as a createWorld
request_file_loader request_file_load_body;       // JSON text or a file, as a spawn
request_file_loader request_file_load_joint;      // the same, as a createJoint
request_file_loader request_file_load_vehicle;    // JSON text, a file or just a name, as a spawnVehicle
request_file_loader request_file_load_commands;   // a file of any number of requests

void request_file_free(request_file *source);

// Whether the error lies in what the user wrote.
bool request_file_is_at_fault(const request_file *source, const detent_error *error);

// Prints the error, after its file, line and column if the file is at fault.
exit_status request_file_complain(request_file *source, size_t line, const detent_error *error);
