// The commands that cannot be part of an input.

#include "build.h"
#include "spelling.h"

detent_request detent_clear_targets(detent_client *client, detent_ref body, detent_target_kind which,
                                    const detent_route *route) {
    return raw_ask(client, route, PB_NEW(clear_targets, .body = REF(body), .target = (pb_target_kind)which));
}

detent_request detent_apply_impulse(detent_client *client, const detent_impulse *impulse,
                                    const detent_route *route) {
    pb_apply_impulse *out =
        PB_NEW(apply_impulse, .body = REF(impulse->body), .impulse = VEC2(&impulse->impulse),
               .point = VEC2(impulse->point), .angular_impulse = impulse->angular_impulse);
    return raw_ask(client, route, out);
}

detent_request detent_apply_radial_impulse(detent_client *client, const detent_radial_impulse *impulse,
                                           const detent_route *route) {
    detent_radial_impulse given = {0};
    if (!build_read_sized(client, &given, sizeof given, impulse))
        return 0;
    pb_apply_radial_impulse *out =
        PB_NEW(apply_radial_impulse, .center = VEC2(&given.center), .radius = given.radius,
               .impulse = given.impulse, .falloff = (pb_falloff)given.falloff,
               .ignore_mass = given.ignore_mass, .n_ignore = given.ignore_count);
    SET_IF_NONZERO(out, mask, given.mask);
    arena memory = {0};
    out->ignore = build_refs(given.ignore, &out->n_ignore, &memory);
    return build_ask_and_free(client, route, out, &memory);
}

detent_request detent_teleport(detent_client *client, const detent_placement *placement,
                               const detent_route *route) {
    pb_teleport *out = PB_NEW(teleport, .body = REF(placement->body), .position = VEC2(placement->position),
                              .velocity = VEC2(placement->velocity));
    SET_IF_GIVEN(out, angle, placement->angle);
    SET_IF_GIVEN(out, angular_velocity, placement->angular_velocity);
    return raw_ask(client, route, out);
}

static pb_limits *build_limits(pb_limits *out, const detent_limits *limits) {
    SET_IF_NONZERO(out, max_speed, limits->max_speed);
    SET_IF_NONZERO(out, max_acceleration, limits->max_acceleration);
    SET_IF_NONZERO(out, max_force, limits->max_force);
    SET_IF_NONZERO(out, max_angular_speed, limits->max_angular_speed);
    SET_IF_NONZERO(out, max_angular_acceleration, limits->max_angular_acceleration);
    SET_IF_NONZERO(out, max_torque, limits->max_torque);
    return out;
}

static pb_filter *build_filter(pb_filter *out, const detent_filter *filter) {
    SET_IF_GIVEN(out, category, filter->category);
    SET_IF_GIVEN(out, mask, filter->mask);
    out->group = filter->group;
    return out;
}

pb_update_body *build_update(update_parts *parts, const detent_body_update *update,
                             const detent_player_limits *may) {
    parts->filter = *PB_NEW(filter);
    parts->limits =
        may ? *PB_NEW(limits, .axes = (pb_limit_axes)may->axes, .local = may->local) : *PB_NEW(limits);
    if (may && may->no_turn)
        PB_SET(&parts->limits, turn, false);
    pb_update_body *out = &parts->message;
    *out = *PB_NEW(update_body, .body = build_ref(&parts->body, update->body));
    out->limits = update->limits ? build_limits(&parts->limits, update->limits) : may ? &parts->limits : NULL;
    out->filter = update->filter ? build_filter(&parts->filter, update->filter) : NULL;
    SET_IF_GIVEN(out, shape, update->shape);
    SET_IF_GIVEN(out, friction, update->friction);
    SET_IF_GIVEN(out, restitution, update->restitution);
    SET_IF_GIVEN(out, density, update->density);
    SET_IF_GIVEN(out, grip, update->grip);
    return out;
}

pb_update_body *build_sight(pb_update_body *out, const detent_sight_update *sight) {
    SET_IF_GIVEN(out, team, sight->team);
    SET_IF_GIVEN(out, opaque, sight->opaque);
    if (sight->visibility)
        PB_SET(out, visibility, (pb_visibility)*sight->visibility);
    return out;
}

detent_request detent_update_body(detent_client *client, const detent_body_update *update,
                                  const detent_route *route) {
    return detent_update_body_with(client, update, NULL, route);
}

detent_request detent_update_body_with(detent_client *client, const detent_body_update *update,
                                       const detent_player_limits *player_limits, const detent_route *route) {
    detent_player_limits may = {0};
    if (!build_read_sized(client, &may, sizeof may, player_limits))
        return 0;
    update_parts parts;
    return raw_ask(client, route, build_update(&parts, update, player_limits ? &may : NULL));
}

detent_request detent_update_sight(detent_client *client, const detent_sight_update *update,
                                   const detent_route *route) {
    detent_sight_update given = {0};
    if (!build_read_sized(client, &given, sizeof given, update))
        return 0;
    update_parts parts;
    pb_update_body *out = build_update(&parts, &(detent_body_update){given.body, .shape = given.shape}, NULL);
    return raw_ask(client, route, build_sight(out, &given));
}

detent_request detent_destroy_body(detent_client *client, detent_ref body, const detent_route *route) {
    return raw_ask(client, route, PB_NEW(destroy_body, .body = REF(body)));
}

detent_request detent_destroy_joint(detent_client *client, detent_ref joint, const detent_route *route) {
    return raw_ask(client, route, PB_NEW(destroy_joint, .joint = REF(joint)));
}

detent_request detent_create_pendulum(detent_client *client, const detent_pendulum_options *options,
                                      const detent_route *route) {
    pb_pendulum *out =
        PB_NEW(pendulum, .body = REF(options->body), .anchor = VEC2(&options->anchor),
               .mode = (pb_pendulum_mode)options->mode, .down = build_direction(PB_NEW(vec2), options->down));
    SET_IF_NONZERO(out, g, options->g);
    SET_IF_GIVEN(out, amplitude, options->amplitude);
    SET_IF_GIVEN(out, phase, options->phase);
    return raw_ask(client, route, out);
}

detent_request detent_set_pendulum_amplitude(detent_client *client, detent_ref body, double amplitude,
                                             const detent_route *route) {
    pb_set_pendulum_amplitude *out = PB_NEW(set_pendulum_amplitude, .body = REF(body));
    PB_SET(out, amplitude, amplitude);
    return raw_ask(client, route, out);
}

detent_request detent_destroy_pendulum(detent_client *client, detent_ref body, const detent_route *route) {
    return raw_ask(client, route, PB_NEW(destroy_pendulum, .body = REF(body)));
}

detent_request detent_set_automatic(detent_client *client, detent_ref body, bool automatic,
                                    const detent_route *route) {
    pb_set_automatic *out = PB_NEW(set_automatic, .body = REF(body));
    PB_SET(out, automatic, automatic);
    return raw_ask(client, route, out);
}

detent_request detent_reset_vehicle(detent_client *client, detent_ref body, const detent_route *route) {
    return raw_ask(client, route, PB_NEW(reset_vehicle, .body = REF(body)));
}

detent_request detent_explain(detent_client *client, detent_ref body, const detent_route *route) {
    return raw_ask(client, route, PB_NEW(explain, .body = REF(body)));
}

detent_request detent_pause(detent_client *client, const detent_route *route) {
    return raw_ask(client, route, PB_NEW(pause));
}

detent_request detent_resume(detent_client *client, const detent_route *route) {
    return raw_ask(client, route, PB_NEW(resume));
}

static detent_request ask_in_json(detent_client *client, const ProtobufCMessageDescriptor *type,
                                  const char *json, const detent_route *route) {
    arena memory = {0};
    void *out =
        build_from_json(client, type, json, spelling_of_field(message_request_field(type)).text, &memory);
    return build_ask_and_free(client, route, out, &memory);
}

detent_request detent_spawn(detent_client *client, const char *body_json, const detent_route *route) {
    return ask_in_json(client, &pb_body_descriptor, body_json, route);
}

detent_request detent_spawn_vehicle(detent_client *client, const char *vehicle_json,
                                    const detent_route *route) {
    return ask_in_json(client, &pb_vehicle_descriptor, vehicle_json, route);
}

detent_request detent_create_joint(detent_client *client, const char *joint_json, const detent_route *route) {
    return ask_in_json(client, &pb_joint_descriptor, joint_json, route);
}

detent_request detent_batch(detent_client *client, const char *commands_json, const detent_route *route) {
    buffer text = {0};
    buffer_append_text(&text, "{\"commands\": ");
    buffer_append_text(&text, commands_json);
    buffer_append(&text, "}", sizeof "}");
    detent_request request = ask_in_json(client, &pb_batch_descriptor, (const char *)text.data, route);
    buffer_free(&text);
    return request;
}

detent_request detent_send_json(detent_client *client, const char *message_json, const detent_route *route) {
    arena memory = {0};
    pb_client_message *out =
        build_from_json(client, &pb_client_message_descriptor, message_json, "", &memory);
    detent_request request = out ? raw_send(client, out, route) : 0;
    arena_free(&memory);
    return request;
}
