// The records of a compact snapshot, for both ends. docs/compact.md is the specification.
//
// Each end keeps the same integers for a body, and a record says how far the truth, rounded, is from
// what those predict. So nothing is lost beyond that one rounding, however long the stream.

#pragma once

#include "arena.h"
#include "bits.h"
#include "schema.h"

// Every version gives a client the same integers. A later one takes fewer bits to do so.
enum { COMPACT_NEWEST = 2 };

enum { COMPACT_MAX_STEPS = 65536, COMPACT_MIN_ANGLE_STEPS = 4 };

// As in the schema's Precision.
typedef struct {
    uint32_t position, angle, velocity, angular_velocity;
} compact_steps;

pb_precision compact_steps_describe(compact_steps steps);

// A body has three of pose, and the rate of each in the same order.
enum { COMPACT_X, COMPACT_Y, COMPACT_ANGLE, COMPACT_AXES };

typedef struct {
    uint32_t tick_rate;
    int64_t pose_steps[COMPACT_AXES], rate_steps[COMPACT_AXES];
    int64_t gain[COMPACT_AXES]; // steps of pose that one of rate makes in half a tick, times 65,536
} compact_scale;

// Returns false if something is out of range.
bool compact_scale_init(compact_scale *self, compact_steps steps, uint32_t tick_rate);

// Into steps and back. An angle comes back within -π to π.
int64_t compact_round_angle(const compact_scale *scale, double angle);
double compact_expand_angle(const compact_scale *scale, int64_t steps);

// The same angle, or change of angle, within half a turn of zero.
int64_t compact_wrap(const compact_scale *scale, int64_t steps);

// Bodies

typedef struct {
    double pose[COMPACT_AXES], rate[COMPACT_AXES];
    bool asleep;
} compact_sample;

// It has no padding, so that two can be compared as bytes.
typedef struct {
    int64_t pose[COMPACT_AXES];
    int32_t rate[COMPACT_AXES];
    int32_t trend[COMPACT_AXES]; // how the last record changed each rate, apart from drag
    uint16_t version;            // of the stream that it is in

    // These stay zero in version 1. A lean is a guess at what rounding took away, in 256ths of a step.
    uint16_t drag[COMPACT_AXES]; // 65,536ths of the rate that a tick takes; the same for x and y
    int8_t pose_lean[COMPACT_AXES], rate_lean[COMPACT_AXES];
    uint8_t steady; // records in a row, up to 16, that missed no prediction by more than a step

    bool asleep;
    uint64_t tick; // of the last record
} compact_body;

compact_body compact_body_round(const compact_scale *scale, const compact_sample *sample, uint64_t tick);
compact_sample compact_body_expand(const compact_scale *scale, const compact_body *body);

// Makes a body that has just been rounded ready for its first record. The dampings are in 1/s.
void compact_body_begin(const compact_scale *scale, compact_body *body, uint32_t version,
                        double linear_damping, double angular_damping);

// Whether the sample would round to anything else. It is quick to find that a moving body does.
bool compact_body_differs(const compact_scale *scale, const compact_body *known,
                          const compact_sample *sample);

// `tick` is the snapshot's. A change also brings `known` up to date. Readers report through `in`, and the
// body that they are given must have its version.
void compact_body_write_whole(bit_writer *out, const compact_body *body, uint64_t tick);
void compact_body_read_whole(bit_reader *in, const compact_scale *scale, compact_body *body, uint64_t tick);
void compact_body_write_change(bit_writer *out, const compact_scale *scale, compact_body *known,
                               const compact_body *now);
void compact_body_read_change(bit_reader *in, const compact_scale *scale, compact_body *known, uint64_t tick);

// The roster, which starts a stream of version 2. It stands for a snapshot's `removed_bodies`, `left_bodies`
// and those of its `added_instances` that have no name. Unless the snapshot is full, it has its `tick` too.

// Takes the tick and the two lists of ids out of the snapshot.
void compact_roster_write(bit_writer *out, pb_snapshot *snapshot, uint64_t last_tick,
                          const pb_instance *instances, size_t count);

// Adds to the snapshot's lists, which then last as long as `memory`.
void compact_roster_read(bit_reader *in, pb_snapshot *snapshot, uint64_t last_tick, arena *memory);

// Vehicles. A chassis's record is followed by one of these.

enum { COMPACT_WHEELS = 4, COMPACT_VEHICLE_VALUES = 4 + 6 * COMPACT_WHEELS };

typedef struct {
    int64_t value[COMPACT_VEHICLE_VALUES], trend[COMPACT_VEHICLE_VALUES];
} compact_vehicle;

// The state must have its four wheels.
void compact_vehicle_round(const compact_scale *scale, const pb_vehicle_state *state, compact_vehicle *out);
void compact_vehicle_expand(const compact_scale *scale, const compact_vehicle *vehicle,
                            pb_vehicle_state *out);
bool compact_vehicle_differs(const compact_vehicle *known, const compact_vehicle *now);

void compact_vehicle_write_whole(bit_writer *out, const compact_vehicle *vehicle);
void compact_vehicle_read_whole(bit_reader *in, const compact_scale *scale, compact_vehicle *vehicle);
void compact_vehicle_write_change(bit_writer *out, const compact_scale *scale, compact_vehicle *known,
                                  const compact_vehicle *now);
void compact_vehicle_read_change(bit_reader *in, const compact_scale *scale, compact_vehicle *known);
