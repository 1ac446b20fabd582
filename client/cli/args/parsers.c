#include "parsers.h"

#include "detent.h"
#include "spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SECONDS = 2000000 }; // In milliseconds, it still fits an int.

static bool expected(const char *what, const char *word, fault *why) {
    return fault_invalid(why, "", "must be %s, got \"%s\"", what, word);
}

bool parse_text(const char *word, void *value, fault *why) {
    *(const char **)value = word;
    return word[0] || fault_invalid(why, "", "must not be empty");
}

// Returns what follows the number, or NULL if the word does not start with one.
static const char *scan_number(const char *word, double *number) {
    char *end;
    *number = strtod(word, &end);
    return end != word && isfinite(*number) ? end : NULL;
}

bool parse_number(const char *word, void *value, fault *why) {
    const char *rest = scan_number(word, value);
    return (rest && !*rest) || expected("a number", word, why);
}

bool parse_angle(const char *word, void *value, fault *why) {
    static const struct {
        const char *name;
        double radians;
    } units[] = {{"", 1}, {"rad", 1}, {"deg", M_PI / 180}, {"°", M_PI / 180}};

    const char *unit = scan_number(word, value);
    for (size_t i = 0; unit && i < COUNT_OF(units); i++) {
        if (strcasecmp(unit, units[i].name) == 0) {
            *(double *)value *= units[i].radians;
            return true;
        }
    }
    return expected("an angle such as 90deg, 90° or 1.57rad", word, why);
}

bool parse_limit(const char *word, void *value, fault *why) {
    return parse_number(word, value, why) && (*(double *)value > 0 || expected("above zero", word, why));
}

bool parse_angular_limit(const char *word, void *value, fault *why) {
    return parse_angle(word, value, why) && (*(double *)value > 0 || expected("above zero", word, why));
}

bool parse_delay(const char *word, void *value, fault *why) {
    return parse_number(word, value, why) && (*(double *)value >= 0 || expected("zero or more", word, why)) &&
           (*(double *)value <= MAX_SECONDS || fault_invalid(why, "", "must be at most %d", MAX_SECONDS));
}

bool parse_seconds(const char *word, void *value, fault *why) {
    return parse_limit(word, value, why) && parse_delay(word, value, why);
}

bool parse_duration(const char *word, void *value, fault *why) {
    enum { DAY = 86400, MAX_DAYS = 3650 };
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", DAY}};

    double *seconds = value;
    const char *unit = scan_number(word, seconds);
    for (size_t i = 0; unit && *seconds > 0 && i < COUNT_OF(units); i++) {
        if (strcmp(unit, units[i].name) == 0) {
            *seconds *= units[i].seconds;
            return *seconds <= MAX_DAYS * DAY || fault_invalid(why, "", "must be at most %dd", MAX_DAYS);
        }
    }
    return expected("a time above zero, such as 90s, 15m, 12h or 30d", word, why);
}

bool parse_size(const char *word, void *value, fault *why) {
    detent_vec2 *size = value;
    const char *rest = scan_number(word, &size->x);
    rest = rest && *rest == 'x' ? scan_number(rest + 1, &size->y) : NULL;
    return (rest && !*rest && size->x > 0 && size->y > 0) ||
           expected("a width and a height above zero, as in 40x30", word, why);
}

static bool is_digits(const char *word) {
    return word[0] && !word[strspn(word, "0123456789")];
}

static bool parse_whole(const char *word, uint64_t least, uint64_t most, uint64_t *number, fault *why) {
    errno = 0;
    *number = strtoull(word, NULL, 10);
    if (!is_digits(word) || *number < least)
        return expected(least ? "a whole number above zero" : "a whole number", word, why);
    return (errno == 0 && *number <= most) || fault_invalid(why, "", "must be at most %" PRIu64, most);
}

bool parse_uint64(const char *word, void *value, fault *why) {
    return parse_whole(word, 0, UINT64_MAX, value, why);
}

static bool parse_at_least(const char *word, uint32_t least, uint32_t *value, fault *why) {
    uint64_t number;
    bool valid = parse_whole(word, least, UINT32_MAX, &number, why);
    *value = (uint32_t)number;
    return valid;
}

bool parse_uint32(const char *word, void *value, fault *why) {
    return parse_at_least(word, 0, value, why);
}

bool parse_count(const char *word, void *value, fault *why) {
    return parse_at_least(word, 1, value, why);
}

bool parse_ref(const char *word, void *value, fault *why) {
    detent_ref *ref = value;
    *ref = (detent_ref){0};
    return is_digits(word) ? parse_count(word, &ref->id, why) : parse_text(word, &ref->name, why);
}

static bool parse_enum(const ProtobufCEnumDescriptor *type, const char *word, unsigned *value) {
    for (unsigned i = 0; i < type->n_values; i++) {
        *value = (unsigned)type->values[i].value;
        if (spelling_matches(word, spelling_of_value(type, &type->values[i]).text))
            return true;
    }
    return false;
}

bool parse_choice(const char *word, const choices *allowed, void *value, fault *why) {
    return parse_enum(allowed->type, word, value) || expected(allowed->in_words, word, why);
}

bool parse_role(const char *word, void *value, fault *why) {
    return (parse_enum(&pb_role_descriptor, word, value) && *(unsigned *)value != PB_ROLE_UNSPECIFIED) ||
           expected("backend, player or spectator", word, why);
}

static bool is_word_or_initial(const char *typed, const char *word) {
    return strcasecmp(typed, word) == 0 || (strncasecmp(typed, word, 1) == 0 && !typed[1]);
}

bool parse_gear(const char *word, void *value, fault *why) {
    int32_t *gear = value;
    uint64_t number;
    if (is_word_or_initial(word, "reverse") || strcmp(word, "-1") == 0)
        *gear = DETENT_GEAR_REVERSE;
    else if (is_word_or_initial(word, "neutral"))
        *gear = DETENT_GEAR_NEUTRAL;
    else if (parse_whole(word, 0, INT32_MAX, &number, why))
        *gear = (int32_t)number;
    else
        return expected("a gear's number, reverse or neutral", word, why);
    return true;
}

bool parse_name(const char *word, void *value, fault *why) {
    name_set *names = value;
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], word) == 0)
            return true;
    }
    return parse_text(word, (void *)ARRAY_PUSH(names), why);
}

bool parse_assignment(const char *word, void *value, fault *why) {
    if (word[0] == '=' || !strchr(word, '='))
        return expected("a name, \"=\" and a value, as in health=100", word, why);
    *ARRAY_PUSH((name_set *)value) = word;
    return true;
}

bool parse_topics(const char *word, void *value, fault *why) {
    uint32_t *topics = value;
    for (const char *rest = word;; rest++) {
        char name[32];
        size_t length = strcspn(rest, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, rest);
        unsigned topic;
        if (!parse_enum(&pb_topic_descriptor, name, &topic) || topic == PB_TOPIC_UNSPECIFIED)
            return expected("contacts, sensors, joints, targets, bounds, characters, crushes, players, "
                            "messages or buttons",
                            name, why);
        *topics |= 1U << topic;
        rest += length;
        if (!*rest)
            return true;
    }
}

bool parse_player(const char *word, void *value, fault *why) {
    return parse_whole(word, 1, UINT64_MAX, value, why);
}

bool parse_group(const char *word, void *value, fault *why) {
    uint64_t size;
    bool negative = word[0] == '-';
    if (!parse_whole(word + negative, 0, (uint64_t)INT16_MAX + negative, &size, why))
        return expected("a whole number from -32768 to 32767", word, why);
    *(int32_t *)value = negative ? -(int32_t)size : (int32_t)size;
    return true;
}

bool parse_switch(const char *word, void *value, fault *why) {
    bool *on = value;
    *on = strcasecmp(word, "on") == 0;
    return *on || strcasecmp(word, "off") == 0 || expected("on or off", word, why);
}

bool parse_truth(const char *word, void *value, fault *why) {
    bool *on = value;
    *on = strcmp(word, "true") == 0 || strcmp(word, "1") == 0;
    return *on || strcmp(word, "false") == 0 || strcmp(word, "0") == 0 ||
           expected("false, true, 0 or 1", word, why);
}
