#pragma once

#include "context.h"

bool create_world_check(const arguments *args, fault *why);

// Creates a world from the verb's scene or checkpoint. Without a name, the server picks one. Returns the
// reply, or complains, sets the status and returns NULL. With --find-capacity, an overloaded server gives
// NULL and nothing else.
const detent_message *create_world_send(context *ctx, const char *name, exit_status *status);
