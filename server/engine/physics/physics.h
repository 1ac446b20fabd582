// Rigid-body physics, as a C API over Box2D.
//
// Nothing here validates: Box2D's asserts are live, and a bad value ends the process. The caller
// checks every definition first. A world belongs to one thread at a time.

#pragma once

#include "convex.h"
#include "vec2.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The most that a body can move in one step. Box2D silently slows anything faster.
#define PHYSICS_MAX_TRANSLATION 2.0     // m
#define PHYSICS_MAX_ROTATION (M_PI / 2) // rad

typedef struct physics_world physics_world;

// An id is valid until its body or joint is destroyed. Zero is null.
typedef struct {
    uint32_t slot;
} physics_body_id;

typedef struct {
    uint32_t slot;
} physics_joint_id;

// Worlds

typedef struct {
    vec2 gravity; // m/s²
    double dt;    // s
    int velocity_iterations, position_iterations;
    int max_contacts;
    uint64_t max_pairs; // of shapes whose bounding boxes overlap, that one search for contacts may meet
    box2 bounds;        // a body whose origin ends a step outside is stopped there
    unsigned history;   // steps that a query can look back
    double restitution_threshold; // m/s; nothing slower bounces

    // Corrections, which old recordings go without.
    bool steady_kinematics; // A kinematic body keeps any velocity.
    bool sensors_see_all;   // They see kinematic bodies, and what passes through them within a step.
    bool finds_crushes;
    bool holds_ropes; // Light links do not stretch under a heavy load.
} physics_world_def;

physics_world *physics_world_create(const physics_world_def *def);
void physics_world_destroy(physics_world *world);

// A sensor's body, and a body that has been reported as in it.
typedef struct {
    uint32_t sensor, visitor;
    uint32_t sensor_shape, visitor_shape; // the lowest that overlap
} physics_overlap;

const physics_overlap *physics_world_overlaps(const physics_world *world, size_t *count);

// Finishes a world that has been rebuilt from a save, after that many steps. What touches already is no news.
void physics_world_resume(physics_world *world, uint64_t steps, const physics_overlap *overlaps,
                          size_t count);

// Gives such a world the past of the one that was saved, for queries. Bodies are matched by their tags.
void physics_world_copy_history(physics_world *world, const physics_world *original);

// Likewise, the contacts that have been reported and are yet to end.
void physics_world_copy_contacts(physics_world *world, const physics_world *original);

// Speeds up the next step if the world is not in the cache. It changes nothing.
void physics_world_prefetch(physics_world *world);

// Call before driving the bodies for a step. If that step then fails, what the drives did is undone as well.
void physics_world_begin_step(physics_world *world);

enum { PHYSICS_MAX_CULPRITS = 32 };

typedef enum {
    PHYSICS_STEPPED,
    PHYSICS_DIVERGED,
    PHYSICS_TOO_MANY_CONTACTS,
    PHYSICS_TOO_MANY_PAIRS
} physics_outcome;

typedef struct {
    uint32_t tags[PHYSICS_MAX_CULPRITS];
    size_t count;
} physics_culprits;

// Valid bodies and joints can still reach NaN, or pass `max_contacts` or `max_pairs`. The world
// then goes back to the state that it had before the step, and `culprits` names some bodies.
physics_outcome physics_world_step(physics_world *world, physics_culprits *culprits);

// Of the state of every body that has a tag, as docs/formats.md defines it. Cheap enough for every step.
uint32_t physics_world_digest(const physics_world *world);

// The bodies of a world, but for some.
typedef struct {
    const physics_world *world;
    const uint32_t *except; // tags, in order
    size_t except_count;
} physics_bodies;

// Counts the shapes that can move and that cover a point, up to `enough`.
size_t physics_count_at(const physics_bodies *among, vec2 point, size_t enough);

// `visit` is called at least once for each piece of a body whose bounding box touches `outer`, or for the
// origin of one that has no shapes, and is told whether that touches `inner` too. The order is arbitrary.
typedef struct {
    box2 inner, outer;
    void (*visit)(void *context, uint32_t tag, bool inside);
    void *context;
} physics_area_search;

void physics_world_search_area(physics_world *world, const physics_area_search *search);

// Queries

typedef struct {
    convex shape;       // a segment is a ray, which must have some length
    const convex *cast; // pieces to slide along that ray, as they are at its start
    size_t cast_count;
    uint16_t mask;
    bool sensors;
    bool past;   // find bodies where they were, which leaves out those that were made since
    double step; // for that: how many steps had been taken, within the history; may be a fraction
    size_t work; // circles, convex pieces and edges that it may still consider
} physics_query;

typedef struct {
    uint32_t tag, shape;
    double fraction;    // of a ray's length, or of a disc's radius
    vec2 point, normal; // A disc gives the point nearest its centre, and no normal.
} physics_hit;

// Gives one hit for each body, by rising tag, in memory that the caller may change and use until the next
// query. Returns false if there is too much work.
bool physics_world_query(physics_world *world, physics_query *query, physics_hit **hits, size_t *count);

// Events. Each list is in order of its tags, and lasts until the next step.

// Two bodies that began to touch. When they part, it has their last shapes and their first impulse.
typedef struct {
    uint32_t a, b; // the lower tag first
    uint32_t shape_a, shape_b;
    vec2 point, normal; // from A to B
    double impulse;     // N·s along the normal, over the step
} physics_contact;

typedef struct {
    physics_overlap pair;
    bool entered; // or else it left, or one of the two was destroyed
} physics_crossing;

typedef struct {
    const physics_contact *contacts, *partings;
    const physics_crossing *crossings; // Those of bodies that went in and out within the step come last.
    const uint32_t *crushed;           // bodies whose squeeze has just begun
    const uint32_t *strays;            // bodies that have just been stopped outside the bounds
    size_t contact_count, parting_count, crossing_count, crushed_count, stray_count;
} physics_events;

// Of the last step, which must have succeeded.
physics_events physics_world_events(const physics_world *world);

// They are off at first. This has no effect on the world's course.
void physics_world_report_contacts(physics_world *world, bool wanted);

// Bodies

typedef enum { PHYSICS_STATIC, PHYSICS_KINEMATIC, PHYSICS_DYNAMIC } physics_body_type;

typedef enum {
    PHYSICS_CIRCLE,  // one point: the centre
    PHYSICS_POLYGON, // convex and counter-clockwise, with up to 8 points
    PHYSICS_SEGMENT, // two points
    PHYSICS_CHAIN,   // stops bodies on its right
    PHYSICS_LOOP,    // a closed chain
} physics_shape_type;

typedef struct {
    physics_shape_type type;
    uint32_t source;                 // the caller's number for the shape that this is a piece of; never falls
    size_t first_point, point_count; // within the body's points
    double radius;                   // m
    double density;                  // kg/m²
    double friction, restitution;
    double grip; // for tyres; negative if it has none of its own
    bool sensor, one_way, opaque;
    bool capsule; // It is a piece of one: a circle of no mass, or a box that starts with an end and weighs
                  // for all.
    uint16_t category, mask;
    int16_t group;
} physics_shape_def;

typedef struct {
    vec2 position;           // m, of the origin
    double angle;            // rad; stays within a few turns of zero
    vec2 velocity;           // m/s, of the centre of mass
    double angular_velocity; // rad/s
    bool awake;
    bool stopped; // outside the bounds, where a step cannot move it unless to bring it back
    bool crushed; // It has been reported so, and the squeeze goes on.
} physics_state;

typedef struct {
    double mass;    // kg
    double inertia; // kg·m² about the centre of mass
    vec2 center;    // in the body's coordinates
} physics_mass;

typedef struct {
    uint32_t tag;    // the caller's name for the body, or 0 to keep it out of reports
    uint32_t parent; // the tag of a body that it neither collides with nor senses, or 0
    physics_body_type type;
    physics_state state;
    double linear_damping, angular_damping; // 1/s
    double gravity_scale;
    bool fixed_rotation, bullet, allow_sleep;
    physics_mass mass; // of a dynamic body
    const physics_shape_def *shapes;
    size_t shape_count;
    const vec2 *points;
} physics_body_def;

// What the shapes would weigh on a dynamic body.
physics_mass physics_weigh(const physics_body_def *def);

physics_body_id physics_body_create(physics_world *world, const physics_body_def *def);

// Gives a body the filters and materials of the shapes in `def`, and wakes what is near it. The geometry
// must be the body's own.
void physics_body_update_shapes(physics_world *world, physics_body_id id, const physics_body_def *def,
                                bool with_mass);

// The same for the pieces of one shape, on a body that is not dynamic. It wakes only what is near those.
void physics_body_update_shape(physics_world *world, physics_body_id id, uint32_t source,
                               const physics_shape_def *def);

typedef struct {
    vec2 position;
    double angle;
    const physics_bodies *among;
    size_t among_count;
    size_t enough; // to stop at, which bounds the work
} physics_pair_search;

// Count the pairs of bounding boxes that a body's shapes would make at a pose, with each other and with other
// bodies', whether or not they could collide.
size_t physics_count_pairs(const physics_body_def *def, const physics_pair_search *search);
size_t physics_body_count_pairs(const physics_world *world, physics_body_id id,
                                const physics_pair_search *search);

// Makes the same body in another world. A static one may have very many shapes, and gets them only when it
// is moved. So `from` must not change while the copy lasts.
physics_body_id physics_body_copy(physics_world *world, const physics_world *from, physics_body_id id);

// Destroy the body's joints first.
void physics_body_destroy(physics_world *world, physics_body_id id);

// These stay valid, and up to date, for as long as the body exists. Mass is zero unless the body
// is dynamic, and inertia is zero if torque cannot turn it.
const physics_state *physics_body_state(const physics_world *world, physics_body_id id);
const physics_mass *physics_body_mass(const physics_world *world, physics_body_id id);

// These wake the body. A move also wakes whatever is near the old place or the new one.
void physics_body_move(physics_world *world, physics_body_id id, vec2 position, double angle);
void physics_body_set_velocity(physics_world *world, physics_body_id id, vec2 velocity,
                               double angular_velocity);

// For physics_world_resume, which puts the body to sleep if need be. Takes all of `state` but the pose.
void physics_body_resume(physics_world *world, physics_body_id id, const physics_state *state);

// A body's state says so only as of the last step.
bool physics_body_is_awake(const physics_world *world, physics_body_id id);

// This also restarts the sleep timer, which an impulse does not.
void physics_body_wake(physics_world *world, physics_body_id id);

bool physics_body_touches(const physics_world *world, physics_body_id id, physics_body_id other);

// Whether the solver acted on one of its contacts in the last step. It is known only once the world notes
// that.
void physics_world_note_strikes(physics_world *world);
bool physics_body_was_struck(const physics_world *world, physics_body_id id);

// Makes a body and all that is welded to it bullets, or leaves each as it was made.
void physics_body_set_bullet(physics_world *world, physics_body_id id, bool bullet);

// Makes a dynamic body kinematic, or such a body dynamic again.
void physics_body_set_kinematic(physics_world *world, physics_body_id id, bool kinematic);

// Driving a body by impulse

// What a push on a body has to move: the body, all that is welded to it, and its hinge.
typedef struct {
    double mass;                            // kg; zero unless the body is dynamic
    double inertia;                         // kg·m², as a torque feels it
    double central_inertia;                 // kg·m², as it would be without the hinge
    vec2 center, velocity;                  // of the common centre of mass
    vec2 gravity;                           // m/s²
    double linear_damping, angular_damping; // 1/s
    double extra_mass, extra_inertia;       // of whatever else it was touching or joined to in the last step
    bool turns;                             // nothing in it has fixed rotation
    bool hinged;
    vec2 pivot;                // what it turns about: the hinge, or else the centre of mass
    double room_down, room_up; // rad that the hinge's limits leave each way; infinite without any
} physics_load;

void physics_body_load(physics_world *world, physics_body_id id, physics_load *load);

// For a body that has no joints, its own load is the whole.
bool physics_body_has_joints(const physics_world *world, physics_body_id id);
void physics_body_own_load(const physics_world *world, physics_body_id id, physics_load *load);

// Sets the whole load turning about a point, and wakes it.
void physics_body_set_orbit(physics_world *world, physics_body_id id, vec2 pivot, double angular_velocity);

// These act on the whole load too, and wake nothing.
void physics_body_push(physics_world *world, physics_body_id id, vec2 velocity_change,
                       double angular_velocity_change);
void physics_body_rotate_about(physics_world *world, physics_body_id id, vec2 pivot,
                               double angle); // through obstacles

// Within its limit, a drive is twice as strong as it takes to carry and to accelerate all that the
// body is attached to or touches. So it bears any load, yet does not wind up against a wall.
typedef struct {
    double limit;        // N or N·m; may be infinite
    double acceleration; // m/s² or rad/s²: the most that the drive will be asked for
} physics_strength;

// Velocities for a body to have after the step, as far as its strength allows.
typedef struct {
    axes move; // which components of `velocity` are driven
    bool turn;
    vec2 velocity;
    double angular_velocity;
    physics_strength force, torque;
    // A dynamic body that this one touches and pushes off from, or null. That body takes the recoil,
    // and `velocity` then changes by as much as its own at this body's centre departs from this one.
    physics_body_id carrier;
    vec2 carrier_velocity;
    bool needs_carrier; // it does not push at all if the two have parted
    bool keep_awake;    // otherwise the body may fall asleep, and a sleeping one is left alone
} physics_drive;

// Call before every step while a body is driven, and release it when it no longer is. Returns
// whether the body has joints or contacts, which might hold it back.
bool physics_body_drive(physics_world *world, physics_body_id id, const physics_drive *drive);
void physics_body_release(physics_world *world, physics_body_id id);

// A free body is dynamic, and has no joints, contacts or servo. Driving one needs no `acceleration`.
bool physics_body_is_free(const physics_world *world, physics_body_id id);
void physics_body_drive_free(physics_world *world, physics_body_id id, const physics_drive *drive);

// Whether it was touching anything as the last step began, which decides how it is driven in the next. A
// world that has been resumed knows only what touches now, unless it is told.
bool physics_body_was_touching(const physics_world *world, physics_body_id id);
void physics_body_assume_touching(physics_world *world, physics_body_id id, bool touching);

// What held a body back in the last step, as it tried to move along `way` or to turn by `turn`.
typedef struct {
    uint32_t obstacle; // the tag of the body that pushed back hardest, or 0
    bool at_joint_limit;
    double force, torque; // that its drive used
} physics_obstruction;

physics_obstruction physics_body_obstruction(physics_world *world, physics_body_id id, vec2 way, double turn);

// Walking, for which surface/surface.h has the rest.

// A body that has a gait meets no friction, but for that of `ground`.
typedef struct {
    physics_body_id ground; // a dynamic body that bears it, or null
    vec2 normal;            // of that
    double speed;           // m/s to the right over it, which friction keeps
    bool dropping;          // It passes through one-way shapes.
} physics_gait;

// Wheels

// These act on one body alone, if it is awake.
void physics_body_accelerate(physics_world *world, physics_body_id id, vec2 velocity_change,
                             double angular_velocity_change);
void physics_body_apply_impulse(physics_world *world, physics_body_id id, vec2 impulse, vec2 point);

// A wheel to lower from `top`, along the unit vector `down`, by up to `travel`.
typedef struct {
    vec2 top, down;
    double travel, radius; // m
    double least_mass;     // kg; it passes through lighter bodies
} physics_wheel;

typedef struct {
    double distance; // m that the wheel went; negative if it was sunk in already
    vec2 normal;
    double grip;
    uint32_t tag;
} physics_ground;

// Finds the first thing under a wheel that its chassis, `id`, would collide with.
bool physics_body_find_ground(const physics_world *world, physics_body_id id, const physics_wheel *wheel,
                              physics_ground *ground);

// The grip of the sensor at a point that has the highest tag, or 1 if none there has any.
double physics_world_grip_at(const physics_world *world, vec2 point);

// Joints

typedef enum {
    PHYSICS_REVOLUTE,
    PHYSICS_PRISMATIC,
    PHYSICS_DISTANCE,
    PHYSICS_WELD,
    PHYSICS_WHEEL,
    PHYSICS_MOTOR,
} physics_joint_type;

// Each type reads the fields that make sense for it. Angles count from the bodies' present pose.
typedef struct {
    physics_joint_type type;
    physics_body_id a, b;
    bool collide_connected;
    bool measured;           // its load will be read, so no drive may bear that in its place
    vec2 anchor_a, anchor_b; // each in its body's coordinates; a motor joint takes B to anchor_a
    vec2 axis;               // of unit length, in A's coordinates
    double length;           // m
    double twist;            // rad that a motor joint is to turn B
    bool limited;
    double lower, upper;
    double motor_speed;
    double max_force, max_torque;    // of the motor; zero for none
    double frequency, damping_ratio; // of the spring; zero for none
    double correction_factor;
} physics_joint_def;

physics_joint_id physics_joint_create(physics_world *world, const physics_joint_def *def);
void physics_joint_destroy(physics_world *world, physics_joint_id id);

// Beyond this, Box2D lets a light body give way under a heavy one, unless it is a link of a rope.
enum { PHYSICS_SOUND_MASS_RATIO = 50 };

// Returns the tag of a body that is too light to bear this one, by its joints or from below, or 0.
uint32_t physics_body_weak_link(physics_world *world, physics_body_id id);

// Returns a definition that would make the same joint between the bodies as they now stand.
physics_joint_def physics_joint_describe(const physics_world *world, physics_joint_id id);

// Makes the same joint in another world, between copies of its bodies.
physics_joint_id physics_joint_copy(physics_world *world, const physics_world *from, physics_joint_id id,
                                    physics_body_id a, physics_body_id b);

typedef struct {
    double force, torque; // N and N·m, neither negative
} physics_joint_force;

// What a measured joint bore in the last step.
physics_joint_force physics_joint_reaction(const physics_world *world, physics_joint_id id);

#ifdef __cplusplus
}
#endif
