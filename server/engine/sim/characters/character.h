// Characters in a world: dynamic bodies that walk and jump.
//
// Before a step, an impulse gives the body the velocity that its controls ask for, as far as its acceleration
// allows. The solver then does what it does to any body. After the step, the character looks for the ground.

#pragma once

#include "explain.h"
#include "spawn.h"
#include "surface.h"

typedef struct {
    double max_slope;                // rad
    double least_level, steepest;    // its cosine and its tangent
    double step_height, jump_height; // m
    double air_control;
    double coyote_time, jump_buffer; // s
    int air_jumps;
    vec2 up;        // against its gravity, or else its own +y
    double gravity; // m/s²
    double damping; // 1/s
} character_spec;

// What it stands on.
typedef struct {
    unsigned ground; // a body's id, or 0 in the air
    vec2 normal;     // up, on the edge of a step
    vec2 foot;       // where it touches, from its own origin
    bool corner, one_way;
    bool bears; // The ground is dynamic, and takes its weight. On any other it needs none.
} footing;

// From before a step to after it.
typedef struct {
    vec2 start;    // its position
    vec2 velocity; // that it will have if it meets nothing
    bool blocked;  // by something that it cannot climb
    bool jumped;
    unsigned sprung; // the body that it jumped from
} step_plan;

typedef struct {
    behaviour base;
    character_spec spec;

    // Its controls.
    double speed; // m/s
    bool jump, drop;
    uint64_t player; // the client that set them, if that was a player or an input; otherwise 0

    footing footing;
    unsigned wedge; // the body that holds it up, where none is fit to stand on; or 0
    double pace;    // m/s to the right along the ground
    vec2 carried;   // m/s of the ground underfoot, which it keeps in the air
    bool anchored;  // It stands still on ground that can move,
    vec2 anchor;    // at this point in the ground's coordinates,
    vec2 heel;      // with this point under its centre, from its own origin.

    bool pressed;       // The button has gone down since the last step.
    double buffer_left; // s for which a press still counts
    double coyote_left; // s
    double drop_left;   // s for which it still falls through one-way shapes
    int air_jumps_made;
    bool rising; // in a jump that can be cut short
    bool bumped; // A ceiling has ended this jump.
    bool thrown; // A command gave it speed, which it does not brake in the air.

    bool placed;  // Its footing has been found since a command last moved it.
    vec2 settled; // m/s that it had after the last step

    step_plan plan;
} character;

static inline character *character_of(const body *self) {
    return (character *)self->driver;
}

static inline vec2 to_the_right(vec2 normal) {
    return vec2_of(normal.y, -normal.x);
}

static inline bool is_walkable(const character *self, vec2 normal) {
    return vec2_dot(normal, self->spec.up) >= self->spec.least_level;
}

// The normal of the way that it walks. It goes up round a corner, but level off one, so as not to dive.
static inline vec2 way_normal(const character *self, const footing *place, double heading) {
    bool leaving = place->corner && vec2_dot(place->normal, to_the_right(self->spec.up)) * heading >= 0;
    return leaving ? self->spec.up : place->normal;
}

// character_commands.c

extern const command_type character_commands[];
bool characters_read(body_draft *draft, fault *why);
void characters_spawn(sim *world, body *owner, const body_draft *draft);
void characters_orient(const sim *world, character *self); // after its body's angle may have changed
bool characters_check_input(const body *self, const pb_input *input, fault *why);
void characters_apply_input(sim *world, const command *order);

// footing.c

bool footing_sweep(const sim *world, const character *self, physics_move move, physics_surface *found);

// Looks for something to stand on, up to `reach` below it, and gives how far down that is.
bool footing_find(const sim *world, const character *self, double reach, footing *found, double *drop);

// m to the right of its anchor. Rounding alone would walk it off a platform.
double footing_drift(const character *self, const body *ground);

// How it would fare on a walk of `stride` m to the right.
typedef struct {
    vec2 right;    // its mean heading, were it going to the right; shorter than 1 where the slope changes
    double length; // m that it can go; never negative
    double lift;   // m that it must rise first, for a step
    bool blocked;  // by this, which it cannot climb:
    physics_surface obstacle;
} way_ahead;

way_ahead footing_look_ahead(const sim *world, const character *self, double stride);

// walking.c

bool walking_before_step(sim *world, behaviour *base);
double walking_wanted_speed(const character *self); // m/s, within its limit
void walking_set_gait(sim *world, const character *self);

// landing.c

void landing_after_step(sim *world, behaviour *base);
void landing_place(sim *world, character *self); // after a command has moved it

// explain_character.c

void explain_character(sim *world, body *owner, explanation *out);
