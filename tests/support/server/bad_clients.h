// Clients that flood, stall, fall silent and come and go, in the world "arena" of a server with a secret.

#pragma once

#include "test_server.h"

enum { BAD_CLIENT_KINDS = 5 };

// Each is left for the server to get rid of, but for those that hang up themselves.
void bad_clients_add(test_server *test, int kind, const char *subject);
