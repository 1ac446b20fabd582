// The commands that make and drive vehicles.

#include "world.h"

#include "checks.h"
#include "message.h"

// From above, the corners are cut so that it slides off walls. From the side, the overhangs slope
// up from the hubs so that it clears the foot of a hill.
static pb_polygon *outline(const vehicle_spec *spec, arena *memory) {
    double nose = spec->chassis.length / 2, side = spec->chassis.width / 2, cut = lesser(nose, side) / 2;
    double floor = spec->wheels.radius - spec->chassis.center_height, roof = floor + spec->chassis.height;
    double axle = lesser(spec->chassis.wheelbase / 2, 0.8 * nose),
           bumper = floor + lesser(0.4 * spec->chassis.height, nose - axle);
    const vec2 from_above[] = {
        {nose - cut, -side}, {nose, cut - side}, {nose, side - cut}, {nose - cut, side}};
    const vec2 from_the_side[] = {
        {axle, floor}, {nose, bumper}, {nose, (bumper + roof) / 2}, {nose / 2, roof}};
    const vec2 *front = spec->side_view ? from_the_side : from_above;

    const size_t half = COUNT_OF(from_above);
    pb_polygon *polygon = message_create(&pb_polygon_descriptor, memory);
    polygon->n_vertices = 2 * half;
    polygon->vertices = arena_alloc(memory, polygon->n_vertices * sizeof *polygon->vertices);
    for (size_t i = 0; i < half; i++) {
        polygon->vertices[i] = vec2_in(memory, front[i]);
        polygon->vertices[2 * half - 1 - i] = vec2_in(memory, vec2_of(-front[i].x, front[i].y));
    }
    return polygon;
}

static pb_body *chassis_of(const pb_vehicle *source, const vehicle_spec *spec, arena *memory) {
    pb_shape *shape = message_create(&pb_shape_descriptor, memory);
    shape->geometry_case = PB_SHAPE_GEOMETRY_POLYGON;
    shape->polygon = outline(spec, memory);
    shape->filter = source->filter;

    pb_body *chassis = message_create(&pb_body_descriptor, memory);
    chassis->name = source->name;
    chassis->position = source->position;
    chassis->angle = source->angle;
    chassis->velocity = source->velocity;
    chassis->seat = source->seat;
    chassis->user_data = source->user_data;
    PB_SET(chassis, gravity_scale, spec->side_view);
    chassis->n_shapes = 1;
    chassis->shapes = arena_alloc(memory, sizeof *chassis->shapes);
    chassis->shapes[0] = shape;
    return chassis;
}

static void fit(sim *world, body *self, const vehicle_spec *spec) {
    double gravity = vec2_length(vec2_of(world->settings.gravity_x, world->settings.gravity_y));
    self->car = alloc(sizeof *self->car);
    vehicle *model = &self->car->model;
    model->spec = *spec;
    model->g = spec->side_view && gravity > 0 ? gravity : spec->chassis.g;
    model->gearbox.automatic = spec->gearbox.automatic;
    for (int i = 0; i < WHEEL_COUNT; i++)
        model->wheels[i].ground = (wheel_ground){.touching = !spec->side_view, .grip = 1, .normal = {0, 1}};
    vehicle_reset(model, driving_speed(self));
    *ARRAY_PUSH(&world->cars) = self;
}

// `chassis` may be null for a new one.
static bool spawn(sim *world, const command *order, const pb_vehicle *source, const pb_body *chassis,
                  fault *why) {
    vehicle_spec spec;
    if (!vehicle_read(source, &spec, why) || !shapes_check_filter(source->filter, why))
        return false;

    arena memory = {0};
    command chassis_order = *order;
    chassis_order.request = chassis ? chassis : chassis_of(source, &spec, &memory);
    body_extras extras = {.mass = {.mass = spec.chassis.mass, .inertia = spec.chassis.inertia},
                          .vehicle = vehicle_describe(source, &spec, &memory)};
    bool ok = bodies_spawn_with(world, &chassis_order, &extras, why);
    if (ok && !order->rehearsal)
        fit(world, body_at(world, sim_body_count(world) - 1), &spec);
    arena_free(&memory);
    return ok;
}

bool vehicles_spawn(sim *world, const command *order, fault *why) {
    return spawn(world, order, order->request, NULL, why);
}

bool vehicles_reinstate(sim *world, const command *order, const pb_body_info *info, fault *why) {
    if (info->body->type != PB_BODY_TYPE_DYNAMIC || info->body->fixed_rotation)
        return fault_invalid(why, "body", "must be dynamic and free to turn, as it is a chassis");
    return spawn(world, order, info->vehicle, info->body, why);
}

void vehicles_forget_body(sim *world, body *self) {
    if (!self->car)
        return;
    UNLIST(&world->cars, self);
    free(self->car);
}

void vehicles_notice_jump(body *self, bool rolling) {
    if (!self->car)
        return;
    self->car->is_foreseen = false;
    if (rolling)
        vehicle_match_speed(&self->car->model, driving_speed(self));
}

static bool check_is_vehicle(const body *self, fault *why) {
    return self->car || body_refuse(self, "body", "is not a vehicle", why);
}

// Leaves `*self` null in a rehearsal.
static bool find_vehicle(sim *world, const command *order, const pb_ref *ref, body **self, fault *why) {
    *self = NULL;
    if (order->rehearsal)
        return check_ref(ref, "body", why);
    *self = command_body(world, order, ref, why);
    return *self && check_is_vehicle(*self, why);
}

static bool check_drive(const pb_drive *request, fault *why) {
    return check_range(request->throttle, 0, 1, "throttle", why) &&
           check_range(request->brake, 0, 1, "brake", why) &&
           check_range(request->handbrake, 0, 1, "handbrake", why) &&
           check_range(request->steer, -1, 1, "steer", why);
}

static void drive(sim *world, body *self, const pb_drive *request, uint64_t player) {
    self->car->pedals =
        (vehicle_controls){request->throttle, request->brake, request->handbrake, request->steer};
    self->car->player = player;
    if (request->throttle > 0 || request->brake > 0 || request->handbrake > 0)
        target_end(world, self, &self->linear.base, PB_END_REASON_REPLACED);
    if (request->steer != 0)
        target_end(world, self, &self->angular.base, PB_END_REASON_REPLACED);
}

bool vehicles_drive(sim *world, const command *order, fault *why) {
    const pb_drive *request = order->request;
    body *self;
    if (!check_drive(request, why) || !find_vehicle(world, order, request->body, &self, why))
        return false;
    if (self)
        drive(world, self, request, order->origin.owned ? order->origin.client : 0);
    return true;
}

static bool check_shift(const body *self, const pb_shift_gear *request, fault *why) {
    if (!PB_HAS(request, gear))
        return fault_invalid(why, "gear", "is required");
    int top = self ? self->car->model.spec.gearbox.gears : MAX_GEARS;
    return (request->gear >= -1 && request->gear <= top) ||
           fault_invalid(why, "gear", "must be -1 (reverse), 0 (neutral) or a forward gear up to %d, got %d",
                         top, request->gear);
}

static void shift(sim *world, body *self, const pb_shift_gear *request) {
    vehicle *model = &self->car->model;
    gearbox_shift(&model->spec, &model->gearbox, request->gear, request->immediate);
    physics_body_wake(world->physics, self->handle);
}

bool vehicles_shift_gear(sim *world, const command *order, fault *why) {
    const pb_shift_gear *request = order->request;
    body *self;
    if (!find_vehicle(world, order, request->body, &self, why) || !check_shift(self, request, why) ||
        (order->origin.owned && !players_check_shift(request, why)))
        return false;
    if (self)
        shift(world, self, request);
    return true;
}

bool vehicles_set_automatic(sim *world, const command *order, fault *why) {
    const pb_set_automatic *request = order->request;
    body *self;
    if (!PB_HAS(request, automatic))
        return fault_invalid(why, "automatic", "is required");
    if (!find_vehicle(world, order, request->body, &self, why))
        return false;
    if (self)
        self->car->model.gearbox.automatic = request->automatic;
    return true;
}

bool vehicles_reset(sim *world, const command *order, fault *why) {
    const pb_reset_vehicle *request = order->request;
    body *self;
    if (!find_vehicle(world, order, request->body, &self, why))
        return false;
    if (!self)
        return true;
    targets_end_both(world, self, PB_END_REASON_CLEARED);
    physics_body_set_velocity(world->physics, self->handle, vec2_of(0, 0), 0);
    self->car->pedals = self->car->wanted = (vehicle_controls){0};
    vehicles_notice_jump(self, false);
    vehicle_reset(&self->car->model, 0);
    return true;
}

bool vehicles_check_input(const body *self, const pb_input *input, fault *why) {
    const pb_drive *pedals = input->drive;
    const pb_shift_gear *lever = input->shift_gear;
    if (self && (pedals || lever) && !check_is_vehicle(self, why))
        return false;
    if (pedals && !(check_fits_input(pedals->body, why) && check_drive(pedals, why)))
        return fault_within(why, "drive");
    if (lever && !(check_fits_input(lever->body, why) && players_check_shift(lever, why) &&
                   check_shift(self, lever, why)))
        return fault_within(why, "shiftGear");
    return true;
}

void vehicles_apply_input(sim *world, body *self, const pb_input *input, uint64_t client) {
    if (input->drive)
        drive(world, self, input->drive, client);
    if (input->shift_gear)
        shift(world, self, input->shift_gear);
}
