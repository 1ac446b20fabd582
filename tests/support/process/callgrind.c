#include "callgrind.h"

#include "check.h"

double callgrind_finish(child *valgrind) {
    outcome result = child_finish_slow(valgrind);
    outcome_expect(&result, 0);
    const char *label = "Collected :", *line = strstr(result.err, label);
    double count = line ? strtod(line + strlen(label), NULL) : 0;
    require(count > 0, "callgrind counted nothing:\n%s", result.err);
    outcome_free(&result);
    return count;
}
