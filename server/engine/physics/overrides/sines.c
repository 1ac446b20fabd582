// Takes the place of the C library's trigonometry for Box2D, for the reason that trig.h gives. The
// dynamic linker looks in the program before it looks in any library.

#include "trig.h"

#include <math.h>

#define EXPORTED __attribute__((visibility("default")))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

EXPORTED void sincosf(float angle, float *sine, float *cosine) {
    trig_pair both = trig_sincos_coarse(angle);
    *sine = (float)both.sin;
    *cosine = (float)both.cos;
}

EXPORTED float sinf(float angle) {
    return (float)trig_sincos_coarse(angle).sin;
}

EXPORTED float cosf(float angle) {
    return (float)trig_sincos_coarse(angle).cos;
}

EXPORTED float atan2f(float y, float x) {
    return (float)trig_atan2(y, x);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
