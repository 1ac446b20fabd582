// Trigonometry that gives the same bits on every machine.
//
// The C library's does not: glibc picks an implementation by the processor's features, and changes them
// between releases. One differing bit sends a world another way, and a recording must replay anywhere, so
// nothing that a world's course depends on may call it. These use only operations that IEEE 754 defines
// exactly, and are within a few units in the last place. Changing their results breaks every recording.

#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    double sin, cos;
} trig_pair;

trig_pair trig_sincos(double angle);

// Faster, and good to single precision.
trig_pair trig_sincos_coarse(double angle);

double trig_atan2(double y, double x);

static inline double trig_sin(double angle) {
    return trig_sincos(angle).sin;
}

static inline double trig_cos(double angle) {
    return trig_sincos(angle).cos;
}

static inline double trig_tan(double angle) {
    trig_pair both = trig_sincos(angle);
    return both.sin / both.cos;
}

static inline double trig_atan(double slope) {
    return trig_atan2(slope, 1);
}

double trig_asin(double sine);

#ifdef __cplusplus
}
#endif
