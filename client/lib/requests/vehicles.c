// The requests about vehicles.

#include "build.h"
#include "parse.h"

detent_request detent_spawn_vehicle(detent_client *client, const char *vehicle_json,
                                    const detent_route *route) {
    return parse_and_send(client, PB_CLIENT_MESSAGE_REQUEST_SPAWN_VEHICLE, vehicle_json, route);
}

detent_request detent_drive(detent_client *client, const detent_controls *controls,
                            const detent_route *route) {
    pb_drive *out = build_drive(PB_NEW(drive), PB_NEW(ref), controls);
    return raw_send(client, RAW_REQUEST(DRIVE, .drive = out), route);
}

detent_request detent_shift_gear(detent_client *client, const detent_shift *shift,
                                 const detent_route *route) {
    pb_shift_gear *out = build_shift(PB_NEW(shift_gear), PB_NEW(ref), shift);
    return raw_send(client, RAW_REQUEST(SHIFT_GEAR, .shift_gear = out), route);
}

detent_request detent_set_automatic(detent_client *client, detent_ref body, bool automatic,
                                    const detent_route *route) {
    pb_set_automatic *out = PB_NEW(set_automatic, .body = REF(body));
    PB_SET(out, automatic, automatic);
    return raw_send(client, RAW_REQUEST(SET_AUTOMATIC, .set_automatic = out), route);
}

detent_request detent_reset_vehicle(detent_client *client, detent_ref body, const detent_route *route) {
    pb_reset_vehicle *out = PB_NEW(reset_vehicle, .body = REF(body));
    return raw_send(client, RAW_REQUEST(RESET_VEHICLE, .reset_vehicle = out), route);
}

static detent_request send_subscription(detent_client *client, detent_ref body, bool cancel) {
    pb_subscribe_telemetry *out = PB_NEW(subscribe_telemetry, .body = REF(body), .cancel = cancel);
    return raw_send(client, RAW_REQUEST(SUBSCRIBE_TELEMETRY, .subscribe_telemetry = out), NULL);
}

detent_request detent_subscribe_telemetry(detent_client *client, detent_ref body) {
    return send_subscription(client, body, false);
}

detent_request detent_unsubscribe_telemetry(detent_client *client, detent_ref body) {
    return send_subscription(client, body, true);
}
