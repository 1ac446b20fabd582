// Holds a session to its deadlines and its rate, and finds out whether its peer is alive.

#pragma once

#include "session.h"

// Call every HOUSEKEEPING_MS.
void session_limits_enforce(session *self);

// These return false, and the fault, for a session that is to be closed.
bool session_limits_check_connections(const session *self, fault *why);
bool session_limits_charge(session *self, unsigned cost, fault *why);
