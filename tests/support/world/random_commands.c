#include "random_commands.h"

#include <stdio.h>

uint64_t seeds_to_try(uint64_t usual) {
    const char *asked = getenv("DETENT_SEEDS");
    return asked ? strtoull(asked, NULL, 10) : usual;
}

fragment written(const char *format, ...) {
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
    return prng_below(random, 5) ? prng_log_uniform(random, 0.05, 3)
                                 : edges[prng_below(random, COUNT_OF(edges))];
}

static double number(uint64_t *random) {
    return prng_below(random, 2) ? size(random) : -size(random);
}

static fragment point(uint64_t *random) {
    double x = number(random);
    return written("{'x': %g, 'y': %g}", x, number(random));
}

draw draw_values(const sim *world, uint64_t *random) {
    draw d = {.choice = prng_below(random, 1U << 20)};
    for (size_t i = 0; i < 4; i++) {
        d.size[i] = size(random);
        d.point[i] = point(random);
    }
    for (size_t i = 0; i < 2; i++) {
        unsigned count = (unsigned)sim_body_count(world);
        d.number[i] = number(random);
        d.body[i] = count ? sim_body_at(world, prng_below(random, count))->id : 0;
    }
    return d;
}

static fragment any_geometry(const draw *d) {
    const char *a = d->point[1].text, *b = d->point[2].text, *c = d->point[3].text;
    const fragment shapes[] = {
        written("'circle': {'radius': %g, 'center': %s}", d->size[0], a),
        written("'box': {'width': %g, 'height': %g, 'center': %s}", d->size[0], d->size[1], a),
        written("'polygon': {'vertices': [{}, %s, %s, %s]}", a, b, c),
        written("'chain': {'vertices': [%s, %s, %s]}", a, b, c),
        written("'segment': {'a': %s, 'b': %s}", a, b),
    };
    return shapes[d->choice % COUNT_OF(shapes)];
}

static fragment any_spawn(const draw *d) {
    static const char *const types[] = {"dynamic", "dynamic", "dynamic", "static", "kinematic"};
    return written("'spawn': {'type': '%s', 'position': %s, 'bullet': %s, 'fixedRotation': %s, 'shapes': "
                   "[{%s, 'density': %g, 'friction': %g}]}",
                   types[d->choice / 5 % 5], d->point[0].text, d->choice / 25 % 4 ? "false" : "true",
                   d->choice / 100 % 6 ? "false" : "true", any_geometry(d).text, d->size[2], d->size[3]);
}

static fragment any_character(const draw *d) {
    static const char *const settings[] = {"maxSlope", "stepHeight", "jumpHeight", "airControl",
                                           "coyoteTime"};
    return written("'spawn': {'name': 'hero%u', 'position': %s, 'character': {'%s': %g}, 'gravityScale': %g,"
                   " 'shapes': [{'capsule': {'width': %g, 'height': %g}, 'oneWay': %s}]}",
                   d->choice % 2, d->point[0].text, settings[d->choice / 2 % 5], d->size[2],
                   d->choice / 10 % 4 ? 1 : d->number[0], d->size[0], d->size[1],
                   d->choice / 40 % 4 ? "false" : "true");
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

fragment any_command(const sim *world, uint64_t *random) {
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
        any_character(&d),
        written("'setProperties': {'body': %u, 'values': {'p%u': %g, 'text': '%u'}, 'audience': %u}", body,
                d.choice % 3, d.number[0], d.choice % 2, d.choice / 3 % 4),
        written("'setProperties': {'values': {'p%u': %s}}", d.choice % 3, d.choice / 3 % 2 ? "true" : "null"),
        written("'spawn': {'position': %s, 'lifetime': %u, 'destroyOnContact': %s, 'properties': {'p0': 1},"
                " 'shapes': [{'circle': {'radius': %g}}]}",
                a, d.choice % 8, d.choice / 8 % 2 ? "true" : "false", d.size[0]),
        written("'walk': {'body': 'hero%u', 'speed': %g, 'jump': %s, 'drop': %s}", d.choice % 2, d.number[0],
                d.choice / 2 % 2 ? "true" : "false", d.choice / 4 % 4 ? "false" : "true"),
        any_vehicle(&d),
        written("'drive': {'body': %u, 'throttle': 1, 'handbrake': %u, 'steer': %g}", body, d.choice % 2,
                clamp(d.number[0], -1, 1)),
        written("'shiftGear': {'body': %u, 'gear': %d}", body, (int)(d.choice % 5) - 1),
        written("'explain': {'body': %u}", body),
        written("'clearTargets': {'body': %u}", body),
        written("'applyImpulse': {'body': %u, 'impulse': %s, 'point': %s}", body, a, b),
        written("'applyRadialImpulse': {'center': %s, 'radius': %g, 'impulse': %g, 'falloff': %u}", a,
                d.size[0], d.number[0], d.choice % 2),
        written("'teleport': {'body': %u, 'position': %s, 'angle': %g, 'velocity': %s}", body, a, d.number[0],
                b),
        written("'updateBody': {'body': %u, 'density': %g, 'friction': %g}", body, d.size[0], d.size[1]),
        written("'updateBody': {'body': %u, 'filter': {'mask': %u}, 'limits': {'maxForce': %g}}", body,
                d.choice % 2, d.size[0]),
        written("'createJoint': {'name': 'j%u', 'bodyA': %u, 'bodyB': %u, 'weld': {}, 'breakForce': %g}",
                d.choice % 2, body, d.body[1], d.size[0]),
        written(
            "'spawn': {'name': 'n%u', 'position': %s, 'shapes': [{'circle': {'radius': 2}, 'sensor': true}]}",
            d.choice % 3, a),
        written("'createJoint': {'bodyA': 'n%u', 'bodyB': %u, 'weld': {}}", d.choice % 3, body),
        written("'destroyBody': {'body': 'n%u'}", d.choice % 3),
        written("'destroyBody': {'body': %u}", body),
        written("'destroyJoint': {'joint': %u}", d.choice % 16),
    };
    return commands[prng_below(random, COUNT_OF(commands))];
}

fragment any_query(const sim *world, uint64_t *random) {
    draw d = draw_values(world, random);
    const char *a = d.point[0].text;
    const fragment shapes[] = {
        written("'ray': {'from': %s, 'to': %s}", a, d.point[1].text),
        written("'ray': {'from': {'x': 9999, 'y': 9999}, 'to': {'x': 9999.0008, 'y': 9999.0008}}"),
        written("'point': %s", a),
        written("'box': {'center': %s, 'width': %g, 'height': %g, 'angle': %g}", a, d.size[0], d.size[1],
                d.number[0]),
        written("'circle': {'center': %s, 'radius': %g}", a, d.size[0]),
        written("'cast': {'shape': {%s}, 'from': %s, 'to': %s, 'angle': %g}", any_geometry(&d).text, a,
                d.point[3].text, d.number[0]),
    };
    fragment when = written(", 'tick': %.2f", (double)sim_tick(world) - d.size[2]);
    return written("%s, 'sensors': true%s", shapes[d.choice / 16 % COUNT_OF(shapes)].text,
                   d.choice / 8 % 2 ? when.text : "");
}
