// Answers HTTP: the viewer, the health check, the metrics and the start of a WebSocket.

#pragma once

#include "conn.h"
#include "directory.h"

typedef enum { ROUTES_INCOMPLETE, ROUTES_ANSWERED, ROUTES_UPGRADED } routes_outcome;

// For a connection in the lobby whose input starts with a request. Once answered, it is to be closed.
routes_outcome routes_serve(directory *worlds, conn *link);
