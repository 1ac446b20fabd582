// A character on slopes and steps, and against walls.

#include "test_hero.h"

#include <stdio.h>

static const int rates[] = {30, 60, 120};

// Every shape of hero, on every kind of ground, at every rate.
enum { VARIANTS = HERO_SHAPES * GROUND_KINDS * (int)COUNT_OF(rates) };

static sim *create(int variant, vec2 feet, const vec2 *profile, size_t count) {
    test_hero_def def = {variant % HERO_SHAPES, rates[variant / HERO_SHAPES / GROUND_KINDS], feet, NULL,
                         NULL};
    sim *world =
        test_hero_create(def, "%s", test_hero_ground(variant / HERO_SHAPES % GROUND_KINDS, profile, count));
    test_hero_run(world, 0.5);
    return world;
}

static sim *create_on_slope(int variant, double slope) {
    vec2 profile[41];
    for (size_t i = 0; i < COUNT_OF(profile); i++)
        profile[i] = vec2_rotate(vec2_of((double)i - 20, 0), slope);
    return create(variant, vec2_of(0, 0.3 * fabs(tan(slope)) + 0.02), profile, COUNT_OF(profile));
}

static void walk_grounded_to(sim *world, double speed, double x, int variant) {
    test_hero_walk(world, speed, false);
    double start = test_hero_feet(world).x;
    int most = (int)((2 * fabs((x - start) / speed) + 0.5) * sim_settings_of(world)->tick_rate);
    for (int tick = 0; (x - test_hero_feet(world).x) * speed > 0; tick++) {
        test_world_step(world, 1);
        vec2 feet = test_hero_feet(world);
        require(tick < most && test_hero_is_grounded(world), "variant %d at %g m/s is %s at (%g, %g)",
                variant, speed, tick < most ? "in the air" : "stuck", feet.x, feet.y);
    }
}

static void it_holds_its_speed_up_and_down_any_slope_that_it_can_walk(void **state) {
    (void)state;
    static const double slopes[] = {0, 0.2, -0.2, 0.6, -0.6, 0.87, -0.87};
    for (int variant = 0; variant < VARIANTS; variant++) {
        for (size_t i = 0; i < COUNT_OF(slopes); i++) {
            sim *world = create_on_slope(variant, slopes[i]);
            test_hero_walk(world, 5, false);
            test_hero_run(world, 0.2);
            for (int tick = 0; tick < 60; tick++) {
                vec2 before = test_hero_feet(world);
                test_world_step(world, 1);
                double speed =
                    vec2_distance(test_hero_feet(world), before) * sim_settings_of(world)->tick_rate;
                require(fabs(speed - 5) < 0.1 && test_hero_is_grounded(world),
                        "variant %d on %g: %g m/s at tick %d", variant, slopes[i], speed, tick);
                assert_near(vec2_length(test_hero_velocity(world)), 5, 0.1);
            }
            sim_destroy(world);
        }
    }
}

static void it_stands_on_a_slope_without_creeping_and_sleeps(void **state) {
    (void)state;
    for (int variant = 0; variant < 2 * VARIANTS; variant++) {
        sim *world = create_on_slope(variant / 2, variant % 2 ? 0.86 : -0.4);
        vec2 start = test_hero_feet(world);
        assert_near(start.x, 0, 0.03);
        test_hero_run(world, 5);
        assert_near(vec2_distance(test_hero_feet(world), start), 0, 1e-4);
        assert_true(test_world_body(world, "hero").asleep && test_hero_is_grounded(world));
        walk_grounded_to(world, 1, 0.5, variant);
        sim_destroy(world);
    }
}

static void it_climbs_no_steeper_slope_by_walking_or_by_jumping(void **state) {
    (void)state;
    static const double slopes[] = {52 * DEGREE, 60 * DEGREE, 80 * DEGREE};
    for (int variant = 0; variant < VARIANTS; variant++) {
        for (size_t i = 0; i < COUNT_OF(slopes); i++) {
            vec2 profile[22] = {{-10, 0}};
            for (size_t k = 1; k < COUNT_OF(profile); k++)
                profile[k] = vec2_add(vec2_of(3, 0), vec2_rotate(vec2_of((double)k - 1, 0), slopes[i]));
            sim *world = create(variant, vec2_of(0, 0), profile, COUNT_OF(profile));
            test_hero_walk(world, 8, false);
            double peak = test_hero_peak(world, 3);
            require(peak < 0.05, "variant %d walked %g m up %g", variant, peak, slopes[i]);
            for (int press = 0; press < 40; press++) {
                test_hero_walk(world, 8, press % 2 == 0);
                peak = greater(peak, test_hero_peak(world, press % 2 ? 0.034 : press < 20 ? 0.7 : 0.1));
            }
            require(peak > 1.9 && peak < 2.1, "variant %d jumped %g m up %g", variant, peak, slopes[i]);
            test_hero_run(world, 2);
            assert_near(test_hero_feet(world).y, 0, 0.05);
            sim_destroy(world);
        }
    }
}

static void it_stays_grounded_over_crests_and_through_dips(void **state) {
    (void)state;
    static const vec2 hills[] = {{-5, 0},   {2, 0},  {5, 3},    {8, 0}, {11, 3.5},
                                 {13, 3.5}, {16, 0}, {18, 0.5}, {30, 0}};
    for (int variant = 0; variant < 3 * VARIANTS; variant++) {
        double speed = (const double[]){1, 5, 8}[variant % 3];
        sim *world = create(variant / 3, vec2_of(0, 0), hills, COUNT_OF(hills));
        sim_clear_events(world);
        walk_grounded_to(world, speed, 20, variant / 3);
        walk_grounded_to(world, -speed, 0, variant / 3);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_LANDED), 0);
        sim_destroy(world);
    }
}

static void it_walks_up_and_down_stairs_within_its_step_height(void **state) {
    (void)state;
    static const vec2 steps[] = {{1, 0.3}, {0.35, 0.25}, {0.5, 0.1}, {0.7, 0.03}}; // tread and riser
    for (int variant = 0; variant < 3 * VARIANTS; variant++) {
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            vec2 stairs[12] = {{-5, 0}, [11] = {20, 5 * steps[i].y}};
            for (int k = 0; k < 10; k++)
                stairs[k + 1] = vec2_of(1 + (k >> 1) * steps[i].x, ((k + 1) >> 1) * steps[i].y);
            double speed = (const double[]){0.5, 3, 8}[variant % 3];
            sim *world = create(variant / 3, vec2_of(0, 0), stairs, COUNT_OF(stairs));
            walk_grounded_to(world, speed, 2 + 4 * steps[i].x, variant / 3);
            assert_near(test_hero_feet(world).y, 5 * steps[i].y, 0.03);
            walk_grounded_to(world, -speed, 0, variant / 3);
            assert_near(test_hero_feet(world).y, 0, 0.03);
            sim_destroy(world);
        }
    }
}

static void it_walks_up_no_higher_step(void **state) {
    (void)state;
    for (int variant = 0; variant < 4 * VARIANTS; variant++) {
        double height = variant % 2 ? 0.32 : 0.5;
        const vec2 step[] = {{-5, 0}, {2, 0}, {2, height}, {9, height}};
        sim *world = create(variant / 4, vec2_of(0, 0), step, COUNT_OF(step));
        test_hero_walk(world, variant % 4 < 2 ? 1 : 8, false);
        assert_near(test_hero_peak(world, 4), 0, 0.03);
        assert_near(test_hero_feet(world).x, 1.7, 0.03);
        sim_destroy(world);
    }
}

static void it_catches_on_no_gap_and_no_slight_step(void **state) {
    (void)state;
    static const vec2 offsets[] = {{0, 0.006}, {0, 0.011}, {0, 0.016}, {0.03, 0}, {0.1, 0}, {0.3, 0}};
    for (int variant = 0; variant < 12; variant++) {
        for (size_t i = 0; i < COUNT_OF(offsets); i++) {
            sim *world =
                test_hero_create((test_hero_def){.shape = variant % 2, .rate = rates[variant / 4]},
                                 "{'type': 'static', 'shapes': [{'box': {'width': 4, 'height': 1, 'center': "
                                 "{'x': -1, 'y': -0.5}}},"
                                 " {'box': {'width': 4, 'height': 1, 'center': {'x': %g, 'y': %g}}}]}",
                                 3 + offsets[i].x, offsets[i].y - 0.5);
            walk_grounded_to(world, variant % 4 < 2 ? 1 : 6, 2, variant);
            sim_destroy(world);
        }
    }
}

static void it_does_not_hop_at_a_wall_that_leans_away(void **state) {
    (void)state;
    for (int variant = 0; variant < 8 * VARIANTS; variant++) {
        double x = 1 + 0.0065 * (variant % 8);
        const vec2 wall[] = {{-5, 0}, {x, 0}, {x + 0.44, 5}};
        sim *world = create(variant / 8, vec2_of(0, 0), wall, COUNT_OF(wall));
        test_hero_walk(world, 3, false);
        assert_near(test_hero_peak(world, 0.6), 0, 0.02);
        sim_destroy(world);
    }
}

static void its_step_height_is_its_own(void **state) {
    (void)state;
    static const struct {
        const char *character;
        double step;
        bool climbs;
    } cases[] = {{"'stepHeight': 0", 0.08, false},
                 {"'stepHeight': 0.05", 0.08, false},
                 {"'stepHeight': 0.8", 0.8, true},
                 {"'stepHeight': 0.8", 0.85, false}};
    for (size_t i = 0; i < HERO_SHAPES * COUNT_OF(cases); i++) {
        double height = cases[i / 2].step;
        const vec2 step[] = {{-5, 0}, {2, 0}, {2, height}, {30, height}};
        sim *world =
            test_hero_create((test_hero_def){.shape = (int)i % 2, .character = cases[i / 2].character}, "%s",
                             test_hero_ground(GROUND_SLABS, step, COUNT_OF(step)));
        test_hero_walk(world, 4, false);
        test_hero_run(world, 2);
        assert_int_equal(test_hero_feet(world).x > 2, cases[i / 2].climbs);
        sim_destroy(world);
    }
}

static void it_runs_off_a_cliff_level_and_at_full_speed(void **state) {
    (void)state;
    static const vec2 cliff[] = {{-5, 0}, {3, 0}, {3, -20}, {40, -20}};
    for (int variant = 0; variant < VARIANTS; variant++) {
        sim *world = create(variant, vec2_of(0, 0), cliff, COUNT_OF(cliff));
        test_hero_walk(world, 8, false);
        for (int tick = 0; tick < 200 && test_hero_is_grounded(world); tick++)
            test_world_step(world, 1);
        assert_near(test_hero_velocity(world).x, 8, 0.01);
        assert_near(test_hero_velocity(world).y, 0, 0.01);
        sim_destroy(world);
    }
}

static void it_falls_freely_while_it_pushes_against_a_wall_of_tiles(void **state) {
    (void)state;
    char tiles[4096] = "";
    for (int i = 0; i < 30; i++)
        snprintf(tiles + strlen(tiles), sizeof tiles - strlen(tiles),
                 "%s{'box': {'width': 1, 'height': 1, 'center': {'y': %d}}, 'friction': 1}", i ? "," : "",
                 3 - i);
    for (int variant = 0; variant < 2 * HERO_SHAPES; variant++) {
        sim *world = test_hero_create((test_hero_def){.shape = variant % 2},
                                      "{'type': 'static', 'position': {'x': %g}, 'shapes': [%s]}",
                                      variant < 2 ? 0.81 : 1.5, tiles);
        test_hero_walk(world, 8, false);
        test_hero_run(world, 2);
        assert_near(test_hero_velocity(world).y, -19.6, 0.05);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_LANDED), 0);
        sim_destroy(world);
    }
}

static void it_works_under_gravity_in_any_direction(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        double turn = 0.8 * i;
        vec2 up = vec2_rotate(vec2_of(0, 1), turn), right = vec2_of(up.y, -up.x);
        sim *world = test_world_create(
            "{'gravity': {'x': %g, 'y': %g}, 'bodies': [{'type': 'static', 'angle': %g, 'shapes': [{'box':"
            " {'width': 99, 'height': 1}}]}, {'name': 'hero', 'angle': %g, 'position': {'x': %g, 'y': %g},"
            " 'character': {}, 'shapes': [{'capsule': {'width': 0.6, 'height': 1.8}}]}]}",
            -20 * up.x, -20 * up.y, turn, turn, 2 * up.x, 2 * up.y);
        test_hero_run(world, 1);
        test_hero_walk(world, 3, false);
        test_hero_run(world, 1);
        assert_near(vec2_distance(test_hero_velocity(world), vec2_scale(right, 3)), 0, 0.01);
        test_hero_walk(world, 0, true);
        test_hero_run(world, 0.45);
        assert_near(vec2_dot(test_world_position(world, "hero"), up), 3.4, 0.06);
        sim_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_holds_its_speed_up_and_down_any_slope_that_it_can_walk),
        cmocka_unit_test(it_stands_on_a_slope_without_creeping_and_sleeps),
        cmocka_unit_test(it_climbs_no_steeper_slope_by_walking_or_by_jumping),
        cmocka_unit_test(it_stays_grounded_over_crests_and_through_dips),
        cmocka_unit_test(it_walks_up_and_down_stairs_within_its_step_height),
        cmocka_unit_test(it_walks_up_no_higher_step),
        cmocka_unit_test(it_catches_on_no_gap_and_no_slight_step),
        cmocka_unit_test(it_does_not_hop_at_a_wall_that_leans_away),
        cmocka_unit_test(its_step_height_is_its_own),
        cmocka_unit_test(it_runs_off_a_cliff_level_and_at_full_speed),
        cmocka_unit_test(it_falls_freely_while_it_pushes_against_a_wall_of_tiles),
        cmocka_unit_test(it_works_under_gravity_in_any_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
