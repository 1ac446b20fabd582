// Tells a world's observer of all that decides its course.

#pragma once

#include "message.h"
#include "sim.h"

// `start` needs only its source filled in.
void journal_begin(sim *world, pb_recording_start *start);

void journal_note(sim *world, const pb_journal_entry *entry);

// As in JOURNAL_NOTE(world, FAULTED, .faulted = true).
#define JOURNAL_NOTE(world, kind, ...)                                                                       \
    journal_note(world, PB_NEW(journal_entry, .kind_case = PB_JOURNAL_ENTRY_KIND_##kind, __VA_ARGS__))

bool journal_is_observed(const sim *world);
