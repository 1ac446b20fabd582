// libdetent: a client of Detent's physics server. docs/library.md is the guide.
//
// No request blocks: each returns a number, and its answer comes later. A game takes answers, events
// and snapshots from detent_poll. A test or a script blocks for the one it wants:
//
//     detent_client *client = detent_connect(NULL);
//     if (!detent_wait(client, detent_join(client, "arena", NULL), 5000))
//         puts(detent_last_error(client)->text);
//     detent_close(client);
//
// Ownership. The library copies what it is given. What it returns belongs to the client and lasts
// until the next detent_poll, detent_wait* or detent_close on that client, unless stated otherwise.
// Use a client from one thread at a time; clients share nothing.
//
// Later releases add fields to the end of structs, and values to enums. So start every struct from
// zero, which always means the default, and pass over a kind that you do not know. NULL stands for
// options or a route of all zeros.
//
// Units are metres, seconds, kilograms and radians. y is up and angles run counter-clockwise. The
// schema, in proto/detent/v1, says what each request does.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define DETENT_DEFAULT_ADDRESS "127.0.0.1:7420"

typedef struct detent_client detent_client;

// The number that a request's answer and events carry. Zero is a request that could not be made.
typedef uint32_t detent_request;

typedef struct {
    double x, y;
} detent_vec2;

// Errors

// The positive codes are the schema's ErrorCode. The negative ones arise in the library.
typedef enum {
    DETENT_ERROR_TARGET_BLOCKED = -7, // The target still holds, and may yet be reached.
    DETENT_ERROR_TARGET_ENDED = -6,   // For one of the reasons in detent_end_reason.
    DETENT_ERROR_QUEUE_FULL = -5,     // Too much is still unsent. Poll, then try again.
    DETENT_ERROR_BAD_RESPONSE = -4,   // The server sent something malformed or inconsistent.
    DETENT_ERROR_DISCONNECTED = -3,
    DETENT_ERROR_UNREACHABLE = -2,
    DETENT_ERROR_WAIT_EXPIRED = -1, // What was waited for may still come.
    DETENT_ERROR_UNSPECIFIED = 0,
    DETENT_ERROR_INVALID_ARGUMENT = 1,
    DETENT_ERROR_UNSUPPORTED = 2,
    DETENT_ERROR_UNKNOWN_WORLD = 3,
    DETENT_ERROR_UNKNOWN_SCENE = 4,
    DETENT_ERROR_UNKNOWN_BODY = 5,
    DETENT_ERROR_UNKNOWN_JOINT = 6,
    DETENT_ERROR_NAME_TAKEN = 7,
    DETENT_ERROR_UNSUITABLE_BODY = 8,
    DETENT_ERROR_WRONG_STATE = 9,
    DETENT_ERROR_NO_SEAT = 10,
    DETENT_ERROR_LIMIT_EXCEEDED = 11,
    DETENT_ERROR_HANDSHAKE_REQUIRED = 12,
    DETENT_ERROR_UNSUPPORTED_VERSION = 13,
    DETENT_ERROR_MALFORMED_FRAME = 14,
    DETENT_ERROR_FRAME_TOO_LARGE = 15,
    DETENT_ERROR_TIMEOUT = 16,
    DETENT_ERROR_TOO_SLOW = 17,
    DETENT_ERROR_SHUTTING_DOWN = 18,
    DETENT_ERROR_PERMISSION_DENIED = 19,
    DETENT_ERROR_UNKNOWN_PLAYER = 20,
    DETENT_ERROR_OVERLOADED = 21,
    DETENT_ERROR_UNAUTHENTICATED = 22,
    DETENT_ERROR_TLS_REQUIRED = 23,
    DETENT_ERROR_RATE_LIMITED = 24,
    DETENT_ERROR_KICKED = 25,
    DETENT_ERROR_REPLACED = 26,
} detent_error_code;

// The strings are printable UTF-8.
typedef struct {
    detent_error_code code;
    const char *path;    // The field at fault, as in "setTargetAngle.body". May be empty.
    const char *message; // For people. Do not parse it.
    const char *text;    // "path: message", or the message alone.
} detent_error;

// Why the last request or wait failed, or else why the connection ended. Lasts until the next failure.
const detent_error *detent_last_error(const detent_client *client);

// The connection

typedef struct {
    const char *address; // HOST:PORT or [IPV6]:PORT. Default: DETENT_DEFAULT_ADDRESS.
    const char *token;   // A JWT, for a server that has a secret.
} detent_options;

// The request that detent_connect makes. Wait for it to learn at once whether the server is there.
enum { DETENT_HELLO = 1 };

// Starts connecting, and blocks only to look up a host's name. Requests can follow at once. Never
// returns NULL: a client that cannot connect is one that is not open.
detent_client *detent_connect(const detent_options *options);

// Leaves the world, if the socket will take that now, and frees the client, which may be NULL. A request
// that has had no answer may or may not take effect.
void detent_close(detent_client *client);

// False once the connection has failed or ended, for the reason in detent_last_error.
bool detent_is_open(const detent_client *client);

// For a loop of your own: call detent_poll until it returns NULL, then sleep until this descriptor
// is readable or, if the client wants to write, writable. Ask for both each time: the descriptor can
// change while connecting, and is -1 if there never was a socket.
int detent_fd(const detent_client *client);
bool detent_wants_write(const detent_client *client);

typedef struct {
    // These are zero or empty until DETENT_HELLO is answered.
    uint64_t client_id;
    const char *server_version;
    const char *address; // HOST:PORT, in numbers.

    uint64_t bytes_read, bytes_written;
    uint64_t messages_dropped; // See detent_wait.
} detent_session;

// The pointer lasts until detent_close, and what it points to stays up to date.
const detent_session *detent_session_of(const detent_client *client);

// The mirror: the joined world, as of the last snapshot

typedef enum { DETENT_BODY_DYNAMIC, DETENT_BODY_STATIC, DETENT_BODY_KINEMATIC } detent_body_type;

typedef enum {
    DETENT_SHAPE_UNKNOWN, // From a later release.
    DETENT_SHAPE_BOX,
    DETENT_SHAPE_CIRCLE,
    DETENT_SHAPE_POLYGON,
    DETENT_SHAPE_SEGMENT,
    DETENT_SHAPE_CHAIN,
} detent_shape_kind;

// In its body's coordinates.
typedef struct {
    detent_shape_kind kind;
    bool sensor;
    detent_vec2 center;          // Of a box or a circle.
    double radius;               // Of a circle.
    double width, height, angle; // Of a box.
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
    double mass, inertia;       // kg, and kg·m² about the centre of mass. Zero unless dynamic.
    detent_vec2 center_of_mass; // In its own coordinates.
    const detent_shape *shapes;
    size_t shape_count;
    const detent_vehicle *vehicle; // NULL unless it is a chassis.
    uint64_t updated;              // The tick of the last snapshot that gave its state.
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
    const uint32_t *ids;
    size_t count;
} detent_ids;

typedef struct {
    // True from the reply to a join, which follows the first snapshot, until the client leaves or the
    // world is destroyed. The rest then stays as it last was.
    bool joined;
    const char *name;
    uint32_t tick_rate, snapshot_rate; // Hz
    detent_vec2 gravity;
    uint32_t seat; // The id of this client's own body, or 0.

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
    detent_ids appeared; // New, or entering the client's area.
    detent_ids left;     // Still in the world, but outside the client's area.
    detent_ids destroyed;
} detent_world;

// The pointer lasts until detent_close, and what it points to stays up to date.
const detent_world *detent_world_of(const detent_client *client);

// These return NULL if the world has no such body.
const detent_body *detent_body_by_id(const detent_client *client, uint32_t id);
const detent_body *detent_body_by_name(const detent_client *client, const char *name);

// Receiving

typedef enum {
    DETENT_MESSAGE_REPLY = 1, // Each request but an input gets either a reply or a refusal.
    DETENT_MESSAGE_REFUSAL,
    DETENT_MESSAGE_SNAPSHOT,  // The mirror has moved on by one snapshot.
    DETENT_MESSAGE_TELEMETRY, // Follows a snapshot, for each vehicle that the client subscribes to.

    // Events.
    DETENT_MESSAGE_COMMAND_FAILED, // A scheduled command was refused when its tick came.
    DETENT_MESSAGE_REACHED,
    DETENT_MESSAGE_BLOCKED, // A body has got no nearer to its target for half a second.
    DETENT_MESSAGE_TARGET_ENDED,
    DETENT_MESSAGE_WORLD_FAULTED,
    DETENT_MESSAGE_WORLD_DESTROYED,
    DETENT_MESSAGE_EXPLANATION, // A scheduled detent_explain has come to its tick.
} detent_message_kind;

typedef enum { DETENT_TARGET_ALL, DETENT_TARGET_ANGULAR, DETENT_TARGET_LINEAR } detent_target_kind;

typedef enum {
    DETENT_END_UNSPECIFIED,
    DETENT_END_REPLACED,
    DETENT_END_CLEARED,
    DETENT_END_BODY_DESTROYED, // By itself, or with its world.
    DETENT_END_EXPIRED,
    DETENT_END_REFERENCE_DESTROYED, // The body that it tracked, or moved relative to.
} detent_end_reason;

typedef struct {
    const char *name;
    uint64_t tick, skipped_ticks;
    uint32_t tick_rate, snapshot_rate; // Hz
    detent_vec2 gravity;
    bool paused;
    uint32_t bodies, seats, players, clients, worker;
} detent_world_info;

// The schema's Cause.
typedef enum {
    DETENT_CAUSE_UNSPECIFIED,
    DETENT_CAUSE_WORLD_PAUSED,
    DETENT_CAUSE_STATIC,
    DETENT_CAUSE_ASLEEP,
    DETENT_CAUSE_NO_TARGET,
    DETENT_CAUSE_TARGET_EXPIRED,
    DETENT_CAUSE_REFERENCE_DESTROYED,
    DETENT_CAUSE_UNDER_WAY,
    DETENT_CAUSE_ON_TARGET,
    DETENT_CAUSE_EFFORT_LIMIT,
    DETENT_CAUSE_OBSTACLE,
    DETENT_CAUSE_JOINT_LIMIT,
    DETENT_CAUSE_SPEED_CAP,
    DETENT_CAUSE_HELD_BACK,
    DETENT_CAUSE_PENDULUM,
    DETENT_CAUSE_NO_THROTTLE,
    DETENT_CAUSE_NEUTRAL,
    DETENT_CAUSE_SHIFTING,
    DETENT_CAUSE_HANDBRAKE,
    DETENT_CAUSE_BRAKE,
    DETENT_CAUSE_AIRBORNE,
    DETENT_CAUSE_WHEELSPIN,
    DETENT_CAUSE_REV_LIMIT,
    DETENT_CAUSE_UNDERPOWERED,
} detent_cause;

typedef struct {
    const char *text;           // A sentence or two, for people. Do not parse it.
    const detent_cause *causes; // What the text says, for programs.
    size_t cause_count;
    uint32_t obstacle; // The body that is in the way, or 0.
} detent_explanation;

// A field that does not apply is zero or NULL.
typedef struct {
    detent_message_kind kind;
    detent_request request; // The request of this client's that it answers or that caused it.
    uint64_t tick;          // For a command's reply, the first tick that the command affects.

    const detent_error *error; // Of a refusal, a failed command or a faulted world.
    uint32_t body;             // The body that was spawned, or that this is about.
    uint32_t joint;            // The joint that was created.

    const detent_world_info *worlds; // Those listed, or the one created or joined.
    size_t world_count;
    const char *state_hash; // After a step.
    uint64_t server_time;   // After a ping: microseconds since 1970.

    const char *world;  // Where an event happened.
    uint64_t client_id; // Whose command caused an event.
    detent_target_kind target;
    detent_end_reason reason;

    const detent_telemetry *telemetry;
    const detent_explanation *explanation; // In a reply, or in an event if it was scheduled.
} detent_message;

// A timeout is in milliseconds. Zero never blocks, and a negative one never expires.

// Sends what is queued and returns the next message. Returns NULL if none comes in time or the client
// is no longer open. With a timeout of zero it always returns NULL between one read of the socket and
// the next, so a loop over it ends however fast the server sends.
const detent_message *detent_poll(detent_client *client, int timeout_ms);

// Returns the reply to a request. Returns NULL, with the reason in detent_last_error, if the request
// is zero or is refused, the time runs out or the connection ends.
//
// Every wait applies the snapshots and telemetry that it passes to the mirror, and keeps other answers
// and events for a later wait or poll. Beyond a megabyte of them, it drops the oldest.
const detent_message *detent_wait(detent_client *client, detent_request request, int timeout_ms);

// Returns the event that says that a request's target was reached, whether or not its reply has been
// taken. Fails as detent_wait does, and if the command fails later, the target ends first or the body
// is blocked. A target is reported blocked only once, so call this again to go on waiting.
const detent_message *detent_wait_reached(detent_client *client, detent_request request, int timeout_ms);

// Returns the reply or the event that has the explanation asked for. Fails as detent_wait does, and if
// the command fails later.
const detent_message *detent_wait_explanation(detent_client *client, detent_request request, int timeout_ms);

// Returns the mirror once it is at or past a tick. Fails as detent_wait does, and if not joined.
const detent_world *detent_wait_tick(detent_client *client, uint64_t tick, int timeout_ms);

// Returns the message that was returned last, whole, as a ServerMessage in JSON. NULL if there is none.
const char *detent_message_json(detent_client *client);

// Requests about worlds. A `world` of NULL means the one joined.

// A body or a joint: give either the name or the id.
typedef struct {
    const char *name;
    uint32_t id;
} detent_ref;

typedef struct {
    const char *scene_json;    // Give either the text of a scene file,
    const char *builtin_scene; // or a name such as "arena".
    bool paused;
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
    bool all_events; // Also receive the events that other clients' commands cause.
    bool plain;      // Get exact floats, at ten times the bytes, not state rounded to the world's precision.
    detent_interest interest;
} detent_join_options;

detent_request detent_ping(detent_client *client, const char *world);
detent_request detent_list_worlds(detent_client *client);
// Without a name, the server picks one.
detent_request detent_create_world(detent_client *client, const char *name,
                                   const detent_create_options *options);
detent_request detent_destroy_world(detent_client *client, const char *world);
detent_request detent_join(detent_client *client, const char *world, const detent_join_options *options);
detent_request detent_leave(detent_client *client);
detent_request detent_set_interest(detent_client *client, const detent_interest *interest);
detent_request detent_step(detent_client *client, const char *world, uint32_t ticks);

// For a vehicle in the joined world. A subscription ends with the vehicle, and on leaving.
detent_request detent_subscribe_telemetry(detent_client *client, detent_ref body);
detent_request detent_unsubscribe_telemetry(detent_client *client, detent_ref body);

// Commands

// Where and when a command applies.
typedef struct {
    const char *world; // Default: the one joined.
    uint64_t at_tick;  // Just before the step that produces this tick. Default: the next step.
} detent_route;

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

// For the client's own seat, so with no `body`. What is NULL stays as it was.
typedef struct {
    const detent_target_velocity *velocity;
    const detent_target_position *position; // Instead of `velocity`.
    const detent_target_angle *angle;
    const detent_controls *drive; // These two are for a vehicle.
    const detent_shift *shift;
} detent_input;

typedef struct {
    detent_ref body;
    detent_vec2 impulse;      // N·s
    const detent_vec2 *point; // In world coordinates. Default: the centre of mass.
    double angular_impulse;   // N·m·s
} detent_impulse;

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

// An input gets no reply: once it has been applied, its number is in detent_world.last_input.
detent_request detent_send_input(detent_client *client, const detent_input *input, const detent_route *route);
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
detent_request detent_teleport(detent_client *client, const detent_placement *placement,
                               const detent_route *route);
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

// Sends any ClientMessage, with a `seq` of the library's. The route fills in what the text leaves out.
detent_request detent_send_json(detent_client *client, const char *message_json, const detent_route *route);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
