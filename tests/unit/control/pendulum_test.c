#include "test_world.h"

#include <stdio.h>

static const char *const modes[] = {"sustained", "driven"};

// A round bob that hangs from the origin.
typedef struct {
    double length, radius, release; // m, m and rad
    double tilt;                    // rad by which "down" is turned from -y
} bob;

static sim *hang(bob b, const char *world_keys, const char *body_keys, const char *mode,
                 const char *pendulum_keys) {
    vec2 place = vec2_rotate(vec2_of(0, -b.length), b.tilt + b.release);
    return test_world_create(
        "{%s'bodies': [{%s'name': 'bob', 'position': {'x': %.17g, 'y': %.17g}, 'shapes': "
        "[{'circle': {'radius': %.17g}}]}],"
        " 'pendulums': [{%s'body': 'bob', 'mode': '%s'}]}",
        world_keys, body_keys, place.x, place.y, b.radius, pendulum_keys, mode);
}

static double angle_of(const sim *world, bob b) {
    vec2 place = test_world_position(world, "bob");
    return angle_wrap(atan2(place.x, -place.y) - b.tilt);
}

// From the elliptic integral, summed directly.
static double exact_period(bob b, double amplitude, double g) {
    const int steps = 1000;
    double sum = 0;
    for (int i = 0; i < steps; i++)
        sum += 1 / sqrt(1 - pow(sin(amplitude / 2) * sin((i + 0.5) * M_PI / 2 / steps), 2));
    return 4 * sqrt((b.length + b.radius * b.radius / 2 / b.length) / g) * sum * M_PI / 2 / steps;
}

typedef struct {
    double lowest, highest; // rad, of the ends of the swings
    double period;          // s
} swinging;

// Watches `count` swings to one side or the other. Each end is found from a parabola through the
// three ticks around it.
static swinging watch(sim *world, bob b, int count) {
    swinging seen = {.lowest = INFINITY};
    double before = NAN, middle = angle_of(world, b), first = NAN, last = NAN;
    for (int tick = 0, ends = 0; ends <= count; tick++) {
        require(tick < 2000 * (count + 1), "it is not swinging: %g m, %g rad", b.length, b.release);
        test_world_step(world, 1);
        double after = angle_of(world, b), rise = middle - before, fall = middle - after;
        if (rise * fall > 0 || (fall == 0 && rise != 0 && !isnan(rise))) {
            double offset = (rise - fall) / (2 * (rise + fall)),
                   end = fabs(middle + (rise - fall) * offset / 4);
            seen.lowest = lesser(seen.lowest, end);
            seen.highest = greater(seen.highest, end);
            last = tick + offset;
            first = ends++ == 0 ? last : first;
        }
        before = middle;
        middle = after;
    }
    seen.period = 2 * (last - first) / count / sim_settings_of(world)->tick_rate;
    return seen;
}

static void check_swing(sim *world, bob b, double amplitude, double g, const char *label) {
    swinging seen = watch(world, b, 6);
    double off = seen.period / exact_period(b, amplitude, g) - 1;
    require(seen.lowest > amplitude - 0.1 * DEGREE && seen.highest < amplitude + 0.1 * DEGREE &&
                fabs(off) < 1e-3,
            "%s, %g m, %g°: swings %g° to %g°, period off by %g%%", label, b.length, amplitude / DEGREE,
            seen.lowest / DEGREE, seen.highest / DEGREE, 100 * off);
}

static void after_an_hour_it_has_its_amplitude_and_its_period(void **state) {
    (void)state;
    const bob bobs[] = {{2, 0.05, 60 * DEGREE, 0}, {2, 0.05, 90 * DEGREE, 0}, {0.5, 0.4, 5 * DEGREE, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(bobs); i++) {
        sim *world = hang(bobs[i / 2], EARTH ", ", "", modes[i % 2], "");
        test_world_step(world, 3600 * 60);
        check_swing(world, bobs[i / 2], bobs[i / 2].release, 9.8, modes[i % 2]);
        sim_destroy(world);
    }
}

static void so_does_any_bob_at_any_rate_under_any_gravity(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        uint64_t random = seed;
        bob b = {.length = prng_log_uniform(&random, 0.3, 10)};
        b.radius = b.length * prng_log_uniform(&random, 0.04, 1);
        b.release = prng_uniform(&random, 2, 90) * DEGREE * (seed % 4 < 2 ? 1 : -1);
        b.tilt = prng_uniform(&random, -M_PI, M_PI);
        double g = prng_uniform(&random, 3, 20), damping = seed % 3 ? 0 : prng_uniform(&random, 0, 2);
        char world_keys[128], body_keys[128], label[32];
        snprintf(world_keys, sizeof world_keys, "'tickRate': %u, 'gravity': {'x': %.17g, 'y': %.17g}, ",
                 seed % 5 ? 60 : 60 + prng_below(&random, 181), g * sin(b.tilt), -g * cos(b.tilt));
        snprintf(body_keys, sizeof body_keys, "'linearDamping': %g, 'angularDamping': %g, ", damping,
                 damping);
        snprintf(label, sizeof label, "seed %ju", (uintmax_t)seed);
        sim *world = hang(b, world_keys, body_keys, modes[seed % 2], "");
        test_world_step(world, 600);
        check_swing(world, b, fabs(b.release), g, label);
        sim_destroy(world);
    }
}

static void it_has_its_own_gravity_if_it_is_given_one(void **state) {
    (void)state;
    const char *worlds[] = {"", EARTH ", "};
    for (size_t i = 0; i < 4; i++) {
        bob b = {2, 0.1, 0.7, M_PI / 2};
        sim *world = hang(b, worlds[i / 2], "", modes[i % 2], "'g': 4, 'down': {'x': 3}, ");
        check_swing(world, b, 0.7, 4, modes[i % 2]);
        sim_destroy(world);
    }
}

static int ticks_of_ten_swings(bob b, double amplitude) {
    return (int)(5 * exact_period(b, amplitude, 9.8) * 60);
}

static void its_amplitude_can_be_set_and_changed_from_hanging_straight(void **state) {
    (void)state;
    const double amplitudes[] = {1.2, 0.2, 2.8, 0.5};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        bob b = {2, 0.1, 0, 0};
        sim *world = hang(b, EARTH ", ", "", modes[i], "");
        test_world_step(world, 60);
        assert_true(test_world_body(world, "bob").asleep);
        for (size_t k = 0; k < COUNT_OF(amplitudes); k++) {
            test_world_do(world, "{'setPendulumAmplitude': {'body': 'bob', 'amplitude': %g}}", amplitudes[k]);
            test_world_step(world, ticks_of_ten_swings(b, amplitudes[k]));
            check_swing(world, b, amplitudes[k], 9.8, modes[i]);
        }
        test_world_do(world, "{'setPendulumAmplitude': {'body': 'bob', 'amplitude': 0}}");
        test_world_step(world, 3600);
        assert_true(test_world_body(world, "bob").asleep);
        assert_near(angle_of(world, b), 0, 0.1 * DEGREE);
        sim_destroy(world);
    }
}

static void a_phase_sets_it_going_in_step_and_it_stays_there(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        bob b = {2, 0.1, 0, 0};
        sim *ahead = hang(b, EARTH ", ", "", modes[i], "'amplitude': 1, 'phase': 1.5707963267949, ");
        assert_near(angle_of(ahead, b), 0, 1e-5);
        assert_near(test_world_velocity(ahead, "bob").x, -2 * 2 * sqrt(9.8 / 2.0025) * sin(0.5), 1e-4);
        int ticks = (int)lround(100.75 * exact_period(b, 1, 9.8) * 60);
        test_world_step(ahead, ticks);
        assert_near(angle_of(ahead, b), 1, 0.1 * DEGREE);
        sim_destroy(ahead);
    }
}

static void a_sustained_one_recovers_from_a_blow_within_ten_swings(void **state) {
    (void)state;
    const double speeds[] = {-30, -8, -2, 0, 3, 12};
    for (size_t i = 0; i < 2 * COUNT_OF(speeds); i++) {
        bob b = {2, 0.1, i % 2 ? 60 * DEGREE : 15 * DEGREE, 0};
        sim *world = hang(b, EARTH ", ", "", "sustained", "");
        test_world_step(world, 43);
        vec2 change = vec2_sub(vec2_of(speeds[i / 2], 0), test_world_velocity(world, "bob"));
        test_world_do(world, "{'applyImpulse': {'body': 'bob', 'impulse': {'x': %g}}}",
                      change.x * test_world_weigh(world, "bob").mass);
        test_world_step(world, 2);
        assert_near(test_world_velocity(world, "bob").x, speeds[i / 2],
                    0.05 * fabs(speeds[i / 2]) + 2 * 9.8 / 60);
        test_world_step(world, ticks_of_ten_swings(b, b.release));
        check_swing(world, b, b.release, 9.8, "struck");
        sim_destroy(world);
    }
}

static void a_wall_stops_a_sustained_one_until_it_goes_but_not_a_driven_one(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        bob b = {2, 0.1, 1, 0};
        sim *world = hang(b, EARTH ", ", "", modes[i], "");
        test_world_do(world,
                      "{'spawn': {'name': 'wall', 'type': 'static', 'position': {'y': -2}, " SQUARE "}}");
        double least = INFINITY;
        for (int tick = 0; tick < 600; tick++) {
            test_world_step(world, 1);
            least = lesser(least, angle_of(world, b));
        }
        assert_near(least, i == 0 ? asin(0.3) : -1, 0.01);
        test_world_do(world, "{'destroyBody': {'body': 'wall'}}");
        test_world_step(world, ticks_of_ten_swings(b, 1));
        check_swing(world, b, 1, 9.8, modes[i]);
        sim_destroy(world);
    }
}

static void a_small_fast_bob_knocks_a_thin_body_aside(void **state) {
    (void)state;
    for (size_t i = 0; i < 20; i++) {
        bob b = {10, 0.03, M_PI / 2, 0}; // 0.23 m a tick at the bottom
        sim *world = hang(b, EARTH ", ", "", modes[i % 2], "");
        test_world_do(world,
                      "{'spawn': {'name': 'card', 'position': {'x': %g, 'y': -10}, 'gravityScale': 0,"
                      " 'shapes': [{'density': 0.1, 'box': {'width': 0.02, 'height': 0.5}}]}}",
                      0.013 * (double)i);
        test_world_step(world, 120);
        require(test_world_velocity(world, "card").x < -5, "case %zu: %g m/s", i,
                test_world_velocity(world, "card").x);
        sim_destroy(world);
    }
}

static void so_does_a_blade_that_is_welded_to_it(void **state) {
    (void)state;
    for (size_t i = 0; i < 40; i++) {
        sim *world =
            test_world_create("{" EARTH ", 'bodies': [{'name': 'rod', 'position': {'x': 2}, 'shapes': "
                              "[{'density': 20, 'box': {'width': 4, 'height': 0.1}}]},"
                              " {'name': 'blade', 'position': {'x': 4.5}, 'shapes': [{'density': 50, 'box': "
                              "{'width': 1, 'height': 0.02}}]},"
                              " {'name': 'card', 'position': {'x': %g, 'y': -4.7}, 'gravityScale': 0, "
                              "'shapes': [{'box': {'width': 0.03, 'height': 0.4}}]}],"
                              " 'joints': [{'bodyA': 'rod', 'bodyB': 'blade', 'weld': {}}], 'pendulums': "
                              "[{'body': 'rod', 'mode': '%s'}]}",
                              0.005 * (double)i, modes[i % 2]);
        test_world_step(world, 80);
        require(test_world_velocity(world, "card").x < -5, "case %zu: %g m/s", i,
                test_world_velocity(world, "card").x);
        sim_destroy(world);
    }
}

static void a_bob_takes_no_targets_and_flies_free_when_it_is_let_go(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        sim *world = hang((bob){2, 0.1, 1, 0}, EARTH ", ", "", modes[i], "");
        fault why;
        assert_false(test_world_try(world, &why, "{'setTargetAngle': {'body': 'bob', 'angle': 1}}"));
        assert_int_equal(why.code, PB_ERROR_CODE_UNSUITABLE_BODY);
        test_world_step(world, 45);
        vec2 velocity = test_world_velocity(world, "bob");
        test_world_do(world, "{'destroyPendulum': {'body': 'bob'}}");
        test_world_step(world, 60);
        assert_int_equal(sim_pendulum_count(world), 0);
        assert_near(vec2_distance(test_world_velocity(world, "bob"), vec2_add(velocity, vec2_of(0, -9.8))), 0,
                    1e-3);
        sim_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_an_hour_it_has_its_amplitude_and_its_period),
        cmocka_unit_test(so_does_any_bob_at_any_rate_under_any_gravity),
        cmocka_unit_test(it_has_its_own_gravity_if_it_is_given_one),
        cmocka_unit_test(its_amplitude_can_be_set_and_changed_from_hanging_straight),
        cmocka_unit_test(a_phase_sets_it_going_in_step_and_it_stays_there),
        cmocka_unit_test(a_sustained_one_recovers_from_a_blow_within_ten_swings),
        cmocka_unit_test(a_wall_stops_a_sustained_one_until_it_goes_but_not_a_driven_one),
        cmocka_unit_test(a_small_fast_bob_knocks_a_thin_body_aside),
        cmocka_unit_test(so_does_a_blade_that_is_welded_to_it),
        cmocka_unit_test(a_bob_takes_no_targets_and_flies_free_when_it_is_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
