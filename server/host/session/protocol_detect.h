// Tells from a connection's first bytes whether it speaks TLS, HTTP or frames.
//
// Any first byte could be a frame's length. But the second is then the tag of a hello's field, which is
// neither a capital letter nor TLS's version.

#pragma once

#include "session.h"

// Takes a session that is SESSION_DETECTING a step further. Returns false if that needs more input.
bool protocol_detect(session *self);
