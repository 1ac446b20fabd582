// Who may tell a character what, and what it says back.

#include "test_hero.h"

static void check_refused(const char *body, const char *words) {
    fault why;
    assert_null(test_world_try_create(&why, "{'bodies': [{" SQUARE ", %s}]}", body));
    assert_contains(fault_describe(&why).text, words);
}

static void a_bad_character_is_refused_by_name(void **state) {
    (void)state;
    check_refused("'character': {}, 'type': 'kinematic'", "bodies[0].character: is only for a dynamic body");
    check_refused("'character': {}, 'angularVelocity': 1", "angularVelocity: must be zero");
    check_refused("'character': {'maxSlope': 50}", "character.maxSlope");
    check_refused("'character': {'stepHeight': -1}", "character.stepHeight");
    check_refused("'character': {'jumpHeight': 1e9}", "character.jumpHeight");
    check_refused("'character': {'airControl': 2}", "character.airControl");
    check_refused("'character': {'coyoteTime': 11}", "character.coyoteTime");
    check_refused("'character': {'jumpBuffer': -1}", "character.jumpBuffer");
    check_refused("'character': {'airJumps': 4000000000}", "character.airJumps");
}

static void only_a_character_walks_and_it_takes_no_target(void **state) {
    (void)state;
    sim *world =
        test_hero_create((test_hero_def){0}, FLOOR ", {'name': 'box', 'position': {'x': -9}, " SQUARE "}");
    fault why;
    assert_false(test_world_try(world, &why, "{'walk': {'body': 'box'}}"));
    assert_contains(why.message, "is not a character");
    assert_false(test_world_try(world, &why, "{'input': {'body': 'box', 'walk': {}}}"));
    assert_contains(why.message, "is not a character");
    assert_false(
        test_world_try(world, &why, "{'setTargetVelocity': {'body': 'hero', 'velocity': {'y': 8}}}"));
    assert_contains(why.message, "is a character, so it takes no targets");
    assert_false(test_world_try(world, &why, "{'teleport': {'body': 'hero', 'angularVelocity': 1}}"));

    // One client can send the same input for any seat, and it gets nobody off the ground.
    assert_true(
        test_world_try_as(world, 1, &why,
                          "{'input': {'body': 'hero', 'walk': {'speed': 50}, 'targetAngle': {'angle': 1},"
                          " 'targetVelocity': {'velocity': {'y': 8}}}}"));
    assert_near(test_hero_peak(world, 1), 0, 0.01);
    assert_near(test_hero_velocity(world).x, 8, 1e-4);
    assert_near(test_world_body(world, "hero").angle, 0, 0);
    sim_destroy(world);
}

static void its_limits_bind_it(void **state) {
    (void)state;
    static const struct {
        const char *limits;
        double speed; // after 0.1 s
        bool jumps;
    } cases[] = {{"'maxAcceleration': 20", 2, true}, {"'maxForce': 10.8", 1, true},
                 {"'maxSpeed': 3", 3, true},         {"'axes': 'x'", 10, true},
                 {"'axes': 'y'", 0, true},           {"'axes': 'none'", 0, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sim *world = test_hero_create((test_hero_def){.shape = HERO_BOX}, FLOOR);
        test_world_do(world, "{'updateBody': {'body': 'hero', 'limits': {%s}}}", cases[i].limits);
        test_world_do(world, "{'input': {'body': 'hero', 'walk': {'speed': 30}}}");
        test_hero_run(world, 0.1);
        assert_near(test_hero_velocity(world).x, cases[i].speed, 1e-3);
        test_world_do(world, "{'input': {'body': 'hero', 'walk': {'jump': true}}}");
        assert_int_equal(test_hero_peak(world, 1) > 1, cases[i].jumps);
        sim_destroy(world);
    }
}

static void it_stops_when_its_player_leaves(void **state) {
    (void)state;
    sim *world = test_hero_create((test_hero_def){0}, FLOOR);
    assert_true(test_world_try_as(world, 1, &(fault){0}, "{'walk': {'body': 'hero', 'speed': 5}}"));
    test_hero_run(world, 1);
    test_world_come_and_go(world, TEST_WORLD_CLIENT, 1);
    test_hero_run(world, 1);
    assert_true(test_world_body(world, "hero").asleep);
    sim_destroy(world);
}

static void it_says_why_it_is_not_moving_or_jumping(void **state) {
    (void)state;
    sim *world =
        test_hero_create((test_hero_def){0}, FLOOR
                         ", {'name': 'wall', 'type': 'static', 'position': {'x': -3}, " SQUARE "},"
                         " {'name': 'roof', 'type': 'static', 'position': {'x': -2.5, 'y': 2.6}, " SQUARE "},"
                         " {'name': 'cliff', 'type': 'static', 'shapes': [{'segment': {'a': {'x': 3}, 'b': "
                         "{'x': 8, 'y': 8.66}}}]}");
    test_hero_run(world, 1);
    test_world_expect_cause(world, "hero", PB_CAUSE_STANDING, "its walk has no speed");
    test_world_expect_cause(world, "hero", PB_CAUSE_ASLEEP, "asleep");
    test_hero_walk(world, 9, false);
    test_hero_run(world, 0.15);
    test_world_expect_cause(world, "hero", PB_CAUSE_UNDER_WAY, "8.00 m/s, of 8, which is its maxSpeed");
    test_hero_run(world, 1);
    test_world_expect_cause(world, "hero", PB_CAUSE_TOO_STEEP,
                            "The slope of \"cliff\" is 60°, and its maxSlope is 50°");
    test_hero_walk(world, 0, true);
    test_hero_run(world, 0.8);
    test_world_expect_cause(world, "hero", PB_CAUSE_AIRBORNE, "in the air");
    test_world_expect_cause(world, "hero", PB_CAUSE_NO_JUMPS_LEFT, "until it lands");
    test_hero_walk(world, -3, true);
    test_hero_run(world, 3);
    test_world_expect_cause(world, "hero", PB_CAUSE_OBSTACLE, "blocked by \"wall\"");
    test_world_expect_cause(world, "hero", PB_CAUSE_JUMP_HELD, "must be let go");
    test_hero_walk(world, 0, false);
    test_hero_walk(world, 0, true);
    test_hero_run(world, 0.1);
    test_world_expect_cause(world, "hero", PB_CAUSE_CEILING, "A ceiling ended its jump");
    sim_destroy(world);

    world = test_hero_create((test_hero_def){.extra = ", 'gravityScale': 0"}, FLOOR);
    test_hero_walk(world, 0, true);
    test_world_expect_cause(world, "hero", PB_CAUSE_NO_GRAVITY, "no gravity");
    sim_destroy(world);
}

#define PLAYGROUND                                                                                           \
    FLOOR ", {'type': 'kinematic', 'position': {'x': 3, 'y': 1.2}, 'velocity': {'x': 1},"                    \
          " 'shapes': [{'box': {'width': 4, 'height': 0.2}, 'oneWay': true}]}"

// It jumps up through a moving ledge, rides it, jumps in the air and drops back through.
static void schedule_antics(sim *world) {
    static const struct {
        int tick;
        const char *controls;
    } script[] = {{10, "'speed': 3"},
                  {30, "'speed': 3, 'jump': true"},
                  {80, ""},
                  {120, "'jump': true"},
                  {130, ""},
                  {140, "'jump': true"},
                  {260, "'drop': true"},
                  {261, ""}};
    for (size_t i = 0; i < COUNT_OF(script); i++)
        test_world_do(world, "{'atTick': %d, 'walk': {'body': 'hero'%s%s}}", script[i].tick,
                      *script[i].controls ? ", " : "", script[i].controls);
}

static void a_checkpoint_at_any_tick_goes_on_alike(void **state) {
    (void)state;
    enum { END = 320 };
    for (int cut = 0; cut < END; cut += 3) {
        sim *world = test_hero_create((test_hero_def){.character = "'airJumps': 1"}, PLAYGROUND);
        schedule_antics(world);
        test_world_step(world, cut);
        sim_clear_events(world);
        sim *copy = test_world_restored(world);
        assert_string_equal(sim_state_hash(copy).text, sim_state_hash(world).text);
        for (int tick = cut; tick < END; tick++) {
            test_world_step(world, 1);
            test_world_step(copy, 1);
            assert_near(vec2_distance(test_hero_feet(copy), test_hero_feet(world)), 0, 1e-3);
        }
        assert_int_equal(sim_event_count(copy), sim_event_count(world));
        if (cut == 0) {
            assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_JUMPED), 3);
            assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_LANDED), 3);
        }
        sim_destroy(copy);
        sim_destroy(world);
    }
}

// Its right is +x at first, and +y after a quarter turn.
static sim *create_weightless(const char *more) {
    return test_world_create("{'bodies': [{'name': 'hero', 'character': {}, %s " SQUARE "}]}", more);
}

static void expect_to_walk_along(sim *world, vec2 right) {
    test_hero_walk(world, 2, false);
    test_hero_run(world, 2);
    assert_near(vec2_distance(test_hero_velocity(world), vec2_scale(right, 2)), 0, 1e-3);
    sim_destroy(world);
}

static sim *given_a_quarter_turn(sim *world) {
    test_world_do(world, "{'teleport': {'body': 'hero', 'angle': 1.5707963}}");
    return world;
}

static void without_gravity_up_is_its_own_even_if_it_is_hidden_and_restored(void **state) {
    (void)state;
    const char *hidden = "'visibility': 'nobody', 'angle': 1.5707963,";
    expect_to_walk_along(create_weightless(hidden), vec2_of(0, 1));
    expect_to_walk_along(test_world_restart(create_weightless(hidden)), vec2_of(0, 1));
}

static void without_gravity_up_turns_with_a_teleport_except_in_an_old_recording(void **state) {
    (void)state;
    expect_to_walk_along(given_a_quarter_turn(create_weightless("")), vec2_of(0, 1));
    expect_to_walk_along(test_world_restart(given_a_quarter_turn(create_weightless(""))), vec2_of(0, 1));
    expect_to_walk_along(given_a_quarter_turn(test_world_as_first_released(create_weightless(""))),
                         vec2_of(1, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_character_is_refused_by_name),
        cmocka_unit_test(only_a_character_walks_and_it_takes_no_target),
        cmocka_unit_test(its_limits_bind_it),
        cmocka_unit_test(it_stops_when_its_player_leaves),
        cmocka_unit_test(it_says_why_it_is_not_moving_or_jumping),
        cmocka_unit_test(a_checkpoint_at_any_tick_goes_on_alike),
        cmocka_unit_test(without_gravity_up_is_its_own_even_if_it_is_hidden_and_restored),
        cmocka_unit_test(without_gravity_up_turns_with_a_teleport_except_in_an_old_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
