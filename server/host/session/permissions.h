// What each role may ask for. What depends on the state of a world, such as who owns a body, is checked
// there.

#pragma once

#include "auth.h"

// `joined` says whether the sender is in the world that the request is about.
bool permissions_check(const identity *who, bool joined, const pb_client_message *message, fault *why);

// How many messages the request counts as, towards the sender's rate.
unsigned permissions_cost(const identity *who, const pb_client_message *message);
