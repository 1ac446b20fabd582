// The engine's revisions.
//
// A recording names the revision that ran it, and replays as that one did. So a correction that changes a
// world's course, or its hash, gets a row here and asks world_has. A feature that a scene has to ask for
// needs none.

#pragma once

enum { ENGINE_REVISION = 3 }; // Raise it with the first correction after a release.

// Each one's value is the revision that brought it.
typedef enum {
    FIX_WHOLE_ROLLBACK = 2, // A faulted step also undoes what targets did, and sends no body back to sleep.
    FIX_HASHED_BEHAVIOURS = 2, // The state hash and a step's digest cover behaviours as well as bodies.
    FIX_LONE_SHAPE = 2,        // Changing one shape of a level wakes only what is near that shape.
    FIX_PLAYER_SPEED = 2,      // A player can neither keep a speed above its limit, nor add two axes' speeds.
    FIX_SLOW_KINEMATICS = 2,   // A kinematic body keeps any velocity, however small.
    FIX_BLIND_SENSORS = 2,   // A sensor sees kinematic bodies, and those that pass through it within a step.
    FIX_SILENT_CRUSH = 2,    // A squeezed body raises an event.
    FIX_STRETCHED_ROPES = 2, // Light links hold a heavy load.
    FIX_KICK_DOWN = 2,       // At full throttle, an automatic gearbox changes down to pull harder.
    FIX_SEAMS = 2,           // Bodies slide over shapes that abut.
    FIX_WEIGHTLESS_UP =
        3, // Without gravity, a character's up follows its angle, not the one in its description.
} engine_fix;
