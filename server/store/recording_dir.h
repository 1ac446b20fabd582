// The folder of recordings, which is kept within a quota by removing the oldest that are finished.
//
// These functions wait for the disk, and once worlds are running are for `writer` alone.

#pragma once

#include "folder.h"
#include "io_thread.h"

#include <stdatomic.h>

// A recording that is being written. Zero has no file yet.
typedef struct open_recording {
    file_name file;
    LIST_ENTRY(open_recording) link;
} open_recording;

typedef struct {
    folder files;
    io_thread writer;
    uint64_t quota; // bytes
    LIST_HEAD(, open_recording) running;
    atomic_uint_least64_t bytes;   // in the folder
    atomic_uint_least64_t waiting; // bytes that are on their way to it
    atomic_uint_least64_t errors;
} recording_dir;

// Counts what is in the folder, and clears away a recording that was never begun.
bool recording_dir_survey(recording_dir *self, fault *why);

// The first call makes the file, named after the world and the time. With `last` it is also synced.
bool recording_dir_append(recording_dir *self, open_recording *recording, const char *world,
                          const buffer *bytes, bool last, fault *why);

// Whether there is room for this many bytes besides a recording that was released, and the disk takes them.
bool recording_dir_probe(recording_dir *self, open_recording *kept, size_t size);

// Call when no more will be appended.
void recording_dir_release(open_recording *recording);
