// The server's clock, and smooth poses between snapshots. To draw a frame:
//
//     double tick = detent_render_tick(client);
//     detent_bodies shown = detent_shown_bodies(client, tick);
//     for (size_t i = 0; i < shown.count; i++)
//         draw(shown.items[i], detent_pose_at(client, shown.items[i], tick));

#pragma once

#include "game.h"
#include "messages.h"

DETENT_BEGIN

typedef struct {
    uint64_t server_time; // Microseconds since 1970. Off by at most half of `round_trip`.
    double round_trip;    // s. The least of the last 16 pings.
    double tick;          // Where the joined world is now on the server, or 0 without one.
    double render_delay;  // s by which detent_render_tick aims to trail the arrival of snapshots.
} detent_clock;

// Returns the estimates for this moment, which last until the next call. Returns NULL without
// `sync_clock` or `interpolate`, and until the first ping has come back.
const detent_clock *detent_read_clock(detent_client *client);

// The tick to show now, with its fraction. It runs evenly, and just far enough in the past for the next
// snapshot to have come. It is the mirror's tick in a paused world, and without `interpolate`.
double detent_render_tick(detent_client *client);

typedef struct {
    const detent_body *const *items;
    size_t count;
} detent_bodies;

// The bodies to draw at that tick, by rising id, until the next call. They come and go later than the
// mirror's, as the picture trails it, and each is here at least once. Without `interpolate`, the mirror's.
detent_bodies detent_shown_bodies(detent_client *client, double tick);

typedef struct {
    detent_vec2 position; // Of the body's origin.
    double angle;         // -π to π
} detent_pose;

// Where one of those or of the mirror's bodies was at a tick of the last second. For an earlier tick, gives
// the oldest pose that it has. Without `interpolate`, gives the mirror's.
detent_pose detent_pose_at(const detent_client *client, const detent_body *body, double tick);

// The same for one of a vehicle's wheels, such as DETENT_WHEEL_FRONT_LEFT. All zero if there is no such
// wheel.
detent_wheel_pose detent_wheel_at(const detent_client *client, const detent_body *body, size_t wheel,
                                  double tick);

// The properties of a shown body, or with 0 of the world, at the tick that detent_render_tick last returned.
// They last until the next such call, poll or wait. Without `interpolate`, the mirror's.
detent_value detent_shown_property(const detent_client *client, uint32_t body, const char *name);
detent_properties detent_shown_properties(const detent_client *client, uint32_t body);

// The next three need `interpolate`. They skip what waited over a second for a call of detent_render_tick.

// What the picture passed in the last such call. detent_pose_at gives where a destroyed body ended.
detent_property_changes detent_shown_changes(const detent_client *client);
detent_bodies detent_shown_destroyed(detent_client *client);

// Returns the joined world's next event that the picture has reached, or NULL. detent_poll also returned it,
// when it arrived. This ends the life of the last message, but reads nothing and leaves the bodies alone.
const detent_message *detent_poll_shown(detent_client *client);

DETENT_END
