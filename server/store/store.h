// The data folder, which one server has to itself: worlds/ for checkpoints and recordings/.

#pragma once

#include "checkpoint_dir.h"
#include "recording_dir.h"

// Each half has a thread of its own, so that a recording never waits behind a checkpoint's sync.
typedef struct {
    folder top;
    checkpoint_dir checkpoints;
    recording_dir recordings;
} store;

// Makes the folder if need be, and locks it until the store is closed or the process ends. Returns NULL and
// the fault.
store *store_open(const char *path, uint64_t record_quota, fault *why);

// Call before any world runs. From then until store_close says otherwise, the checkpoints count as behind.
bool store_begin(store *self, fault *why);

// Waits for all that has been posted to be written. `saved` says that every world's last change was.
void store_close(store *self, bool saved);
