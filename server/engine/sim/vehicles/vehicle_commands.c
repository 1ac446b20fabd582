// The commands that make and drive vehicles.

#include "car.h"

#include "vehicles.h"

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

typedef struct {
    vehicle_spec spec;
    body_draft chassis;
} vehicle_draft;

COMMAND_DRAFT_FITS(vehicle_draft);

// `restored` is null for a new one.
static bool read_draft(sim *world, const pb_vehicle *source, const saved_body *restored, vehicle_draft *draft,
                       fault *why) {
    const vehicle_spec *spec = &draft->spec;
    if (!vehicle_read(source, &draft->spec, why) || !shapes_check_filter(source->filter, why))
        return false;
    draft->chassis =
        (body_draft){restored ? restored->info->body : chassis_of(source, spec, world_scratch(world)),
                     restored, vehicle_describe(source, spec, world_scratch(world)),
                     .mass = {.mass = spec->chassis.mass, .inertia = spec->chassis.inertia}};
    return spawn_read(world, &draft->chassis, why);
}

static body *build(sim *world, vehicle_draft *draft) {
    const vehicle_spec *spec = &draft->spec;
    body *chassis = spawn_body(world, &draft->chassis);
    car *self = behaviour_attach(chassis, &vehicle_behaviour);
    behaviour_enlist(world, &self->base);
    double gravity = vec2_length(world_config_of(world)->physics.gravity);
    vehicle *model = &self->model;
    model->spec = *spec;
    model->g = spec->side_view && gravity > 0 ? gravity : spec->chassis.g;
    model->kicks_down = world_has(world, FIX_KICK_DOWN);
    model->gearbox.automatic = spec->gearbox.automatic;
    for (int i = 0; i < WHEEL_COUNT; i++)
        model->wheels[i].ground = (wheel_ground){.touching = !spec->side_view, .grip = 1, .normal = {0, 1}};
    vehicle_reset(model, driving_speed(chassis));
    return chassis;
}

static bool validate_spawn(sim *world, const command *order, fault *why) {
    return read_draft(world, order->request, NULL, order->draft, why);
}

static bool check_spawn(sim *world, const command *order, fault *why) {
    return spawn_check_room(world, &((vehicle_draft *)order->draft)->chassis, why);
}

static void spawn(sim *world, const command *order) {
    command_reply_body(order, build(world, order->draft));
}

// The description has the chassis as it was last updated.
bool vehicles_restore_body(sim *world, const saved_body *from, fault *why) {
    const pb_body_info *info = from->info;
    if (from->saved->vehicle ? !info->vehicle : info->vehicle && !is_in_seed(from->saved))
        return fault_invalid(why, "", "is incomplete");
    if (!info->vehicle)
        return true;
    if (info->body->type != PB_BODY_TYPE_DYNAMIC || info->body->fixed_rotation)
        return fault_invalid(why, "body", "must be dynamic and free to turn, as it is a chassis");
    vehicle_draft draft;
    if (!read_draft(world, info->vehicle, from, &draft, why) || !spawn_check_room(world, &draft.chassis, why))
        return false;
    build(world, &draft);
    return true;
}

static bool check_is_vehicle(const body *self, fault *why) {
    return sim_body_is_vehicle(&self->entity) || body_refuse(self, "body", why, "is not a vehicle");
}

static bool check_vehicle(sim *world, const command *order, fault *why) {
    (void)world;
    return check_is_vehicle(order->body, why);
}

static bool check_pedals(const pb_drive *request, fault *why) {
    return check_range(request->throttle, 0, 1, "throttle", why) &&
           check_range(request->brake, 0, 1, "brake", why) &&
           check_range(request->handbrake, 0, 1, "handbrake", why) &&
           check_range(request->steer, -1, 1, "steer", why);
}

static void set_pedals(sim *world, body *self, const pb_drive *request, uint64_t player) {
    car_of(self)->pedals =
        (vehicle_controls){request->throttle, request->brake, request->handbrake, request->steer};
    car_of(self)->player = player;
    if (request->throttle > 0 || request->brake > 0 || request->handbrake > 0)
        targets_end(world, self, PB_TARGET_KIND_LINEAR, PB_END_REASON_REPLACED);
    if (request->steer != 0)
        targets_end(world, self, PB_TARGET_KIND_ANGULAR, PB_END_REASON_REPLACED);
}

static bool validate_drive(sim *world, const command *order, fault *why) {
    (void)world;
    return check_pedals(order->request, why);
}

static void drive(sim *world, const command *order) {
    set_pedals(world, order->body, order->request, order->origin.owned ? order->origin.client : 0);
}

// `self` may be null.
static bool check_gear(const body *self, const pb_shift_gear *request, bool restricted, fault *why) {
    if (restricted && request->immediate)
        return targets_refuse_shortcut("immediate", why);
    if (!PB_HAS(request, gear))
        return fault_invalid(why, "gear", "is required");
    int top = self ? car_of(self)->model.spec.gearbox.gears : MAX_GEARS;
    return (request->gear >= -1 && request->gear <= top) ||
           fault_invalid(why, "gear", "must be -1 (reverse), 0 (neutral) or a forward gear up to %d, got %d",
                         top, request->gear);
}

static void move_lever(sim *world, body *self, const pb_shift_gear *request) {
    vehicle *model = &car_of(self)->model;
    gearbox_shift(&model->spec, &model->gearbox, request->gear, request->immediate);
    physics_body_wake(world_physics(world), self->handle);
}

// If the vehicle is at hand, its own gears make for a better message.
static bool validate_shift(sim *world, const command *order, fault *why) {
    (void)world;
    return !order->validate_only || check_gear(NULL, order->request, order->origin.owned, why);
}

static bool check_shift(sim *world, const command *order, fault *why) {
    return check_vehicle(world, order, why) &&
           check_gear(order->body, order->request, order->origin.owned, why);
}

static void shift(sim *world, const command *order) {
    move_lever(world, order->body, order->request);
}

static bool validate_automatic(sim *world, const command *order, fault *why) {
    (void)world;
    return PB_HAS((const pb_set_automatic *)order->request, automatic) ||
           fault_invalid(why, "automatic", "is required");
}

static void set_automatic(sim *world, const command *order) {
    (void)world;
    car_of(order->body)->model.gearbox.automatic = ((const pb_set_automatic *)order->request)->automatic;
}

static void reset(sim *world, const command *order) {
    car *self = car_of(order->body);
    targets_end(world, order->body, BOTH_TARGETS, PB_END_REASON_CLEARED);
    physics_body_set_velocity(world_physics(world), order->body->handle, vec2_of(0, 0), 0);
    self->pedals = self->wanted = (vehicle_controls){0};
    self->is_foreseen = false;
    vehicle_reset(&self->model, 0);
}

const command_type vehicle_commands[] = {
    {COMMAND(SPAWN_VEHICLE), validate_spawn, check_spawn, spawn, .scene = SCENE_BODIES},
    {COMMAND(DRIVE), validate_drive, check_vehicle, drive, {SIM_PLAYERS, 1}, SCENE_BEHAVIOURS},
    {COMMAND(SHIFT_GEAR), validate_shift, check_shift, shift, {SIM_PLAYERS, 1}},
    {COMMAND(SET_AUTOMATIC), validate_automatic, check_vehicle, set_automatic},
    {COMMAND(RESET_VEHICLE), .check = check_vehicle, reset},
    {0},
};

bool vehicles_check_input(const body *self, const pb_input *input, fault *why) {
    const pb_drive *pedals = input->drive;
    const pb_shift_gear *lever = input->shift_gear;
    if (self && (pedals || lever) && !check_is_vehicle(self, why))
        return false;
    if (pedals && !(check_fits_input(pedals->body, why) && check_pedals(pedals, why)))
        return fault_within(why, "drive");
    if (lever && !(check_fits_input(lever->body, why) && check_gear(self, lever, true, why)))
        return fault_within(why, "shiftGear");
    return true;
}

void vehicles_apply_input(sim *world, const command *order) {
    const pb_input *input = order->request;
    if (input->drive)
        set_pedals(world, order->body, input->drive, order->origin.client);
    if (input->shift_gear)
        move_lever(world, order->body, input->shift_gear);
}
