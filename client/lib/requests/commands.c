// The commands that are not about targets, pendulums or vehicles.

#include "build.h"
#include "parse.h"

detent_request detent_apply_impulse(detent_client *client, const detent_impulse *impulse,
                                    const detent_route *route) {
    pb_apply_impulse *out = PB_NEW(apply_impulse);
    out->body = REF(impulse->body);
    out->impulse = VEC2(&impulse->impulse);
    out->point = VEC2(impulse->point);
    out->angular_impulse = impulse->angular_impulse;
    return raw_send(client, RAW_REQUEST(APPLY_IMPULSE, .apply_impulse = out), route);
}

detent_request detent_teleport(detent_client *client, const detent_placement *placement,
                               const detent_route *route) {
    pb_teleport *out = PB_NEW(teleport);
    out->body = REF(placement->body);
    out->position = VEC2(placement->position);
    out->velocity = VEC2(placement->velocity);
    SET_IF_GIVEN(out, angle, placement->angle);
    SET_IF_GIVEN(out, angular_velocity, placement->angular_velocity);
    return raw_send(client, RAW_REQUEST(TELEPORT, .teleport = out), route);
}

detent_request detent_update_body(detent_client *client, const detent_body_update *update,
                                  const detent_route *route) {
    pb_update_body *out = PB_NEW(update_body);
    out->body = REF(update->body);
    out->limits = build_limits(PB_NEW(limits), update->limits);
    out->filter = build_filter(PB_NEW(filter), update->filter);
    SET_IF_GIVEN(out, shape, update->shape);
    SET_IF_GIVEN(out, friction, update->friction);
    SET_IF_GIVEN(out, restitution, update->restitution);
    SET_IF_GIVEN(out, density, update->density);
    SET_IF_GIVEN(out, grip, update->grip);
    return raw_send(client, RAW_REQUEST(UPDATE_BODY, .update_body = out), route);
}

detent_request detent_destroy_body(detent_client *client, detent_ref body, const detent_route *route) {
    pb_destroy_body *out = PB_NEW(destroy_body, .body = REF(body));
    return raw_send(client, RAW_REQUEST(DESTROY_BODY, .destroy_body = out), route);
}

detent_request detent_destroy_joint(detent_client *client, detent_ref joint, const detent_route *route) {
    pb_destroy_joint *out = PB_NEW(destroy_joint, .joint = REF(joint));
    return raw_send(client, RAW_REQUEST(DESTROY_JOINT, .destroy_joint = out), route);
}

detent_request detent_explain(detent_client *client, detent_ref body, const detent_route *route) {
    pb_explain *out = PB_NEW(explain, .body = REF(body));
    return raw_send(client, RAW_REQUEST(EXPLAIN, .explain = out), route);
}

detent_request detent_pause(detent_client *client, const detent_route *route) {
    return raw_send(client, RAW_REQUEST(PAUSE, .pause = PB_NEW(pause)), route);
}

detent_request detent_resume(detent_client *client, const detent_route *route) {
    return raw_send(client, RAW_REQUEST(RESUME, .resume = PB_NEW(resume)), route);
}

detent_request detent_spawn(detent_client *client, const char *body_json, const detent_route *route) {
    return parse_and_send(client, PB_CLIENT_MESSAGE_REQUEST_SPAWN, body_json, route);
}

detent_request detent_create_joint(detent_client *client, const char *joint_json, const detent_route *route) {
    return parse_and_send(client, PB_CLIENT_MESSAGE_REQUEST_CREATE_JOINT, joint_json, route);
}

detent_request detent_batch(detent_client *client, const char *commands_json, const detent_route *route) {
    buffer text = {0};
    buffer_append_text(&text, "{\"commands\": ");
    buffer_append_text(&text, commands_json);
    buffer_append(&text, "}", sizeof "}");
    detent_request request =
        parse_and_send(client, PB_CLIENT_MESSAGE_REQUEST_BATCH, (const char *)text.data, route);
    buffer_free(&text);
    return request;
}

detent_request detent_send_json(detent_client *client, const char *message_json, const detent_route *route) {
    arena memory = {0};
    pb_client_message *message =
        parse_message(client, &pb_client_message_descriptor, message_json, NULL, &memory);
    detent_request request = message ? raw_send(client, message, route) : 0;
    arena_free(&memory);
    return request;
}
