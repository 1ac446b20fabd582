// The verbs that send one command about a pendulum.

#include "verb.h"

static detent_request send_add_pendulum(detent_client *client, const arguments *args) {
    detent_pendulum_options options = {.body = args->body,
                                       .anchor = args->anchor,
                                       .mode = args->mode,
                                       .amplitude = IF_GIVEN(args, amplitude),
                                       .g = args->g,
                                       .down = args->down,
                                       .phase = IF_GIVEN(args, phase)};
    return detent_create_pendulum(client, &options, &args->route);
}

VERB(add_pendulum, "add-pendulum", "Hang a body from a point and keep it swinging", .send = send_add_pendulum,
     .uses = {WORLD, BODY, NEEDS(anchor), TAKES(mode), TAKES(amplitude), TAKES(g), TAKES(down), TAKES(phase),
              AT_TICK},
     .examples = "add-pendulum playground ball -10 8 --amplitude 30deg\n"
                 "add-pendulum methods braking -10 9 --mode driven --g 9.8 --amplitude 1 --phase 90deg");

static detent_request send_set_amplitude(detent_client *client, const arguments *args) {
    return detent_set_pendulum_amplitude(client, args->body, args->new_amplitude, &args->route);
}

VERB(set_amplitude, "set-amplitude", "Change how far a pendulum swings", .send = send_set_amplitude,
     .uses = {WORLD, BODY, NEEDS(new_amplitude), AT_TICK},
     .details = "It takes a few swings to get there. Zero brings it to rest.",
     .examples = "set-amplitude pendulums sustained 20deg");

VERB(remove_pendulum, "remove-pendulum", "Let go of a pendulum's bob", .send_body = detent_destroy_pendulum,
     .uses = {WORLD, BODY, AT_TICK}, .examples = "remove-pendulum pendulums trap1");
