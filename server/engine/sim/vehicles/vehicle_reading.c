// Between a Vehicle message and a vehicle's spec: a preset, with each value open to be overridden.

#include "car.h"

#include "spelling.h"

#define MIN_INERTIA 1e-3 // kg·m², of a chassis
#define MAX_INERTIA 1e9

typedef struct {
    const char *part, *name; // in the schema and in the spec alike
    size_t offset;
    double lowest, highest;
    double preset[4]; // by pb_vehicle_preset
} setting;

#define SETTING(part, name, ...)                                                                             \
    { #part, #name, offsetof(vehicle_spec, part.name), __VA_ARGS__ }

// Each row has the range, and then the values of {sedan, reference, kart, truck}. The reference has those of
// the PhysX vehicle that docs/vehicles.md compares it with, but its downshift point, the height of its centre
// of mass and the fading of its steering are our own.
static const setting settings[] = {
    SETTING(chassis, mass, 1, 1e6, {1400, 1500, 170, 9000}),
    SETTING(chassis, inertia, MIN_INERTIA, MAX_INERTIA, {2400, 3125, 55, 42000}),
    SETTING(chassis, length, 0.2, 100, {4.5, 5, 1.8, 7.5}),
    SETTING(chassis, width, 0.1, 100, {1.8, 2.5, 1.2, 2.5}),
    SETTING(chassis, height, 0.1, 100, {1.1, 1.2, 0.45, 2.4}),
    SETTING(chassis, wheelbase, 0.1, 100, {2.7, 3, 1.2, 4.5}),
    SETTING(chassis, track, 0.05, 100, {1.55, 2.1, 1, 2}),
    SETTING(chassis, center_height, 0, 10, {0.5, 0.4, 0.22, 0.95}),
    SETTING(chassis, drag, 0, 1e4, {0.4, 0, 0.3, 3}),
    SETTING(chassis, g, 0.1, 1000, {9.81, 9.81, 9.81, 9.81}),
    SETTING(engine, peak_torque, 0.01, 1e6, {260, 500, 22, 1300}),
    SETTING(engine, max_speed, 1, 1e4, {680, 600, 1100, 270}),
    SETTING(engine, inertia, 1e-4, 1e4, {0.25, 1, 0.01, 2.5}),
    SETTING(engine, open_damping, 0, 1e4, {0.03, 0.15, 0.001, 0.3}),
    SETTING(engine, closed_damping, 0, 1e4, {0.12, 2, 0.006, 1.5}),
    SETTING(engine, neutral_damping, 0, 1e4, {0.1, 0.35, 0.004, 1}),
    SETTING(gearbox, reverse_ratio, -100, -0.01, {-3.3, -4, -1, -6.5}),
    SETTING(gearbox, final_ratio, 0.01, 100, {3.9, 4, 5.5, 4.3}),
    SETTING(gearbox, clutch, 1e-3, 1e5, {10, 10, 0.5, 80}),
    SETTING(gearbox, shift_time, 0, 10, {0.3, 0.5, 0.1, 0.7}),
    SETTING(gearbox, latency, 0, 60, {1, 2, 1, 1.5}),
    SETTING(gearbox, upshift, 0.05, 1, {0.85, 0.65, 0.9, 0.85}),
    SETTING(gearbox, downshift, 0, 0.95, {0.3, 0.22, 0.4, 0.28}),
    SETTING(differential, front_share, 0, 1, {1, 0.45, 0, 0}),
    SETTING(differential, bias, 1, 100, {1.3, 1.3, 1.3, 1.3}),
    SETTING(wheels, radius, 0.02, 10, {0.32, 0.5, 0.16, 0.52}),
    SETTING(wheels, inertia, 1e-4, 1e5, {1.2, 2.5, 0.04, 15}),
    SETTING(wheels, damping, 0, 1e4, {0.05, 0.25, 0.002, 1}),
    SETTING(tyres, grip, 0.01, 10, {1, 1, 1.2, 0.85}),
    SETTING(tyres, rear_grip, 0.1, 10, {1.15, 1, 1.3, 1.2}),
    SETTING(tyres, longitudinal_stiffness, 1, 1e8, {60000, 9810, 9000, 250000}),
    SETTING(tyres, lateral_stiffness, 0.1, 1000, {16, 15.7, 20, 10}),
    SETTING(tyres, rolling_resistance, 0, 1, {0.012, 0, 0.01, 0.008}),
    SETTING(brakes, torque, 0, 1e7, {900, 1500, 65, 7000}),
    SETTING(brakes, front_share, 0, 1, {0.7, 0.5, 0.65, 0.62}),
    SETTING(brakes, handbrake_torque, 0, 1e7, {1800, 4000, 160, 14000}),
    SETTING(steering, max_angle, 0.01, 1.5, {0.65, M_PI / 4, 0.5, 0.7}),
    SETTING(steering, fade_speed, 0.1, 1e4, {12, 15, 9, 9}),
    SETTING(suspension, spring, 1, 1e8, {30000, 35000, 7000, 200000}),
    SETTING(suspension, damper, 0, 1e7, {3000, 4500, 550, 22000}),
    SETTING(suspension, compression, 0.01, 5, {0.15, 0.3, 0.07, 0.2}),
    SETTING(suspension, droop, 0.01, 5, {0.12, 0.1, 0.06, 0.12}),
    SETTING(smoothing, pedal_rise, 0.1, 1e4, {6, 6, 10, 5}),
    SETTING(smoothing, pedal_fall, 0.1, 1e4, {10, 10, 15, 8}),
    SETTING(smoothing, steer_rise, 0.1, 1e4, {2.5, 2.5, 4, 1.5}),
    SETTING(smoothing, steer_fall, 0.1, 1e4, {5, 5, 8, 3}),
};

// The rest of each preset.
static const vehicle_spec presets[] = {
    [PB_VEHICLE_PRESET_SEDAN] = {.engine = {.points = 4, {{0, 0.7}, {0.3, 0.95}, {0.65, 1}, {1, 0.8}}},
                                 .gearbox = {.automatic = true, 5, {3.5, 2.1, 1.45, 1.1, 0.87}}},
    [PB_VEHICLE_PRESET_REFERENCE] = {.engine = {.points = 3, {{0, 0.8}, {0.33, 1}, {1, 0.8}}},
                                     .gearbox = {.automatic = true, 5, {4, 2, 1.5, 1.1, 1}},
                                     .differential.limited_slip = true},
    [PB_VEHICLE_PRESET_KART] = {.engine = {.points = 3, {{0, 0.85}, {0.6, 1}, {1, 0.7}}},
                                .gearbox = {.automatic = true, 1, {1}},
                                .differential.limited_slip = true},
    [PB_VEHICLE_PRESET_TRUCK] = {.engine = {.points = 4, {{0, 0.8}, {0.4, 1}, {0.7, 1}, {1, 0.75}}},
                                 .gearbox = {.automatic = true, 6, {7, 4.2, 2.6, 1.7, 1.25, 1}},
                                 .differential.limited_slip = true},
};

static const ProtobufCFieldDescriptor *field_of(const ProtobufCMessage *message, const char *name) {
    return protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
}

static ProtobufCMessage **part_of(const pb_vehicle *message, const setting *which) {
    return (ProtobufCMessage **)field_values_of(&message->base, field_of(&message->base, which->part)).first;
}

static bool read_setting(const pb_vehicle *source, const setting *which, vehicle_spec *spec, fault *why) {
    const ProtobufCMessage *part = *part_of(source, which);
    if (!part)
        return true;
    const ProtobufCFieldDescriptor *field = field_of(part, which->name);
    field_values given = field_values_of(part, field);
    if (given.count == 0)
        return true;
    double value = *(double *)((char *)spec + which->offset) = *(const double *)given.first;
    return check_range(value, which->lowest, which->highest, spelling_of_field(field).text, why) ||
           fault_within(why, "%s", which->part);
}

static double bulk(const vehicle_spec *spec) {
    return spec->chassis.mass * spec->chassis.wheelbase * spec->chassis.wheelbase;
}

static bool settle_inertia(const pb_chassis *given, const vehicle_spec *preset, vehicle_spec *spec,
                           fault *why) {
    const double least_share = 0.02; // With less, the wheels would flick the chassis round in a tick.
    double scaled = preset->chassis.inertia * (bulk(spec) / bulk(preset));
    spec->chassis.inertia = PB_GET(given, inertia, clamp(scaled, MIN_INERTIA, MAX_INERTIA));
    return spec->chassis.inertia >= least_share * bulk(spec) ||
           fault_invalid(why, "chassis.inertia", "must be at least %g for this mass and wheelbase, got %g",
                         least_share * bulk(spec), spec->chassis.inertia);
}

static bool read_torque_curve(const pb_engine *engine, vehicle_spec *spec, fault *why) {
    if (engine->n_torque_curve > MAX_TORQUE_POINTS)
        return fault_invalid(why, "", "must have at most %d points, got %zu", MAX_TORQUE_POINTS,
                             engine->n_torque_curve);
    vec2 *curve = spec->engine.torque_curve;
    double peak = engine->n_torque_curve == 0;
    for (size_t i = 0; i < engine->n_torque_curve; i++) {
        curve[i] = vec2_of(engine->torque_curve[i]->speed, engine->torque_curve[i]->torque);
        spec->engine.points = i + 1;
        peak = greater(peak, curve[i].y);
        if (!check_range(curve[i].x, 0, 1, "speed", why) || !check_range(curve[i].y, 0, 1, "torque", why) ||
            (i > 0 && curve[i].x <= curve[i - 1].x &&
             !fault_invalid(why, "speed", "must be above that of the point before (%g), got %g",
                            curve[i - 1].x, curve[i].x)))
            return fault_within(why, "[%zu]", i);
    }
    return peak > 0 || fault_invalid(why, "", "must give some torque");
}

static bool read_gearbox(const pb_gearbox *box, vehicle_spec *spec, fault *why) {
    if (box->n_ratios > MAX_GEARS)
        return fault_invalid(why, "ratios", "must have at most %d gears, got %zu", MAX_GEARS, box->n_ratios);
    double *ratios = spec->gearbox.ratios;
    for (size_t i = 0; i < box->n_ratios; i++) {
        ratios[i] = box->ratios[i];
        spec->gearbox.gears = (int)i + 1;
        if (!check_range(ratios[i], 0.01, 100, "", why) ||
            (i > 0 && ratios[i] >= ratios[i - 1] &&
             !fault_invalid(why, "", "must be below the ratio before it (%g), got %g", ratios[i - 1],
                            ratios[i])))
            return fault_within(why, "ratios[%zu]", i);
    }
    spec->gearbox.automatic = PB_GET(box, automatic, spec->gearbox.automatic);
    return spec->gearbox.downshift < spec->gearbox.upshift ||
           fault_invalid(why, PB_HAS(box, downshift) ? "downshift" : "upshift",
                         "downshift (%g) must be below upshift (%g)", spec->gearbox.downshift,
                         spec->gearbox.upshift);
}

static bool read_differential(const pb_differential *given, vehicle_spec *spec, fault *why) {
    double *share = &spec->differential.front_share;
    bool front = PB_GET(given, front, *share > 0), rear = PB_GET(given, rear, *share < 1);
    if (!front && !rear)
        return fault_invalid(why, "", "leaves no wheel driven; set front or rear to true");
    bool agrees = front == (*share > 0) && rear == (*share < 1);
    if (!agrees && PB_HAS(given, front_share))
        return fault_invalid(why, "frontShare", "contradicts which wheels are driven");
    if (!agrees)
        *share = front && rear ? 0.5 : front;
    spec->differential.limited_slip = PB_GET(given, limited_slip, spec->differential.limited_slip);
    return true;
}

bool vehicle_read(const pb_vehicle *source, vehicle_spec *spec, fault *why) {
    vehicle_spec preset = presets[source->preset];
    for (const setting *each = settings; each < settings + COUNT_OF(settings); each++)
        *(double *)((char *)&preset + each->offset) = each->preset[source->preset];
    *spec = preset;
    spec->side_view = source->view == PB_VEHICLE_VIEW_SIDE;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (!read_setting(source, &settings[i], spec, why))
            return false;
    }
    return (!source->chassis || settle_inertia(source->chassis, &preset, spec, why)) &&
           (!source->engine || read_torque_curve(source->engine, spec, why) ||
            fault_within(why, "engine.torqueCurve")) &&
           (!source->gearbox || read_gearbox(source->gearbox, spec, why) || fault_within(why, "gearbox")) &&
           (!source->differential || read_differential(source->differential, spec, why) ||
            fault_within(why, "differential"));
}

// PB_SET, for a field that is known only by its name.
static void give(ProtobufCMessage *part, const char *name, double value) {
    const ProtobufCFieldDescriptor *field = field_of(part, name);
    *(uint32_t *)((char *)part + field->quantifier_offset) = field->id;
    *(double *)((char *)part + field->offset) = value;
}

pb_vehicle *vehicle_describe(const pb_vehicle *source, const vehicle_spec *spec, arena *memory) {
    pb_vehicle *whole = arena_copy(memory, source, sizeof *source);
    for (const setting *each = settings; each < settings + COUNT_OF(settings); each++) {
        ProtobufCMessage **part = part_of(whole, each);
        if (*part == *part_of(source, each))
            *part = message_create(field_of(&whole->base, each->part)->descriptor, memory);
        give(*part, each->name, *(const double *)((const char *)spec + each->offset));
    }
    PB_SET(whole->gearbox, automatic, spec->gearbox.automatic);
    PB_SET(whole->differential, front, spec->differential.front_share > 0);
    PB_SET(whole->differential, rear, spec->differential.front_share < 1);
    PB_SET(whole->differential, limited_slip, spec->differential.limited_slip);
    whole->gearbox->ratios = (double *)spec->gearbox.ratios;
    whole->gearbox->n_ratios = (size_t)spec->gearbox.gears;

    whole->engine->n_torque_curve = spec->engine.points;
    whole->engine->torque_curve =
        arena_alloc(memory, spec->engine.points * sizeof *whole->engine->torque_curve);
    for (size_t i = 0; i < spec->engine.points; i++) {
        pb_torque_point *point = whole->engine->torque_curve[i] =
            message_create(&pb_torque_point_descriptor, memory);
        point->speed = spec->engine.torque_curve[i].x;
        point->torque = spec->engine.torque_curve[i].y;
    }
    return whole;
}
