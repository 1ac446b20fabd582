#include "series.h"

#include "check.h"

void series_add(series *self, double value) {
    require(self->count < ROUNDS, "too many rounds");
    size_t place = self->count++;
    for (; place > 0 && self->values[place - 1] > value; place--)
        self->values[place] = self->values[place - 1];
    self->values[place] = value;
}

static double ranked(const series *self, size_t rank) {
    for (size_t i = 0; i < self->count; i++) {
        if (isnan(self->values[i]))
            return NAN;
    }
    return rank < self->count ? self->values[rank] : NAN;
}

double series_median(series self) {
    return ranked(&self, self.count / 2);
}

double series_least(series self) {
    return ranked(&self, 0);
}

double series_most(series self) {
    return ranked(&self, self.count - 1);
}
