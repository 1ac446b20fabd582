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
    bool sticks = self->locked && fabs(velocity.x) < HOLDING_SPEED;
    vec2 firm = vec2_scale(self->stiffness, share);
    response.slope.x = sticks ? 1 / self->give : firm.x / (scale.x + self->give * firm.x);
    response.slope.y = firm.y / (scale.y + self->give * firm.y);
    response.base =
        vec2_of(response.slope.x * self->give * last_force.x, response.slope.y * self->give * last_force.y);
    return response;
}

vec2 tyre_force(const tyre_response *response, vec2 velocity, double tread_speed) {
    return vec2_of(response->base.x + response->slope.x * (tread_speed - velocity.x),
                   response->base.y - response->slope.y * velocity.y);
}
