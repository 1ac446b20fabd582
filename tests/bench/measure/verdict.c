#include "verdict.h"

#include <math.h>

// fmin and fmax pass over the bounds of a figure that has none.
static estimate bounded(estimate figure) {
    return (estimate){figure.value, fmin(figure.low, figure.value), fmax(figure.high, figure.value)};
}

verdict verdict_on_target(estimate figure, double least, double most) {
    figure = bounded(figure);
    if (isnan(figure.value))
        return VERDICT_INVALID;
    if (figure.value >= least && figure.value <= most)
        return figure.low >= least && figure.high <= most ? VERDICT_MET : VERDICT_NEARLY_MISSED;
    return figure.high < least || figure.low > most ? VERDICT_MISSED : VERDICT_NEARLY_MET;
}

verdict verdict_on_change(estimate ratio, double margin) {
    ratio = bounded(ratio);
    if (!isfinite(ratio.value))
        return VERDICT_INVALID;
    if (ratio.low > 1 + margin)
        return VERDICT_REGRESSION;
    return ratio.high < 1 / (1 + margin) ? VERDICT_BETTER : VERDICT_SAME;
}

// A regression may be no more than the effect of a trial that was not valid.
int verdict_status(const unsigned counts[VERDICT_COUNT]) {
    if (counts[VERDICT_INVALID])
        return EXIT_INVALID;
    return counts[VERDICT_REGRESSION] ? EXIT_REGRESSION : 0;
}
