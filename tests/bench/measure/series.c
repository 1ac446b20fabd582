#include "series.h"

#include "check.h"

// The 97.5th percentile of Student's t, by degrees of freedom.
static const double student[MAX_ROUNDS] = {NAN,   12.706, 4.303, 3.182, 2.776, 2.571, 2.447,
                                           2.365, 2.306,  2.262, 2.228, 2.201, 2.179, 2.160,
                                           2.145, 2.131,  2.120, 2.110, 2.101, 2.093};

void series_add(series *self, double value) {
    require(self->count < MAX_ROUNDS, "too many rounds");
    self->values[self->count++] = value;
}

double series_mean(series self) {
    double sum = 0;
    for (size_t i = 0; i < self.count; i++)
        sum += self.values[i];
    return self.count ? sum / (double)self.count : NAN;
}

static double extreme(series self, double (*pick)(double, double)) {
    double found = series_mean(self);
    for (size_t i = 0; i < self.count && !isnan(found); i++)
        found = pick(found, self.values[i]);
    return found;
}

double series_least(series self) {
    return extreme(self, fmin);
}

double series_most(series self) {
    return extreme(self, fmax);
}

estimate series_estimate(series self) {
    if (self.count == 0 || !(series_least(self) > 0))
        return estimate_once(NAN);
    for (size_t i = 0; i < self.count; i++)
        self.values[i] = log(self.values[i]);
    double mean = series_mean(self), squares = 0, count = (double)self.count;
    if (self.count == 1)
        return estimate_once(exp(mean));
    for (size_t i = 0; i < self.count; i++)
        squares += (self.values[i] - mean) * (self.values[i] - mean);
    double reach = student[self.count - 1] * sqrt(squares / (count - 1) / count);
    return (estimate){exp(mean), exp(mean - reach), exp(mean + reach)};
}

estimate series_ratio(series over, series under) {
    require(over.count == under.count, "the rounds do not pair up");
    for (size_t i = 0; i < over.count; i++)
        over.values[i] /= under.values[i];
    return series_estimate(over);
}

estimate estimate_once(double value) {
    return (estimate){value, NAN, NAN};
}

estimate estimate_scaled(estimate self, double scale, double offset) {
    return (estimate){scale * self.value + offset, scale * self.low + offset, scale * self.high + offset};
}
