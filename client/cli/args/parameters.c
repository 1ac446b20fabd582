#include "parameters.h"

#include <string.h>

const parameter parameters[PARAMETER_COUNT] = {
#define FIELD(type, name)
#define PARAMETER(name, ...) [PARAMETER_##name] = {__VA_ARGS__},
#include "parameter_list.h"
};

void arguments_free(arguments *args) {
    for (parameter_id id = 0; id < PARAMETER_COUNT; id++) {
        if (parameters[id].parse == parse_name || parameters[id].parse == parse_assignment)
            free((void *)((name_set *)((char *)args + parameters[id].offset))->items);
    }
}

size_t parameter_word_count(const parameter *wanted) {
    return !wanted->words ? 0 : strchr(wanted->words, ' ') ? 2 : 1;
}

static bool parse_words(const parameter *wanted, const char *const words[], void *value, fault *why) {
    if (wanted->allowed.type)
        return parse_choice(words[0], &wanted->allowed, value, why);
    for (size_t i = 0; i < parameter_word_count(wanted); i++) {
        if (!wanted->parse(words[i], (char *)value + i * offsetof(detent_vec2, y), why))
            return false;
    }
    const detent_vec2 *vector = value;
    return !wanted->is_direction || vector->x != 0 || vector->y != 0 ||
           fault_invalid(why, "", "must not be 0 0");
}

bool parameter_read(const parameter *wanted, const char *const words[], arguments *args, fault *why) {
    return parse_words(wanted, words, (char *)args + wanted->offset, why) ||
           fault_within(why, "%s", wanted->option ? wanted->option : wanted->words);
}

bool arguments_read_variables(arguments *args, fault *why) {
    for (parameter_id id = FIRST_COMMON_OPTION; id < PARAMETER_COUNT; id++) {
        const parameter *wanted = &parameters[id];
        const char *word = wanted->variable ? getenv(wanted->variable) : NULL;
        if (args->given.by_id[id] || !word || !word[0])
            continue;
        args->given.by_id[id] = true;
        bool valid = wanted->words ? wanted->parse(word, (char *)args + wanted->offset, why)
                                   : parse_truth(word, &args->given.by_id[id], why);
        if (!valid)
            return fault_within(why, "%s", wanted->variable);
    }
    return true;
}

detent_target_velocity arguments_target_velocity(const arguments *args) {
    return (detent_target_velocity){.body = args->body,
                                    .velocity = args->target_velocity,
                                    .axes = args->axes,
                                    .local = args->given.local,
                                    .relative_to = args->relative_to,
                                    .max_speed = args->max_speed,
                                    .max_acceleration = args->max_acceleration,
                                    .max_force = args->max_force,
                                    .method = args->velocity_method,
                                    .expire_after = args->expire_after};
}

detent_interest arguments_interest(const arguments *args) {
    return (detent_interest){.area = {.width = args->area.x,
                                      .height = args->area.y,
                                      .center = IF_GIVEN(args, center),
                                      .follow = args->follow},
                             .snapshot_rate = args->snapshot_rate,
                             .byte_budget = args->byte_budget};
}

bool arguments_check_interest(const arguments *args, fault *why) {
    bool fixed = args->given.center, following = args->given.follow;
    if (fixed && following)
        return fault_invalid(why, "", "give --center or --follow, not both");
    return args->given.area || !(fixed || following) ||
           fault_invalid(why, fixed ? "--center" : "--follow", "needs --area");
}

bool arguments_check_recording(const arguments *args, fault *why) {
    return !args->given.record || !args->given.no_record ||
           fault_invalid(why, "", "give --record or --no-record, not both");
}
