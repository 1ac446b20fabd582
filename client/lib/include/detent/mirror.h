// The mirror: the joined world, as of the last snapshot.

#pragma once

#include "base.h"

DETENT_BEGIN

typedef enum { DETENT_BODY_DYNAMIC, DETENT_BODY_STATIC, DETENT_BODY_KINEMATIC } detent_body_type;

typedef enum {
    DETENT_SHAPE_UNKNOWN, // From a later release.
    DETENT_SHAPE_BOX,
    DETENT_SHAPE_CIRCLE,
    DETENT_SHAPE_POLYGON,
    DETENT_SHAPE_SEGMENT,
    DETENT_SHAPE_CHAIN,
    DETENT_SHAPE_CAPSULE, // A box whose shorter sides are half circles. Its outline only approximates those.
} detent_shape_kind;

// In its body's coordinates.
typedef struct {
    detent_shape_kind kind;
    bool sensor;
    detent_vec2 center;          // Of a box, a circle or a capsule.
    double radius;               // Of a circle.
    double width, height, angle; // Of a box or a capsule.
    const detent_vec2 *vertices; // The outline of any shape but a circle.
    size_t vertex_count;
    bool closed; // The outline joins its last vertex to its first.
} detent_shape;

typedef enum { DETENT_VIEW_TOP_DOWN, DETENT_VIEW_SIDE } detent_vehicle_view;

// The forward gears count from 1.
enum { DETENT_GEAR_REVERSE = -1, DETENT_GEAR_NEUTRAL = 0 };

// The order of a vehicle's wheels. From the side, each pair coincides.
enum {
    DETENT_WHEEL_FRONT_LEFT,
    DETENT_WHEEL_FRONT_RIGHT,
    DETENT_WHEEL_REAR_LEFT,
    DETENT_WHEEL_REAR_RIGHT,
    DETENT_WHEEL_COUNT,
};

typedef struct {
    detent_vec2 position; // Of the hub, in the chassis's coordinates, jounce included.
    double jounce;        // m of compression from rest
    double steer;
    double roll; // -π to π. Rises as it rolls forward, which from the side is clockwise.
    bool grounded;
} detent_wheel_pose;

typedef struct {
    double load;                              // N
    double speed;                             // rad/s
    double longitudinal_slip;                 // From -1, locked, to 1, spinning on the spot.
    double slip_angle;                        // Positive when sliding to its left.
    double longitudinal_force, lateral_force; // N, forwards and to its left
} detent_wheel_telemetry;

typedef struct {
    uint64_t tick;
    double speed;                             // m/s, forwards
    double throttle, brake, handbrake, steer; // After smoothing.
    int32_t gear;
    double engine_speed;                 // rad/s
    double engine_torque, clutch_torque; // N·m
    detent_wheel_telemetry wheels[DETENT_WHEEL_COUNT];
} detent_telemetry;

typedef struct {
    detent_vehicle_view view;
    double wheel_radius;
    int32_t gear, target_gear; // During a shift, the gear that it left and the one to come.
    bool automatic;
    double engine_speed; // rad/s
    detent_wheel_pose wheels[DETENT_WHEEL_COUNT];
    const detent_telemetry *telemetry; // The latest to have come, or NULL.
} detent_vehicle;

// A body's own limits, which a player can tighten but not raise. Zero is the server's default.
typedef struct {
    double max_speed, max_acceleration, max_force;                  // m/s, m/s², N
    double max_angular_speed, max_angular_acceleration, max_torque; // rad/s, rad/s², N·m
} detent_limits;

typedef enum {
    DETENT_LIMIT_AXES_BOTH,
    DETENT_LIMIT_AXES_X,
    DETENT_LIMIT_AXES_Y,
    DETENT_LIMIT_AXES_NONE
} detent_limit_axes;

// More of a body's limits: what a player may drive. The server drops the rest of an input, with no error.
typedef struct {
    size_t size; // sizeof(detent_player_limits)
    detent_limit_axes axes;
    bool local;   // `axes` are the body's own.
    bool no_turn; // A player may set no angular target.
    uint16_t reserved;
} detent_player_limits;

typedef struct {
    size_t size;
    uint32_t ground; // The body that it stands on. Zero in the air, and if the client is not sent that body.
    bool grounded;
    uint8_t reserved[3];
} detent_character;

typedef struct {
    uint32_t id;
    bool asleep;          // Or static. Its pose holds until it wakes or is teleported.
    detent_vec2 position; // Of its origin.
    double angle;         // -π to π
    detent_vec2 velocity; // Of its centre of mass.
    double angular_velocity;

    const char *name, *user_data; // Empty if it has none.
    detent_body_type type;
    bool seat;
    bool fixed_rotation;        // It never turns, and an input with an angle for it is refused.
    double mass, inertia;       // kg, and kg·m² about the centre of mass. Zero unless dynamic.
    detent_vec2 center_of_mass; // In its own coordinates.
    const detent_shape *shapes;
    size_t shape_count;
    const detent_vehicle *vehicle; // NULL unless it is a chassis.
    uint64_t updated;              // The tick of the last snapshot that gave its state.
    detent_limits limits;
} detent_body;

typedef enum {
    DETENT_JOINT_UNKNOWN, // From a later release.
    DETENT_JOINT_REVOLUTE,
    DETENT_JOINT_PRISMATIC,
    DETENT_JOINT_DISTANCE,
    DETENT_JOINT_WELD,
    DETENT_JOINT_WHEEL,
    DETENT_JOINT_MOTOR,
} detent_joint_kind;

typedef struct {
    uint32_t id;
    const char *name; // Empty if it has none.
    detent_joint_kind kind;
    uint32_t body_a, body_b;
    detent_vec2 local_anchor_a, local_anchor_b; // Each in its body's coordinates.
} detent_joint;

typedef enum {
    DETENT_PENDULUM_SUSTAINED, // It can be hit, blocked and ridden, and recovers.
    DETENT_PENDULUM_DRIVEN,    // Nothing stops it.
} detent_pendulum_mode;

typedef struct {
    uint32_t id; // Changes when the amplitude is set, so know a pendulum by its body.
    uint32_t body;
    detent_vec2 anchor;
    detent_pendulum_mode mode;
    double amplitude; // To each side.
    double period;    // Of a swing there and back at that amplitude.
    double g;         // m/s²
    detent_vec2 down; // Of unit length.
} detent_pendulum;

typedef struct {
    // True from the reply to a join, which follows the first snapshot, until the client leaves or the
    // world is destroyed. The rest then stays as it last was.
    bool joined;
    const char *name;
    uint32_t tick_rate, snapshot_rate; // Hz
    detent_vec2 gravity;
    uint32_t seat;          // The id of this client's own body, or 0.
    uint32_t restores;      // How many times it has gone on from a checkpoint,
    uint64_t restored_tick; // and the tick of the last.

    uint64_t tick;
    bool paused;
    detent_request last_input; // The last of this client's inputs that was applied, or 0.
    const detent_body *bodies; // By rising id.
    size_t body_count, awake_count;
    const detent_joint *joints; // By rising id.
    size_t joint_count;
    const detent_pendulum *pendulums; // By rising id.
    size_t pendulum_count;

    // The bodies that the last snapshot brought and took away, by rising id.
    detent_ids appeared; // New, or entering the client's area or its sight.
    detent_ids left;     // Still in the world, but outside the client's area or its sight.
    detent_ids destroyed;
    detent_ids redefined; // Those whose limits, mass or shapes it changed.

    // These are zero or empty unless the client is a player. They and `seat` follow what it is given.
    uint64_t player;
    detent_ids owned;         // By rising id.
    const char *resume_token; // For detent_join_options, should the program itself restart. Keep it secret.
} detent_world;

// The pointer lasts until detent_close, and what it points to stays up to date.
const detent_world *detent_world_of(const detent_client *client);

// These return NULL if the world has no such body.
const detent_body *detent_body_by_id(const detent_client *client, uint32_t id);
const detent_body *detent_body_by_name(const detent_client *client, const char *name);
const detent_player_limits *detent_player_limits_of(const detent_client *client, uint32_t id);
const detent_character *detent_character_of(const detent_client *client, uint32_t id); // Or if it is not one.

// Whether the body's `shapes[shape]` stops only what comes from the body's +y side.
bool detent_is_one_way(const detent_client *client, uint32_t id, size_t shape);

DETENT_END
