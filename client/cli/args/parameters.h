// The operands and options of parameter_list.h, and the values that a command line gives them.

#pragma once

#include "detent.h"
#include "parsers.h"

typedef enum {
#define FIELD(type, name)
#define PARAMETER(name, ...) PARAMETER_##name,
#include "parameter_list.h"
    PARAMETER_COUNT,
    FIRST_OPTION = PARAMETER_paused,
    FIRST_COMMON_OPTION = PARAMETER_server,
} parameter_id;

// Strings point into argv.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, in the order of the help.
typedef struct {
#define FIELD(type, name) type name;
#define PARAMETER(name, ...)
#include "parameter_list.h"
    const char *source; // a scene, a file or a definition, for the verb's loader
    detent_route route; // `world` and `at_tick`
    union {
        struct {
#define FIELD(type, name)
#define PARAMETER(name, ...) bool name;
#include "parameter_list.h"
        };
        bool by_id[PARAMETER_COUNT];
    } given;
} arguments;

#define IF_GIVEN(args, name) ((args)->given.name ? &(args)->name : NULL)

typedef struct {
    const char *option;  // as in "--at-tick", or NULL for an operand
    const char *words;   // as in "X Y": one name for each word of the value
    value_parser *parse; // NULL for a choice
    size_t offset;       // of the value in `arguments`. Only a vector has a second word.
    const char *help;
    const char *fallback; // the word that stands in when it is not given
    const char *variable; // of the environment; it stands in ahead of that
    choices allowed;
    bool is_direction; // refuses (0, 0), which the library would take for its default
    bool repeats;      // takes every operand that is left
} parameter;

extern const parameter parameters[PARAMETER_COUNT];

void arguments_free(arguments *args);

size_t parameter_word_count(const parameter *wanted);
bool parameter_read(const parameter *wanted, const char *const words[], arguments *args, fault *why);

// Reads from the environment the options that were not given.
bool arguments_read_variables(arguments *args, fault *why);

detent_target_velocity arguments_target_velocity(const arguments *args);

// The part of the world that was asked for. It points into `args`.
detent_interest arguments_interest(const arguments *args);
bool arguments_check_interest(const arguments *args, fault *why);
bool arguments_check_recording(const arguments *args, fault *why);
