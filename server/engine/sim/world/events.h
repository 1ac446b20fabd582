// The events that a world has raised and its owner has not yet collected.

#pragma once

#include "schedule.h"

// Adds an event for the coming tick. Returns the message for its kind, to be filled in.
void *events_add(sim *world, command_origin origin, pb_event_kind kind);

// For what an event points to.
arena *events_memory(sim *world);

// Raises the event for a command that was refused with nobody waiting for the answer.
void events_add_failure(sim *world, command_origin origin, const fault *why);
