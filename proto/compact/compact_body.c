#include "compact.h"

#include "alloc.h"
#include "message.h"

#include <math.h>
#include <string.h>

// With these bounds, no sum or product here reaches 2⁵³.
#define MAX_DISTANCE (1 << 30) // m
#define MAX_RATE 1024          // m/s or rad/s
#define MAX_AGE 255            // ticks

enum { WHOLE_POSE_ORDER = 10, GAIN_BITS = 16 };

// A record starts with as many zeros as its mode's index, so the likeliest come first.
static const struct {
    bool follows_trend;
    unsigned rate_order, pose_order;
} modes[] = {{true, 0, 0}, {false, 0, 0}, {false, 5, 2}, {true, 4, 1}};

enum { MODES = COUNT_OF(modes), SLEEP_TOGGLE = MODES };

static bool within(int64_t value, int64_t lowest, int64_t highest) {
    return value >= lowest && value <= highest;
}

pb_precision compact_steps_describe(compact_steps steps) {
    pb_precision precision = PB_PRECISION_INIT;
    PB_SET(&precision, position_steps, steps.position);
    PB_SET(&precision, angle_steps, steps.angle);
    PB_SET(&precision, velocity_steps, steps.velocity);
    PB_SET(&precision, angular_velocity_steps, steps.angular_velocity);
    return precision;
}

bool compact_scale_init(compact_scale *self, compact_steps steps, uint32_t tick_rate) {
    *self = (compact_scale){.pose_steps = {steps.position, steps.position, steps.angle},
                            .rate_steps = {steps.velocity, steps.velocity, steps.angular_velocity}};
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        bool turns = axis == COMPACT_ANGLE;
        if (!within(self->pose_steps[axis], turns ? COMPACT_MIN_ANGLE_STEPS : 1, COMPACT_MAX_STEPS) ||
            !within(self->rate_steps[axis], 1, COMPACT_MAX_STEPS) || !within(tick_rate, 1, UINT16_MAX))
            return false;
        // 710/113 is 2π to seven places.
        self->gain[axis] = (self->pose_steps[axis] << GAIN_BITS) * (turns ? 113 : 1) /
                           (2 * self->rate_steps[axis] * tick_rate * (turns ? 710 : 1));
    }
    return true;
}

int64_t compact_wrap(const compact_scale *scale, int64_t steps) {
    int64_t turn = scale->pose_steps[COMPACT_ANGLE], lowest = -(turn / 2);
    if (within(steps, lowest, lowest + turn - 1))
        return steps;
    return ((steps - lowest) % turn + turn) % turn + lowest;
}

int64_t compact_round_angle(const compact_scale *scale, double angle) {
    return compact_wrap(scale, llrint(angle * (0.5 / M_PI) * (double)scale->pose_steps[COMPACT_ANGLE]));
}

double compact_expand_angle(const compact_scale *scale, int64_t steps) {
    return (double)steps / (double)scale->pose_steps[COMPACT_ANGLE] * (2 * M_PI);
}

static int64_t round_within(double value, double bound, int64_t steps) {
    return llrint((value > bound ? bound : value < -bound ? -bound : value) * (double)steps);
}

compact_body compact_body_round(const compact_scale *scale, const compact_sample *sample, uint64_t tick) {
    compact_body body = {.tick = tick, .asleep = sample->asleep};
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        body.pose[axis] = axis == COMPACT_ANGLE
                              ? compact_round_angle(scale, sample->pose[axis])
                              : round_within(sample->pose[axis], MAX_DISTANCE, scale->pose_steps[axis]);
        body.rate[axis] = round_within(sample->rate[axis], MAX_RATE, scale->rate_steps[axis]);
    }
    return body;
}

compact_sample compact_body_expand(const compact_scale *scale, const compact_body *body) {
    compact_sample sample = {.asleep = body->asleep};
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        sample.pose[axis] = axis == COMPACT_ANGLE
                                ? compact_expand_angle(scale, body->pose[axis])
                                : (double)body->pose[axis] / (double)scale->pose_steps[axis];
        sample.rate[axis] = (double)body->rate[axis] / (double)scale->rate_steps[axis];
    }
    return sample;
}

bool compact_body_differs(const compact_body *known, const compact_body *now) {
    return memcmp(known->pose, now->pose, sizeof now->pose) != 0 ||
           memcmp(known->rate, now->rate, sizeof now->rate) != 0 || known->asleep != now->asleep;
}

static int64_t age_of(const compact_body *body, uint64_t tick) {
    uint64_t age = body->asleep ? 0 : tick - body->tick;
    return age < MAX_AGE ? (int64_t)age : MAX_AGE;
}

// Where the body would be had its rate changed evenly to `rate`, each tick moving it by its new rate.
static int64_t predict_pose(const compact_scale *scale, const compact_body *known, int axis, int64_t rate,
                            int64_t age) {
    int64_t half_ticks = age == 0 ? 0 : (age - 1) * known->rate[axis] + (age + 1) * rate;
    return known->pose[axis] + ((half_ticks * scale->gain[axis] + (1 << (GAIN_BITS - 1))) >> GAIN_BITS);
}

static int64_t settle_pose(const compact_scale *scale, int axis, int64_t steps) {
    return axis == COMPACT_ANGLE ? compact_wrap(scale, steps) : steps;
}

static int64_t accept_pose(bit_reader *in, const compact_scale *scale, int axis, int64_t steps) {
    return bits_bounded(in, settle_pose(scale, axis, steps), MAX_DISTANCE * scale->pose_steps[axis]);
}

void compact_body_write_whole(bit_writer *out, const compact_body *body, uint64_t tick) {
    bits_put(out, body->asleep, 1);
    bits_put_code(out, (uint64_t)age_of(body, tick), 0);
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        bits_put_signed(out, body->rate[axis], 0);
        bits_put_signed(out, body->pose[axis], WHOLE_POSE_ORDER);
        bits_put_signed(out, body->trend[axis], 0);
    }
}

void compact_body_read_whole(bit_reader *in, const compact_scale *scale, compact_body *body, uint64_t tick) {
    body->asleep = bits_get(in, 1);
    body->tick = tick - (uint64_t)bits_bounded(in, (int64_t)bits_get_code(in, 0), MAX_AGE);
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        int64_t max_rate = MAX_RATE * scale->rate_steps[axis];
        body->rate[axis] = bits_bounded(in, bits_get_signed(in, 0), max_rate);
        body->pose[axis] = accept_pose(in, scale, axis, bits_get_signed(in, WHOLE_POSE_ORDER));
        body->trend[axis] = bits_bounded(in, bits_get_signed(in, 0), 2 * max_rate);
    }
}

// How a body departs from its prediction. The first miss of each rate is without its trend.
typedef struct {
    int64_t rate[2][COMPACT_AXES], pose[COMPACT_AXES];
} misses;

static unsigned cheapest_mode(const misses *missed) {
    unsigned best = 0, least = UINT32_MAX;
    for (unsigned mode = 0; mode < MODES; mode++) {
        unsigned size = mode;
        for (int axis = 0; axis < COMPACT_AXES; axis++)
            size += bits_signed_size(missed->rate[modes[mode].follows_trend][axis], modes[mode].rate_order) +
                    bits_signed_size(missed->pose[axis], modes[mode].pose_order);
        best = size < least ? mode : best;
        least = size < least ? size : least;
    }
    return best;
}

void compact_body_write_change(bit_writer *out, const compact_scale *scale, compact_body *known,
                               const compact_body *now) {
    misses missed;
    int64_t age = age_of(known, now->tick);
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        missed.rate[false][axis] = now->rate[axis] - known->rate[axis];
        missed.rate[true][axis] = missed.rate[false][axis] - known->trend[axis];
        missed.pose[axis] = settle_pose(
            scale, axis, now->pose[axis] - predict_pose(scale, known, axis, now->rate[axis], age));
    }
    if (now->asleep != known->asleep)
        bits_put(out, 1, SLEEP_TOGGLE + 1);
    unsigned mode = cheapest_mode(&missed);
    bits_put(out, 1, mode + 1);
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        bits_put_signed(out, missed.rate[modes[mode].follows_trend][axis], modes[mode].rate_order);
        bits_put_signed(out, missed.pose[axis], modes[mode].pose_order);
    }
    *known = *now;
    memcpy(known->trend, missed.rate[false], sizeof known->trend);
}

void compact_body_read_change(bit_reader *in, const compact_scale *scale, compact_body *known,
                              uint64_t tick) {
    int64_t age = age_of(known, tick);
    unsigned mode = bits_get_zeros(in, SLEEP_TOGGLE);
    if (mode == SLEEP_TOGGLE) {
        known->asleep = !known->asleep;
        mode = bits_get_zeros(in, MODES - 1);
    }
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        int64_t rate = known->rate[axis] + (modes[mode].follows_trend ? known->trend[axis] : 0);
        rate = bits_bounded(in, rate + bits_get_signed(in, modes[mode].rate_order),
                            MAX_RATE * scale->rate_steps[axis]);
        int64_t pose =
            predict_pose(scale, known, axis, rate, age) + bits_get_signed(in, modes[mode].pose_order);
        known->pose[axis] = accept_pose(in, scale, axis, pose);
        known->trend[axis] = rate - known->rate[axis];
        known->rate[axis] = rate;
    }
    known->tick = tick;
}
