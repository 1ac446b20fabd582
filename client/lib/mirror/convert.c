#include "convert.h"

#include "alloc.h"

#include <math.h>

detent_vec2 convert_vec2(const pb_vec2 *vector) {
    return vector ? (detent_vec2){vector->x, vector->y} : (detent_vec2){0, 0};
}

detent_value convert_value(const pb_property_value *value) {
    switch (value ? value->kind_case : PB_PROPERTY_VALUE_KIND_NOT_SET) {
    case PB_PROPERTY_VALUE_KIND_NUMBER:
        return (detent_value){DETENT_VALUE_NUMBER, .number = value->number};
    case PB_PROPERTY_VALUE_KIND_BOOLEAN:
        return (detent_value){DETENT_VALUE_BOOLEAN, .boolean = value->boolean};
    case PB_PROPERTY_VALUE_KIND_TEXT:
        return (detent_value){DETENT_VALUE_TEXT, .text = value->text};
    default:
        return (detent_value){0};
    }
}

static detent_shape copy_outline(detent_shape_kind kind, pb_vec2 *const *points, size_t count, bool closed) {
    detent_vec2 *vertices = alloc(count * sizeof *vertices);
    for (size_t i = 0; i < count; i++)
        vertices[i] = convert_vec2(points[i]);
    return (detent_shape){.kind = kind, .vertices = vertices, .vertex_count = count, .closed = closed};
}

// Gives a shape a closed outline, from points that are about its centre and along its own axes.
static detent_shape with_outline(detent_shape shape, const detent_vec2 *points, size_t count) {
    detent_vec2 *vertices = alloc(count * sizeof *vertices);
    double cosine = cos(shape.angle), sine = sin(shape.angle);
    for (size_t i = 0; i < count; i++)
        vertices[i] = (detent_vec2){shape.center.x + cosine * points[i].x - sine * points[i].y,
                                    shape.center.y + sine * points[i].x + cosine * points[i].y};
    shape.vertices = vertices;
    shape.vertex_count = count;
    shape.closed = true;
    return shape;
}

static detent_shape copy_box(const pb_box *box) {
    double x = box->width / 2, y = box->height / 2;
    detent_vec2 corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
    detent_shape shape = {DETENT_SHAPE_BOX, .center = convert_vec2(box->center), .width = box->width,
                          .height = box->height, .angle = box->angle};
    return with_outline(shape, corners, COUNT_OF(corners));
}

static detent_shape copy_capsule(const pb_capsule *capsule) {
    enum { SIDES = 8, END = SIDES + 1 }; // of each half circle, and the points that it has
    double radius = fmin(capsule->width, capsule->height) / 2;
    detent_vec2 middle = {capsule->width / 2 - radius, capsule->height / 2 - radius}, points[2 * END];
    double start = capsule->width > capsule->height ? -M_PI / 2 : 0;
    for (int i = 0; i < END; i++) {
        double angle = start + M_PI * i / SIDES;
        points[i] = (detent_vec2){middle.x + radius * cos(angle), middle.y + radius * sin(angle)};
        points[END + i] = (detent_vec2){-points[i].x, -points[i].y};
    }
    detent_shape shape = {DETENT_SHAPE_CAPSULE, .center = convert_vec2(capsule->center),
                          .width = capsule->width, .height = capsule->height, .angle = capsule->angle};
    return with_outline(shape, points, COUNT_OF(points));
}

static detent_shape copy_geometry(const pb_shape *shape) {
    switch (shape->geometry_case) {
    case PB_SHAPE_GEOMETRY_BOX:
        return copy_box(shape->box);
    case PB_SHAPE_GEOMETRY_CIRCLE:
        return (detent_shape){.kind = DETENT_SHAPE_CIRCLE,
                              .center = convert_vec2(shape->circle->center),
                              .radius = shape->circle->radius};
    case PB_SHAPE_GEOMETRY_CAPSULE:
        return copy_capsule(shape->capsule);
    case PB_SHAPE_GEOMETRY_POLYGON:
        return copy_outline(DETENT_SHAPE_POLYGON, shape->polygon->vertices, shape->polygon->n_vertices, true);
    case PB_SHAPE_GEOMETRY_SEGMENT:
        return copy_outline(DETENT_SHAPE_SEGMENT, (pb_vec2 *[]){shape->segment->a, shape->segment->b}, 2,
                            false);
    case PB_SHAPE_GEOMETRY_CHAIN:
        return copy_outline(DETENT_SHAPE_CHAIN, shape->chain->vertices, shape->chain->n_vertices,
                            shape->chain->loop);
    default:
        return (detent_shape){.kind = DETENT_SHAPE_UNKNOWN};
    }
}

static detent_vehicle *copy_vehicle(const pb_vehicle *source) {
    if (!source)
        return NULL;
    detent_vehicle *vehicle = alloc(sizeof *vehicle);
    vehicle->view = (detent_vehicle_view)source->view;
    vehicle->wheel_radius = source->wheels->radius;
    vehicle->engine_speed = NAN;
    return vehicle;
}

static detent_limits copy_limits(const pb_limits *limits) {
    if (!limits)
        return (detent_limits){0};
    return (detent_limits){.max_speed = limits->max_speed,
                           .max_acceleration = limits->max_acceleration,
                           .max_force = limits->max_force,
                           .max_angular_speed = limits->max_angular_speed,
                           .max_angular_acceleration = limits->max_angular_acceleration,
                           .max_torque = limits->max_torque};
}

detent_player_limits convert_player_limits(const pb_body_info *info) {
    const pb_limits *limits = info->body->limits;
    if (!limits)
        return (detent_player_limits){.size = sizeof(detent_player_limits)};
    return (detent_player_limits){sizeof(detent_player_limits), (detent_limit_axes)limits->axes,
                                  limits->local, .no_turn = !PB_GET(limits, turn, true)};
}

static void free_shapes(const detent_body *body) {
    for (size_t i = 0; i < body->shape_count; i++)
        free((void *)body->shapes[i].vertices);
    free((void *)body->shapes);
}

void convert_update_body(detent_body *body, const pb_body_info *info) {
    const pb_body *source = info->body;
    detent_shape *shapes = alloc(source->n_shapes * sizeof *shapes);
    for (size_t i = 0; i < source->n_shapes; i++) {
        shapes[i] = copy_geometry(source->shapes[i]);
        shapes[i].sensor = source->shapes[i]->sensor;
    }
    free_shapes(body);
    body->shapes = shapes;
    body->shape_count = source->n_shapes;
    body->mass = info->mass;
    body->inertia = info->inertia;
    body->center_of_mass = convert_vec2(info->center_of_mass);
    body->limits = copy_limits(source->limits);
}

detent_body convert_body(const pb_body_info *info) {
    detent_body body = {.id = info->id,
                        .asleep = true,
                        .name = alloc_string(info->body->name),
                        .user_data = alloc_string(info->body->user_data),
                        .type = (detent_body_type)info->body->type,
                        .seat = info->body->seat,
                        .fixed_rotation = info->body->fixed_rotation,
                        .vehicle = copy_vehicle(info->vehicle)};
    convert_update_body(&body, info);
    return body;
}

detent_joint convert_joint(const pb_joint_info *info) {
    static const detent_joint_kind kinds[] = {
        [PB_JOINT_KIND_REVOLUTE] = DETENT_JOINT_REVOLUTE, [PB_JOINT_KIND_PRISMATIC] = DETENT_JOINT_PRISMATIC,
        [PB_JOINT_KIND_DISTANCE] = DETENT_JOINT_DISTANCE, [PB_JOINT_KIND_WELD] = DETENT_JOINT_WELD,
        [PB_JOINT_KIND_WHEEL] = DETENT_JOINT_WHEEL,       [PB_JOINT_KIND_MOTOR] = DETENT_JOINT_MOTOR,
    };
    size_t kind = info->joint->kind_case;
    return (detent_joint){.id = info->id,
                          .name = alloc_string(info->joint->name),
                          .kind = kind < COUNT_OF(kinds) ? kinds[kind] : DETENT_JOINT_UNKNOWN,
                          .body_a = info->body_a,
                          .body_b = info->body_b,
                          .local_anchor_a = convert_vec2(info->local_anchor_a),
                          .local_anchor_b = convert_vec2(info->local_anchor_b)};
}

detent_pendulum convert_pendulum(const pb_pendulum_info *info) {
    return (detent_pendulum){.id = info->id,
                             .body = info->body,
                             .anchor = convert_vec2(info->anchor),
                             .mode = (detent_pendulum_mode)info->mode,
                             .amplitude = info->amplitude,
                             .period = info->period,
                             .g = info->g,
                             .down = convert_vec2(info->down)};
}

void convert_free_body(const void *item) {
    const detent_body *body = item;
    free_shapes(body);
    if (body->vehicle)
        free((void *)body->vehicle->telemetry);
    free((void *)body->vehicle);
    free((void *)body->name);
    free((void *)body->user_data);
}

void convert_free_joint(const void *item) {
    const detent_joint *joint = item;
    free((void *)joint->name);
}

void convert_vehicle_state(detent_vehicle *vehicle, const pb_vehicle_state *source) {
    vehicle->gear = source->gear;
    vehicle->target_gear = source->target_gear;
    vehicle->automatic = source->automatic;
    vehicle->engine_speed = source->engine_speed;
    for (size_t i = 0; i < DETENT_WHEEL_COUNT; i++) {
        const pb_wheel_pose *wheel = source->wheels[i];
        vehicle->wheels[i] = (detent_wheel_pose){.position = {wheel->x, wheel->y},
                                                 .jounce = wheel->jounce,
                                                 .steer = wheel->steer,
                                                 .roll = wheel->roll,
                                                 .grounded = wheel->grounded};
    }
}

detent_telemetry *convert_telemetry(detent_telemetry *telemetry, const pb_telemetry *source) {
    *telemetry = (detent_telemetry){.tick = source->tick,
                                    .speed = source->speed,
                                    .throttle = source->throttle,
                                    .brake = source->brake,
                                    .handbrake = source->handbrake,
                                    .steer = source->steer,
                                    .gear = source->gear,
                                    .engine_speed = source->engine_speed,
                                    .engine_torque = source->engine_torque,
                                    .clutch_torque = source->clutch_torque};
    for (size_t i = 0; i < DETENT_WHEEL_COUNT; i++) {
        const pb_wheel_telemetry *wheel = source->wheels[i];
        telemetry->wheels[i] = (detent_wheel_telemetry){.load = wheel->load,
                                                        .speed = wheel->speed,
                                                        .longitudinal_slip = wheel->longitudinal_slip,
                                                        .slip_angle = wheel->slip_angle,
                                                        .longitudinal_force = wheel->longitudinal_force,
                                                        .lateral_force = wheel->lateral_force};
    }
    return telemetry;
}
