// A JSON file as people save it, and the place in it that a fault refers to.
//
// It may be UTF-8 or UTF-16, with or without a byte-order mark, and have any line endings. It
// holds one value (a scene) or a series of them (commands), with any white space in between.

#pragma once

#include "arena.h"
#include "buffer.h"
#include "fault.h"

#include <jansson.h>

typedef struct {
    const char *name; // not owned
    buffer text;      // UTF-8, with a NUL after the end
    size_t start;     // where the value that was read last begins
    size_t next;      // where reading goes on
    struct document_place {
        size_t offset, line, column; // each from 0
    } described; // Counting goes on from here, so a fault on every line does not cost the size squared.
} document;

// "-" is standard input. Close the document whatever the result.
bool document_open(document *file, const char *path, fault *why);
void document_open_text(document *file, const char *name, const char *text, size_t size);
void document_close(document *file);

// For a file that is not JSON: reads up to `most` bytes as they are. The document has only its name, for
// document_describe. Free the bytes whatever the result.
bool document_open_bytes(document *file, const char *path, size_t most, buffer *bytes, fault *why);

bool document_at_end(document *file);

// Read the next value, or the only one, as a message that lives in `memory`. On failure they
// return NULL, and `file->start` with the fault gives the place.
void *document_read_next(document *file, const ProtobufCMessageDescriptor *type, arena *memory, fault *why);
void *document_read_only(document *file, const ProtobufCMessageDescriptor *type, arena *memory, fault *why);

// The same, for a file that is not in the schema. Returns a new reference, in which every number is a real.
json_t *document_read_json(document *file, fault *why);

// Fills in the `source` of rules that have only a `file`, which is relative to the document. Without a
// document, it is relative to the working folder.
bool document_read_rules(const document *file, pb_rules *rules, arena *memory, fault *why);

typedef struct {
    char text[1024];
} document_report;

// Returns "name:line:column: path: message" for a fault in the value that begins at `start`.
// The fault may come from any later check, even the server's: its path leads to the place.
document_report document_describe(document *file, size_t start, const fault *why);
