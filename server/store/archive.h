// The folder of recordings, which is kept within a quota by removing the oldest that are finished.
//
// These functions wait for the disk, and once worlds are running are for `writer` alone.

#pragma once

#include "folder.h"
#include "scribe.h"

#include <stdatomic.h>

// A recording that is being written. Zero has no file yet.
typedef struct tape {
    file_name file;
    LIST_ENTRY(tape) link;
} tape;

typedef struct {
    folder files;
    scribe writer;
    uint64_t quota; // bytes
    LIST_HEAD(, tape) running;
    atomic_uint_least64_t bytes;   // in the folder
    atomic_uint_least64_t waiting; // bytes that are on their way to it
    atomic_uint_least64_t errors;
} archive;

// Counts what is in the folder, and clears away a recording that was never begun.
bool archive_survey(archive *self, fault *why);

// The first call makes the file, named after the world and the time. With `last` it is also synced.
bool archive_append(archive *self, tape *recording, const char *world, const buffer *bytes, bool last,
                    fault *why);

// Call when no more will be appended.
void archive_release(tape *recording);
