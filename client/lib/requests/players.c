// The requests about players.

#include "build.h"

detent_request detent_list_players(detent_client *client, const char *world) {
    return raw_send_to(client, world, RAW_REQUEST(LIST_PLAYERS, .list_players = PB_NEW(list_players)));
}

detent_request detent_give_body(detent_client *client, const char *world, detent_ref body, uint64_t player) {
    pb_give_body *out = PB_NEW(give_body, .body = REF(body), .player = player);
    return raw_send_to(client, world, RAW_REQUEST(GIVE_BODY, .give_body = out));
}

detent_request detent_kick(detent_client *client, const char *world, uint64_t player, const char *reason) {
    pb_kick *out = PB_NEW(kick, .player = player, .reason = (char *)reason);
    return raw_send_to(client, world, RAW_REQUEST(KICK, .kick = out));
}

detent_request detent_tell_player(detent_client *client, const char *world, uint64_t player, const void *data,
                                  size_t size) {
    pb_tell_player *out = PB_NEW(tell_player);
    out->player = player;
    out->data = (ProtobufCBinaryData){.len = size, .data = (uint8_t *)data};
    return raw_send_to(client, world, RAW_REQUEST(TELL_PLAYER, .tell_player = out));
}

detent_request detent_tell_backend(detent_client *client, const void *data, size_t size, double seen_tick) {
    pb_tell_backend *out = PB_NEW(tell_backend);
    out->data = (ProtobufCBinaryData){.len = size, .data = (uint8_t *)data};
    out->seen_tick = seen_tick;
    return raw_send_to(client, NULL, RAW_REQUEST(TELL_BACKEND, .tell_backend = out));
}
