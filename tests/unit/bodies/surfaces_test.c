// Seams, one-way shapes and capsules, as any body meets them.

#include "test_world.h"

#include <stdio.h>

static const char *const movers[] = {"'box': {'width': 1, 'height': 1}", "'circle': {'radius': 0.5}",
                                     "'capsule': {'width': 2, 'height': 1}",
                                     "'capsule': {'width': 0.5, 'height': 1}"};

enum { ONE_PIECE, BOXES, BODIES, SEGMENTS, CHAINS, PAVINGS };

// A frictionless floor along the x axis, turned by `angle`.
static const char *pave(int paving, double angle) {
    static char text[1 << 15];
    FILE *out = fmemopen(text, sizeof text, "w");
    for (int x = -2, width = paving == ONE_PIECE ? 62 : 1; x < 60; x += width) {
        if (x == -2 || paving == BODIES)
            fprintf(out, "%s{'type': 'static', 'angle': %.9g, 'shapes': [", x == -2 ? "" : "]}, ", angle);
        else
            fputs(", ", out);
        if (paving == SEGMENTS)
            fprintf(out, "{'segment': {'a': {'x': %d}, 'b': {'x': %d}}", x, x + 1);
        else if (paving == CHAINS)
            fprintf(out, "{'chain': {'vertices': [{'x': %d}, {'x': %d}]}", x, x + 1);
        else
            fprintf(out, "{'box': {'width': %d, 'height': 1, 'center': {'x': %g, 'y': -0.5}}", width,
                    x + width / 2.0);
        fputs(", 'friction': 0}", out);
    }
    fputs("]}", out);
    fclose(out);
    return text;
}

// Gravity presses it to the surface, which may be a floor, a wall or a ceiling.
static void a_body_slides_over_seams_as_over_one_piece(void **state) {
    (void)state;
    static const double speeds[] = {0.4, 2, 15}, angles[] = {0, M_PI_2, M_PI, 0.5};
    for (size_t i = 0; i < PAVINGS * COUNT_OF(movers) * COUNT_OF(speeds) * COUNT_OF(angles) * 2; i++) {
        size_t paving = i % PAVINGS, mover = i / PAVINGS % 4;
        double speed = speeds[i / PAVINGS / 4 % 3], angle = angles[i / PAVINGS / 12 % 4];
        bool upright = i / PAVINGS / 48 || mover == 3;
        vec2 along = vec2_rotate(vec2_of(1, 0), angle), up = vec2_left(along);
        sim *world = test_world_create(
            "{'gravity': {'x': %.9g, 'y': %.9g}, 'bodies': [{'name': 'b', 'angle': %.9g, 'position': {'x': "
            "%.9g, 'y': %.9g},"
            " 'velocity': {'x': %.9g, 'y': %.9g}, 'fixedRotation': %s, 'shapes': [{%s}]}, %s]}",
            -9.8 * up.x, -9.8 * up.y, angle, 0.6 * up.x, 0.6 * up.y, speed * along.x, speed * along.y,
            upright ? "true" : "false", movers[mover], pave((int)paving, angle));
        test_world_step(world, 20);
        for (int tick = 20; tick < 200; tick++) {
            vec2 before = test_world_velocity(world, "b");
            test_world_step(world, 1);
            vec2 velocity = test_world_velocity(world, "b");
            require(fabs(vec2_dot(vec2_sub(velocity, before), along)) < 0.02 &&
                        vec2_distance(velocity, vec2_scale(along, speed)) < 0.1,
                    "mover %zu on paving %zu at %g m/s and %g rad has (%g, %g) at tick %d", mover, paving,
                    speed, angle, velocity.x, velocity.y, tick);
        }
        sim_destroy(world);
    }
}

static void a_box_slides_up_a_ramp_that_abuts_the_floor_but_stops_at_a_real_kerb(void **state) {
    (void)state;
    static const char *const ahead[] = {"{'x': 2}, {'x': 12}, {'x': 12, 'y': 3}",
                                        "{'x': 2}, {'x': 12}, {'x': 12, 'y': 0.04}, {'x': 2, 'y': 0.04}"};
    for (int i = 0; i < 40; i++) {
        sim *world = test_world_create(
            "{" EARTH ", 'bodies': [{'name': 'b', 'position': {'x': %g, 'y': 0.515}, 'velocity': {'x': 4}, "
            "'fixedRotation': true, " SQUARE
            "}, {'type': 'static', 'shapes': [{'polygon': {'vertices': [%s]}, 'friction': 0}]}, %s]}",
            0.002 * i, ahead[i % 2], pave(BOXES, 0));
        test_world_step(world, 80);
        assert_near(test_world_position(world, "b").x, i % 2 ? 1.49 : 3.9, i % 2 ? 0.02 : 0.2);
        sim_destroy(world);
    }
}

static void a_ball_that_lands_just_past_the_foot_of_a_ramp_does_not_sink_in(void **state) {
    (void)state;
    for (int i = 0; i < 60; i++) {
        sim *world = test_world_create("{'tickRate': 30, 'bodies': [{'name': 'b', 'position': {'x': %g, 'y': "
                                       "0.33}, 'velocity': {'x': 4, 'y': -7},"
                                       " 'shapes': [{'circle': {'radius': 0.3}}]}, {'type': 'static', "
                                       "'shapes': [{'polygon': {'vertices':"
                                       " [{}, {'x': -2, 'y': 0.5}, {'x': -2}]}}, {'box': {'width': 4, "
                                       "'height': 1, 'center': {'x': 2, 'y': -0.5}}}]}]}",
                                       0.002 * i);
        test_world_step(world, 1);
        assert_true(test_world_position(world, "b").y > 0.28);
        sim_destroy(world);
    }
}

static void a_one_way_shape_stops_only_what_comes_from_its_top(void **state) {
    (void)state;
    static const char *const ledges[] = {"'box': {'width': 9, 'height': 0.2}",
                                         "'segment': {'a': {'x': -4}, 'b': {'x': 4}}",
                                         "'chain': {'vertices': [{'x': -4}, {}, {'x': 4}]}"};
    for (size_t i = 0; i < COUNT_OF(movers) * COUNT_OF(ledges) * 8; i++) {
        double angle = i / 12 % 2 ? 2 : 0, side = i / 24 % 2 ? 1 : -1, speed = i / 48 ? 50 : 2;
        vec2 top = vec2_rotate(vec2_of(0, side), angle);
        sim *world = test_world_create(
            "{'bodies': [{'name': 'b', 'angle': %g, 'position': {'x': %g, 'y': %g}, 'velocity': {'x': %g, "
            "'y': %g},"
            " 'shapes': [{%s}]}, {'type': 'static', 'angle': %g, 'shapes': [{%s, 'oneWay': true}]}]}",
            angle, 2 * top.x, 2 * top.y, -speed * top.x, -speed * top.y, movers[i % 4], angle,
            ledges[i / 4 % 3]);
        sim_report_contacts(world, 0);
        test_world_step(world, 120);
        assert_near(vec2_dot(test_world_position(world, "b"), top), side > 0 ? 0.55 : 2 - 2 * speed,
                    side > 0 ? 0.07 : 0.01);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_CONTACT) > 0, side > 0);
        sim_destroy(world);
    }
}

static void a_one_way_shape_bears_a_heavy_stack_that_is_placed_right_on_it(void **state) {
    (void)state;
    static const char *const ledges[] = {"'type': 'static'", "'gravityScale': 0"};
    for (size_t i = 0; i < COUNT_OF(ledges); i++) {
        sim *world =
            test_world_create("{" EARTH ", 'bodies': [{%s, 'shapes': [{'box': {'width': 9, 'height': 0.2}, "
                              "'density': 1e5, 'oneWay': true}]},"
                              " {'position': {'y': 0.3}, 'shapes': [{'box': {'width': 3, 'height': 0.4}}]},"
                              " {'name': 'b', 'position': {'y': 4}, 'shapes': [{'box': {'width': 1, "
                              "'height': 1}, 'density': 20}]}]}",
                              ledges[i]);
        test_world_step(world, 300);
        assert_near(test_world_position(world, "b").y, 1.02, 0.03);
        sim_destroy(world);
    }
}

static void a_capsule_weighs_as_a_box_and_two_half_discs(void **state) {
    (void)state;
    const double r = 0.3, length = 1.2, box = 2 * r * length, disc = M_PI * r * r;
    sim *world = test_world_create(
        "{'bodies': [{'name': 'tall', 'shapes': [{'capsule': {'width': 0.6, 'height': 1.8, 'center': {'x': "
        "1}}}]},"
        " {'name': 'wide', 'position': {'y': 5}, 'shapes': [{'capsule': {'width': 1.8, 'height': 0.6, "
        "'angle': 1}}]},"
        " {'name': 'round', 'position': {'y': 9}, 'shapes': [{'capsule': {'width': 0.6, 'height': 0.6}}]}]}");
    double inertia = box * (4 * r * r + length * length) / 12 +
                     disc * (r * r / 2 + length * length / 4 + 4 * r * length / (3 * M_PI));
    assert_near(test_world_weigh(world, "tall").mass, box + disc, 1e-6);
    assert_near(test_world_weigh(world, "tall").center.x, 1, 1e-6);
    assert_near(test_world_weigh(world, "tall").inertia, inertia, 1e-5);
    assert_near(test_world_weigh(world, "wide").inertia, inertia, 1e-5);
    assert_near(test_world_weigh(world, "round").mass, disc, 1e-6);
    test_world_do(world, "{'updateBody': {'body': 'wide', 'density': 2}}");
    assert_near(test_world_weigh(world, "wide").mass, 2 * (box + disc), 1e-6);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_slides_over_seams_as_over_one_piece),
        cmocka_unit_test(a_box_slides_up_a_ramp_that_abuts_the_floor_but_stops_at_a_real_kerb),
        cmocka_unit_test(a_ball_that_lands_just_past_the_foot_of_a_ramp_does_not_sink_in),
        cmocka_unit_test(a_one_way_shape_stops_only_what_comes_from_its_top),
        cmocka_unit_test(a_one_way_shape_bears_a_heavy_stack_that_is_placed_right_on_it),
        cmocka_unit_test(a_capsule_weighs_as_a_box_and_two_half_discs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
