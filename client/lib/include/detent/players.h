// Requests about players, and between them and their backend. A `world` of NULL means the one joined.

#pragma once

#include "base.h"

DETENT_BEGIN

detent_request detent_list_players(detent_client *client, const char *world);

// The body becomes the seat of a player that has none. Player 0 leaves it with no owner.
detent_request detent_give_body(detent_client *client, const char *world, detent_ref body, uint64_t player);

// The same, for a body that is the player's seat or becomes it. The player's `sub` can then take no other
// seat, until the body is given again or destroyed. Needs the capability "fixedSeats".
detent_request detent_fix_seat(detent_client *client, const char *world, detent_ref body, uint64_t player);

// The reason, which may be NULL, is one line of up to 200 bytes.
detent_request detent_kick(detent_client *client, const char *world, uint64_t player, const char *reason);

// These send up to 1,024 bytes, which arrive as a DETENT_MESSAGE_NOTE. Player 0 is every client in the world.
// `seen_tick` is the detent_render_tick that the player was showing, or 0.
detent_request detent_tell_player(detent_client *client, const char *world, uint64_t player, const void *data,
                                  size_t size);
detent_request detent_tell_backend(detent_client *client, const void *data, size_t size, double seen_tick);

DETENT_END
