// A character's jumps, and one-way shapes.

#include "test_hero.h"

#define LEDGE                                                                                                \
    "{'name': 'ledge', 'type': 'static', 'position': {'y': %g},"                                             \
    " 'shapes': [{'box': {'width': 4, 'height': 0.2, 'center': {'y': -0.1}}, 'oneWay': true}]}"

static sim *create_on_floor(test_hero_def def) {
    sim *world = test_hero_create(def, FLOOR);
    test_hero_run(world, 1);
    sim_clear_events(world);
    return world;
}

static size_t jumps(sim *world) {
    return test_world_count_events(world, PB_EVENT_KIND_JUMPED);
}

static void it_jumps_to_its_height_at_any_rate_and_says_so(void **state) {
    (void)state;
    for (int i = 0; i < 12; i++) {
        double height = i % 4 < 2 ? 2 : 0.5;
        sim *world = create_on_floor((test_hero_def){
            .shape = i % 2, .rate = 30 << i / 4, .character = i % 4 < 2 ? "" : "'jumpHeight': 0.5"});
        assert_true(test_world_body(world, "hero").asleep);
        double start = test_hero_feet(world).y;
        test_hero_walk(world, 0, true);
        assert_near(test_hero_peak(world, 3) - start, height, 0.005 * height);
        assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_JUMPED)->jumped->ground, 2);
        const pb_landed *landed = test_world_only_event(world, PB_EVENT_KIND_LANDED)->landed;
        assert_int_equal(landed->body, 1);
        assert_int_equal(landed->ground, 2);
        assert_near(landed->speed, sqrt(2 * 9.8 * height), 0.35);
        sim_destroy(world);
    }
}

static void letting_go_cuts_the_jump_short(void **state) {
    (void)state;
    double last = 0.3;
    for (int held = 0; held <= 20; held += 10) {
        sim *world = create_on_floor((test_hero_def){0});
        test_hero_walk(world, 0, true);
        test_world_step(world, held);
        test_hero_walk(world, 0, false);
        double peak = test_hero_peak(world, 2);
        require(peak > last + 0.2 && peak < 1.8, "held for %d ticks, it rose %g m", held, peak);
        last = peak;
        sim_destroy(world);
    }
}

static void it_can_jump_for_a_moment_after_it_leaves_the_ground(void **state) {
    (void)state;
    for (int late = 0; late < 9; late++) {
        sim *world = test_hero_create((test_hero_def){.feet = {198, 0}}, FLOOR);
        test_hero_walk(world, 8, false);
        do
            test_world_step(world, 1);
        while (test_hero_is_grounded(world));
        test_world_step(world, late);
        test_hero_walk(world, 8, true);
        test_world_step(world, 5);
        assert_int_equal(jumps(world), late < 6);
        sim_destroy(world);
    }
}

static void a_press_just_before_it_lands_counts(void **state) {
    (void)state;
    const int landing = 38; // the tick
    for (int early = 1; early < 10; early++) {
        sim *world = test_hero_create((test_hero_def){.feet = {0, 2}}, FLOOR);
        test_world_step(world, landing - early);
        test_hero_walk(world, 0, true);
        test_world_step(world, 30);
        assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_LANDED)->tick, landing);
        assert_int_equal(jumps(world), early <= 6);
        sim_destroy(world);
    }
}

static void it_has_its_air_jumps_and_gets_them_back_on_landing(void **state) {
    (void)state;
    sim *world = create_on_floor((test_hero_def){.character = "'airJumps': 2"});
    for (int round = 0; round < 2; round++) {
        double peak = 0;
        for (int press = 0; press < 4; press++) {
            test_hero_walk(world, 0, false);
            test_hero_walk(world, 0, true);
            peak = greater(peak, test_hero_peak(world, 0.65));
        }
        assert_near(peak, 6, 0.06);
        assert_int_equal(jumps(world), 3);
        test_hero_run(world, 2);
        sim_clear_events(world);
    }
    sim_destroy(world);
}

static void a_ceiling_ends_the_jump(void **state) {
    (void)state;
    for (int shape = 0; shape < HERO_SHAPES; shape++) {
        sim *world = test_hero_create((test_hero_def){.shape = shape},
                                      FLOOR ", {'type': 'static', 'position': {'y': 2.8}, " SQUARE "}");
        test_hero_walk(world, 0, true);
        assert_near(test_hero_peak(world, 0.15), 0.5, 0.02);
        assert_true(test_hero_velocity(world).y < 0);
        test_hero_run(world, 0.35);
        assert_true(test_hero_is_grounded(world));
        sim_destroy(world);
    }
}

static void it_bounces_on_a_trampoline_from_any_height(void **state) {
    (void)state;
    for (int i = 0; i < 40; i++) {
        double height = 2 + 0.003 * i;
        sim *world =
            test_hero_create((test_hero_def){.shape = i % 2, .rate = 120, .feet = {0, height}},
                             "{'type': 'static', 'position': {'y': -0.5}, 'shapes': [{'box': {'width': 4,"
                             " 'height': 1}, 'restitution': 0.9}]}");
        test_hero_run(world, 0.8);
        assert_near(test_hero_peak(world, 0.8), 0.9 * 0.9 * height, 0.1);
        sim_destroy(world);
    }
}

static void a_crest_that_it_clips_in_flight_does_not_throw_it_up(void **state) {
    (void)state;
    static const vec2 ridge[] = {{-5, -6}, {2, -0.4}, {9, -5}};
    for (int i = 0; i < 200; i++) {
        sim *world =
            test_hero_create((test_hero_def){.shape = i % 2, .rate = 30, .feet = {0.005 * i - 0.5, 0}}, "%s",
                             test_hero_ground(GROUND_CHAIN, ridge, COUNT_OF(ridge)));
        test_world_do(world, "{'teleport': {'body': 'hero', 'velocity': {'x': 8, 'y': -0.5}}}");
        test_hero_walk(world, 8, false);
        for (int tick = 0; tick < 20; tick++) {
            test_world_step(world, 1);
            assert_true(test_hero_is_grounded(world) || test_hero_velocity(world).y < 0.2);
        }
        sim_destroy(world);
    }
}

static void it_jumps_out_from_between_two_steep_slopes(void **state) {
    (void)state;
    static const vec2 pit[] = {{-2, 5}, {0, 0}, {2, 5}};
    for (int i = 0; i < HERO_SHAPES * GROUND_KINDS; i++) {
        sim *world = test_hero_create((test_hero_def){.shape = i % 2, .feet = {0.2, 3}}, "%s",
                                      test_hero_ground(i / 2, pit, COUNT_OF(pit)));
        test_hero_run(world, 3);
        assert_true(test_hero_is_grounded(world));
        double start = test_hero_feet(world).y;
        test_hero_walk(world, 0, true);
        assert_near(test_hero_peak(world, 1) - start, 2, 0.06);
        sim_destroy(world);
    }
}

// Whether it clears the ledge or falls back, its flight is that of a free jump.
static void it_jumps_up_through_a_ledge_without_a_pop(void **state) {
    (void)state;
    for (int i = 0; i < 60 * HERO_SHAPES; i++) {
        double height = 1 + 0.05 * (i >> 1) + 0.025;
        sim *world = test_hero_create((test_hero_def){.shape = i % 2}, FLOOR ", " LEDGE, height),
            *open = test_hero_create((test_hero_def){.shape = i % 2}, FLOOR);
        test_hero_walk(world, 0, true);
        test_hero_walk(open, 0, true);
        for (int tick = 0; tick < 120; tick++) {
            test_world_step(world, 1);
            test_world_step(open, 1);
            double unhindered = test_hero_feet(open).y;
            bool landed = height < 2 && tick > 38 && unhindered < height + 0.03;
            require(fabs(test_hero_feet(world).y - (landed ? height : unhindered)) < (landed ? 0.03 : 1e-4),
                    "shape %d under %g m is at %g at tick %d, not %g", i % 2, height, test_hero_feet(world).y,
                    tick, unhindered);
        }
        assert_int_equal(sim_character_state(test_world_entity(world, "hero")).ground, height < 2 ? 3 : 2);
        sim_destroy(world);
        sim_destroy(open);
    }
}

static void it_drops_through_a_ledge_on_request_but_not_through_the_floor(void **state) {
    (void)state;
    for (int i = 0; i < 3 * HERO_SHAPES; i++) {
        sim *world =
            test_hero_create((test_hero_def){.shape = i % 2, .feet = {0, 3.5}}, FLOOR ", " LEDGE, 3.0);
        test_hero_run(world, 2);
        assert_near(test_hero_feet(world).y, 3, 0.02);
        test_world_do(world, "{'walk': {'body': 'hero', 'drop': true}}");
        test_world_step(world, (const int[]){0, 1, 100}[i / 2]);
        test_hero_walk(world, 0, false);
        test_hero_run(world, 2);
        assert_near(test_hero_feet(world).y, 0, 0.02);
        sim_destroy(world);
    }
}

static void it_does_not_hang_by_its_head_from_a_one_way_chain(void **state) {
    (void)state;
    for (int i = 0; i < 10; i++) {
        sim *world = test_hero_create(
            (test_hero_def){0},
            FLOOR ", {'type': 'static', 'position': {'y': %g}, 'shapes':"
                  " [{'chain': {'side': 'left', 'vertices': [{'x': -5}, {'x': 5}]}, 'oneWay': true}]}",
            1.3 + 0.2 * i);
        test_hero_walk(world, 0, true);
        test_hero_run(world, 2);
        assert_near(test_hero_feet(world).y, i < 4 ? 1.3 + 0.2 * i : 0, 0.02);
        test_world_do(world, "{'walk': {'body': 'hero', 'drop': true}}");
        test_world_step(world, 1);
        test_hero_walk(world, 0, false);
        test_hero_run(world, 1);
        assert_near(test_hero_feet(world).y, 0, 0.02);
        sim_destroy(world);
    }
}

static void it_walks_through_the_side_of_a_ledge(void **state) {
    (void)state;
    for (int i = 0; i < 16 * HERO_SHAPES; i++) {
        sim *world = test_hero_create((test_hero_def){.shape = i % 2, .feet = {-4, 0}}, FLOOR ", " LEDGE,
                                      0.4 + 0.1 * (i >> 1));
        test_hero_walk(world, 4, false);
        assert_near(test_hero_peak(world, 2), 0, 0.02);
        assert_near(test_hero_feet(world).x, 3.9, 0.05);
        sim_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_jumps_to_its_height_at_any_rate_and_says_so),
        cmocka_unit_test(letting_go_cuts_the_jump_short),
        cmocka_unit_test(it_can_jump_for_a_moment_after_it_leaves_the_ground),
        cmocka_unit_test(a_press_just_before_it_lands_counts),
        cmocka_unit_test(it_has_its_air_jumps_and_gets_them_back_on_landing),
        cmocka_unit_test(a_ceiling_ends_the_jump),
        cmocka_unit_test(it_bounces_on_a_trampoline_from_any_height),
        cmocka_unit_test(a_crest_that_it_clips_in_flight_does_not_throw_it_up),
        cmocka_unit_test(it_jumps_out_from_between_two_steep_slopes),
        cmocka_unit_test(it_jumps_up_through_a_ledge_without_a_pop),
        cmocka_unit_test(it_drops_through_a_ledge_on_request_but_not_through_the_floor),
        cmocka_unit_test(it_does_not_hang_by_its_head_from_a_one_way_chain),
        cmocka_unit_test(it_walks_through_the_side_of_a_ledge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
