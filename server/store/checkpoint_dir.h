// The folder of checkpoints. Each world has its latest, NAME.detsave, and the one before, NAME.detsave.old.
//
// At every moment of a write or an erasure, the first of those that exists is whole, so the server may be
// killed at any of them. These functions wait for the disk: once worlds are running, leave them to `writer`.

#pragma once

#include "folder.h"
#include "io_thread.h"

#include <stdatomic.h>

// How many ids of each series a world may give out beyond those in its checkpoint.
enum { RESERVED_IDS = 100000 };

typedef struct {
    folder files;
    bool complete; // at the start, no world had gone on beyond its latest checkpoint
    io_thread writer;
    atomic_uint_least64_t written, errors, damaged; // counts of files
} checkpoint_dir;

bool checkpoint_dir_write(checkpoint_dir *self, const char *world, const pb_checkpoint *saved, fault *why);
bool checkpoint_dir_erase(checkpoint_dir *self, const char *world, fault *why);

// A checkpoint lasts only for the call.
typedef struct {
    // In a child process: does what the server would do with the world at first.
    void (*try_out)(void *context, const pb_checkpoint *saved);
    // Takes on the world, or returns false and the fault.
    bool (*restore)(void *context, const char *world, const pb_checkpoint *saved, bool ids_skipped,
                    fault *why);
    void *context;
} checkpoint_visitor;

// Visits each world's latest checkpoint. If the world may have gone on beyond it, as before a crash, the
// checkpoint's last ids first skip all that were reserved, so that none is given again.
//
// A world that crashes when it is tried out is logged, and has both its files set aside.
//
// A file that is damaged, or is refused as invalid, is logged and set aside, and the one before is tried. Any
// other fault is not the file's, as when it is from a later release or over a limit. That ends the search,
// with the file left as it is.
bool checkpoint_dir_restore(checkpoint_dir *self, checkpoint_visitor visitor, fault *why);
