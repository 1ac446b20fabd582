// The parts that requests are built from.

#pragma once

#include "raw.h"

// These set an optional field, unless the value is zero or the pointer NULL.
#define SET_IF_NONZERO(message, field, value) ((value) != 0 ? (void)PB_SET(message, field, value) : (void)0)
#define SET_IF_GIVEN(message, field, pointer) ((pointer) ? (void)PB_SET(message, field, *(pointer)) : (void)0)

// These fill in storage that the caller supplies, and return it or NULL for "absent".
pb_ref *build_ref(pb_ref *out, detent_ref ref);
pb_vec2 *build_vec2(pb_vec2 *out, const detent_vec2 *vector);
pb_vec2 *build_direction(pb_vec2 *out, detent_vec2 direction); // (0, 0) is absent
pb_drive *build_drive(pb_drive *out, pb_ref *body, const detent_controls *controls);
pb_shift_gear *build_shift(pb_shift_gear *out, pb_ref *body, const detent_shift *shift);
pb_limits *build_limits(pb_limits *out, const detent_limits *limits);
pb_filter *build_filter(pb_filter *out, const detent_filter *filter);

// The two commonest, in storage that lasts until the end of the block.
#define REF(given) build_ref(PB_NEW(ref), given)
#define VEC2(given) build_vec2(PB_NEW(vec2), given)
