// Journals one world into a recording. All but the writing happens on the world's thread.

#pragma once

#include "recording_dir.h"
#include "sim.h"

typedef struct recorder recorder;

// The world must be as it was created or restored, with nothing applied to it yet.
recorder *recorder_start(recording_dir *into, const char *name, sim *world);

// Call at least four times a second, with the time in ms, and nothing waits for more than one.
void recorder_poll(recorder *self, uint64_t now);

// False once a failure or the quota has ended the recording, which is logged. The world is unaffected.
bool recorder_is_running(const recorder *self);

// Whether it has stopped, and polls have since found that the disk takes writes again.
bool recorder_can_resume(const recorder *self);

// Rebuilds the world and goes on in a new file. Returns the recorder to use from now on.
recorder *recorder_resume(recorder *self, uint64_t now);

// Ends the recording and frees the recorder.
void recorder_finish(recorder *self);
