// A game's state: properties, teams, prefabs, buttons and tags. docs/games.md is the guide.

#pragma once

#include "commands.h"

DETENT_BEGIN

typedef enum {
    DETENT_VALUE_NONE, // There is no such property.
    DETENT_VALUE_NUMBER,
    DETENT_VALUE_BOOLEAN,
    DETENT_VALUE_TEXT,
} detent_value_kind;

// The fields of the other kinds are zero or NULL.
typedef struct {
    detent_value_kind kind;
    bool boolean;
    double number;
    const char *text;
} detent_value;

typedef struct {
    const char *name;
    detent_value value;
} detent_property;

typedef struct {
    const detent_property *items;
    size_t count;
} detent_properties;

typedef struct {
    uint32_t body; // 0 for the world.
    const char *name;
    detent_value value, previous;
} detent_property_change;

typedef struct {
    const detent_property_change *items;
    size_t count;
} detent_property_changes;

// Of one of the mirror's bodies, or with 0 of the world. The list is in the order of strcmp.
detent_value detent_property_of(const detent_client *client, uint32_t body, const char *name);
detent_properties detent_properties_of(const detent_client *client, uint32_t body);

// What the last snapshot changed. It has all those of a body that appeared, and none of one that went.
detent_property_changes detent_changed_properties(const detent_client *client);

// The bodies that the last snapshot said were teleported.
detent_ids detent_teleported(const detent_client *client);

// These give 0, "" or false for a body that has none. They also know those of detent_shown_bodies.
uint32_t detent_team_of(const detent_client *client, uint32_t body);
const char *detent_prefab_of(const detent_client *client, uint32_t body);
bool detent_is_opaque(const detent_client *client, uint32_t body, size_t shape);

typedef enum {
    DETENT_AUDIENCE_EVERYONE,
    DETENT_AUDIENCE_TEAM,
    DETENT_AUDIENCE_OWNER,
    DETENT_AUDIENCE_BACKEND,
} detent_audience;

typedef struct {
    size_t size;                     // sizeof(detent_property_update)
    detent_ref body;                 // Default: the world.
    detent_properties values;        // One with no value is removed. Others stay as they are.
    const detent_audience *audience; // Default: everyone for a new property, and for any other what it had.
} detent_property_update;

detent_request detent_set_properties(detent_client *client, const detent_property_update *update,
                                     const detent_route *route);

typedef enum {
    DETENT_VISIBILITY_EVERYONE,
    DETENT_VISIBILITY_TEAM,
    DETENT_VISIBILITY_OWNER,
    DETENT_VISIBILITY_LINE_OF_SIGHT,
    DETENT_VISIBILITY_NOBODY,
} detent_visibility;

// What is NULL stays as it is.
typedef struct {
    size_t size; // sizeof(detent_sight_update)
    detent_ref body;
    const uint32_t *team; // 0 for none.
    const detent_visibility *visibility;
    const uint32_t *shape; // The one that `opaque` is for, counted from 0. Default: all.
    const bool *opaque;
} detent_sight_update;

detent_request detent_update_sight(detent_client *client, const detent_sight_update *update,
                                   const detent_route *route);

// What is NULL is as the prefab has it.
typedef struct {
    size_t size; // sizeof(detent_instance)
    const char *prefab;
    const char *name;
    detent_ref relative_to; // The next four are then in this body's frame, and the two never collide.
    const detent_vec2 *position, *velocity;
    const double *angle, *angular_velocity;
    const uint32_t *team;
    detent_properties properties; // Beside the prefab's own, or in their place.
} detent_instance;

// The reply has the `body`.
detent_request detent_spawn_prefab(detent_client *client, const detent_instance *instance,
                                   const detent_route *route);

// `held` is a mask of the buttons that are down. Send each change: every input goes out, in order, so even
// the shortest press counts. It carries what detent_render_tick last returned, or else the mirror's tick.
// With `reconnect`, buttons that are held, even since the connection was lost, are pressed again.
detent_request detent_send_buttons(detent_client *client, uint32_t held, const detent_route *route);

typedef struct {
    size_t size;             // sizeof(detent_buttons)
    const double *seen_tick; // Default: as for detent_send_buttons.
    uint32_t held;
    uint32_t reserved;
} detent_buttons;

// Sends buttons and other controls as one input, or for a body other than the seat.
detent_request detent_send_input_with(detent_client *client, const detent_input *input,
                                      const detent_buttons *buttons, const detent_route *route);

typedef struct {
    size_t size;
    uint64_t player;  // The body's owner, or 0.
    double seen_tick; // Give it to a query, to judge a shot by what the player saw.
    uint32_t button;  // The bit's number, from 0.
    uint32_t reserved;
} detent_button_event;

// The rest of the message that was returned last, if that is a button's press or release. Otherwise NULL.
const detent_button_event *detent_message_button(const detent_client *client);

// From now on, each command with an `at_tick` carries this tag. NULL for none.
void detent_set_tag(detent_client *client, const char *tag);

// Drops the commands that wait under a tag. After the reply, detent_message_cancelled has their number.
detent_request detent_cancel_scheduled(detent_client *client, const char *tag, const detent_route *route);
uint32_t detent_message_cancelled(const detent_client *client);

typedef struct {
    size_t size;              // sizeof(detent_state_options)
    const detent_ref *bodies; // Only these. Default: all.
    size_t body_count;
    bool properties_only;
    uint8_t reserved[7];
} detent_state_options;

// Reads a world as it is. For a backend, which need not have joined it.
detent_request detent_get_state(detent_client *client, const char *world,
                                const detent_state_options *options);

// If the message that was returned last is the reply to that, these give its tick, `paused`, bodies, joints
// and pendulums, and the properties of a body or, with 0, of the world. Otherwise NULL, and none.
const detent_world *detent_message_state(const detent_client *client);
detent_properties detent_message_properties(const detent_client *client, uint32_t body);

// Replaces a world's rules with this Lua, and keeps their `state`. `file`, which may be NULL, names it in
// messages. If it is refused, the old rules go on.
detent_request detent_set_rules(detent_client *client, const char *world, const char *source,
                                const char *file);

// Sends up to 1,024 bytes to the rules' `on.message`.
detent_request detent_tell_rules(detent_client *client, const char *world, const void *data, size_t size);

DETENT_END
