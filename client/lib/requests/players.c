// The requests about players.

#include "build.h"

detent_request detent_list_players(detent_client *client, const char *world) {
    return raw_ask(client, IN_WORLD(world), PB_NEW(list_players));
}

detent_request detent_give_body(detent_client *client, const char *world, detent_ref body, uint64_t player) {
    return raw_ask(client, IN_WORLD(world), PB_NEW(give_body, .body = REF(body), .player = player));
}

detent_request detent_fix_seat(detent_client *client, const char *world, detent_ref body, uint64_t player) {
    return raw_ask(client, IN_WORLD(world),
                   PB_NEW(give_body, .body = REF(body), .player = player, .fix_seat = true));
}

detent_request detent_kick(detent_client *client, const char *world, uint64_t player, const char *reason) {
    return raw_ask(client, IN_WORLD(world), PB_NEW(kick, .player = player, .reason = (char *)reason));
}

detent_request detent_tell_player(detent_client *client, const char *world, uint64_t player, const void *data,
                                  size_t size) {
    pb_tell_player *out = PB_NEW(tell_player, .player = player, .data = {size, (uint8_t *)data});
    return raw_ask(client, IN_WORLD(world), out);
}

detent_request detent_tell_backend(detent_client *client, const void *data, size_t size, double seen_tick) {
    return raw_ask(client, NULL,
                   PB_NEW(tell_backend, .data = {size, (uint8_t *)data}, .seen_tick = seen_tick));
}
