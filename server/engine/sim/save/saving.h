// Takes a world's state elsewhere: into a checkpoint and back, into a trial world, or into a checksum.

#pragma once

#include "body.h"

// As sim_save, for the start of a recording. SavedWorld says how it differs.
pb_checkpoint *save_with_connections(const sim *world, arena *memory);

// The parts of a save. The first makes room in its lists, and the others leave out descriptions and
// properties.
void save_make_room(pb_saved_world *out, size_t body_count, size_t joint_count, arena *memory);
pb_saved_body *save_body_state(const sim *world, const body *self, arena *memory);
pb_saved_joint *save_joint_state(const sim *world, const joint *self, arena *memory);

// Fills a world that has the saved settings, with all but its scheduled commands and its players. It must be
// empty, but for static bodies that a seed has too. `saved` may be anything that claims to be a save.
// sim_restore explains `trusted`.
bool restore_world(sim *world, const pb_saved_world *saved, bool trusted, fault *why);

// The scene that a world can be reset to. The second is for a world that has just been restored from `saved`.
// It takes any bytes, which are judged at a reset.
void save_scene(const sim *world, pb_checkpoint *out, arena *memory);
void restore_scene(sim *world, const pb_checkpoint *saved);

// Makes an empty world a stand-in for one with the same configuration, in which to try commands. It is never
// stepped, and the original must not change while it lasts.
void trial_begin(sim *trial, const sim *original);

// A recording's check on each step, as docs/formats.md defines it. Cheap enough for every one.
uint32_t hash_step_digest(const sim *world);
