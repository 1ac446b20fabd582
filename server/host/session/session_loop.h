// Drives a session: reads its frames, has each request handled, and writes what has come of them.

#pragma once

#include "session.h"

// On the main thread. Takes ownership of the transport.
void session_open(directory *worlds, worker *home, transport *peer);
