// The server's clock, and smooth poses between snapshots. To draw a frame:
//
//     double tick = detent_render_tick(client);
//     detent_bodies shown = detent_shown_bodies(client, tick);
//     for (size_t i = 0; i < shown.count; i++)
//         draw(shown.items[i], detent_pose_at(client, shown.items[i], tick));

#pragma once

#include "mirror.h"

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

DETENT_END
