#include "compact.h"

#include "alloc.h"

#include <math.h>
#include <string.h>

#define MAX_VALUE (INT64_C(1) << 40) // steps

typedef enum { COUNT, FLAG, LENGTH, ANGLE, ANGULAR_SPEED } unit;

typedef struct {
    size_t offset;
    unit unit;
    bool follows_trend;
} quantity;

static const quantity vehicle_quantities[] = {
    {offsetof(pb_vehicle_state, gear), COUNT, false},
    {offsetof(pb_vehicle_state, target_gear), COUNT, false},
    {offsetof(pb_vehicle_state, automatic), FLAG, false},
    {offsetof(pb_vehicle_state, engine_speed), ANGULAR_SPEED, true},
};

static const quantity wheel_quantities[] = {
    {offsetof(pb_wheel_pose, x), LENGTH, false},      {offsetof(pb_wheel_pose, y), LENGTH, false},
    {offsetof(pb_wheel_pose, jounce), LENGTH, false}, {offsetof(pb_wheel_pose, steer), ANGLE, false},
    {offsetof(pb_wheel_pose, roll), ANGLE, true},     {offsetof(pb_wheel_pose, grounded), FLAG, false},
};

enum { OWN = COUNT_OF(vehicle_quantities), PER_WHEEL = COUNT_OF(wheel_quantities) };

_Static_assert(OWN + PER_WHEEL * COMPACT_WHEELS == COMPACT_VEHICLE_VALUES, "one value for each quantity");

static const quantity *quantity_at(int index) {
    return index < OWN ? &vehicle_quantities[index] : &wheel_quantities[(index - OWN) % PER_WHEEL];
}

static void *field_at(const pb_vehicle_state *state, int index) {
    char *owner = index < OWN ? (char *)state : (char *)state->wheels[(index - OWN) / PER_WHEEL];
    return owner + quantity_at(index)->offset;
}

static double steps_per_unit(const compact_scale *scale, unit kind) {
    return (double)(kind == LENGTH ? scale->pose_steps[COMPACT_X] : scale->rate_steps[COMPACT_ANGLE]);
}

void compact_vehicle_round(const compact_scale *scale, const pb_vehicle_state *state, compact_vehicle *out) {
    for (int i = 0; i < COMPACT_VEHICLE_VALUES; i++) {
        const void *field = field_at(state, i);
        unit kind = quantity_at(i)->unit;
        out->trend[i] = 0;
        out->value[i] = kind == COUNT || kind == FLAG ? *(const int32_t *)field
                        : kind == ANGLE               ? compact_round_angle(scale, *(const float *)field)
                                        : llrint(*(const float *)field * steps_per_unit(scale, kind));
    }
}

void compact_vehicle_expand(const compact_scale *scale, const compact_vehicle *vehicle,
                            pb_vehicle_state *out) {
    for (int i = 0; i < COMPACT_VEHICLE_VALUES; i++) {
        void *field = field_at(out, i);
        unit kind = quantity_at(i)->unit;
        if (kind == COUNT || kind == FLAG)
            *(int32_t *)field = (int32_t)vehicle->value[i];
        else
            *(float *)field =
                (float)(kind == ANGLE ? compact_expand_angle(scale, vehicle->value[i])
                                      : (double)vehicle->value[i] / steps_per_unit(scale, kind));
    }
}

bool compact_vehicle_differs(const compact_vehicle *known, const compact_vehicle *now) {
    return memcmp(known->value, now->value, sizeof now->value) != 0;
}

static int64_t settle(const compact_scale *scale, int index, int64_t steps) {
    return quantity_at(index)->unit == ANGLE ? compact_wrap(scale, steps) : steps;
}

static void move_to(compact_vehicle *known, int index, int64_t value) {
    known->trend[index] = quantity_at(index)->follows_trend ? value - known->value[index] : 0;
    known->value[index] = value;
}

void compact_vehicle_write_whole(bit_writer *out, const compact_vehicle *vehicle) {
    for (int i = 0; i < COMPACT_VEHICLE_VALUES; i++) {
        bits_put_signed(out, vehicle->value[i], 0);
        if (quantity_at(i)->follows_trend)
            bits_put_signed(out, vehicle->trend[i], 0);
    }
}

void compact_vehicle_read_whole(bit_reader *in, const compact_scale *scale, compact_vehicle *vehicle) {
    for (int i = 0; i < COMPACT_VEHICLE_VALUES; i++) {
        vehicle->value[i] = bits_bounded(in, settle(scale, i, bits_get_signed(in, 0)), MAX_VALUE);
        vehicle->trend[i] =
            quantity_at(i)->follows_trend ? bits_bounded(in, bits_get_signed(in, 0), 2 * MAX_VALUE) : 0;
    }
}

void compact_vehicle_write_change(bit_writer *out, const compact_scale *scale, compact_vehicle *known,
                                  const compact_vehicle *now) {
    bool differs = compact_vehicle_differs(known, now);
    bits_put(out, differs, 1);
    for (int i = 0; differs && i < COMPACT_VEHICLE_VALUES; i++) {
        bits_put_signed(out, settle(scale, i, now->value[i] - known->value[i] - known->trend[i]), 0);
        move_to(known, i, now->value[i]);
    }
}

void compact_vehicle_read_change(bit_reader *in, const compact_scale *scale, compact_vehicle *known) {
    bool differs = bits_get(in, 1);
    for (int i = 0; differs && i < COMPACT_VEHICLE_VALUES; i++) {
        int64_t value = known->value[i] + known->trend[i] + bits_get_signed(in, 0);
        move_to(known, i, bits_bounded(in, settle(scale, i, value), MAX_VALUE));
    }
}
