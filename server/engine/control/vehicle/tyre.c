#include "tyre.h"

// Slip is a ratio of speeds. These keep it finite near rest, in m/s.
#define DRIVEN_OFFSET 0.1
#define ROLLING_FLOOR 4.0
#define LATERAL_OFFSET 1.0

#define HOLDING_SPEED 0.2 // m/s below which a locked tyre sticks instead of creeping

// Of the force that the stiffness alone would give, the share that the tyre does. `demand` is that
// force over the limit. The force then rises smoothly to the limit, and reaches it at a demand of 3.
static double saturation(double demand) {
    return demand < 3 ? 1 - demand / 3 + demand * demand / 27 : 1 / demand;
}

tyre_response tyre_linearise(const tyre *self, vec2 velocity, double tread_speed, vec2 last_force) {
    double fastest = greater(fabs(velocity.x), fabs(tread_speed));
    vec2 scale = {self->driven ? fastest + DRIVEN_OFFSET : greater(fastest, ROLLING_FLOOR),
                  fabs(velocity.x) + LATERAL_OFFSET};
    tyre_response response = {.slip = {(tread_speed - velocity.x) / scale.x, velocity.y / scale.y}};
    if (self->limit <= 0)
        return response;

    vec2 linear = {self->stiffness.x * response.slip.x, self->stiffness.y * response.slip.y};
    double share = saturation(vec2_length(linear) / self->limit);
    vec2 firm = vec2_scale(self->stiffness, share);
    response.slope =
        vec2_of(firm.x / (scale.x + self->give * firm.x), firm.y / (scale.y + self->give * firm.y));
    response.base =
        vec2_scale(vec2_of(response.slope.x * last_force.x, response.slope.y * last_force.y), self->give);

    // To stick is to give whatever force stops it. Any more than the grip would wrench the brake open.
    if (self->locked && fabs(velocity.x) < HOLDING_SPEED) {
        double needed = last_force.x - velocity.x / self->give;
        bool holds = fabs(needed) <= self->limit;
        response.slope.x = holds ? 1 / self->give : 0;
        response.base.x = holds ? last_force.x : copysign(self->limit, needed);
    }
    return response;
}

vec2 tyre_force(const tyre_response *response, vec2 velocity, double tread_speed) {
    return vec2_of(response->base.x + response->slope.x * (tread_speed - velocity.x),
                   response->base.y - response->slope.y * velocity.y);
}
