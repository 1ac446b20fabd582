// Whatever a world accepts, it survives: no assert of Box2D's fires and no NaN gets out.

#include "rig.h"

#include <stdio.h>

typedef struct {
    char text[512];
} fragment;

static fragment written(const char *format, ...) FORMAT_AT(1);
static fragment written(const char *format, ...) {
    fragment result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

// Mostly ordinary, and often at the edge of what is allowed or beyond it.
static double size(uint64_t *random) {
    static const double edges[] = {0, 1e-9, 1e-4, 0.01, 0.02, 100, 200, 1e4, 1e6, 1e15};
    return rig_below(random, 5) ? rig_log_uniform(random, 0.05, 3)
                                : edges[rig_below(random, COUNT_OF(edges))];
}

static double number(uint64_t *random) {
    return rig_below(random, 2) ? size(random) : -size(random);
}

static fragment point(uint64_t *random) {
    double x = number(random);
    return written("{'x': %g, 'y': %g}", x, number(random));
}

// C does not say in which order arguments are evaluated, so the values are drawn first.
typedef struct {
    double size[4], number[2];
    fragment point[4];
    unsigned body[2], choice;
} draw;

static draw draw_values(const sim *world, uint64_t *random) {
    draw d = {.choice = rig_below(random, 1U << 20)};
    for (size_t i = 0; i < 4; i++) {
        d.size[i] = size(random);
        d.point[i] = point(random);
    }
    for (size_t i = 0; i < 2; i++) {
        unsigned count = (unsigned)sim_body_count(world);
        d.number[i] = number(random);
        d.body[i] = count ? sim_body_at(world, rig_below(random, count))->id : 0;
    }
    return d;
}

static fragment any_spawn(const draw *d) {
    static const char *const types[] = {"dynamic", "dynamic", "dynamic", "static", "kinematic"};
    const char *a = d->point[1].text, *b = d->point[2].text, *c = d->point[3].text;
    const fragment shapes[] = {
        written("'circle': {'radius': %g, 'center': %s}", d->size[0], a),
        written("'box': {'width': %g, 'height': %g, 'center': %s}", d->size[0], d->size[1], a),
        written("'polygon': {'vertices': [{}, %s, %s, %s]}", a, b, c),
        written("'chain': {'vertices': [%s, %s, %s]}", a, b, c),
        written("'segment': {'a': %s, 'b': %s}", a, b),
    };
    return written("'spawn': {'type': '%s', 'position': %s, 'bullet': %s, 'fixedRotation': %s, 'shapes': "
                   "[{%s, 'density': %g, 'friction': %g}]}",
                   types[d->choice / 5 % 5], d->point[0].text, d->choice / 25 % 4 ? "false" : "true",
                   d->choice / 100 % 6 ? "false" : "true", shapes[d->choice % 5].text, d->size[2],
                   d->size[3]);
}

static fragment any_joint(const draw *d) {
    const char *a = d->point[0].text, *b = d->point[1].text;
    const fragment kinds[] = {
        written("'revolute': {'anchor': %s}", a),
        written("'revolute': {'anchor': %s, 'limit': {'upper': %g}, 'motor': {'speed': %g, 'maxTorque': %g}}",
                a, d->size[0], d->number[0], d->size[1]),
        written("'prismatic': {'anchor': %s, 'axis': %s, 'limit': {'upper': %g}}", a, b, d->size[0]),
        written("'distance': {'anchorA': %s, 'anchorB': %s, 'length': %g}", a, b, d->size[0]),
        written("'weld': {'anchor': %s}", a),
        written("'wheel': {'anchor': %s, 'axis': %s, 'spring': {'frequency': %g}}", a, b, d->size[0]),
        written("'motor': {'linearOffset': %s, 'maxForce': %g, 'maxTorque': %g}", a, d->size[0], d->size[1]),
    };
    return written("'createJoint': {'bodyA': %u, 'bodyB': %u, %s}", d->body[0], d->body[1],
                   kinds[d->choice % COUNT_OF(kinds)].text);
}

static fragment any_vehicle(const draw *d) {
    static const char *const settings[] = {"'chassis': {'mass'",         "'chassis': {'inertia'",
                                           "'chassis': {'length'",       "'chassis': {'wheelbase'",
                                           "'chassis': {'centerHeight'", "'chassis': {'drag'",
                                           "'engine': {'inertia'",       "'engine': {'peakTorque'",
                                           "'engine': {'closedDamping'", "'gearbox': {'clutch'",
                                           "'gearbox': {'finalRatio'",   "'wheels': {'radius'",
                                           "'wheels': {'inertia'",       "'tyres': {'longitudinalStiffness'",
                                           "'brakes': {'torque'",        "'suspension': {'spring'",
                                           "'suspension': {'damper'",    "'steering': {'fadeSpeed'",
                                           "'smoothing': {'steerFall'"};
    const size_t count = COUNT_OF(settings);
    return written(
        "'spawnVehicle': {'preset': %u, 'view': %u, 'position': %s, 'velocity': %s, %s: %g}, %s: %g}}",
        d->choice % 4, d->choice / 4 % 2, d->point[0].text, d->point[1].text, settings[d->choice / 8 % count],
        d->size[0], settings[d->choice / 256 % count], d->size[1]);
}

static fragment any_command(const sim *world, uint64_t *random) {
    draw d = draw_values(world, random);
    const char *a = d.point[0].text, *b = d.point[1].text;
    unsigned body = d.body[0];
    const fragment commands[] = {
        any_spawn(&d),
        any_spawn(&d),
        any_spawn(&d),
        any_spawn(&d),
        any_joint(&d),
        any_joint(&d),
        any_joint(&d),
        written("'setTargetAngle': {'body': %u, 'angle': %g, 'maxAcceleration': %g}", body, d.number[0],
                d.size[0]),
        written("'setTargetAngle': {'body': %u, 'angle': %g, 'maxTorque': %g}", body, d.number[0], d.size[0]),
        written("'setTargetVelocity': {'body': %u, 'velocity': %s, 'axes': %u}", body, a, d.choice % 3),
        written("'setTargetVelocity': {'body': %u, 'velocity': %s, 'maxForce': %g}", body, a, d.size[0]),
        written("'setTargetAngle': {'body': %u, 'track': %u, 'method': %u}", body, d.body[1], d.choice % 5),
        written("'setTargetVelocity': {'body': %u, 'velocity': %s, 'local': true, 'relativeTo': %u, "
                "'method': %u}",
                body, a, d.body[1], d.choice % 3),
        written("'setTargetPosition': {'body': %u, 'position': %s, 'maxForce': %g, 'expireAfter': 20}", body,
                a, d.size[0]),
        written("'createPendulum': {'body': %u, 'anchor': %s, 'mode': %u, 'phase': %g}", body, a,
                d.choice % 2, d.number[0]),
        written("'setPendulumAmplitude': {'body': %u, 'amplitude': %g}", body, d.size[0]),
        written("'destroyPendulum': {'body': %u}", body),
        any_vehicle(&d),
        written("'drive': {'body': %u, 'throttle': 1, 'handbrake': %u, 'steer': %g}", body, d.choice % 2,
                clamp(d.number[0], -1, 1)),
        written("'shiftGear': {'body': %u, 'gear': %d}", body, (int)(d.choice % 5) - 1),
        written("'explain': {'body': %u}", body),
        written("'clearTargets': {'body': %u}", body),
        written("'applyImpulse': {'body': %u, 'impulse': %s, 'point': %s}", body, a, b),
        written("'teleport': {'body': %u, 'position': %s, 'angle': %g, 'velocity': %s}", body, a, d.number[0],
                b),
        written("'destroyBody': {'body': %u}", body),
        written("'destroyJoint': {'joint': %u}", d.choice % 16),
    };
    return commands[rig_below(random, COUNT_OF(commands))];
}

static void assert_all_finite(const sim *world) {
    for (size_t i = 0; i < sim_body_count(world); i++) {
        sim_state s = sim_body_state(sim_body_at(world, i));
        assert_true(isfinite(s.x + s.y + s.angle + s.velocity_x + s.velocity_y + s.angular_velocity));
    }
    for (size_t i = 0; i < sim_vehicle_count(world); i++) {
        sim_telemetry_storage storage;
        const pb_telemetry *data = sim_vehicle_telemetry(world, sim_vehicle_at(world, i), &storage);
        assert_true(isfinite(data->engine_speed + data->clutch_torque + data->steer + data->throttle));
        for (size_t k = 0; k < data->n_wheels; k++)
            assert_true(
                isfinite(data->wheels[k]->load + data->wheels[k]->speed + data->wheels[k]->lateral_force));
    }
}

static void assert_culprits_exist(sim *world) {
    if (rig_count_events(world, PB_EVENT_KIND_WORLD_FAULTED) == 0)
        return;
    const pb_world_faulted *event = rig_only_event(world, PB_EVENT_KIND_WORLD_FAULTED)->world_faulted;
    for (size_t i = 0; i < event->n_bodies; i++)
        assert_non_null(sim_body_with_id(world, event->bodies[i]));
}

// DETENT_SEEDS asks for a longer search.
static void random_commands_never_bring_a_world_down(void **state) {
    (void)state;
    const char *asked = getenv("DETENT_SEEDS");
    uint64_t seeds = asked ? strtoull(asked, NULL, 10) : 250, accepted = 0, faults = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        uint64_t random = seed;
        sim *world = rig_world("{'tickRate': %u, 'gravity': {'y': -10}}", seed % 2 ? 60 : 10);
        for (int round = 0; round < 150; round++) {
            fault why;
            accepted += rig_try(world, &why, "{%s}", any_command(world, &random).text);
            faults += !sim_step(world);
            assert_all_finite(world);
            assert_culprits_exist(world);
            sim_clear_events(world);
        }
        sim_destroy(world);
    }
    require(accepted > 30 * seeds && faults > 0, "too tame: %ju accepted, %ju faults", (uintmax_t)accepted,
            (uintmax_t)faults);
}

// Bodies 2 to 13, tangled in sliders that contradict each other.
static sim *tangle(uint64_t random) {
    sim *world = rig_world("{'gravity': {'y': -10}, 'bodies': [{'name': 'bystander', 'position': {'x': 500},"
                           " 'shapes': [{'circle': {'radius': 1}}]}]}");
    rig_do(world, "{'setTargetVelocity': {'body': 'bystander', 'velocity': {'x': 2}}}");
    for (int i = 0; i < 12; i++) {
        draw d = draw_values(world, &random);
        rig_do(world, "{'spawn': {'position': {'x': %g}, 'shapes': [{'box': {'width': %g, 'height': 0.3}}]}}",
               clamp(d.number[0], -1, 1), clamp(d.size[0], 0.1, 3));
    }
    for (unsigned i = 0; i < 24; i++) {
        draw d = draw_values(world, &random);
        rig_do(world,
               "{'createJoint': {'bodyA': %u, 'bodyB': %u, 'prismatic': {'anchor': {'y': %g},"
               " 'axis': {'x': 1, 'y': %g}, 'limit': {'lower': 1, 'upper': 2}}}}",
               2 + i % 12, 2 + (i + 1 + d.choice % 11) % 12, clamp(d.number[0], -50, 50),
               clamp(d.number[1], -5, 5));
    }
    return world;
}

static void a_world_that_diverges_goes_back_a_step_pauses_and_can_be_mended(void **state) {
    (void)state;
    sim *world = tangle(1);
    sim_hash before;
    do
        before = sim_state_hash(world);
    while (sim_step(world) && sim_tick(world) < 3000);
    assert_true(sim_is_paused(world));
    assert_string_equal(sim_state_hash(world).text, before.text);
    const pb_world_faulted *event = rig_only_event(world, PB_EVENT_KIND_WORLD_FAULTED)->world_faulted;
    assert_in_range(event->n_bodies, 1, 12);
    assert_in_range(event->bodies[0], 2, 13);

    for (unsigned joint = 1; joint <= 24; joint++)
        rig_do(world, "{'destroyJoint': {'joint': %u}}", joint);
    rig_step(world, 60);
    assert_near(rig_body(world, "bystander").velocity_x, 2, 1e-5);
    sim_destroy(world);
}

static void a_pile_on_one_point_is_refused(void **state) {
    (void)state;
    sim *world = rig_world("{}");
    fault why = {0};
    while (sim_body_count(world) < 2000 &&
           rig_try(world, &why, "{'spawn': {'shapes': [{'box': {'width': 1, 'height': 1}}]}}")) {
    }
    assert_int_equal(sim_body_count(world), 200);
    assert_int_equal(why.code, PB_ERROR_CODE_LIMIT_EXCEEDED);
    sim_destroy(world);
}

static void too_many_contacts_fault_the_world(void **state) {
    (void)state;
    sim *world = rig_world("{}");
    for (int i = 0; i < 460; i++) // Long diagonal rods side by side: every pair's bounds overlap.
        rig_do(world,
               "{'spawn': {'position': {'x': %g}, 'angle': 0.8, 'shapes': [{'box': {'width': 200, 'height': "
               "0.1}}]}}",
               i * 0.25);
    assert_false(sim_step(world));
    assert_contains(rig_only_event(world, PB_EVENT_KIND_WORLD_FAULTED)->world_faulted->message, "overlap");
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_commands_never_bring_a_world_down),
        cmocka_unit_test(a_world_that_diverges_goes_back_a_step_pauses_and_can_be_mended),
        cmocka_unit_test(a_pile_on_one_point_is_refused),
        cmocka_unit_test(too_many_contacts_fault_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
