// The commands that make, move and destroy bodies.

#include "world.h"

#include "checks.h"
#include "message.h"

#include <string.h>

bool body_refuse(const body *self, const char *path, const char *because, fault *why) {
    const sim_entity *entity = &self->entity;
    if (entity->name[0])
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, path, "body \"%s\" %s", entity->name, because);
    return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, path, "body %u %s", entity->id, because);
}

vec2 body_to_local(const body *self, vec2 point) {
    return vec2_rotate(vec2_sub(point, self->state->position), -self->state->angle);
}

vec2 body_to_world(const body *self, vec2 point) {
    return vec2_add(self->state->position, vec2_rotate(point, self->state->angle));
}

vec2 body_velocity_at(const body *self, vec2 point) {
    vec2 arm = vec2_sub(point, body_to_world(self, self->mass->center));
    return vec2_add_scaled(self->state->velocity, vec2_left(arm), self->state->angular_velocity);
}

static bool check_state(const sim *world, const pb_vec2 *position, double angle, const pb_vec2 *velocity,
                        double angular_velocity, fault *why) {
    uint32_t tick_rate = world->settings.tick_rate;
    return check_vec2(position, MAX_COORDINATE, "position", why) && check_angle(angle, "angle", why) &&
           check_speed(vec2_length(vec2_from(velocity)), tick_rate, "velocity", why) &&
           check_angular_speed(angular_velocity, tick_rate, "angularVelocity", why);
}

static bool check_can_move(physics_body_type type, bool fixed_rotation, const physics_state *state,
                           fault *why) {
    if (type == PHYSICS_STATIC && (state->velocity.x != 0 || state->velocity.y != 0))
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "velocity", "must be zero for a static body");
    if ((type == PHYSICS_STATIC || fixed_rotation) && state->angular_velocity != 0)
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "angularVelocity",
                         "must be zero for a body that cannot rotate");
    return true;
}

static bool check_in_bounds(const sim *world, vec2 position, fault *why) {
    box2 box = world->physics_def.bounds;
    return box2_contains(box, position) ||
           fault_invalid(why, "position",
                         "must be within the world's bounds, (%g, %g) to (%g, %g), got (%g, %g)", box.lower.x,
                         box.lower.y, box.upper.x, box.upper.y, position.x, position.y);
}

static bool check_mass(const physics_body_def *def, fault *why) {
    const physics_mass *mass = &def->mass;
    if (def->shape_count == 0)
        return fault_invalid(why, "shapes", "a dynamic body needs a shape, to give it mass");
    if (mass->mass == 0)
        return fault_invalid(why, "shapes[0].density",
                             "a dynamic body needs a shape whose density is above zero");
    // Box2D takes the centre's share off the inertia in single precision, and asserts that some is left.
    if (mass->mass * vec2_dot(mass->center, mass->center) > 1e6 * mass->inertia)
        return fault_invalid(why, "shapes",
                             "the centre of mass is too far from the body's origin for its size");
    return true;
}

// The result points into `world->shapes`.
static bool read_body(sim *world, const pb_body *source, physics_body_def *def, fault *why) {
    static const physics_body_type types[] = {[PB_BODY_TYPE_DYNAMIC] = PHYSICS_DYNAMIC,
                                              [PB_BODY_TYPE_STATIC] = PHYSICS_STATIC,
                                              [PB_BODY_TYPE_KINEMATIC] = PHYSICS_KINEMATIC};
    if (!shapes_read(&world->shapes, source, why))
        return false;
    *def = (physics_body_def){
        .type = types[source->type],
        .state = {vec2_from(source->position), source->angle, vec2_from(source->velocity),
                  source->angular_velocity, .awake = true},
        .linear_damping = source->linear_damping,
        .angular_damping = source->angular_damping,
        .gravity_scale = PB_GET(source, gravity_scale, 1),
        .fixed_rotation = source->fixed_rotation,
        .bullet = source->bullet,
        .allow_sleep = PB_GET(source, allow_sleep, true),
        .shapes = world->shapes.defs.items,
        .shape_count = world->shapes.defs.count,
        .points = world->shapes.points.items,
    };
    if (strlen(source->user_data) > MAX_USER_DATA)
        return fault_invalid(why, "userData", "must be at most %d bytes long, got %zu", MAX_USER_DATA,
                             strlen(source->user_data));
    if (source->seat && def->type == PHYSICS_STATIC)
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "seat", "a static body cannot be a seat");
    return sim_check_name(source->name, "name", why) &&
           check_state(world, source->position, source->angle, source->velocity, source->angular_velocity,
                       why) &&
           check_can_move(def->type, def->fixed_rotation, &def->state, why) &&
           check_range(def->linear_damping, 0, MAX_DAMPING, "linearDamping", why) &&
           check_range(def->angular_damping, 0, MAX_DAMPING, "angularDamping", why) &&
           check_range(def->gravity_scale, -MAX_GRAVITY_SCALE, MAX_GRAVITY_SCALE, "gravityScale", why);
}

bool bodies_read(sim *world, const pb_body *source, const body_extras *extras, physics_body_def *def,
                 fault *why) {
    if (!read_body(world, source, def, why))
        return false;
    def->mass = extras ? extras->mass : physics_weigh(def);
    return def->type != PHYSICS_DYNAMIC || check_mass(def, why);
}

static vec2 core_of(const physics_body_def *def) {
    vec2 sum = {0};
    for (size_t i = 0; def->shape_count > 0 && i < def->shapes[0].point_count; i++)
        sum = vec2_add_scaled(sum, def->points[i], 1 / (double)def->shapes[0].point_count);
    return sum;
}

void bodies_describe(sim *world, body *self, const pb_body *source, pb_vehicle *as_vehicle) {
    pb_vec2 center = vec2_to_message(self->mass->center);
    pb_body_info info = PB_BODY_INFO_INIT;
    info.id = self->entity.id;
    info.body = (pb_body *)source;
    info.mass = self->mass->mass;
    info.inertia = self->mass->inertia;
    info.center_of_mass = &center;
    info.vehicle = as_vehicle;
    buffer *bytes = &self->entity.description;
    world->description_bytes -= bytes->size;
    bytes->size = 0;
    message_encode(bytes, &info.base);
    world->description_bytes += bytes->size;
}

bool bodies_spawn(sim *world, const command *order, fault *why) {
    return bodies_spawn_with(world, order, NULL, why);
}

bool bodies_spawn_with(sim *world, const command *order, const body_extras *extras, fault *why) {
    const pb_body *source = order->request;
    physics_body_def def;
    if (!bodies_read(world, source, extras, &def, why))
        return false;
    if (order->resumed)
        def.state = *order->resumed;
    else if (!check_in_bounds(world, def.state.position, why))
        return false;
    body draft = {.type = def.type,
                  .fixed_rotation = def.fixed_rotation,
                  .seat = source->seat,
                  .parts = world->shapes.parts,
                  .core = core_of(&def)};
    if (!targets_read_own_limits(world, source->limits, &draft.own_linear, &draft.own_angular, why))
        return fault_within(why, "limits");
    if (order->rehearsal)
        return true;
    if (!capacity_check_body(world, order, why) ||
        (!order->trusted &&
         !capacity_check_pile(world, &draft, &def.state, def.mass.center, "position", why)))
        return false;

    body *self = alloc(sizeof *self);
    *self = draft;
    registry_add(&world->bodies, &self->entity, source->name);
    def.tag = self->entity.id;
    self->handle = physics_body_create(world->physics, &def);
    self->state = physics_body_state(world->physics, self->handle);
    self->mass = physics_body_mass(world->physics, self->handle);
    bodies_describe(world, self, source, extras ? extras->vehicle : NULL);

    capacity_count_spawn(world);
    world->seats += self->seat;
    world->parts += self->parts;
    order->reply->result_case = PB_REPLY_RESULT_BODY_ID;
    order->reply->body_id = self->entity.id;
    return true;
}

void bodies_remove(sim *world, body *self) {
    targets_forget_body(world, self);
    pendulums_forget_body(world, self);
    vehicles_forget_body(world, self);
    joints_destroy_attached(world, self);
    physics_body_destroy(world->physics, self->handle);
    world->seats -= self->seat;
    world->parts -= self->parts;
    world->description_bytes -= self->entity.description.size;
    registry_remove(&world->bodies, &self->entity);
    free(self->attached.items);
    free(self);
}

bool bodies_destroy(sim *world, const command *order, fault *why) {
    const pb_destroy_body *request = order->request;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    body *self = body_find(world, request->body, "body", why);
    if (self)
        bodies_remove(world, self);
    return self != NULL;
}

bool bodies_teleport(sim *world, const command *order, fault *why) {
    const pb_teleport *request = order->request;
    if (!check_state(world, request->position, PB_GET(request, angle, 0), request->velocity,
                     PB_GET(request, angular_velocity, 0), why) ||
        (request->position && !check_in_bounds(world, vec2_from(request->position), why)))
        return false;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    body *self = body_find(world, request->body, "body", why);
    if (!self)
        return false;

    if (self->pendulum && self->type == PHYSICS_KINEMATIC)
        return body_refuse(self, "body", "is a driven pendulum's bob, so nothing else can move it", why);

    const physics_state *now = self->state;
    physics_state next = {.position = request->position ? vec2_from(request->position) : now->position,
                          .angle = PB_GET(request, angle, now->angle),
                          .velocity = request->velocity ? vec2_from(request->velocity) : now->velocity,
                          .angular_velocity = PB_GET(request, angular_velocity, now->angular_velocity)};
    if (!check_can_move(self->type, self->fixed_rotation, &next, why) ||
        (request->position && !capacity_check_pile(world, self, &next, self->mass->center, "position", why)))
        return false;

    if (request->position || PB_HAS(request, angle))
        physics_body_move(world->physics, self->handle, next.position, next.angle);
    physics_body_set_velocity(world->physics, self->handle, next.velocity, next.angular_velocity);
    vehicles_notice_jump(self, request->velocity != NULL);
    return true;
}

bool bodies_apply_impulse(sim *world, const command *order, fault *why) {
    const pb_apply_impulse *request = order->request;
    if (!check_vec2(request->impulse, MAX_LIMIT, "impulse", why) ||
        !check_vec2(request->point, MAX_COORDINATE, "point", why) ||
        !check_range(request->angular_impulse, -MAX_LIMIT, MAX_LIMIT, "angularImpulse", why))
        return false;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    body *self = body_find(world, request->body, "body", why);
    if (!self)
        return false;
    if (self->type != PHYSICS_DYNAMIC)
        return body_refuse(self, "body", "is not dynamic, so an impulse cannot move it", why);
    if (self->fixed_rotation && request->angular_impulse != 0)
        return body_refuse(self, "angularImpulse", "has fixed rotation, so it cannot turn", why);

    vec2 impulse = vec2_from(request->impulse);
    double twist = request->angular_impulse;
    if (request->point)
        twist +=
            vec2_cross(vec2_sub(vec2_from(request->point), body_to_world(self, self->mass->center)), impulse);
    vec2 velocity = vec2_add_scaled(self->state->velocity, impulse, 1 / self->mass->mass);
    double spin = self->fixed_rotation ? 0 : self->state->angular_velocity + twist / self->mass->inertia;

    uint32_t tick_rate = world->settings.tick_rate;
    if (!check_speed(vec2_length(velocity), tick_rate, "impulse", why) ||
        !check_angular_speed(spin, tick_rate, request->angular_impulse != 0 ? "angularImpulse" : "impulse",
                             why))
        return false;
    physics_body_set_velocity(world->physics, self->handle, velocity, spin);
    vehicles_notice_jump(self, false);
    return true;
}
