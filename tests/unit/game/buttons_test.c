// Buttons, and commands that are cancelled by their tag.

#include "test_world.h"

#include <stdio.h>

#define SCENE "{'bodies': [{'name': 'hero', 'seat': true, " SQUARE "}]}"

// Takes the events, and compares them with such as "+0 -3".
static void expect_changes(sim *world, const char *expected) {
    char text[128] = "";
    for (size_t i = 0; i < sim_event_count(world); i++) {
        const pb_event *event = sim_event_at(world, i);
        bool pressed = event->kind_case == PB_EVENT_KIND_BUTTON_PRESSED;
        if (pressed || event->kind_case == PB_EVENT_KIND_BUTTON_RELEASED)
            snprintf(text + strlen(text), sizeof text - strlen(text), "%s%c%u", *text ? " " : "",
                     pressed ? '+' : '-', event->button_pressed->button);
    }
    assert_string_equal(text, expected);
    sim_clear_events(world);
}

static void hold(sim *world, unsigned mask) {
    test_world_do(world, "{'input': {'body': 'hero', 'buttons': %u}}", mask);
}

static void every_change_is_raised_even_within_one_tick(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    hold(world, 1);
    hold(world, 0);
    hold(world, 0x80000006);
    test_world_do(world, "{'input': {'body': 'hero', 'targetAngle': {'angle': 1}}}");
    hold(world, 0x80000006);
    hold(world, 3);
    expect_changes(world, "+0 -0 +1 +2 +31 +0 -2 -31");
    test_world_step(world, 5);
    assert_true(sim_rebuild(world, &(fault){0}));
    hold(world, 1);
    expect_changes(world, "-1");
    sim_destroy(world);
}

static void they_are_released_when_the_player_or_the_server_goes(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    const sim_player *player = sim_join(world, TEST_WORLD_CLIENT, PB_ROLE_PLAYER, "ann", 1);
    assert_true(test_world_try_player(world, player, &(fault){0}, "{'input': {'buttons': 4}}"));
    assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_BUTTON_PRESSED)->button_pressed->player,
                     player->id);
    sim *restored = test_world_restored(world);
    expect_changes(restored, "-2");
    sim_drop(world, player);
    expect_changes(world, "+2 -2");
    sim_destroy(restored);
    sim_destroy(world);
}

static void the_tick_that_a_player_saw_is_one_that_a_query_can_ask_about(void **state) {
    (void)state;
    static const double rows[][2] = {{91.5, 91.5}, {-5, 71}, {1e300, 100}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = test_world_create(SCENE);
        test_world_step(world, 100);
        test_world_do(world, "{'input': {'body': 'hero', 'buttons': 1, 'seenTick': %g}}", rows[i][0]);
        double seen = test_world_only_event(world, PB_EVENT_KIND_BUTTON_PRESSED)->button_pressed->seen_tick;
        assert_near(seen, rows[i][1], 0);
        test_world_step(world, 1);
        arena memory = {0};
        assert_non_null(test_world_query(world, &memory, &(fault){0}, "{'point': {}, 'tick': %g}", seen));
        arena_free(&memory);
        sim_destroy(world);
    }
}

static void a_tag_cancels_its_commands_and_leaves_the_rest_in_order(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    for (int i = 0; i < 12; i++)
        test_world_do(world,
                      "{'atTick': %d, 'tag': '%s', 'teleport': {'body': 'hero', 'position': {'x': %d}}}",
                      13 - i, i % 3 ? "kept" : "wave", 13 - i);
    world = test_world_restart(world);
    test_world_do(world, "{'cancelScheduled': {'tag': 'wave'}}");
    for (int tick = 1; tick <= 13; tick++) {
        test_world_step(world, 1);
        assert_near(test_world_position(world, "hero").x, tick % 3 == 1 ? tick - 1 : tick, 0);
    }
    fault why;
    assert_false(test_world_try(world, &why, "{'atTick': 99, 'tag': '%065d', 'pause': {}}", 0));
    assert_contains(why.message, "at most 64 bytes");
    sim_destroy(world);
}

static void a_player_cancels_only_its_own(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    test_world_do(world, "{'atTick': 5, 'tag': 'a', 'teleport': {'body': 'hero', 'position': {'x': 7}}}");
    assert_true(test_world_try_as(world, 1, &(fault){0},
                                  "{'atTick': 5, 'tag': 'a', 'input': {'body': 1, 'buttons': 1}}"));
    assert_true(test_world_try_as(world, 1, &(fault){0}, "{'cancelScheduled': {'tag': 'a'}}"));
    test_world_step(world, 5);
    expect_changes(world, "");
    assert_near(test_world_position(world, "hero").x, 7, 0);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_change_is_raised_even_within_one_tick),
        cmocka_unit_test(they_are_released_when_the_player_or_the_server_goes),
        cmocka_unit_test(the_tick_that_a_player_saw_is_one_that_a_query_can_ask_about),
        cmocka_unit_test(a_tag_cancels_its_commands_and_leaves_the_rest_in_order),
        cmocka_unit_test(a_player_cancels_only_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
