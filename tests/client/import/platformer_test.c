// The built-in scene "platformer", played with the controls that a keyboard has.

#include "characters.h"
#include "scenes.h"
#include "test_level.h"

#define SCENES SOURCE_DIR "/server/scenes/"
#define FLOOR (-25.0) // m. The heights below count from here.
#define HALF_HEIGHT 0.9
#define NEAR 0.6 // m, about what it needs to stop

enum { PATIENCE = 600 }; // ticks

static int create_world(void **state) {
    *state = scenes_build("platformer", &sim_default_limits, &(fault){0});
    return *state ? 0 : -1;
}

static int destroy_world(void **state) {
    sim_destroy(*state);
    return 0;
}

static void press(sim *world, int way, bool jump, bool drop) {
    test_world_do(world, "{'walk': {'body': 'player1', 'speed': %d, 'jump': %s, 'drop': %s}}", 8 * way,
                  jump ? "true" : "false", drop ? "true" : "false");
    test_world_step(world, 1);
}

static vec2 feet(const sim *world) {
    return vec2_sub(test_world_position(world, "player1"), vec2_of(0, FLOOR + HALF_HEIGHT));
}

static pb_character_state footing(const sim *world) {
    return sim_character_state(test_world_entity(world, "player1"));
}

// Holds the keys until it stands at x.
static void go(sim *world, double x, bool jump) {
    for (int tick = 0; tick < PATIENCE; tick++) {
        double ahead = x - feet(world).x;
        press(world, (ahead > NEAR) - (ahead < -NEAR), jump, false);
        if (tick > 10 && fabs(ahead) <= NEAR && footing(world).grounded) {
            press(world, 0, false, false);
            return;
        }
    }
    fail_msg("stuck at (%g, %g) on the way to %g", feet(world).x, feet(world).y, x);
}

static void walk_to(sim *world, double x, double height) {
    go(world, x, false);
    assert_near(feet(world).y, height, 0.1);
}

static void jump_to(sim *world, double x, double height) {
    go(world, x, true);
    assert_near(feet(world).y, height, 0.1);
}

static void wait_for(sim *world, const char *body, vec2 place) {
    for (int tick = 0; vec2_length(vec2_sub(test_world_position(world, body), place)) > 0.1; tick++) {
        require(tick < PATIENCE, "%s never came", body);
        press(world, 0, false, false);
    }
}

static void the_scene_is_the_import_of_its_map(void **state) {
    (void)state;
    test_level level = test_level_import_file(SCENES "platformer.tmx", NULL);
    json_t *scene = json_load_file(SCENES "platformer.json", 0, NULL);
    require(json_equal(level.scene, scene),
            "in server/scenes: detent import platformer.tmx > platformer.json");
    json_decref(scene);
    test_level_free(&level);
}

static void the_ledges_lead_up_to_the_ball_and_down_again(void **state) {
    sim *world = *state;
    walk_to(world, 6, 0);
    for (int ledge = 1; ledge <= 3; ledge++)
        jump_to(world, 6, 3 * ledge);
    walk_to(world, 16, 9);
    assert_true(test_world_position(world, "ball").x > 16);
    walk_to(world, 6, 9);
    for (int tick = 0; tick < 120; tick++)
        press(world, 0, false, true);
    assert_near(feet(world).y, 0, 0.1);
}

static void a_player_can_push_crates_to_the_wall_and_climb_them(void **state) {
    sim *world = *state;
    walk_to(world, 33, 0);
    for (int tick = 0; tick < 180; tick++)
        press(world, 1, false, false);
    assert_true(test_world_position(world, "crate1").x > 36.5);
    for (int tick = 0; feet(world).x < 43.5; tick++) {
        require(tick < PATIENCE, "stuck at (%g, %g)", feet(world).x, feet(world).y);
        press(world, 1, tick % 60 < 40, false);
    }
}

static void a_player_can_reach_the_flag(void **state) {
    sim *world = *state;
    walk_to(world, 18, 2);   // up the steps
    walk_to(world, 28.5, 3); // down a slope and up the hill
    jump_to(world, 33, 6);
    walk_to(world, 34.5, 6);
    jump_to(world, 40, 6);
    walk_to(world, 44, 4); // the wall
    walk_to(world, 48, 0);
    jump_to(world, 49.5, 3);
    go(world, 54, true);
    assert_int_equal(footing(world).ground, test_world_entity(world, "seesaw")->id);
    test_world_step(world, 120);
    assert_true(test_world_body(world, "seesaw").angle > 0.1);
    go(world, 64, true);

    wait_for(world, "lift", vec2_of(68.5, FLOOR + 6));
    wait_for(world, "lift", vec2_of(68.5, FLOOR + 12));
    walk_to(world, 68, 0);
    wait_for(world, "lift", vec2_of(68.5, FLOOR + 6));
    wait_for(world, "lift", vec2_of(68.5, FLOOR + 12));
    jump_to(world, 64, 12);
    walk_to(world, 60.5, 12);
    jump_to(world, 54, 13);
    jump_to(world, 48.5, 14);
    jump_to(world, 42.5, 15);

    wait_for(world, "ferry", vec2_of(39, FLOOR + 14.875));
    jump_to(world, 38, 15);
    wait_for(world, "ferry", vec2_of(24, FLOOR + 14.875));
    jump_to(world, 19, 15);
    jump_to(world, 13.5, 17);
    walk_to(world, 12.3, 17);
    jump_to(world, 7.5, 19);
    sim_clear_events(world);
    walk_to(world, 2, 19);
    assert_true(test_world_count_events(world, PB_EVENT_KIND_SENSOR_ENTERED) > 0);
}

static void a_player_can_get_back_over_the_wall(void **state) {
    sim *world = *state;
    test_world_do(world, "{'teleport': {'body': 'player1', 'position': {'x': 50, 'y': %g}}}", FLOOR + 1);
    walk_to(world, 49, 0);
    jump_to(world, 49, 3);
    jump_to(world, 44, 4);
    jump_to(world, 40, 6);
    walk_to(world, 38.5, 6);
    jump_to(world, 33, 6);
    walk_to(world, 2, 0);
}

int main(void) {
#define PLAYED(test) cmocka_unit_test_setup_teardown(test, create_world, destroy_world)
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_is_the_import_of_its_map),
        PLAYED(the_ledges_lead_up_to_the_ball_and_down_again),
        PLAYED(a_player_can_push_crates_to_the_wall_and_climb_them),
        PLAYED(a_player_can_reach_the_flag),
        PLAYED(a_player_can_get_back_over_the_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
