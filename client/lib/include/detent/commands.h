// Commands: the requests that change a world, and take effect on a tick.

#pragma once

#include "events.h"
#include "mirror.h"

DETENT_BEGIN

// In every target, a limit that is left at zero is the body's own, or else the server's default.

typedef enum {
    DETENT_ANGLE_BRAKING,
    DETENT_ANGLE_TELEPORT,
    DETENT_ANGLE_CONSTANT_TORQUE,
    DETENT_ANGLE_LOOK_AHEAD_TORQUE,
    DETENT_ANGLE_LOOK_AHEAD_IMPULSE,
} detent_angle_method;

typedef struct {
    detent_ref body;

    // Give at most one of these four.
    double angle;
    const detent_vec2 *point;       // Faces this point.
    detent_ref track;               // Faces this other body.
    const double *angular_velocity; // Spins at this speed.

    detent_vec2 forward;     // The axis of the body that faces `point` or `track`. Default: (1, 0).
    double max_speed;        // rad/s
    double max_acceleration; // rad/s²
    double max_torque;       // N·m
    detent_angle_method method;
    double look_ahead;     // s, for the look-ahead methods. Default: one tick.
    double change;         // rad/s, for the look-ahead impulse: the most in one tick. Default: no limit.
    uint32_t expire_after; // Ticks. Default: never.
} detent_target_angle;

typedef enum { DETENT_AXES_BOTH, DETENT_AXES_X, DETENT_AXES_Y } detent_axes;

typedef enum { DETENT_VELOCITY_IMPULSE, DETENT_VELOCITY_SET, DETENT_VELOCITY_FORCE } detent_velocity_method;

typedef struct {
    detent_ref body;
    detent_vec2 velocity;
    detent_axes axes;
    bool local;              // `velocity` and `axes` are along the body's own axes.
    detent_ref relative_to;  // `velocity` is on top of this other body's.
    double max_speed;        // m/s
    double max_acceleration; // m/s²
    double max_force;        // N
    detent_velocity_method method;
    uint32_t expire_after; // Ticks. Default: never.
} detent_target_velocity;

typedef struct {
    detent_ref body;
    detent_vec2 position; // Of its origin.
    detent_axes axes;
    double max_speed;        // m/s
    double max_acceleration; // m/s²
    double max_force;        // N
    uint32_t expire_after;   // Ticks. Default: never.
} detent_target_position;

// All four stay as they are set until the next time.
typedef struct {
    detent_ref body;
    double throttle, brake, handbrake; // 0 to 1
    double steer;                      // -1 to 1. Positive turns left.
} detent_controls;

typedef struct {
    detent_ref body;
    int32_t gear;
    bool immediate; // Skips the shift time. Not in an input.
} detent_shift;

// A character's controls. All stay as they are set until the next time.
typedef struct {
    size_t size; // sizeof(detent_walk_controls)
    detent_ref body;
    double speed; // m/s along the ground, and to the right when gravity points down.
    bool jump;    // The button is held. Pressing jumps, and letting go on the way up cuts the jump short.
    bool drop;    // Falls through one-way shapes.
    uint8_t reserved[6];
} detent_walk_controls;

// The parts have no `body` of their own. What is NULL stays as it was.
typedef struct {
    const detent_target_velocity *velocity;
    const detent_target_position *position; // Instead of `velocity`.
    const detent_target_angle *angle;
    const detent_controls *drive; // These two are for a vehicle.
    const detent_shift *shift;
    detent_ref body; // One that the client owns. Default: its seat.
} detent_input;

typedef struct {
    detent_ref body;
    detent_vec2 impulse;      // N·s
    const detent_vec2 *point; // In world coordinates. Default: the centre of mass.
    double angular_impulse;   // N·m·s
} detent_impulse;

typedef enum { DETENT_FALLOFF_LINEAR, DETENT_FALLOFF_NONE } detent_falloff;

// An explosion. It strikes each dynamic body within the radius at its nearest point, away from the centre.
typedef struct {
    size_t size; // sizeof(detent_radial_impulse)
    detent_vec2 center;
    double radius;
    double impulse;           // N·s at the centre. A negative one pulls.
    const detent_ref *ignore; // Up to 16 bodies.
    size_t ignore_count;
    uint32_t mask; // Strikes only shapes whose category has a bit in this. Default: all.
    detent_falloff falloff;
    bool ignore_mass; // `impulse` is for each kg, so it is a change of speed in m/s.
    uint8_t reserved[7];
} detent_radial_impulse;

// What is NULL stays as it is.
typedef struct {
    detent_ref body;
    const detent_vec2 *position, *velocity;
    const double *angle, *angular_velocity;
} detent_placement;

typedef struct {
    detent_ref body;    // The bob.
    detent_vec2 anchor; // In world coordinates.
    detent_pendulum_mode mode;
    const double *amplitude; // To each side. Default: as far as the bob would swing from its release.
    double g;                // m/s². Default: the strength of the world's gravity.
    detent_vec2 down;        // Default: along gravity, or (0, -1) without any.
    const double *phase;     // 2π is one period. Default: the bob starts from where it is.
} detent_pendulum_options;

// Two shapes collide when each one's category has a bit in the other's mask.
typedef struct {
    const uint32_t *category; // 16 bits. Default: 1.
    const uint32_t *mask;     // 16 bits. Default: all.
    int32_t group; // Shapes that share one always collide if it is positive, and never if negative.
} detent_filter;

// What is NULL stays as it is.
typedef struct {
    detent_ref body;
    const detent_limits *limits; // Replaces them all.
    const uint32_t *shape;       // The one that the rest are for, counted from 0. Default: all.
    const detent_filter *filter;
    const double *friction, *restitution, *density, *grip;
} detent_body_update;

// An input gets no reply: once it has been applied, its number is in detent_world.last_input.
detent_request detent_send_input(detent_client *client, const detent_input *input, const detent_route *route);
// The input for a character. Without a `body`, it is for the client's seat.
detent_request detent_send_walk(detent_client *client, const detent_walk_controls *controls,
                                const detent_route *route);
detent_request detent_walk(detent_client *client, const detent_walk_controls *controls,
                           const detent_route *route);
detent_request detent_set_target_angle(detent_client *client, const detent_target_angle *target,
                                       const detent_route *route);
detent_request detent_set_target_velocity(detent_client *client, const detent_target_velocity *target,
                                          const detent_route *route);
detent_request detent_set_target_position(detent_client *client, const detent_target_position *target,
                                          const detent_route *route);
detent_request detent_clear_targets(detent_client *client, detent_ref body, detent_target_kind which,
                                    const detent_route *route);
detent_request detent_apply_impulse(detent_client *client, const detent_impulse *impulse,
                                    const detent_route *route);
detent_request detent_apply_radial_impulse(detent_client *client, const detent_radial_impulse *impulse,
                                           const detent_route *route);
detent_request detent_teleport(detent_client *client, const detent_placement *placement,
                               const detent_route *route);
detent_request detent_update_body(detent_client *client, const detent_body_update *update,
                                  const detent_route *route);
// `player_limits` go with the update's `limits`, and the two replace all of the body's.
detent_request detent_update_body_with(detent_client *client, const detent_body_update *update,
                                       const detent_player_limits *player_limits, const detent_route *route);
detent_request detent_destroy_body(detent_client *client, detent_ref body, const detent_route *route);
detent_request detent_destroy_joint(detent_client *client, detent_ref joint, const detent_route *route);
detent_request detent_create_pendulum(detent_client *client, const detent_pendulum_options *options,
                                      const detent_route *route);
detent_request detent_set_pendulum_amplitude(detent_client *client, detent_ref body, double amplitude,
                                             const detent_route *route);
detent_request detent_destroy_pendulum(detent_client *client, detent_ref body, const detent_route *route);
detent_request detent_drive(detent_client *client, const detent_controls *controls,
                            const detent_route *route);
detent_request detent_shift_gear(detent_client *client, const detent_shift *shift, const detent_route *route);
detent_request detent_set_automatic(detent_client *client, detent_ref body, bool automatic,
                                    const detent_route *route);
detent_request detent_reset_vehicle(detent_client *client, detent_ref body, const detent_route *route);
detent_request detent_explain(detent_client *client, detent_ref body, const detent_route *route);
detent_request detent_pause(detent_client *client, const detent_route *route);
detent_request detent_resume(detent_client *client, const detent_route *route);

// These take a body, a vehicle or a joint as a scene file has it.
detent_request detent_spawn(detent_client *client, const char *body_json, const detent_route *route);
detent_request detent_spawn_vehicle(detent_client *client, const char *vehicle_json,
                                    const detent_route *route);
detent_request detent_create_joint(detent_client *client, const char *joint_json, const detent_route *route);

// Applies a JSON array of commands, as in [{"destroyBody": {"body": "ball"}}, ...], on one tick. If any is
// refused, applies none.
detent_request detent_batch(detent_client *client, const char *commands_json, const detent_route *route);

// Sends any ClientMessage, with a `seq` of the library's. The route fills in what the text leaves out.
detent_request detent_send_json(detent_client *client, const char *message_json, const detent_route *route);

DETENT_END
