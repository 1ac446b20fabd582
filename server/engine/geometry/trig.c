// Each argument is brought near zero, where a Taylor series is short.

#include "trig.h"

#include <math.h>

// π/2 in two parts. The first has 33 bits, so that its product with a count of quarter turns is exact.
#define QUARTER_HIGH 0x1.921fb544p0
#define QUARTER_LOW 0x1.0b4611a626331p-34
#define SQRT_3 0x1.bb67ae8584caap0

// Returns what is left of an angle, within ±π/4, when whole quarter turns are taken off.
static double reduce(double angle, int *quarters) {
    const double near = 1e5, rounder = 0x1.8p52; // A sum with that has no bits left for a fraction.
    if (!(fabs(angle) < near))
        angle = remainder(angle, 2 * M_PI);
    double count = angle * M_2_PI + rounder - rounder;
    *quarters = isnan(count) ? 0 : (int)count;
    return angle - count * QUARTER_HIGH - count * QUARTER_LOW;
}

// By a table, as no processor could predict a branch on this.
static trig_pair turn(trig_pair p, int quarters) {
    const double sines[] = {p.sin, p.cos, -p.sin, -p.cos};
    return (trig_pair){sines[quarters & 3], sines[(quarters + 1) & 3]};
}

trig_pair trig_sincos(double angle) {
    int quarters;
    double x = reduce(angle, &quarters), z = x * x, w = z * z;
    double odd = (-1 / 6.0 + z * (1 / 120.0)) + w * (-1 / 5040.0 + z * (1 / 362880.0)) +
                 w * w *
                     ((-1 / 39916800.0 + z * (1 / 6227020800.0)) +
                      w * (-1 / 1307674368000.0 + z * (1 / 355687428096000.0)));
    double even = (-1 / 2.0 + z * (1 / 24.0)) + w * (-1 / 720.0 + z * (1 / 40320.0)) +
                  w * w *
                      ((-1 / 3628800.0 + z * (1 / 479001600.0)) +
                       w * (-1 / 87178291200.0 + z * (1 / 20922789888000.0)));
    return turn((trig_pair){x + x * z * odd, 1 + z * even}, quarters);
}

trig_pair trig_sincos_coarse(double angle) {
    int quarters;
    double x = reduce(angle, &quarters), z = x * x, w = z * z;
    double odd = (-1 / 6.0 + z * (1 / 120.0)) + w * (-1 / 5040.0 + z * (1 / 362880.0));
    double even = (-1 / 2.0 + z * (1 / 24.0)) + w * (-1 / 720.0 + z * (1 / 40320.0) + w * (-1 / 3628800.0));
    return turn((trig_pair){x + x * z * odd, 1 + z * even}, quarters);
}

// Of a slope from 0 to 1. One that is over 15° is first turned back by 30°.
static double shallow_atan(double slope) {
    static const double inverse_odds[] = {1 / 27.0, 1 / 25.0, 1 / 23.0, 1 / 21.0, 1 / 19.0,
                                          1 / 17.0, 1 / 15.0, 1 / 13.0, 1 / 11.0, 1 / 9.0,
                                          1 / 7.0,  1 / 5.0,  1 / 3.0};
    double base = slope > 2 - SQRT_3 ? M_PI / 6 : 0;
    double x = base > 0 ? (slope * SQRT_3 - 1) / (slope + SQRT_3) : slope, z = x * x, sum = 0;
    for (unsigned i = 0; i < sizeof inverse_odds / sizeof *inverse_odds; i++)
        sum = inverse_odds[i] - z * sum;
    return base + (x - x * z * sum);
}

double trig_atan2(double y, double x) {
    double across = fabs(y), along = fabs(x);
    double angle = across == along  ? (along == 0 ? 0 : M_PI_4)
                   : across < along ? shallow_atan(across / along)
                                    : M_PI_2 - shallow_atan(along / across);
    return copysign(signbit(x) ? M_PI - angle : angle, y);
}

double trig_asin(double sine) {
    return trig_atan2(sine, sqrt((1 - sine) * (1 + sine)));
}
