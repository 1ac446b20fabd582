#include "suspension.h"

#define LEAN_TIME 0.1     // s for the body to settle on its springs
#define BUMP_RECOVERY 0.5 // m/s at most, at which a bump stop pushes back out
#define BUMP_STRENGTH 15  // resting loads at most; the chassis itself takes anything harder

enum { SUSPENSION_ITERATIONS = 6 };

void suspension_transfer_weight(vehicle *self, double dt) {
    double mass = self->spec.chassis.mass, height = self->spec.chassis.center_height;
    vec2 push = {0, 0};
    for (int i = 0; i < WHEEL_COUNT; i++)
        push = vec2_add(push, self->wheels[i].push);
    self->lean =
        vec2_add_scaled(self->lean, vec2_sub(vec2_scale(push, 1 / mass), self->lean), dt / (dt + LEAN_TIME));

    double rearwards = clamp(self->lean.x / self->g * height / self->spec.chassis.wheelbase, -0.5, 0.5);
    double rightwards = clamp(self->lean.y / self->g * height / self->spec.chassis.track, -0.5, 0.5);
    for (int i = 0; i < WHEEL_COUNT; i++) {
        double axle = 0.5 + (wheel_is_front(i) ? -rearwards : rearwards),
               side = 0.5 + (wheel_is_left(i) ? -rightwards : rightwards);
        self->wheels[i].load = mass * self->g * axle * side;
    }
}

// Returns one wheel's load, given how fast the ground would close on it with no load at all, and
// how much each newton slows that. Solving for the end of the tick is stable for any spring.
static double spring_load(const vehicle *self, const wheel_ground *ground, double closing, double give,
                          double dt) {
    double spring = self->spec.suspension.spring, tilt = ground->normal.y;
    double resting = self->spec.chassis.mass * self->g / WHEEL_COUNT;
    double firmness = (spring * dt + self->spec.suspension.damper) / tilt; // N per m/s of closing
    double sprung = (resting + spring * ground->jounce + firmness * closing) / (tilt + firmness * give);

    double room = (self->spec.suspension.compression - ground->jounce) / dt;
    double stopped = (closing - greater(room, -BUMP_RECOVERY) * tilt) / give;
    return clamp(greater(sprung, stopped), 0, BUMP_STRENGTH * resting);
}

void suspension_solve(vehicle *self, motion coasting, double dt) {
    double pair_per_mass = 2 * dt / self->spec.chassis.mass,
           pair_per_inertia = 2 * dt / self->spec.chassis.inertia;
    for (int i = 0; i < WHEEL_COUNT; i++) {
        wheel *each = &self->wheels[i];
        each->load = 0;
        each->contact = vec2_add_scaled(vehicle_hub(self, i), each->ground.normal, -self->spec.wheels.radius);
    }
    for (int turn = 0; turn < 2 * SUSPENSION_ITERATIONS; turn++) {
        wheel *axle = &self->wheels[turn % 2 ? REAR_LEFT : FRONT_LEFT]; // Its two wheels are alike.
        if (!axle->ground.touching)
            continue;
        vec2 normal = axle->ground.normal;
        double lever = vec2_cross(axle->contact, normal),
               give = pair_per_mass + pair_per_inertia * lever * lever;
        double closing =
            vec2_dot(vec2_sub(axle->ground.velocity, coasting.velocity), normal) - coasting.spin * lever;
        double added = spring_load(self, &axle->ground, closing + give * axle->load, give, dt) - axle->load;
        coasting.velocity = vec2_add_scaled(coasting.velocity, normal, added * pair_per_mass);
        coasting.spin += added * pair_per_inertia * lever;
        axle[0].load = axle[1].load += added;
    }
}
