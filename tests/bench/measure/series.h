// One figure, taken in each of a few rounds. Zero is an empty series.

#pragma once

#include <stddef.h>

enum { ROUNDS = 3 };

typedef struct {
    double values[ROUNDS];
    size_t count;
} series;

void series_add(series *self, double value);

// These are NaN if any value is.
double series_median(series self);
double series_least(series self);
double series_most(series self);
