// Keeps one room on the disk: decides when it needs a checkpoint, and sees each one to the checkpoint_dir's
// writer.
//
// At most one is on its way at a time, so a slow disk makes checkpoints rarer and holds nothing else up.
// Each reserves the next RESERVED_IDS of every series, and the world is held to those, so a crash cannot make
// it give one twice.

#pragma once

#include "room.h"

typedef struct checkpointer checkpointer;

// `creator`, if it has an inbox, is answered when the first checkpoint is on the disk, or is refused and the
// room destroyed. `serial` spreads different rooms' checkpoints over the interval. With `ids_skipped`, call
// checkpointer_flush and wait for the writer before the room starts.
checkpointer *checkpointer_create(room *subject, unsigned serial, requester creator, bool ids_skipped);

// Takes the first checkpoint, unless checkpointer_flush has.
void checkpointer_start(checkpointer *self);

// How often to call checkpointer_poll, in ms, for no change to wait longer than the interval.
uint32_t checkpointer_poll_period(uint32_t interval_ms);

// Returns how long the oldest change that is not on the disk has waited, in ms.
uint64_t checkpointer_poll(checkpointer *self, uint64_t now);

// Takes a checkpoint early if the reserved ids are running out. A poll does too, but may come too late.
void checkpointer_reserve_ids(checkpointer *self);

// Takes a checkpoint now if anything has changed. None may be on its way.
void checkpointer_flush(checkpointer *self);
bool checkpointer_is_behind(const checkpointer *self);

// Call as the room leaves its worker, once it is no longer `at_home`. A checkpoint may be on its way.
void checkpointer_move(checkpointer *self, worker *destination);

// From any thread, as the room leaves the directory for good: removes its files, ahead of any that a new room
// of the same name may write.
void checkpointer_erase(checkpointer *self);

// Call as the room is destroyed. `destroyer`, if it has an inbox, is answered once the files are gone.
void checkpointer_release(checkpointer *self, requester destroyer);
