#include "compact.h"

#include "alloc.h"
#include "message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// With these bounds, no sum or product here reaches 2⁵³.
#define MAX_DISTANCE (1 << 30) // m
#define MAX_RATE 1024          // m/s or rad/s
#define MAX_AGE 255            // ticks

enum { GAIN_BITS = 16, DRAG_BITS = 16, LEAN_BITS = 8, POSE_TO_RATE_BITS = 2 };
enum { MAX_LEAN = 127, DOUBTFUL_LEAN = 48, MAX_STEADY = 16 };
enum { FIRST_WHOLE_ORDER = 10, WHOLE_ORDER = 12, DRAG_ORDER = 8, LEAN_ORDER = 6 };

// A miss is written in an Exp-Golomb code of some order, or in one of these, which hold only 0, or 0 and 1.
// IF_IN_DOUBT is ONE_BIT if the guess leans far, and otherwise NO_BITS.
enum { IF_IN_DOUBT = -3, NO_BITS, ONE_BIT };

typedef struct {
    bool follows_trend;
    int rate_code[2], pose_code[2]; // by whether the axis is the angle
} mode;

// A record starts with as many zeros as its mode's index, so the likeliest come first. The count of modes
// toggles sleep.
typedef struct {
    unsigned count;
    mode modes[7];
} mode_table;

static const mode_table first_modes = {4,
                                       {
                                           {true, {0, 0}, {0, 0}},
                                           {false, {0, 0}, {0, 0}},
                                           {false, {5, 5}, {2, 2}},
                                           {true, {4, 4}, {1, 1}},
                                       }};

static const mode_table steady_modes = {7,
                                        {
                                            {false, {NO_BITS, NO_BITS}, {NO_BITS, NO_BITS}},
                                            {false, {NO_BITS, NO_BITS}, {IF_IN_DOUBT, IF_IN_DOUBT}},
                                            {false, {ONE_BIT, ONE_BIT}, {ONE_BIT, ONE_BIT}},
                                            {false, {6, 7}, {2, 4}},
                                            {false, {0, 0}, {0, 0}},
                                            {false, {4, 4}, {0, 0}},
                                            {false, {10, 12}, {8, 10}},
                                        }};

static const mode_table unsteady_modes = {7,
                                          {
                                              {true, {0, 0}, {ONE_BIT, 0}},
                                              {false, {5, 6}, {1, 3}},
                                              {false, {ONE_BIT, ONE_BIT}, {ONE_BIT, ONE_BIT}},
                                              {false, {0, 0}, {0, 0}},
                                              {true, {NO_BITS, 7}, {ONE_BIT, 3}},
                                              {true, {4, 0}, {0, 0}},
                                              {true, {7, 7}, {4, 6}},
                                          }};

static const mode_table *modes_for(const compact_body *known) {
    return known->version == 1 ? &first_modes : known->steady ? &steady_modes : &unsteady_modes;
}

// How far a lean may go. A guess that has held for longer is trusted more.
typedef struct {
    int rate, pose;
} lean_limits;

static lean_limits limits_for(const compact_body *known) {
    static const lean_limits limits[] = {{80, 52}, {112, 80}, {120, 100}, {MAX_LEAN, 120}};
    return limits[(known->steady >= 2) + (known->steady >= 6) + (known->steady >= MAX_STEADY)];
}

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
    *self = (compact_scale){.tick_rate = tick_rate,
                            .pose_steps = {steps.position, steps.position, steps.angle},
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

static inline int64_t round_pose(const compact_scale *scale, const compact_sample *sample, int axis) {
    return axis == COMPACT_ANGLE ? compact_round_angle(scale, sample->pose[axis])
                                 : round_within(sample->pose[axis], MAX_DISTANCE, scale->pose_steps[axis]);
}

static inline int32_t round_rate(const compact_scale *scale, const compact_sample *sample, int axis) {
    return (int32_t)round_within(sample->rate[axis], MAX_RATE, scale->rate_steps[axis]);
}

compact_body compact_body_round(const compact_scale *scale, const compact_sample *sample, uint64_t tick) {
    compact_body body = {.tick = tick, .asleep = sample->asleep};
#pragma GCC unroll 3
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        body.pose[axis] = round_pose(scale, sample, axis);
        body.rate[axis] = round_rate(scale, sample, axis);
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

// Each tick divides a rate by 1 + damping / tick rate.
static uint16_t drag_of(const compact_scale *scale, double damping) {
    double drag = (1 << DRAG_BITS) * damping / (scale->tick_rate + damping) + 0.5;
    return (uint16_t)(drag < UINT16_MAX ? drag : UINT16_MAX);
}

void compact_body_begin(const compact_scale *scale, compact_body *body, uint32_t version,
                        double linear_damping, double angular_damping) {
    body->version = (uint16_t)version;
    if (version > 1) {
        body->steady = 1;
        body->drag[COMPACT_X] = body->drag[COMPACT_Y] = drag_of(scale, linear_damping);
        body->drag[COMPACT_ANGLE] = drag_of(scale, angular_damping);
    }
}

bool compact_body_differs(const compact_scale *scale, const compact_body *known,
                          const compact_sample *sample) {
#pragma GCC unroll 3
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        if (known->pose[axis] != round_pose(scale, sample, axis) ||
            known->rate[axis] != round_rate(scale, sample, axis))
            return true;
    }
    return known->asleep != sample->asleep;
}

static int64_t age_of(const compact_body *body, uint64_t tick) {
    uint64_t age = body->asleep ? 0 : tick - body->tick;
    return age < MAX_AGE ? (int64_t)age : MAX_AGE;
}

static int64_t shift_rounding(int64_t value, unsigned bits) {
    return (value + (1 << (bits - 1))) >> bits;
}

static int clamp_lean(int lean, int most) {
    return lean > most ? most : lean < -most ? -most : lean;
}

// A prediction, to the nearest step and to a 256th of one.
typedef struct {
    int64_t steps;
    int lean;
} guess;

static guess guess_of(int64_t fine) {
    int64_t steps = shift_rounding(fine, LEAN_BITS);
    return (guess){steps, (int)(fine - steps * (1 << LEAN_BITS))};
}

// Misses count in the direction of the lean, so that 1 is the next likeliest after 0.
static int64_t oriented(guess expected, int64_t miss) {
    return expected.lean < 0 ? -miss : miss;
}

// Only a near miss says anything about a lean. Version 1 has none.
static bool is_near(const compact_body *known, int64_t miss) {
    return known->version > 1 && within(miss, -1, 1);
}

// The guess, moved into the step that proved to be right.
static int lean_after(const compact_body *known, guess expected, int64_t miss, int most) {
    return is_near(known, miss) ? clamp_lean(expected.lean - (int)miss * (1 << LEAN_BITS), most) : 0;
}

// The 65,536ths of a rate that are left after so many ticks.
static int64_t share_kept(int64_t drag, int64_t age) {
    int64_t kept = 1 << DRAG_BITS;
    for (; drag > 0 && age > 0; age--)
        kept -= shift_rounding(kept * drag, DRAG_BITS);
    return kept;
}

static inline guess predict_rate(const compact_body *known, int axis, int64_t kept) {
    int64_t fine = (int64_t)known->rate[axis] * (1 << LEAN_BITS) + known->rate_lean[axis];
    return guess_of(shift_rounding(fine * kept, DRAG_BITS));
}

// How far the body would go had its rate changed evenly to `rate`, each tick moving it by its new rate.
static inline guess predict_travel(const compact_scale *scale, const compact_body *known, int axis,
                                   guess rate, int64_t age) {
    int64_t before = age == 0 ? 0 : age - 1, after = age == 0 ? 0 : age + 1; // half ticks at each rate
    int64_t whole = (before * known->rate[axis] + after * rate.steps) * scale->gain[axis];
    int64_t part = (before * known->rate_lean[axis] + after * rate.lean) * scale->gain[axis];
    guess travel =
        guess_of(known->pose_lean[axis] + ((whole + (part >> LEAN_BITS)) >> (GAIN_BITS - LEAN_BITS)));
    return (guess){travel.steps, known->version == 1 ? 0 : travel.lean};
}

// Takes in an axis's record but for its pose. Returns whether both misses were near.
static inline bool learn(compact_body *known, int axis, guess rate, int64_t rate_miss, guess travel,
                         int64_t pose_miss) {
    known->rate[axis] = (int32_t)rate.steps;
    known->trend[axis] = (int32_t)rate_miss;
    if (!is_near(known, rate_miss) || !is_near(known, pose_miss))
        return false;
    // A body that is ahead of the guess is probably faster than it too.
    int lean = lean_after(known, travel, pose_miss, limits_for(known).pose),
        ahead = (int)pose_miss * (1 << LEAN_BITS) + lean - travel.lean;
    known->pose_lean[axis] = (int8_t)lean;
    known->rate_lean[axis] = (int8_t)clamp_lean(rate.lean + (ahead >> POSE_TO_RATE_BITS), MAX_LEAN);
    return true;
}

// A hit clears every lean, so feeds that met a body at different times come to agree and can share records.
static void finish_change(compact_body *known, bool near, uint64_t tick) {
    known->tick = tick;
    known->steady = (uint8_t)(near ? known->steady + (known->steady < MAX_STEADY) : 0);
    if (!near) {
        memset(known->pose_lean, 0, sizeof known->pose_lean);
        memset(known->rate_lean, 0, sizeof known->rate_lean);
    }
}

static int64_t settle_pose(const compact_scale *scale, int axis, int64_t steps) {
    return axis == COMPACT_ANGLE ? compact_wrap(scale, steps) : steps;
}

static int64_t accept_pose(bit_reader *in, const compact_scale *scale, int axis, int64_t steps) {
    return bits_bounded(in, settle_pose(scale, axis, steps), MAX_DISTANCE * scale->pose_steps[axis]);
}

// Whether the body has more state than compact_body_begin gives.
static bool has_history(const compact_body *body, uint64_t tick) {
    bool any = age_of(body, tick) > 0 || body->steady != 1;
    for (int axis = 0; axis < COMPACT_AXES; axis++)
        any |= body->trend[axis] || body->rate_lean[axis] || body->pose_lean[axis];
    return any;
}

static void write_drag_and_leans(bit_writer *out, const compact_body *body, bool with_history) {
    bool has_drag = body->drag[COMPACT_X] || body->drag[COMPACT_ANGLE];
    bits_put(out, has_drag, 1);
    if (has_drag) {
        bits_put_code(out, body->drag[COMPACT_X], DRAG_ORDER);
        bits_put_code(out, body->drag[COMPACT_ANGLE], DRAG_ORDER);
    }
    if (with_history)
        bits_put_code(out, body->steady, 0);
    for (int axis = 0; with_history && body->steady && axis < COMPACT_AXES; axis++) {
        bits_put_signed(out, body->rate_lean[axis], LEAN_ORDER);
        bits_put_signed(out, body->pose_lean[axis], LEAN_ORDER);
    }
}

void compact_body_write_whole(bit_writer *out, const compact_body *body, uint64_t tick) {
    bool first = body->version == 1, with_history = first || has_history(body, tick);
    bits_put(out, body->asleep, 1);
    if (!first)
        bits_put(out, with_history, 1);
    if (with_history)
        bits_put_code(out, (uint64_t)age_of(body, tick), 0);
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        if (!first)
            bits_put(out, body->rate[axis] != 0, 1);
        if (first || body->rate[axis] != 0)
            bits_put_signed(out, body->rate[axis], first ? 0 : WHOLE_ORDER);
        bits_put_signed(out, body->pose[axis], first ? FIRST_WHOLE_ORDER : WHOLE_ORDER);
        if (with_history)
            bits_put_signed(out, body->trend[axis], 0);
    }
    if (!first)
        write_drag_and_leans(out, body, with_history);
}

static int64_t read_up_to(bit_reader *in, unsigned order, int64_t most) {
    return bits_bounded(in, (int64_t)bits_get_code(in, order), most);
}

static void read_drag_and_leans(bit_reader *in, compact_body *body, bool with_history) {
    if (bits_get(in, 1)) {
        body->drag[COMPACT_X] = body->drag[COMPACT_Y] = (uint16_t)read_up_to(in, DRAG_ORDER, UINT16_MAX);
        body->drag[COMPACT_ANGLE] = (uint16_t)read_up_to(in, DRAG_ORDER, UINT16_MAX);
    }
    body->steady = (uint8_t)(with_history ? read_up_to(in, 0, MAX_STEADY) : 1);
    for (int axis = 0; with_history && body->steady && axis < COMPACT_AXES; axis++) {
        body->rate_lean[axis] = (int8_t)bits_bounded(in, bits_get_signed(in, LEAN_ORDER), MAX_LEAN);
        body->pose_lean[axis] = (int8_t)bits_bounded(in, bits_get_signed(in, LEAN_ORDER), MAX_LEAN);
    }
}

void compact_body_read_whole(bit_reader *in, const compact_scale *scale, compact_body *body, uint64_t tick) {
    *body = (compact_body){.version = body->version, .asleep = bits_get(in, 1), .tick = tick};
    bool first = body->version == 1, with_history = first || bits_get(in, 1);
    if (with_history)
        body->tick -= (uint64_t)read_up_to(in, 0, MAX_AGE);
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        int64_t max_rate = MAX_RATE * scale->rate_steps[axis];
        if (first || bits_get(in, 1))
            body->rate[axis] =
                (int32_t)bits_bounded(in, bits_get_signed(in, first ? 0 : WHOLE_ORDER), max_rate);
        body->pose[axis] =
            accept_pose(in, scale, axis, bits_get_signed(in, first ? FIRST_WHOLE_ORDER : WHOLE_ORDER));
        if (with_history)
            body->trend[axis] = (int32_t)bits_bounded(in, bits_get_signed(in, 0), 2 * max_rate);
    }
    if (!first)
        read_drag_and_leans(in, body, with_history);
}

// How a body departs from its prediction, oriented. The first miss of each rate is without its trend.
typedef struct {
    int64_t rate[2][COMPACT_AXES], pose[COMPACT_AXES];
    int pose_lean[COMPACT_AXES]; // of the guess
} misses;

static inline int pose_code(const mode *chosen, int axis, int lean) {
    int code = chosen->pose_code[axis == COMPACT_ANGLE];
    return code != IF_IN_DOUBT ? code : abs(lean) >= DOUBTFUL_LEAN ? ONE_BIT : NO_BITS;
}

static inline unsigned size_of_miss(int64_t miss, int code) {
    const unsigned impossible = 1000, width = code == ONE_BIT;
    return code >= 0 ? bits_signed_size(miss, (unsigned)code) : (uint64_t)miss <= width ? width : impossible;
}

// It is unrolled for each table, which makes constants of the codes.
__attribute__((always_inline)) static inline unsigned cheapest_of(const mode_table *table,
                                                                  const misses *missed) {
    unsigned best = 0, least = UINT32_MAX;
#pragma GCC unroll 7
    for (unsigned i = 0; i < table->count; i++) {
        const mode *each = &table->modes[i];
        unsigned size = i;
#pragma GCC unroll 3
        for (int axis = 0; axis < COMPACT_AXES; axis++)
            size += size_of_miss(missed->rate[each->follows_trend][axis],
                                 each->rate_code[axis == COMPACT_ANGLE]) +
                    size_of_miss(missed->pose[axis], pose_code(each, axis, missed->pose_lean[axis]));
        best = size < least ? i : best;
        least = size < least ? size : least;
    }
    return best;
}

static unsigned choose_mode(const mode_table *table, const misses *missed) {
    if (table != &steady_modes)
        return table == &first_modes ? cheapest_of(&first_modes, missed)
                                     : cheapest_of(&unsteady_modes, missed);
    // Most records fit one of the first three, and need no search.
    const int64_t *rate = missed->rate[false], *pose = missed->pose;
    uint64_t rates = (uint64_t)(rate[0] | rate[1] | rate[2]), poses = (uint64_t)(pose[0] | pose[1] | pose[2]);
    if ((rates | poses) > 1)
        return cheapest_of(&steady_modes, missed);
    bool surprised = rates != 0;
    for (int axis = 0; poses && axis < COMPACT_AXES; axis++)
        surprised |= pose[axis] && abs(missed->pose_lean[axis]) < DOUBTFUL_LEAN;
    return surprised ? 2 : (unsigned)poses;
}

static inline void write_miss(bit_writer *out, int64_t miss, int code) {
    if (code >= 0)
        bits_put_signed(out, miss, (unsigned)code);
    else if (code == ONE_BIT)
        bits_put(out, (uint64_t)miss, 1);
}

static int64_t read_miss(bit_reader *in, int code) {
    return code >= 0 ? bits_get_signed(in, (unsigned)code) : code == ONE_BIT ? (int64_t)bits_get(in, 1) : 0;
}

void compact_body_write_change(bit_writer *out, const compact_scale *scale, compact_body *known,
                               const compact_body *now) {
    const mode_table *table = modes_for(known);
    int64_t age = age_of(known, now->tick);
    int64_t kept[2] = {share_kept(known->drag[COMPACT_X], age), share_kept(known->drag[COMPACT_ANGLE], age)};
    misses missed;
    bool near = true;
#pragma GCC unroll 3
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        guess expected = predict_rate(known, axis, kept[axis == COMPACT_ANGLE]);
        int64_t rate_miss = now->rate[axis] - expected.steps;
        guess rate = {now->rate[axis], lean_after(known, expected, rate_miss, limits_for(known).rate)};
        guess travel = predict_travel(scale, known, axis, rate, age);
        int64_t pose_miss = settle_pose(scale, axis, now->pose[axis] - known->pose[axis] - travel.steps);
        missed.rate[false][axis] = oriented(expected, rate_miss);
        missed.rate[true][axis] = oriented(expected, rate_miss - known->trend[axis]);
        missed.pose[axis] = oriented(travel, pose_miss);
        missed.pose_lean[axis] = travel.lean;
        known->pose[axis] = now->pose[axis];
        near &= learn(known, axis, rate, rate_miss, travel, pose_miss);
    }
    finish_change(known, near, now->tick);

    if (now->asleep != known->asleep)
        bits_put(out, 1, table->count + 1);
    known->asleep = now->asleep;
    unsigned index = choose_mode(table, &missed);
    const mode *chosen = &table->modes[index];
    bits_put(out, 1, index + 1);
#pragma GCC unroll 3
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        write_miss(out, missed.rate[chosen->follows_trend][axis], chosen->rate_code[axis == COMPACT_ANGLE]);
        write_miss(out, missed.pose[axis], pose_code(chosen, axis, missed.pose_lean[axis]));
    }
}

static const mode *read_mode(bit_reader *in, compact_body *known) {
    const mode_table *table = modes_for(known);
    unsigned index = bits_get_zeros(in, table->count);
    if (index == table->count) {
        known->asleep = !known->asleep;
        index = bits_get_zeros(in, table->count - 1);
    }
    return &table->modes[index];
}

void compact_body_read_change(bit_reader *in, const compact_scale *scale, compact_body *known,
                              uint64_t tick) {
    int64_t age = age_of(known, tick);
    int64_t kept[2] = {share_kept(known->drag[COMPACT_X], age), share_kept(known->drag[COMPACT_ANGLE], age)};
    const mode *chosen = read_mode(in, known);
    bool near = true;
    for (int axis = 0; axis < COMPACT_AXES; axis++) {
        guess expected = predict_rate(known, axis, kept[axis == COMPACT_ANGLE]);
        int64_t steps = expected.steps + (chosen->follows_trend ? known->trend[axis] : 0) +
                        oriented(expected, read_miss(in, chosen->rate_code[axis == COMPACT_ANGLE]));
        steps = bits_bounded(in, steps, MAX_RATE * scale->rate_steps[axis]);
        int64_t rate_miss = steps - expected.steps;
        guess rate = {steps, lean_after(known, expected, rate_miss, limits_for(known).rate)};
        guess travel = predict_travel(scale, known, axis, rate, age);
        int64_t pose_miss = oriented(travel, read_miss(in, pose_code(chosen, axis, travel.lean)));
        known->pose[axis] = accept_pose(in, scale, axis, known->pose[axis] + travel.steps + pose_miss);
        near &= learn(known, axis, rate, rate_miss, travel, pose_miss);
    }
    finish_change(known, near, tick);
}
