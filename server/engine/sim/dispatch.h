// Takes each command to its handler, at its tick.

#pragma once

#include "command.h"

// Applies a command now, and notes it in the journal. The order's `request` and `seq` are taken from the
// message.
bool dispatch_apply(sim *world, const pb_client_message *message, command order, fault *why);
