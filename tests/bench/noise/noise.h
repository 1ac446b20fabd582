// Ways for one client to keep a worker busy, with legal messages and valid tokens.
//
// Each acts on the world BIG_SCENE_WORLD of a server with a secret. It stops by `until`, on usage_now's
// clock, or soon after, and leaves its connections in `test`.

#pragma once

#include "test_server.h"

void noise_area_queries(test_server *test, double until);
void noise_unjoined_spectator(test_server *test, double until);
void noise_many_connections(test_server *test, double until);
void noise_message_flood(test_server *test, double until);
void noise_event_burst(test_server *test, double until);
void noise_long_step(test_server *test, double until);
void noise_silent_sockets(test_server *test, double until);
