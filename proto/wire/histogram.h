// Counts of whole numbers, in buckets no wider than 1/16 of their values. Zero is an empty one.

#pragma once

#include "schema.h"

enum { HISTOGRAM_BUCKETS = 16 * 29 }; // Values from 2³² up count as 2³² - 1.

typedef struct {
    uint64_t counts[HISTOGRAM_BUCKETS];
} histogram;

size_t histogram_bucket(uint64_t value);
uint64_t histogram_bound(size_t bucket); // the highest value in it

void histogram_record(histogram *self, uint64_t value);
void histogram_add_message(histogram *self, const pb_histogram *message); // which may be null
void histogram_add(histogram *self, const histogram *other);
void histogram_subtract(histogram *self, const histogram *earlier); // No count goes below zero.

uint64_t histogram_total(const histogram *self);

// The bound of the bucket in which that share of the values, 0 to 1, is reached. Zero if empty.
uint64_t histogram_percentile(const histogram *self, double share);
