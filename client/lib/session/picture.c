// The joined world as it is drawn: a little behind the mirror, or ahead of it where it is predicted.

#include "client.h"

#include "monotonic.h"

#include <math.h>

const detent_clock *detent_read_clock(detent_client *client) {
    const clock_sample *best = server_clock_best(&client->session.clock);
    if (!client->session.syncs_clock || !best)
        return NULL;
    double now = monotonic_now(), microseconds = (now + best->offset) * 1e6;
    client->reading = (detent_clock){.server_time = (uint64_t)fmin(fmax(microseconds, 0), 0x1p63),
                                     .round_trip = best->round_trip};
    if (client->world.view.joined) {
        // What the server sends now arrives half a round trip later.
        client->reading.tick = playback_arriving(&client->playback, now + best->round_trip / 2);
        client->reading.render_delay = client->playback.delay;
    }
    return &client->reading;
}

double detent_render_tick(detent_client *client) {
    const detent_world *world = &client->world.view;
    client->shown_tick = client->interpolates && world->joined
                             ? playback_advance(&client->playback, monotonic_now())
                             : (double)world->tick;
    shown_state_advance(&client->shown, client->shown_tick);
    prediction_show(&client->prediction, &client->history);
    return client->shown_tick;
}

// The prediction belongs to the latest frame, and says nothing of the past.
static bool is_predicted(const detent_client *client, double tick) {
    return tick > client->shown_tick - 1;
}

detent_bodies detent_shown_bodies(detent_client *client, double tick) {
    detent_bodies plain = pose_history_shown(&client->history, &client->world, tick);
    return is_predicted(client, tick) ? overlay_shown(&client->prediction.picture, &client->world, plain)
                                      : plain;
}

detent_pose detent_pose_at(const detent_client *client, const detent_body *body, double tick) {
    const detent_world *world = &client->world.view;
    if (!world->joined)
        return (detent_pose){body->position, body->angle};
    detent_pose plain = pose_history_at(&client->history, body, tick, world->tick_rate);
    return is_predicted(client, tick) ? overlay_pose(&client->prediction.picture, body->id, plain) : plain;
}

detent_wheel_pose detent_wheel_at(const detent_client *client, const detent_body *body, size_t wheel,
                                  double tick) {
    const detent_world *world = &client->world.view;
    if (!body->vehicle || wheel >= DETENT_WHEEL_COUNT)
        return (detent_wheel_pose){0};
    if (!world->joined)
        return body->vehicle->wheels[wheel];
    detent_wheel_pose plain = pose_history_wheel_at(&client->history, body, wheel, tick, world->tick_rate);
    return is_predicted(client, tick) ? overlay_wheel(&client->prediction.picture, body->id, wheel, plain)
                                      : plain;
}

// A predicted body can be shown before the picture has reached its first properties.
static const property_table *shown_properties(const detent_client *client, uint32_t body) {
    const property_table *shown = &client->shown.properties;
    bool is_early =
        overlay_find(&client->prediction.picture, body) && property_table_list(shown, body).count == 0;
    return client->interpolates && !is_early ? shown : &client->world.properties;
}

detent_value detent_shown_property(const detent_client *client, uint32_t body, const char *name) {
    return property_table_get(shown_properties(client, body), body, name);
}

detent_properties detent_shown_properties(const detent_client *client, uint32_t body) {
    return property_table_list(shown_properties(client, body), body);
}

detent_property_changes detent_shown_changes(const detent_client *client) {
    const property_table *table = &client->shown.properties;
    return (detent_property_changes){table->changes.items, table->changes.count};
}

detent_bodies detent_shown_destroyed(detent_client *client) {
    return shown_state_destroyed(&client->shown, &client->world);
}

bool detent_attach_predictor(detent_client *client, const detent_predictor_hooks *hooks) {
    if (!hooks) {
        prediction_detach(&client->prediction);
        return true;
    }
    if (!client->interpolates)
        return client_fail(client, DETENT_ERROR_WRONG_STATE, "prediction needs the option `interpolate`");
    if (detent_is_reconnecting(client) && !client->prediction.hooks.create)
        return client_fail(client, DETENT_ERROR_RECONNECTING, "cannot start predicting while reconnecting");
    detent_predictor_hooks given = {0};
    fault why;
    return (raw_read_sized(&given, sizeof given, hooks, &why) &&
            prediction_attach(&client->prediction, &given, &why)) ||
           raw_fail(client, &why);
}

void *detent_attached_predictor(const detent_client *client) {
    return client->prediction.predictor;
}

uint32_t raw_predict_spawn(detent_client *client, const pb_spawn_prefab *request) {
    fault why;
    uint32_t id = prediction_spawn(&client->prediction, request, &why);
    if (id == 0)
        raw_fail(client, &why);
    return id;
}
