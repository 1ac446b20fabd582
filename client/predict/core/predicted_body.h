// One body in a frame of the prediction.

#pragma once

#include "detent.h"

// Draw a body `weight` of the way from its interpolated pose to this one.
typedef struct {
    uint32_t id;
    uint32_t replaces; // the id from predictor_spawn of which this body has taken the place, or 0
    double weight;     // above 0, and up to 1
    detent_pose pose;
    detent_wheel_pose wheels[DETENT_WHEEL_COUNT];
    bool has_wheels;
    bool hidden; // Do not draw it: it has ended in the prediction, which is ahead of the interpolated clock.
} predicted_body;
