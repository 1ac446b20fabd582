// The joined world as it is drawn, a little behind the mirror.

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
    return client->shown_tick;
}

detent_bodies detent_shown_bodies(detent_client *client, double tick) {
    return pose_history_shown(&client->history, &client->world, tick);
}

detent_pose detent_pose_at(const detent_client *client, const detent_body *body, double tick) {
    const detent_world *world = &client->world.view;
    return world->joined ? pose_history_at(&client->history, body, tick, world->tick_rate)
                         : (detent_pose){body->position, body->angle};
}

detent_wheel_pose detent_wheel_at(const detent_client *client, const detent_body *body, size_t wheel,
                                  double tick) {
    const detent_world *world = &client->world.view;
    if (!body->vehicle || wheel >= DETENT_WHEEL_COUNT)
        return (detent_wheel_pose){0};
    return world->joined ? pose_history_wheel_at(&client->history, body, wheel, tick, world->tick_rate)
                         : body->vehicle->wheels[wheel];
}

static const property_table *shown_properties(const detent_client *client) {
    return client->interpolates ? &client->shown.properties : &client->world.properties;
}

detent_value detent_shown_property(const detent_client *client, uint32_t body, const char *name) {
    return property_table_get(shown_properties(client), body, name);
}

detent_properties detent_shown_properties(const detent_client *client, uint32_t body) {
    return property_table_list(shown_properties(client), body);
}

detent_property_changes detent_shown_changes(const detent_client *client) {
    const property_table *table = &client->shown.properties;
    return (detent_property_changes){table->changes.items, table->changes.count};
}

detent_bodies detent_shown_destroyed(detent_client *client) {
    return shown_state_destroyed(&client->shown, &client->world);
}
