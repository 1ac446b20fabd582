#include "command_line.h"

#include "spelling.h"

#include <string.h>

// An option as typed. What it means depends on the verb, which may come later.
typedef struct {
    const char *word;
    const char *values[2];
} typed_option;

typedef struct {
    ARRAY(typed_option) options;
    ARRAY(const char *) operands;
} sorted_words;

// Neither "-" nor a negative number is one.
static bool is_option(const char *word) {
    return word[0] == '-' && word[1] && !strchr("0123456789.", word[1]);
}

static bool takes(const verb *action, parameter_id id) {
    return id >= FIRST_COMMON_OPTION || action->uses[id] != USE_NONE;
}

// Looks among the verb's options, or with no verb among them all.
static parameter_id find_option(const char *word, const verb *action) {
    if (strcmp(word, "-h") == 0)
        return PARAMETER_help;
    size_t length = strcspn(word, "=");
    for (parameter_id id = FIRST_OPTION; id < PARAMETER_COUNT; id++) {
        const char *name = parameters[id].option;
        if ((!action || takes(action, id)) && strncmp(name, word, length) == 0 && !name[length])
            return id;
    }
    return PARAMETER_COUNT;
}

static bool refuse_unknown(const char *kind, const spelling_guess *guess, fault *why) {
    if (guess->best.text[0])
        return fault_invalid(why, "", "unknown %s \"%s\"; did you mean \"%s\"?", kind, guess->typed,
                             guess->best.text);
    return fault_invalid(why, "", "unknown %s \"%s\"", kind, guess->typed);
}

// Moves `*words` past the option's values.
static bool take_option(const char *word, const char *const **words, sorted_words *sorted, arguments *args,
                        fault *why) {
    parameter_id id = find_option(word, NULL);
    if (id == PARAMETER_COUNT) {
        spelling_guess guess = {.typed = word};
        for (id = FIRST_OPTION; id < PARAMETER_COUNT; id++)
            spelling_consider(&guess, parameters[id].option);
        return refuse_unknown("option", &guess, why);
    }
    const parameter *option = &parameters[id];
    const char *attached = strchr(word, '=');
    if (attached && !option->words)
        return fault_invalid(why, option->option, "takes no value");

    typed_option typed = {.word = word};
    for (size_t i = 0; i < parameter_word_count(option); i++) {
        if (i == 0 && attached)
            typed.values[i] = attached + 1;
        else if (**words && !is_option(**words))
            typed.values[i] = *(*words)++;
        else
            return fault_invalid(why, option->option, "must be followed by %s", option->words);
    }
    *ARRAY_PUSH(&sorted->options) = typed;
    if (id >= FIRST_COMMON_OPTION)
        args->given.by_id[id] = true;
    return true;
}

static bool sort_words(const char *const *words, sorted_words *sorted, arguments *args, fault *why) {
    for (bool options_ended = false; *words;) {
        const char *word = *words++;
        if (options_ended || !is_option(word))
            *ARRAY_PUSH(&sorted->operands) = word;
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else if (!take_option(word, &words, sorted, args, why))
            return false;
    }
    return true;
}

static bool find_verb(const char *word, const verb **chosen, fault *why) {
    spelling_guess guess = {.typed = word};
    for (size_t i = 0; i < verb_count; i++) {
        if (strcmp(word, verbs[i]->name) == 0)
            *chosen = verbs[i];
        spelling_consider(&guess, verbs[i]->name);
    }
    return *chosen || refuse_unknown("verb", &guess, why);
}

static bool read_options(const sorted_words *sorted, const verb *action, arguments *args, fault *why) {
    for (size_t i = 0; i < sorted->options.count; i++) {
        const typed_option *typed = &sorted->options.items[i];
        parameter_id id = find_option(typed->word, action);
        if (id == PARAMETER_COUNT)
            return fault_invalid(why, typed->word, "is not an option of \"%s\"", action->name);
        if (!parameter_read(&parameters[id], typed->values, args, why))
            return false;
        args->given.by_id[id] = true;
    }
    return true;
}

static bool read_operands(const char *const *words, size_t left, const verb *action, arguments *args,
                          fault *why) {
    for (parameter_id id = 0; id < FIRST_OPTION; id++) {
        if (!takes(action, id) || (left == 0 && action->uses[id] == USE_OPTIONAL))
            continue;
        size_t needed = parameter_word_count(&parameters[id]);
        if (left < needed)
            return fault_invalid(why, "", "\"%s\" needs %s", action->name, parameters[id].words);
        do {
            if (!parameter_read(&parameters[id], words, args, why))
                return false;
            words += needed;
            left -= needed;
        } while (parameters[id].repeats && left > 0);
        args->given.by_id[id] = true;
    }
    return left == 0 || fault_invalid(why, "", "\"%s\" is one argument too many", *words);
}

static bool read_fallbacks(const verb *action, arguments *args, fault *why) {
    for (parameter_id id = 0; id < PARAMETER_COUNT; id++) {
        const parameter *wanted = &parameters[id];
        if (takes(action, id) && wanted->fallback &&
            !parameter_read(wanted, (const char *[2]){wanted->fallback}, args, why))
            return false;
    }
    return true;
}

static bool interpret(const sorted_words *sorted, const verb **chosen, arguments *args, fault *why) {
    const char *const *words = sorted->operands.items;
    size_t count = sorted->operands.count;
    if (count > 0 && strcmp(*words, "help") == 0) {
        args->given.help = true;
        words++, count--;
    }
    if (count > 0 && !find_verb(*words, chosen, why))
        return false;
    if (args->given.help || args->given.version)
        return true;

    const verb *action = *chosen;
    if (!action)
        return fault_invalid(why, "", "no verb was given");
    if (args->given.canonical_json && action->own_json)
        return fault_invalid(why, "--canonical-json", "\"%s\" prints no message of the schema; use --json",
                             action->name);
    args->given.json |= args->given.canonical_json;
    // Variables come after the verb's check, so that none of them can be at odds with what was typed.
    return read_fallbacks(action, args, why) && read_options(sorted, action, args, why) &&
           read_operands(words + 1, count - 1, action, args, why) &&
           (!args->given.tag || args->given.at_tick || fault_invalid(why, "--tag", "needs --at-tick")) &&
           (!action->check || action->check(args, why)) && arguments_read_variables(args, why);
}

bool command_line_read(const char *const words[], const verb **chosen, arguments *args, fault *why) {
    *chosen = NULL;
    sorted_words sorted = {0};
    bool valid = sort_words(words, &sorted, args, why) && interpret(&sorted, chosen, args, why);
    args->route = (detent_route){.world = args->world, .at_tick = args->at_tick};
    free(sorted.options.items);
    free(sorted.operands.items);
    return valid;
}
