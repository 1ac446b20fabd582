#include "options.h"

#include "text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool options_refuse(const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_printable(text);
    fprintf(stderr, "detentd: %s\nTry 'detentd --help'.\n", text);
    return false;
}

int options_next(int argc, char **argv, const struct option *known) {
    int option = getopt_long(argc, argv, ":", known, NULL);
    // As in "--data-dir $UNSET --record", which would otherwise make a folder of that name.
    if (option != -1 && optarg == argv[optind - 1] && strncmp(optarg, "--", 2) == 0) {
        options_refuse("%s needs a value, but is followed by %s", argv[optind - 2], optarg);
        return '?';
    }
    if (option == ':')
        options_refuse("%s needs a value", argv[optind - 1]);
    else if (option == '?' && optopt && argv[optind - 1][1] != '-')
        options_refuse("unknown option -%c", optopt);
    else if (option == '?')
        options_refuse("unknown option %s", argv[optind - 1]);
    return option == ':' ? '?' : option;
}

bool options_whole_number(const char *source, const char *text, uint64_t lowest, uint64_t highest,
                          uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoumax(text, &end, 10);
    if (text[0] >= '0' && text[0] <= '9' && !*end && !errno && *value >= lowest && *value <= highest)
        return true;
    return options_refuse("%s must be a whole number from %ju to %ju, got \"%s\"", source, (uintmax_t)lowest,
                          (uintmax_t)highest, text);
}

bool options_seconds(const char *source, const char *text, uint64_t lowest_ms, uint64_t highest_ms,
                     uint64_t *milliseconds) {
    char *end;
    double seconds = strtod(text, &end), lowest = (double)lowest_ms / 1000,
           highest = (double)highest_ms / 1000;
    if (end == text || *end || !(seconds >= lowest && seconds <= highest))
        return options_refuse("%s must be %g to %g seconds, got \"%s\"", source, lowest, highest, text);
    *milliseconds = (uint64_t)llround(seconds * 1000);
    return true;
}

bool options_choice(const char *source, const char *text, const char *const *choices, uint64_t *index) {
    char list[128] = "";
    for (*index = 0; choices[*index]; ++*index) {
        if (strcmp(text, choices[*index]) == 0)
            return true;
        const char *joint = *index == 0 ? "" : choices[*index + 1] ? ", " : " or ";
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", joint, choices[*index]);
    }
    return options_refuse("%s must be %s, got \"%s\"", source, list, text);
}
