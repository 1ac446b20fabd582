// The rules of the built-in scenes "shooter" and "platformer".

#include "rules.h"
#include "scenes.h"
#include "sim_game.h"
#include "test_world.h"

static void play(sim *world, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        sim_clear_events(world);
        require(rules_run(world, NULL) && sim_step(world), "%s",
                test_world_only_event(world, PB_EVENT_KIND_WORLD_FAULTED)->world_faulted->message);
    }
}

static sim *start(const char *scene) {
    fault why;
    sim *world = scenes_build(scene, &sim_default_limits, &why);
    require(world, "%s", fault_describe(&why).text);
    assert_true(rules_start(world, NULL));
    play(world, 40);
    return world;
}

// `body` is null for the world. Returns NaN if there is none.
static double property(const sim *world, const char *body, const char *name) {
    const sim_properties *all =
        body ? sim_body_properties(test_world_entity(world, body)) : sim_world_properties(world);
    for (size_t i = 0; i < all->list.count; i++) {
        if (strcmp(all->list.items[i].name, name) == 0)
            return all->list.items[i].value.number;
    }
    return NAN;
}

static void put(sim *world, const char *body, vec2 place) {
    test_world_do(world, "{'teleport': {'body': '%s', 'position': {'x': %g, 'y': %g}, 'velocity': {}}}", body,
                  place.x, place.y);
    play(world, 2);
}

static void click(sim *world, int button, double ticks_ago) {
    test_world_do(world, "{'input': {'body': 'red1', 'buttons': %d, 'seenTick': %g}}", 1 << button,
                  (double)sim_tick(world) - ticks_ago);
    test_world_do(world, "{'input': {'body': 'red1', 'buttons': 0}}");
}

static sim *face_off(const char *target) {
    sim *world = start("shooter");
    put(world, "red1", vec2_of(-5, 3.5));
    put(world, target, vec2_of(5, 3.5));
    return world;
}

static void four_bullets_kill_and_score_and_the_dead_respawn(void **state) {
    (void)state;
    sim *world = face_off("blue1");
    size_t bodies = sim_body_count(world);
    for (int shot = 1; shot <= 5; shot++) {
        click(world, 0, 0);
        click(world, 0, 0); // too soon
        play(world, 30);
        assert_near(property(world, "blue1", "health"), greater(100 - 25 * shot, 0), 0);
        put(world, "blue1", vec2_of(5, 3.5));
    }
    assert_near(property(world, NULL, "red"), 1, 0);
    assert_near(property(world, "red1", "kills"), 1, 0);
    assert_int_equal(sim_body_visibility(test_world_entity(world, "blue1")), PB_VISIBILITY_TEAM);
    play(world, 120);
    assert_near(property(world, "blue1", "health"), 100, 0);
    assert_near(test_world_position(world, "blue1").x, 12.25, 1e-3);
    assert_int_equal(sim_body_count(world), bodies);
    sim_destroy(world);
}

static void the_bullet_of_a_fighter_that_is_gone_kills_but_does_not_score(void **state) {
    (void)state;
    sim *world = face_off("blue1");
    for (int shot = 0; shot < 3; shot++) {
        play(world, 60);
        put(world, "blue1", vec2_of(5, 3.5));
        click(world, shot == 0, 0);
    }
    play(world, 2);
    test_world_do(world, "{'destroyBody': {'body': 'red1'}}");
    play(world, 30);
    assert_near(property(world, "blue1", "health"), 0, 0);
    assert_near(property(world, NULL, "red"), 0, 0);
    sim_destroy(world);
}

static void a_team_mate_takes_no_harm(void **state) {
    (void)state;
    sim *world = face_off("red2");
    for (int button = 0; button < 2; button++) {
        click(world, button, 0);
        play(world, 30);
    }
    assert_near(property(world, "red2", "health"), 100, 0);
    sim_destroy(world);
}

static void the_beam_is_judged_by_what_the_shooter_saw(void **state) {
    (void)state;
    for (int ticks_ago = 0; ticks_ago <= 9; ticks_ago += 9) {
        sim *world = face_off("blue1");
        test_world_do(
            world, "{'teleport': {'body': 'blue1', 'position': {'x': 3.5, 'y': 3.5}, 'velocity': {'y': 8}}}");
        play(world, 10);
        click(world, 1, ticks_ago);
        play(world, 1);
        assert_near(property(world, "blue1", "health"), ticks_ago ? 50 : 100, 0);
        sim_destroy(world);
    }
}

static void touch(sim *world, const char *thing) {
    put(world, "player1", test_world_position(world, thing));
}

static void assert_back_at(const sim *world, vec2 place) {
    assert_near(vec2_distance(test_world_position(world, "player1"), place), 0, 0.2);
}

static void a_race_counts_coins_and_time_and_spikes_send_a_runner_back(void **state) {
    (void)state;
    sim *world = start("platformer");
    size_t bodies = sim_body_count(world);
    vec2 home = test_world_position(world, "player1");
    touch(world, "gate");
    touch(world, "coin1");
    touch(world, "coin2");
    assert_near(property(world, "player1", "coins"), 2, 0);
    assert_int_equal(sim_body_count(world), bodies - 2);
    put(world, "player1", vec2_of(33.5, -24));
    assert_back_at(world, home);
    touch(world, "checkpoint1");
    put(world, "player1", vec2_of(33.5, -24));
    assert_back_at(world, test_world_position(world, "checkpoint1"));

    play(world, 600);
    assert_near(property(world, "player1", "time"), 10.1, 0.11);
    assert_int_equal(sim_body_count(world), bodies);
    touch(world, "flag");
    assert_back_at(world, home);
    assert_near(property(world, NULL, "record"), 612 / 60.0, 0.011);
    assert_near(property(world, "player1", "best"), property(world, NULL, "record"), 0);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_bullets_kill_and_score_and_the_dead_respawn),
        cmocka_unit_test(the_bullet_of_a_fighter_that_is_gone_kills_but_does_not_score),
        cmocka_unit_test(a_team_mate_takes_no_harm),
        cmocka_unit_test(the_beam_is_judged_by_what_the_shooter_saw),
        cmocka_unit_test(a_race_counts_coins_and_time_and_spikes_send_a_runner_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
