// The verbs that send one command about a vehicle.

#include "build.h"
#include "verb.h"

static exit_status run_add_vehicle(context *ctx) {
    const arguments *args = &ctx->args;
    pb_vehicle *vehicle = ctx->source.lines.items[0].message.spawn_vehicle;
    if (args->given.position)
        vehicle->position =
            build_vec2(message_create(&pb_vec2_descriptor, &ctx->source.memory), &args->position);
    if (args->given.angle)
        vehicle->angle = args->angle;
    if (args->given.preset)
        vehicle->preset = args->preset;
    if (args->given.view)
        vehicle->view = args->view;
    return context_send_definition(ctx);
}

VERB(add_vehicle, "add-vehicle", "Add a vehicle", .run = run_add_vehicle,
     .uses = {WORLD, NEEDS(vehicle), TAKES(position), TAKES(preset), TAKES(view), TAKES(angle), AT_TICK},
     .details = "The position and the options override the JSON. \"remove\" destroys a vehicle.",
     .examples = "add-vehicle track racer 0 5 --preset kart\n"
                 "add-vehicle hills lorry 10 2 --preset truck --view side\n"
                 "add-vehicle track '{\"name\": \"hot\", \"engine\": {\"peakTorque\": 600}}' 0 -5",
     .load = request_file_load_vehicle);

static detent_request send_drive(detent_client *client, const arguments *args) {
    detent_controls controls = {.body = args->body,
                                .throttle = args->throttle,
                                .brake = args->brake,
                                .handbrake = args->handbrake,
                                .steer = args->steer};
    return detent_drive(client, &controls, &args->route);
}

VERB(drive, "drive", "Set a vehicle's pedals and steering", .send = send_drive,
     .uses = {WORLD, BODY, TAKES(throttle), TAKES(brake), TAKES(handbrake), TAKES(steer), AT_TICK},
     .details = "Sets all four controls, so what is left out is released. They stay until the next time.",
     .examples = "drive track car1 --throttle 1 --steer -0.2\ndrive track car1 --brake 1");

static detent_request send_shift(detent_client *client, const arguments *args) {
    detent_shift shift = {.body = args->body, .gear = args->gear, .immediate = args->given.immediate};
    return detent_shift_gear(client, &shift, &args->route);
}

VERB(shift, "shift", "Change a vehicle's gear", .send = send_shift,
     .uses = {WORLD, BODY, NEEDS(gear), TAKES(immediate), AT_TICK},
     .details = "An automatic gearbox stays in reverse or neutral, and carries on from a forward gear.",
     .examples = "shift track car1 2\nshift track car1 reverse --immediate");

static detent_request send_automatic(detent_client *client, const arguments *args) {
    return detent_set_automatic(client, args->body, args->automatic, &args->route);
}

VERB(automatic, "automatic", "Make a vehicle's gearbox automatic or manual", .send = send_automatic,
     .uses = {WORLD, BODY, NEEDS(automatic), AT_TICK}, .examples = "automatic track car1 off");

VERB(reset, "reset", "Bring a vehicle to rest where it is, as if new", .send_body = detent_reset_vehicle,
     .uses = {WORLD, BODY, AT_TICK}, .examples = "reset track car1");
