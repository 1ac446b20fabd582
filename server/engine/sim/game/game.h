// What a game keeps in a world beside the physics: properties, prefabs, lifetimes and buttons.

#pragma once

#include "command.h"

extern const command_type game_commands[];
extern const behaviour_type lifetime_behaviour, button_behaviour;

// Takes a scene's prefabs, and the world's own properties.
bool game_read_scene(sim *world, const pb_scene *scene, fault *why);

// Gives a scene the world's prefabs. They live in `memory`.
void prefabs_describe(const sim *world, pb_scene *scene, arena *memory);

// Destroys the bodies whose time is up. They have waited until now so that whoever heard of their last step
// could still look at them.
void lifetimes_expire(sim *world);

// Another body has entered one of this one's sensors.
void lifetimes_note_entry(body *sensor);

// For a world that has lost its connections.
void buttons_release_all(sim *world);

// Within the folder.

bool prefabs_read(sim *world, const pb_scene *scene, fault *why);
bool prefabs_validate_spawn(sim *world, const command *order, fault *why);
bool prefabs_check_spawn(sim *world, const command *order, fault *why);
void prefabs_spawn(sim *world, const command *order);
