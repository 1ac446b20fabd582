// Tells a world's observer of all that decides its course.

#pragma once

#include "events.h"

// `start` needs only its source filled in.
void journal_begin(sim *world, pb_recording_start *start);

// `entry` needs only its kind filled in.
void journal_note(sim *world, pb_journal_entry *entry, command_origin origin);

// For a change that has no entry yet: a command that is scheduled.
void journal_count_change(sim *world);

bool journal_is_observed(const sim *world);
