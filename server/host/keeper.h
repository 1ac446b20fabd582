// Keeps one room on the disk: decides when it needs a checkpoint, and sees each one to the vault's writer.
//
// At most one is on its way at a time, so a slow disk makes checkpoints rarer and holds nothing else up.

#pragma once

#include "room.h"
#include "vault.h"

typedef struct keeper keeper;

// `creator`, if it has an inbox, is answered when the first checkpoint is on the disk, or is refused and the
// room destroyed. `serial` spreads different rooms' checkpoints over the interval.
keeper *keeper_create(vault *into, room *subject, unsigned serial, caller creator);

// Takes the first checkpoint, unless keeper_flush has.
void keeper_start(keeper *self);

// How often to call keeper_poll, in ms, for no change to wait longer than the interval.
uint32_t keeper_poll_period(uint32_t interval_ms);

// Returns how long the oldest change that is not on the disk has waited, in ms.
uint64_t keeper_poll(keeper *self, uint64_t now);

// Takes a checkpoint now if anything has changed. None may be on its way.
void keeper_flush(keeper *self);
bool keeper_is_behind(const keeper *self);

// From any thread, as the room leaves the directory for good: removes its files, ahead of any that a new room
// of the same name may write.
void keeper_erase(keeper *self);

// Call as the room is destroyed. `destroyer`, if it has an inbox, is answered once the files are gone.
void keeper_release(keeper *self, caller destroyer);
