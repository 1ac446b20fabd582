// Holds a session to its deadlines and its rate, and finds out whether its peer is alive.

#pragma once

#include "session.h"

// Call every HOUSEKEEPING_MS.
void session_limits_enforce(session *self);

// These return false, and the fault, for a session that is to be closed.
bool session_limits_check_replaced(const session *self, fault *why);
bool session_limits_charge(session *self, unsigned cost, fault *why);

// Call after each write. `queued` is the bytes that were unsent just before it.
bool session_limits_check_backlog(session *self, size_t queued, fault *why);
