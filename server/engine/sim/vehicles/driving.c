// Takes each vehicle through one tick.

#include "car.h"

// A wheel's force on a much lighter body would fling it away. These are shares of the vehicle's mass.
#define LEAST_GROUND_MASS 0.02 // The wheels pass through anything lighter.
#define FIRM_GROUND_MASS 0.25  // Anything lighter feels only its share of the force, and counts as still.

double driving_speed(const body *self) {
    const vehicle *model = &car_of(self)->model;
    return vec2_rotate(self->state->velocity, -self->state->angle).x - vehicle_ground_velocity(model).x;
}

// The chassis's axes in the world.
typedef struct {
    vec2 origin, x;
} frame;

static vec2 out_of(frame pose, vec2 v) {
    return vec2_add_scaled(vec2_scale(pose.x, v.x), vec2_left(pose.x), v.y);
}

static vec2 into(frame pose, vec2 v) {
    return vec2_of(vec2_dot(pose.x, v), vec2_cross(pose.x, v));
}

static vec2 place_of(frame pose, vec2 point) {
    return vec2_add(pose.origin, out_of(pose, point));
}

static double firmness(const body *ground, const vehicle *model) {
    return ground->type != PHYSICS_DYNAMIC
               ? 1
               : lesser(ground->mass->mass / (FIRM_GROUND_MASS * model->spec.chassis.mass), 1);
}

// Lowers an axle onto the world. Returns whether the ground under it has moved.
static bool find_ground(sim *world, body *self, frame pose, int left) {
    vehicle *model = &car_of(self)->model;
    const vehicle_spec *spec = &model->spec;
    wheel_ground before = model->wheels[left].ground,
                 now = {.jounce = -spec->suspension.droop, .normal = {0, 1}};
    vec2 top = vec2_add(vehicle_hub(model, left), vec2_of(0, spec->suspension.compression - before.jounce));
    physics_wheel probe = {.top = place_of(pose, top),
                           .down = out_of(pose, vec2_of(0, -1)),
                           .travel = spec->suspension.compression + spec->suspension.droop,
                           .radius = spec->wheels.radius,
                           .least_mass = LEAST_GROUND_MASS * spec->chassis.mass};
    physics_ground hit;
    bool found = physics_body_find_ground(world_physics(world), self->handle, &probe, &hit);
    const body *ground = found ? body_with_id(world, hit.tag) : NULL;
    if (ground) {
        now = (wheel_ground){.touching = true,
                             .grip = hit.grip,
                             .jounce = spec->suspension.compression - hit.distance,
                             .normal = into(pose, hit.normal)};
        if (ground->state->awake && firmness(ground, model) == 1) {
            vec2 contact = vec2_add_scaled(vec2_add_scaled(probe.top, probe.down, hit.distance), hit.normal,
                                           -probe.radius);
            now.velocity = into(pose, body_velocity_at(ground, contact));
        }
        car_of(self)->ground[left / 2] = hit.tag;
    }
    model->wheels[left].ground = model->wheels[left + 1].ground = now;
    return now.touching != before.touching || fabs(now.jounce - before.jounce) > 1e-3 ||
           vec2_length(now.velocity) > 0.01;
}

static bool feel_ground(sim *world, body *self, frame pose) {
    vehicle *model = &car_of(self)->model;
    if (model->spec.side_view) {
        bool front_moved = find_ground(world, self, pose, FRONT_LEFT);
        return find_ground(world, self, pose, REAR_LEFT) || front_moved;
    }
    for (int i = 0; self->state->awake && i < WHEEL_COUNT; i++)
        model->wheels[i].ground.grip =
            physics_world_grip_at(world_physics(world), place_of(pose, vehicle_hub(model, i)));
    return false;
}

static void press_ground(sim *world, const body *self, frame pose, bool wake) {
    const vehicle *model = &car_of(self)->model;
    for (int left = FRONT_LEFT; left < WHEEL_COUNT; left += 2) {
        const wheel *axle = &model->wheels[left];
        const body *ground =
            axle->ground.touching ? body_with_id(world, car_of(self)->ground[left / 2]) : NULL;
        if (!ground || ground->type != PHYSICS_DYNAMIC)
            continue;
        if (wake)
            physics_body_wake(world_physics(world), ground->handle);
        vec2 impulse = vec2_scale(out_of(pose, axle->push), -2 * world_dt(world) * firmness(ground, model));
        physics_body_apply_impulse(world_physics(world), ground->handle, impulse,
                                   place_of(pose, axle->contact));
    }
}

// Gravity, and whatever joints and contacts did in the last step, which they will probably do again.
// Without that the tyres could not hold a trailer still, or know that they are pushing at a wall.
static motion outside_acceleration(const sim *world, const body *self, vec2 gravity) {
    const car *own = car_of(self);
    if (!own->is_foreseen)
        return (motion){gravity, 0};
    double most = 2 * own->model.g; // More than that is a blow, and is over.
    vec2 pushed = vec2_scale(vec2_sub(self->state->velocity, own->foreseen.velocity), 1 / world_dt(world));
    double twisted = (self->state->angular_velocity - own->foreseen.spin) / world_dt(world);
    if (vec2_length(pushed) > most || fabs(twisted) * own->model.spec.chassis.wheelbase > 2 * most)
        return (motion){gravity, 0};
    return (motion){vec2_add(gravity, pushed), twisted};
}

static void drive(sim *world, body *self) {
    car *own = car_of(self);
    vehicle *model = &own->model;
    const physics_state *state = self->state;
    const steering *targets = steering_of(self);
    if (!targets->angular.base.active && !targets->linear.base.active)
        own->wanted = own->pedals;
    frame pose = {state->position, vec2_rotate(vec2_of(1, 0), state->angle)};
    bool ground_moved = feel_ground(world, self, pose), busy = !vehicle_is_still(model, own->wanted);
    if (busy || (ground_moved && !state->awake)) {
        physics_body_wake(world_physics(world), self->handle);
    } else if (!state->awake) {
        vehicle_match_speed(model, 0);
        own->is_foreseen = false;
        return;
    }

    vec2 gravity = vec2_scale(world_config_of(world)->physics.gravity, model->spec.side_view);
    motion outside = outside_acceleration(world, self, gravity);
    outside.velocity = into(pose, outside.velocity);
    motion change =
        vehicle_step(model, own->wanted, (motion){into(pose, state->velocity), state->angular_velocity},
                     outside, world_dt(world));
    change.velocity = out_of(pose, change.velocity);
    physics_body_accelerate(world_physics(world), self->handle, change.velocity, change.spin);
    own->foreseen =
        (motion){vec2_add_scaled(vec2_add(state->velocity, change.velocity), gravity, world_dt(world)),
                 state->angular_velocity + change.spin};
    own->is_foreseen = own->has_stepped = true;
    if (model->spec.side_view)
        press_ground(world, self, pose, busy || ground_moved);
}

bool driving_before_step(sim *world, behaviour *base) {
    if (!base->body->state->stopped)
        drive(world, base->body);
    return false;
}
