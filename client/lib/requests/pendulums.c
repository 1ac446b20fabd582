// The requests about pendulums.

#include "build.h"

detent_request detent_create_pendulum(detent_client *client, const detent_pendulum_options *options,
                                      const detent_route *route) {
    pb_pendulum *out = PB_NEW(pendulum);
    out->body = REF(options->body);
    out->anchor = VEC2(&options->anchor);
    out->mode = (pb_pendulum_mode)options->mode;
    out->down = build_direction(PB_NEW(vec2), options->down);
    SET_IF_NONZERO(out, g, options->g);
    SET_IF_GIVEN(out, amplitude, options->amplitude);
    SET_IF_GIVEN(out, phase, options->phase);
    return raw_send(client, RAW_REQUEST(CREATE_PENDULUM, .create_pendulum = out), route);
}

detent_request detent_set_pendulum_amplitude(detent_client *client, detent_ref body, double amplitude,
                                             const detent_route *route) {
    pb_set_pendulum_amplitude *out = PB_NEW(set_pendulum_amplitude, .body = REF(body));
    PB_SET(out, amplitude, amplitude);
    return raw_send(client, RAW_REQUEST(SET_PENDULUM_AMPLITUDE, .set_pendulum_amplitude = out), route);
}

detent_request detent_destroy_pendulum(detent_client *client, detent_ref body, const detent_route *route) {
    pb_destroy_pendulum *out = PB_NEW(destroy_pendulum, .body = REF(body));
    return raw_send(client, RAW_REQUEST(DESTROY_PENDULUM, .destroy_pendulum = out), route);
}
