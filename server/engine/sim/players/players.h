// Players joining, leaving and being given bodies. sim_players.h has the rest.

#pragma once

#include "ownership.h"

// Call after anything that may destroy bodies. A player that has lost its seat gets its oldest other body.
void players_forget_destroyed(sim *world);

// After a reset: takes from each player the bodies that the world no longer has, and announces that.
void players_forget_missing(sim *world);

// Does what a journal's entry about players says.
bool players_replay(sim *world, const pb_journal_entry *entry, fault *why);

// `out` has its world already. What it adds lives in `memory`.
void players_save(const sim *world, pb_checkpoint *out, arena *memory);

// Unless the save is `with_connections`, each comes back as one that has dropped.
bool players_restore(sim *world, const pb_checkpoint *saved, fault *why);
