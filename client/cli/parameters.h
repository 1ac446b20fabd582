// Every operand and option of every verb, and how its words become a value.

#pragma once

#include "detent.h"
#include "readers.h"

// Operands are typed, and options are listed in help, in this order.
typedef enum {
    ARG_WORLD,
    ARG_WORLDS,
    ARG_SCENE,
    ARG_FILE,
    ARG_DESTINATION,
    ARG_CHECKPOINT,
    ARG_NEW_NAME,
    ARG_DEFINITION,
    ARG_VEHICLE,
    ARG_BODY,
    ARG_JOINT,
    ARG_OTHER,
    ARG_ANGLE,
    ARG_SPIN,
    ARG_AMPLITUDE,
    ARG_VELOCITY,
    ARG_POSITION,
    ARG_POINT,
    ARG_ANCHOR,
    ARG_IMPULSE,
    ARG_TICKS,
    ARG_TARGET,
    ARG_GEAR,
    ARG_AUTOMATIC,
    ARG_PLAYER,
    ARG_OWNER,
    ARG_REASON,
    ARG_TEXT,

    OPT_PAUSED,
    OPT_EMPTY_TIMEOUT,
    OPT_RECORD,
    OPT_NO_RECORD,
    OPT_COUNT,
    OPT_EVENT_COUNT,
    OPT_INTERVAL,
    OPT_READING_COUNT,
    OPT_TOPICS,
    OPT_CONTACTS,
    OPT_MIN_IMPULSE,
    OPT_RECIPIENT,
    OPT_TO,
    OPT_RADIUS,
    OPT_BOX,
    OPT_SENSORS,
    OPT_QUERY_MASK,
    OPT_IGNORE,
    OPT_MAX_HITS,
    OPT_TICK,
    OPT_VIEWER,
    OPT_CSV,
    OPT_SEAT,
    OPT_PRESET,
    OPT_VIEW,
    OPT_THROTTLE,
    OPT_BRAKE,
    OPT_HANDBRAKE,
    OPT_STEER,
    OPT_IMMEDIATE,
    OPT_ANGLE,
    OPT_VELOCITY,
    OPT_ANGULAR_VELOCITY,
    OPT_POINT,
    OPT_ANGULAR_IMPULSE,
    OPT_MODE,
    OPT_AMPLITUDE,
    OPT_G,
    OPT_DOWN,
    OPT_PHASE,
    OPT_FORWARD,
    OPT_ANGLE_METHOD,
    OPT_LOOK_AHEAD,
    OPT_CHANGE,
    OPT_VELOCITY_METHOD,
    OPT_LOCAL,
    OPT_RELATIVE_TO,
    OPT_AXES,
    OPT_MAX_SPEED,
    OPT_MAX_ACCELERATION,
    OPT_MAX_FORCE,
    OPT_MAX_ANGULAR_SPEED,
    OPT_MAX_ANGULAR_ACCELERATION,
    OPT_MAX_TORQUE,
    OPT_OWN_ANGULAR_SPEED,
    OPT_OWN_ANGULAR_ACCELERATION,
    OPT_OWN_TORQUE,
    OPT_NO_LIMITS,
    OPT_SHAPE,
    OPT_CATEGORY,
    OPT_MASK,
    OPT_GROUP,
    OPT_FRICTION,
    OPT_RESTITUTION,
    OPT_DENSITY,
    OPT_GRIP,
    OPT_EXPIRE_AFTER,
    OPT_WAIT,
    OPT_AT_TICK,
    OPT_SECRET_FILE,
    OPT_ROLE,
    OPT_TOKEN_WORLD,
    OPT_SUBJECT,
    OPT_TTL,
    OPT_SCENE,
    OPT_WORLD,
    OPT_WORLDS,
    OPT_PLAYERS,
    OPT_SPECTATORS,
    OPT_BEHAVIOUR,
    OPT_SEED,
    OPT_RAMP,
    OPT_WARMUP,
    OPT_SECONDS,
    OPT_AREA,
    OPT_CENTER,
    OPT_FOLLOW,
    OPT_SNAPSHOT_RATE,
    OPT_BYTE_BUDGET,
    OPT_PLAIN,
    OPT_MAX_ERRORS,
    OPT_MAX_SKIPPED,
    OPT_MIN_TICK_HZ,
    OPT_MAX_LATENESS,
    OPT_MAX_LATENCY,
    OPT_MAX_GAP,
    OPT_FIND_CAPACITY,
    OPT_UP_TO,

    OPT_SERVER,
    OPT_TOKEN,
    OPT_TLS,
    OPT_TLS_CA,
    OPT_TIMEOUT,
    OPT_JSON,
    OPT_HELP,
    OPT_VERSION,
    PARAMETER_COUNT,

    FIRST_OPTION = OPT_PAUSED,
    FIRST_COMMON_OPTION = OPT_SERVER, // Every verb takes those from here on.
} parameter_id;

// Strings point into argv.
typedef struct {
    bool given[PARAMETER_COUNT];
    detent_route route;
    const char *server, *source; // `source` is a scene, a file or a definition.
    const char *destination;     // a file to write
    double timeout, interval;    // s
    detent_ref ref;              // a body, a joint or a seat
    detent_ref other;            // the body to track, to follow or to move relative to
    detent_vec2 position, velocity, impulse, point, forward, down;
    double angle, angular_velocity, angular_impulse;
    double max_speed, max_acceleration, max_effort;
    double look_ahead, change;
    double amplitude, g, phase;
    double throttle, brake, handbrake, steer;
    int32_t gear;
    bool automatic;
    unsigned axes, target, method, mode, preset, view; // values of the schema's enums
    uint32_t ticks, expire_after, count;
    detent_vec2 area, center; // m
    uint32_t snapshot_rate, byte_budget;

    name_set names; // to be freed
    double empty_timeout, min_impulse, radius, tick;
    uint32_t topics;
    uint64_t player;
    const char *text;
    detent_limits limits; // the angular ones
    uint32_t shape, category, mask;
    int32_t group;
    double friction, restitution, density, grip;

    const char *token, *tls_ca, *secret_file, *subject;
    unsigned role;
    double ttl; // s

    uint32_t worlds, players, spectators, up_to;
    const char *behaviour;
    uint64_t seed;
    double ramp, warmup, seconds; // s
    uint32_t max_errors, max_skipped;
    double min_tick_hz;
    double max_lateness, max_latency, max_gap; // ms
} arguments;

#define IF_GIVEN(args, id, field) ((args)->given[id] ? &(args)->field : NULL)

typedef struct {
    const char *option; // as in "--at-tick", or NULL for an operand
    const char *words;  // as in "X Y": one name for each word of the value
    value_reader *read;
    size_t offset; // of the value in `arguments`. Only a vector has a second word.
    const char *help;
    const char *fallback; // the word that stands in when it is not given
    const char *variable; // of the environment; it stands in ahead of that
    bool is_direction;    // refuses (0, 0), which the library would take for its default
    bool repeats;         // takes every operand that is left
} parameter;

extern const parameter parameters[PARAMETER_COUNT];

size_t parameter_word_count(const parameter *wanted);
bool parameter_read(const parameter *wanted, const char *const words[], arguments *args, fault *why);

// Reads the option's variable, if it has one that is set and the option was not given.
bool parameter_read_variable(parameter_id id, arguments *args, fault *why);

// The target velocity that was given, for no body in particular.
detent_target_velocity arguments_target_velocity(const arguments *args);

// The part of the world that was asked for. It points into `args`.
detent_interest arguments_interest(const arguments *args);
bool arguments_check_interest(const arguments *args, fault *why);
