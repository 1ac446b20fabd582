// WebSocket, as a transport on top of another: messages below, and Detent's own frames above.

#pragma once

#include "transport.h"

// For a connection whose upgrade has been answered.
transport *websocket_accept(void);
