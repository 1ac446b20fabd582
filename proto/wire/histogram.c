#include "histogram.h"

enum { FINE_BITS = 4, PER_OCTAVE = 1 << FINE_BITS };

size_t histogram_bucket(uint64_t value) {
    uint32_t kept = value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
    int shift = 31 - __builtin_clz(kept | PER_OCTAVE) - FINE_BITS;
    return (size_t)shift * PER_OCTAVE + (kept >> shift);
}

uint64_t histogram_bound(size_t bucket) {
    size_t shift = bucket < PER_OCTAVE ? 0 : bucket / PER_OCTAVE - 1;
    return ((uint64_t)(bucket - shift * PER_OCTAVE + 1) << shift) - 1;
}

void histogram_record(histogram *self, uint64_t value) {
    self->counts[histogram_bucket(value)]++;
}

void histogram_add_message(histogram *self, const pb_histogram *message) {
    for (size_t i = 0; message && i < message->n_bounds && i < message->n_counts; i++)
        self->counts[histogram_bucket(message->bounds[i])] += message->counts[i];
}

void histogram_add(histogram *self, const histogram *other) {
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        self->counts[i] += other->counts[i];
}

void histogram_subtract(histogram *self, const histogram *earlier) {
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        self->counts[i] -= earlier->counts[i] < self->counts[i] ? earlier->counts[i] : self->counts[i];
}

uint64_t histogram_total(const histogram *self) {
    uint64_t total = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        total += self->counts[i];
    return total;
}

uint64_t histogram_percentile(const histogram *self, double share) {
    double needed = share * (double)histogram_total(self);
    uint64_t seen = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        seen += self->counts[i];
        if (seen > 0 && (double)seen >= needed)
            return histogram_bound(i);
    }
    return 0;
}
