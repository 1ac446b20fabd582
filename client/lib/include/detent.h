// libdetent: a client of Detent's physics server. docs/library.md is the guide.
//
// No request blocks: each returns a number, and its answer comes later. A game takes answers, events
// and snapshots from detent_poll. A test or a script blocks for the one it wants:
//
//     detent_client *client = detent_connect(NULL);
//     if (!detent_wait(client, detent_join(client, "arena", NULL), 5000))
//         puts(detent_last_error(client)->text);
//     detent_close(client);
//
// Ownership. The library copies what it is given. What it returns belongs to the client and lasts
// until the next detent_poll, detent_wait* or detent_close on that client, unless stated otherwise.
// Use a client from one thread at a time; clients share nothing.
//
// Start every struct from zero, which always means the default. NULL stands for options or a route of all
// zeros.
//
// Later releases keep the soname. They add calls and enum values, so pass over a kind that you do not know.
// A struct whose first field is `size` can gain fields at its end. No other struct ever changes.
//
// Units are metres, seconds, kilograms and radians. y is up and angles run counter-clockwise. The
// schema, in proto/detent/v1, says what each request does.

#pragma once

#include "detent/clock.h"
#include "detent/commands.h"
#include "detent/connection.h"
#include "detent/errors.h"
#include "detent/events.h"
#include "detent/game.h"
#include "detent/lockstep.h"
#include "detent/messages.h"
#include "detent/mirror.h"
#include "detent/players.h"
#include "detent/predictor_hooks.h"
#include "detent/queries.h"
#include "detent/worlds.h"
