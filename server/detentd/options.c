#include "options.h"

#include "text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int options_refuse(const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_printable(text);
    fprintf(stderr, "detentd: %s\nTry 'detentd --help'.\n", text);
    return EXIT_USAGE;
}

int options_next(int argc, char **argv, const struct option *known) {
    int option = getopt_long(argc, argv, ":", known, NULL);
    if (option == ':')
        options_refuse("%s needs a value", argv[optind - 1]);
    else if (option == '?' && optopt && argv[optind - 1][1] != '-')
        options_refuse("unknown option -%c", optopt);
    else if (option == '?')
        options_refuse("unknown option %s", argv[optind - 1]);
    return option == ':' ? '?' : option;
}

bool options_whole_number(const char *flag, uint64_t lowest, uint64_t highest, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoumax(optarg, &end, 10);
    if (optarg[0] >= '0' && optarg[0] <= '9' && !*end && !errno && *value >= lowest && *value <= highest)
        return true;
    options_refuse("%s must be a whole number from %" PRIu64 " to %" PRIu64 ", got \"%s\"", flag, lowest,
                   highest, optarg);
    return false;
}

bool options_seconds(const char *flag, uint64_t lowest_ms, uint64_t highest_ms, uint64_t *milliseconds) {
    char *end;
    double seconds = strtod(optarg, &end), lowest = (double)lowest_ms / 1000,
           highest = (double)highest_ms / 1000;
    bool valid = end != optarg && !*end && seconds >= lowest && seconds <= highest;
    if (valid)
        *milliseconds = (uint64_t)(seconds * 1000);
    else
        options_refuse("%s must be %g to %g seconds, got \"%s\"", flag, lowest, highest, optarg);
    return valid;
}
