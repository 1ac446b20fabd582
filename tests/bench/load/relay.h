// Passes framed connections on to a server, as they are or as WebSockets, so that the same bots can load
// either.

#pragma once

#include "server_fixture.h"

#include <stdbool.h>

// Starts a process, and gives it as a server that is good for its address alone.
server_fixture relay_start(const server_fixture *server, bool websocket);
void relay_stop(const server_fixture *relay);
