// One figure, taken in each of a few rounds, and what those say about its true value.

#pragma once

#include <stddef.h>

enum { MAX_ROUNDS = 20 };

// Zero is an empty series.
typedef struct {
    double values[MAX_ROUNDS];
    size_t count;
} series;

// A value and its 95% confidence interval. The bounds are NaN if it was taken only once.
typedef struct {
    double value, low, high;
} estimate;

void series_add(series *self, double value);

// These are NaN if the series is empty, or if any value is NaN.
double series_mean(series self);
double series_least(series self);
double series_most(series self);

// The geometric mean, with Student's interval for the mean of the logarithms. So the rounds must be
// independent. It is NaN unless every value is positive.
estimate series_estimate(series self);

// The same for the ratios round by round, in which whatever slowed both sides of a round cancels.
estimate series_ratio(series over, series under);

estimate estimate_once(double value);

// `scale` × it + `offset`, for a positive `scale`.
estimate estimate_scaled(estimate self, double scale, double offset);
