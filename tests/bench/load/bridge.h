// Passes framed connections on to a server, as they are or as WebSockets, so that the same bots can load
// either.

#pragma once

#include "server_process.h"

#include <stdbool.h>

// Starts a process, and gives it as a server that is good for its address alone.
server_process bridge_start(const server_process *server, bool websocket);
void bridge_stop(const server_process *bridge);
