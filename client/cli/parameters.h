// Every operand and option of every verb, and how its words become a value.

#pragma once

#include "detent.h"
#include "fault.h"

// Operands are typed, and options are listed in help, in this order.
typedef enum {
    ARG_WORLD,
    ARG_SCENE,
    ARG_FILE,
    ARG_DEFINITION,
    ARG_BODY,
    ARG_JOINT,
    ARG_ANGLE,
    ARG_VELOCITY,
    ARG_POSITION,
    ARG_IMPULSE,
    ARG_TICKS,
    ARG_TARGET,

    OPT_PAUSED,
    OPT_COUNT,
    OPT_SEAT,
    OPT_ANGLE,
    OPT_VELOCITY,
    OPT_ANGULAR_VELOCITY,
    OPT_POINT,
    OPT_ANGULAR_IMPULSE,
    OPT_AXES,
    OPT_MAX_SPEED,
    OPT_MAX_ACCELERATION,
    OPT_MAX_FORCE,
    OPT_MAX_ANGULAR_SPEED,
    OPT_MAX_ANGULAR_ACCELERATION,
    OPT_MAX_TORQUE,
    OPT_WAIT,
    OPT_AT_TICK,
    OPT_SCENE,
    OPT_WORLD,
    OPT_WORLDS,
    OPT_PLAYERS,
    OPT_SECONDS,
    OPT_SEED,

    OPT_SERVER,
    OPT_TIMEOUT,
    OPT_JSON,
    OPT_HELP,
    OPT_VERSION,
    PARAMETER_COUNT
} parameter_id;

typedef uint64_t parameter_set;
#define ONLY(id) ((parameter_set)1 << (id))
#define OPERANDS (ONLY(OPT_PAUSED) - 1)
#define COMMON_OPTIONS (ONLY(PARAMETER_COUNT) - ONLY(OPT_SERVER))

// Strings point into argv.
typedef struct {
    parameter_set given;
    detent_route route;
    const char *server, *source; // `source` is a scene, a file or a definition.
    double timeout;              // s
    detent_ref ref;              // a body, a joint or a seat
    detent_vec2 position, velocity, impulse, point;
    double angle, angular_velocity, angular_impulse;
    double max_speed, max_acceleration, max_effort;
    unsigned axes, target; // detent_axes and detent_target_kind
    uint32_t ticks, count, worlds, players;
    uint64_t seed;
    double seconds;
} arguments;

#define GIVEN(args, id) (((args)->given & ONLY(id)) != 0)

typedef bool value_reader(const char *word, void *value, fault *why);

typedef struct {
    const char *option; // as in "--at-tick", or NULL for an operand
    const char *words;  // as in "X Y": one name for each word of the value
    value_reader *read;
    size_t offset; // of the value in `arguments`. Only a vector has a second word.
    const char *help;
    const char *fallback; // the word that stands in when it is not given
} parameter;

extern const parameter parameters[PARAMETER_COUNT];

size_t parameter_word_count(const parameter *wanted);
bool parameter_read(const parameter *wanted, const char *const words[], arguments *args, fault *why);

// Readers of a double. An angle may end in deg, ° or rad.
value_reader read_number, read_angle;

// The velocity and the linear limits that were given, for no body in particular.
detent_target_velocity arguments_target_velocity(const arguments *args);
