// Plays a script over sockets, against a server that runs in this process so that the fuzzer sees its code.
//
// `seq` says who sends a request: a backend, one of two players, a spectator, or the first player's token on
// a second connection. `hello` cuts that connection, and its next request makes a new one.

#pragma once

#include "script.h"

void served_start(void);

// Aborts if a request is not answered exactly once, if a role is granted more than the manual says, if a
// message is unsound, or if a backend loses its connection.
void served_play(const script *text, const pb_scene *scene);
