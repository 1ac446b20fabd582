// Trials of the servers that Detent is compared with. Each is a pair of programs.
//
// The server prints `listening on 127.0.0.1:PORT`. It answers each newline on its standard input with
// a line of JSON that has its totals so far: `ticks`, `inputs`, and, summed over the players,
// `snapshots`, `movingBodies` and `bytes`. It ends when its input does.
//
// The bots get the port as their last argument, and print a line once all are playing.

#pragma once

#include "trial.h"

#include <stdbool.h>

// The floor's messages have the sizes that `model` measured.
trial baseline_run_floor(workload load, const trial *model);

// Says what to do if it is not.
bool baseline_peer_is_installed(void);

// `fields` is "float" or "16-bit".
trial baseline_run_peer(workload load, const char *fields);
