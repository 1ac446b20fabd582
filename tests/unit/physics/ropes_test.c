// A rope of light links holds a heavy load, and a mass ratio that cannot be held gets a warning.

#include "random_commands.h"

#define GHOST "'filter': {'group': -1}"

enum { LINKS = 20, LENGTH = 10 };

typedef struct {
    double load; // kg; a link has 0.1
    unsigned rate;
    double angle;      // at which it starts, straight
    const char *hinge; // more keys for each, or NULL for rods in their place
} rope;

static const rope usual = {100, 60, 0, ""};

static fragment point_along(rope plan, double distance) {
    vec2 point = vec2_rotate(vec2_of(clamp(distance, 0, LENGTH), 0), plan.angle);
    return written("{'x': %.9g, 'y': %.9g}", point.x, point.y);
}

static sim *put_up_hook(rope plan) {
    return test_world_create("{" EARTH ", 'tickRate': %u, 'bodies': [{'type': 'static'}]}", plan.rate);
}

// Joint N ties body N to body N + 1.
static sim *hang_from(sim *world, rope plan) {
    const double link = (double)LENGTH / LINKS;
    for (int i = 0; i <= LINKS; i++) {
        fragment place = point_along(plan, (i + 0.5) * link);
        if (i < LINKS)
            test_world_do(world,
                          "{'spawn': {'position': %s, 'angle': %g, 'shapes': [{'box': {'width': %g, "
                          "'height': 0.1}, 'density': 2, " GHOST "}]}}",
                          place.text, plan.angle, link);
        else
            test_world_do(world,
                          "{'spawn': {'name': 'load', 'position': %s, 'shapes': [{'box': {'width': 1, "
                          "'height': 1}, 'density': %g, " GHOST "}]}}",
                          place.text, plan.load);
        fragment kind = plan.hinge ? written("'revolute': {%s 'anchor': %s}", plan.hinge,
                                             point_along(plan, i * link).text)
                                   : written("'distance': {'anchorA': %s, 'anchorB': %s}",
                                             point_along(plan, (i - 0.5) * link).text, place.text);
        test_world_do(world, "{'createJoint': {'bodyA': %d, 'bodyB': %d, %s}}", i + 1, i + 2, kind.text);
    }
    return world;
}

static sim *hang(rope plan) {
    return hang_from(put_up_hook(plan), plan);
}

// The greatest length of the way through all the bodies, so a gap anywhere counts.
static double longest_within(sim *world, int seconds) {
    double longest = 0;
    for (int tick = 0; tick < seconds * (int)sim_settings_of(world)->tick_rate; tick++) {
        test_world_step(world, 1);
        double length = 0;
        for (size_t i = 1; i < sim_body_count(world); i++) {
            sim_state a = sim_body_state(sim_body_at(world, i - 1)),
                      b = sim_body_state(sim_body_at(world, i));
            length += vec2_distance(vec2_of(a.x, a.y), vec2_of(b.x, b.y));
        }
        longest = greater(longest, length);
    }
    return longest;
}

// Empty if there is none.
static fragment warning_about(const sim *world) {
    arena memory = {0};
    const char *warning = sim_warn_of_masses(world, &memory);
    fragment copy = written("%s", warning ? warning : "");
    arena_free(&memory);
    return copy;
}

static void twenty_links_hold_up_to_a_tonne_within_five_percent(void **state) {
    (void)state;
    static const double loads[] = {0.1, 1, 10, 100, 1000}, angles[] = {0, 1.2, -M_PI / 2};
    for (size_t i = 0; i < COUNT_OF(loads) * COUNT_OF(angles) * 2; i++) {
        for (unsigned rate = 30; rate <= 120; rate *= 2) {
            rope plan = {loads[i / 6], rate, angles[i / 2 % 3], i % 2 ? "" : NULL};
            sim *world = hang(plan);
            assert_string_equal(warning_about(world).text, "");
            double length = longest_within(world, 20);
            require(length < LENGTH * 1.05, "case %zu at %u Hz: %g m", i, rate, length);
            assert_int_equal(sim_joint_count(world), LINKS + 1);
            sim_destroy(world);
        }
    }
}

static void the_load_swings_as_on_a_rod_and_a_slack_rope_does_not_push(void **state) {
    (void)state;
    sim *world = hang(usual);
    while (test_world_position(world, "load").x > 0)
        test_world_step(world, 1);
    assert_near(vec2_length(test_world_velocity(world, "load")), sqrt(2 * 9.8 * LENGTH), 0.3);
    sim_destroy(world);

    world = hang((rope){100, 60, 1.2, ""});
    test_world_step(world, 60);
    assert_near(test_world_velocity(world, "load").y, -9.8, 0.1);
    sim_destroy(world);
}

static void it_holds_after_a_restart_and_when_its_load_grows(void **state) {
    (void)state;
    sim *world = hang((rope){0.1, 60, 0, ""});
    test_world_step(world, 60);
    test_world_do(world, "{'updateBody': {'body': 'load', 'density': 1000}}");
    assert_true(longest_within(world, 5) < LENGTH * 1.05);
    world = test_world_restart(world);
    assert_true(longest_within(world, 5) < LENGTH * 1.05);
    sim_destroy(world);
}

static void a_cut_rope_drops_its_load_at_once(void **state) {
    (void)state;
    static const char *const cuts[] = {"'destroyJoint': {'joint': 1}", "'destroyJoint': {'joint': 10}",
                                       "'destroyJoint': {'joint': 21}", "'destroyBody': {'body': 1}",
                                       "'destroyBody': {'body': 10}"};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        sim *world = hang((rope){100, 60, -M_PI / 2, ""});
        test_world_step(world, 120);
        test_world_do(world, "{%s}", cuts[i]);
        test_world_step(world, 30);
        assert_near(test_world_velocity(world, "load").y, -4.9, 0.05);
        sim_destroy(world);
    }
}

static void a_weak_joint_feels_the_loads_weight(void **state) {
    (void)state;
    for (int strength = 900; strength <= 1300; strength += 400) {
        sim *world = hang((rope){100, 60, -M_PI / 2, ""});
        test_world_do(world, "{'destroyJoint': {'joint': 11}}");
        test_world_do(world,
                      "{'createJoint': {'bodyA': 11, 'bodyB': 12, 'revolute': {'anchor': {'y': -5}}, "
                      "'breakForce': %d}}",
                      strength);
        test_world_step(world, 120);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_JOINT_BROKEN), strength < 100 * 9.8);
        sim_destroy(world);
    }
}

static void in_an_old_recording_it_still_stretches(void **state) {
    (void)state;
    sim *world = hang_from(test_world_as_first_released(put_up_hook(usual)), usual);
    assert_true(longest_within(world, 20) > 10 * LENGTH);
    sim_destroy(world);
}

static void a_heavy_load_on_stiff_links_gets_a_warning_that_names_both(void **state) {
    (void)state;
    sim *world = hang((rope){100, 60, 0, "'limit': {'lower': -0.1, 'upper': 0.1},"});
    assert_contains(warning_about(world).text, "body \"load\" is 1000 times as heavy as body ");
    sim_destroy(world);
}

static void so_does_one_that_lies_on_a_light_body_or_is_about_to_land_on_a_bridge(void **state) {
    (void)state;
    static const struct {
        double x, y, mass;
        bool warns;
    } rows[] = {{0, 1, 100, true},  {0, 1, 40, false},  {1, 0, 100, false},  {0, -1, 100, false},
                {0, 3, 100, false}, {20, 3, 100, true}, {20, 30, 100, false}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = test_world_create(
            "{" EARTH ", 'bodies': [{'type': 'static'}, {" SQUARE "}, {'position': {'x': 20}, " SQUARE "},"
            " {'position': {'x': %g, 'y': %g}, 'shapes': [{'box': {'width': 1, 'height': 1}, 'density': "
            "%g}]}],"
            " 'joints': [{'bodyA': 1, 'bodyB': 3, 'revolute': {'anchor': {'x': 20}}}]}",
            rows[i].x, rows[i].y, rows[i].mass);
        require((warning_about(world).text[0] != '\0') == rows[i].warns, "row %zu", i);
        sim_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twenty_links_hold_up_to_a_tonne_within_five_percent),
        cmocka_unit_test(the_load_swings_as_on_a_rod_and_a_slack_rope_does_not_push),
        cmocka_unit_test(it_holds_after_a_restart_and_when_its_load_grows),
        cmocka_unit_test(a_cut_rope_drops_its_load_at_once),
        cmocka_unit_test(a_weak_joint_feels_the_loads_weight),
        cmocka_unit_test(in_an_old_recording_it_still_stretches),
        cmocka_unit_test(a_heavy_load_on_stiff_links_gets_a_warning_that_names_both),
        cmocka_unit_test(so_does_one_that_lies_on_a_light_body_or_is_about_to_land_on_a_bridge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
