// Answers HTTP: the viewer, the health check, the metrics and the start of a WebSocket.

#pragma once

#include "conn.h"

struct server;

typedef enum { WEB_INCOMPLETE, WEB_ANSWERED, WEB_UPGRADED } web_outcome;

// For a connection in the lobby whose input starts with a request. Once answered, it is to be closed.
web_outcome web_serve(struct server *owner, conn *link);
