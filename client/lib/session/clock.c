// The public face of the server's clock, the playback and the history.

#include "client.h"

#include "monotonic.h"

#include <math.h>

const detent_clock *detent_read_clock(detent_client *client) {
    const clock_sample *best = server_clock_best(&client->clock);
    if (!client->syncs_clock || !best)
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
    return client->interpolates && world->joined ? playback_advance(&client->playback, monotonic_now())
                                                 : (double)world->tick;
}

detent_pose detent_pose_at(const detent_client *client, const detent_body *body, double tick) {
    const detent_world *world = &client->world.view;
    return world->joined ? pose_history_at(&client->history, body, tick, world->tick_rate)
                         : (detent_pose){body->position, body->angle};
}
