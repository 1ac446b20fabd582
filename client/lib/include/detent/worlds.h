// Requests about worlds. A `world` of NULL means the one joined.

#pragma once

#include "base.h"

DETENT_BEGIN

typedef struct {
    const char *scene_json;    // Give either the text of a scene file,
    const char *builtin_scene; // or a name such as "arena",
    detent_bytes checkpoint;   // or what detent_save_world gave.
    bool paused;
    double empty_timeout; // s without players, after which the world is destroyed. Default: never.
    const bool *record;   // Default: as the checkpoint says, or else as the server's --record does.
} detent_create_options;

// A rectangle. With neither `center` nor `follow`, it follows the player's seat.
typedef struct {
    double width, height; // Both zero for the whole world.
    const detent_vec2 *center;
    detent_ref follow;
    const double *margin; // How far outside a body must be to leave. Default: a tenth of the longer side.
} detent_area;

// What is left at zero is not limited.
typedef struct {
    detent_area area;
    uint32_t snapshot_rate; // Hz
    uint32_t byte_budget;   // Bytes a second. Near and fast bodies go first, and the rest wait their turn.
} detent_interest;

typedef struct {
    bool take_seat;  // Become a player, in any free seat,
    detent_ref seat; // or in this one.
    bool all_events; // Subscribe to every topic but contacts.
    bool plain;      // Get exact floats, at ten times the bytes, not state rounded to the world's precision.
    detent_interest interest;
    bool as_player;           // Become a player even without a seat, to be given a body later.
    const char *resume_token; // Take back the place of the player that was given this.
} detent_join_options;

detent_request detent_ping(detent_client *client, const char *world);
detent_request detent_list_worlds(detent_client *client);
// Without a name, a checkpoint's world has the one that it had, and for a scene the server picks one.
detent_request detent_create_world(detent_client *client, const char *name,
                                   const detent_create_options *options);
detent_request detent_destroy_world(detent_client *client, const char *world);
// Puts a world back as its scene made it. Its clients stay, and get DETENT_MESSAGE_WORLD_RESET.
detent_request detent_reset_world(detent_client *client, const char *world);
// The reply has the `checkpoint`.
detent_request detent_save_world(detent_client *client, const char *world);
detent_request detent_join(detent_client *client, const char *world, const detent_join_options *options);
detent_request detent_leave(detent_client *client);
detent_request detent_set_interest(detent_client *client, const detent_interest *interest);
detent_request detent_step(detent_client *client, const char *world, uint32_t ticks);

// For a vehicle in the joined world. A subscription ends with the vehicle, and on leaving.
detent_request detent_subscribe_telemetry(detent_client *client, detent_ref body);
detent_request detent_unsubscribe_telemetry(detent_client *client, detent_ref body);

// The schema's Topic, as a set.
enum {
    DETENT_TOPIC_CONTACTS = 1 << 1, // And their ends.
    DETENT_TOPIC_SENSORS = 1 << 2,
    DETENT_TOPIC_JOINTS = 1 << 3,
    DETENT_TOPIC_TARGETS = 1 << 4, // Whoever set them.
    DETENT_TOPIC_BOUNDS = 1 << 5,
    DETENT_TOPIC_PLAYERS = 1 << 6, // These two are for backends.
    DETENT_TOPIC_MESSAGES = 1 << 7,
    DETENT_TOPIC_CHARACTERS = 1 << 8, // Landings and jumps.
    DETENT_TOPIC_CRUSHES = 1 << 9,
    DETENT_TOPIC_BUTTONS = 1 << 10, // For backends.
};

typedef struct {
    uint32_t topics;    // Default: all that the client's role allows.
    double min_impulse; // N·s. Leaves out contacts that are gentler than this, and their ends.
} detent_subscription;

// Replaces any earlier subscription to that world. A backend need not have joined, and can have many.
detent_request detent_subscribe(detent_client *client, const char *world,
                                const detent_subscription *subscription);
detent_request detent_unsubscribe(detent_client *client, const char *world);

DETENT_END
