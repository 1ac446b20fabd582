// A player's own shot, from before the server has heard of it.

#include "predicted_world.h"
#include "scenes.h"

#define SHOT "{'prefab': 'bullet', 'relativeTo': 'ship'}"
#define STEP 0.5 // m that a bullet goes in a tick

// It has no rules, so the test spawns as a backend would.
static predicted_world *open_range(double wall) {
    sim *world = test_world_create(
        "{'prefabs': {'bullet': {'bullet': true, 'lifetime': 60, 'destroyOnContact': true, 'position': {'x': "
        "0.3}, "
        "'velocity': {'x': 30}, 'shapes': [{'circle': {'radius': 0.1}}]}, 'trap': {'visibility': "
        "'nobody', " SQUARE "}}, "
        "'bodies': [{'name': 'ship', 'seat': true, 'shapes': [{'circle': {'radius': 0.5}}]}, "
        "{'name': 'rival', 'seat': true, 'position': {'y': 1.5}, " SQUARE "}, "
        "{'type': 'static', 'position': {'x': %g}, " SQUARE "}]}",
        wall + 0.5);
    return predicted_world_open(world, "ship", 0.1);
}

static uint32_t fire(predicted_world *game, const char *request) {
    fault why;
    uint32_t id = predicted_world_spawn(game, &why, "%s", request);
    require(id, "%s", fault_describe(&why).text);
    return id;
}

// The stand-in, or the body that has taken its place.
static const predicted_body *shot(const predicted_world *game, uint32_t stand_in) {
    const predicted_body *found = NULL;
    for (size_t i = 0; i < game->frame->count; i++) {
        const predicted_body *each = &game->frame->bodies[i];
        if (each->id == stand_in || each->replaces == stand_in) {
            assert_null(found);
            found = each;
        }
    }
    return found;
}

// Plays until it has gone, and returns where it was last seen. No frame may move it by less than `least`.
static predicted_body follow(predicted_world *game, uint32_t stand_in, double least) {
    predicted_world_play(game, 1);
    require(shot(game, stand_in), "it is not in the next frame");
    for (predicted_body last = *shot(game, stand_in);;) {
        predicted_world_play(game, 1);
        const predicted_body *now = shot(game, stand_in);
        if (!now || now->hidden)
            return last;
        double move =
            hypot(now->pose.position.x - last.pose.position.x, now->pose.position.y - last.pose.position.y);
        require(move >= least && move <= 1.1 * STEP, "it moved by %g m", move);
        last = *now;
    }
}

static void the_shooter_s_bullet_leaves_at_once_and_the_real_one_takes_over_with_no_jump(void **state) {
    (void)state;
    sim *world = scenes_build("shooter", &sim_default_limits, &(fault){0});
    predicted_world *game = predicted_world_open(world, "red1", 0.1);
    test_world_do(world, "{'teleport': {'body': 'red1', 'position': {'x': -19, 'y': 19}, 'angle': 0}}");
    predicted_world_play(game, 30);
    predicted_world_input(game, "{'buttons': 1}");
    uint32_t stand_in = fire(game, "{'prefab': 'bullet', 'relativeTo': 'red1'}");
    predicted_body last = follow(game, stand_in, 0.9 * STEP);
    assert_int_equal(last.replaces, stand_in);
    assert_near(last.pose.position.x, -19 + 0.6 + 30, STEP);
    predicted_world_close(game);
}

static void a_backend_s_late_spawn_takes_over_smoothly(void **state) {
    (void)state;
    predicted_world *game = open_range(50);
    uint32_t stand_in = fire(game, SHOT);
    test_world_do(game->world, "{'atTick': %d, 'spawnPrefab': " SHOT "}", (int)game->frame->tick + 2 + 3);
    assert_int_equal(follow(game, stand_in, 0.1).replaces, stand_in);
    assert_near(predicted_world_position(game, "ship").x, 0, 1e-6); // It started inside the ship.
    predicted_world_close(game);
}

static void one_that_is_never_confirmed_disappears(void **state) {
    (void)state;
    predicted_world *game = open_range(50);
    uint32_t stand_in = fire(game, SHOT);
    test_world_do(game->world, "{'atTick': %d, 'spawnPrefab': {'prefab': 'bullet', 'relativeTo': 'rival'}}",
                  (int)game->frame->tick + 2);
    predicted_body last = follow(game, stand_in, 0.9 * STEP);
    assert_int_equal(last.id, stand_in);
    assert_near(last.pose.position.x, 15, 2);
    assert_int_equal(game->frame->count, 1);
    predicted_world_close(game);
}

static void one_that_has_hit_already_keeps_the_real_one_out_of_the_picture(void **state) {
    (void)state;
    predicted_world *game = open_range(1.2);
    uint32_t stand_in = fire(game, SHOT);
    test_world_do(game->world, "{'atTick': %d, 'spawnPrefab': " SHOT "}", (int)game->frame->tick + 2);
    assert_near(follow(game, stand_in, 0).pose.position.x, 1.1, STEP);
    for (int tick = 0; tick < 30; tick++) {
        predicted_world_play(game, 1);
        assert_true(shot(game, stand_in)->hidden);
    }
    assert_int_equal(shot(game, stand_in)->id, 4);
    predicted_world_play(game, 120);
    assert_null(shot(game, stand_in));
    predicted_world_close(game);
}

static void of_two_the_server_s_body_takes_the_place_of_the_nearer(void **state) {
    (void)state;
    predicted_world *game = open_range(50);
    const char *placed = "{'prefab': 'bullet', 'position': {'x': 1}}";
    uint32_t refused = fire(game, placed);
    predicted_world_play(game, 5);
    uint32_t accepted = fire(game, placed);
    test_world_do(game->world, "{'atTick': %d, 'spawnPrefab': %s}", (int)game->frame->tick + 2, placed);
    assert_int_equal(follow(game, accepted, 0.9 * STEP).replaces, accepted);
    assert_null(shot(game, refused));
    predicted_world_close(game);
}

static void a_bad_spawn_is_refused_with_its_cause(void **state) {
    (void)state;
    predicted_world *game = open_range(50);
    const char *cases[][2] = {{"{'prefab': 'bulet'}", "\"bullet\""},
                              {"{'prefab': 'trap'}", "no prefab"},
                              {"{'prefab': 'bullet', 'relativeTo': 'nobody'}", "relativeTo"},
                              {"{'prefab': 'bullet', 'velocity': {'x': 1e9}}", "velocity"}};
    fault why;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(predicted_world_spawn(game, &why, "%s", cases[i][0]), 0);
        assert_contains(fault_describe(&why).text, cases[i][1]);
    }
    int count = 0;
    while (predicted_world_spawn(game, &why, SHOT))
        count++;
    assert_int_equal(count, 64);
    predicted_world_play(game, 60);
    fire(game, SHOT);
    predicted_world_close(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shooter_s_bullet_leaves_at_once_and_the_real_one_takes_over_with_no_jump),
        cmocka_unit_test(a_backend_s_late_spawn_takes_over_smoothly),
        cmocka_unit_test(one_that_is_never_confirmed_disappears),
        cmocka_unit_test(one_that_has_hit_already_keeps_the_real_one_out_of_the_picture),
        cmocka_unit_test(of_two_the_server_s_body_takes_the_place_of_the_nearer),
        cmocka_unit_test(a_bad_spawn_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
