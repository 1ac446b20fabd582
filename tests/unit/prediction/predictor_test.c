// What a player sees of a prediction: when it moves, how it is corrected, and what a bad network does to it.

#include "predicted_world.h"

#include "message.h"

#define SHIP "{'name': 'ship', 'seat': true, 'shapes': [{'circle': {'radius': 0.5}}]}"
#define GO "{'targetVelocity': {'velocity': {'x': %g}}}"

static predicted_world *open_with(const char *bodies, double round_trip) {
    return predicted_world_open(test_world_create("{'bodies': [" SHIP "%s]}", bodies), "ship", round_trip);
}

static const predictor_stats *stats_of(const predicted_world *game) {
    return predictor_read_stats(game->predictor);
}

static vec2 ship(const predicted_world *game) {
    return predicted_world_position(game, "ship");
}

// Returns the furthest that the ship went in one frame.
static double longest_move(predicted_world *game, int ticks) {
    double longest = 0;
    while (ticks-- > 0) {
        vec2 before = ship(game);
        predicted_world_play(game, 1);
        longest = greater(longest, vec2_distance(before, ship(game)));
    }
    return longest;
}

static void an_input_shows_in_the_next_frame_at_any_round_trip(void **state) {
    (void)state;
    const double round_trips[] = {0.001, 0.03, 0.1, 0.25, 0.5};
    for (size_t i = 0; i < COUNT_OF(round_trips); i++) {
        predicted_world *game = open_with("", round_trips[i]);
        predicted_world_play(game, 120);
        predicted_world_input(game, GO, 5.0);
        assert_true(longest_move(game, 1) > 0);
        assert_near(stats_of(game)->round_trip, round_trips[i], 0.005 + round_trips[i] / 20);
        assert_near(stats_of(game)->earliness, 2 / 60.0, 1.25 / 60);
        predicted_world_close(game);
    }
}

static void a_correction_is_spread_over_a_fifth_of_a_second(void **state) {
    (void)state;
    predicted_world *game = open_with("", 0.1);
    test_world_do(game->world, "{'applyImpulse': {'body': 'ship', 'impulse': {'x': %g}}}", 6 * M_PI / 4);
    assert_near(longest_move(game, 20), 0.25, 0.15); // Unsmoothed, it would leap by nearly a metre.
    assert_near(longest_move(game, 10), 0.1, 0.015);
    double ahead = (game->frame->tick - (double)sim_tick(game->world)) / 60;
    assert_near(ship(game).x, test_world_position(game->world, "ship").x + 6 * ahead, 0.01);
    predicted_world_close(game);
}

static void a_teleport_snaps(void **state) {
    (void)state;
    predicted_world *game = open_with("", 0.1);
    test_world_do(game->world, "{'teleport': {'body': 'ship', 'position': {'x': 0.2}}}");
    assert_near(longest_move(game, 20), 0.2, 1e-6);
    predicted_world_close(game);
}

static void a_reset_snaps_and_prediction_goes_on(void **state) {
    (void)state;
    predicted_world *game = open_with("", 0.1);
    predicted_world_input(game, GO, 6.0);
    predicted_world_play(game, 90);
    double travelled = ship(game).x;
    arena memory = {0};
    assert_true(sim_reset(game->world, sim_scene(game->world, &memory, &(fault){0}), &(fault){0}));
    arena_free(&memory);
    publisher_start_over(&game->publisher);
    assert_true(longest_move(game, 20) > travelled);
    assert_near(ship(game).x, 0, 0.01);
    predicted_world_input(game, GO, 6.0);
    assert_true(longest_move(game, 1) > 0);
    predicted_world_close(game);
}

static void a_short_stall_does_not_show_and_is_over_within_a_second(void **state) {
    (void)state;
    predicted_world *game = open_with("", 0.1);
    predicted_world_input(game, GO, 6.0);
    predicted_world_play(game, 60);
    double lead = game->frame->tick - (double)sim_tick(game->world);
    game->stalled_until = game->now + 0.5;
    assert_near(longest_move(game, 20), 0.1, 0.011);
    predicted_world_input(game, GO, 3.0);
    predicted_world_play(game, 10 + 60);
    assert_int_equal(stats_of(game)->late_inputs, 1);
    assert_near(game->frame->tick - (double)sim_tick(game->world), lead, 0.5);
    assert_near(longest_move(game, 10), 0.05, 0.006);
    assert_near(stats_of(game)->error, 0, 1e-4);
    predicted_world_close(game);
}

static void after_a_long_stall_it_holds_still_and_then_recovers(void **state) {
    (void)state;
    predicted_world *game = open_with("", 0.1);
    predicted_world_input(game, GO, 6.0);
    predicted_world_play(game, 60);
    game->stalled_until = game->now + 3;
    predicted_world_play(game, 60);
    assert_true(stats_of(game)->stalled);
    assert_near(stats_of(game)->lead, 0.75, 1e-9);
    assert_near(longest_move(game, 115), 0, 1e-6);
    assert_true(longest_move(game, 65) < 5); // of the 14 m that it is behind
    assert_false(stats_of(game)->stalled);
    assert_near(longest_move(game, 10), 0.1, 0.011);
    predicted_world_close(game);
}

static void a_snapshot_a_second_is_not_taken_for_a_stall(void **state) {
    (void)state;
    predicted_world *game =
        predicted_world_open(test_world_create("{'snapshotRate': 1, 'bodies': [" SHIP ", "
                                               "{'type': 'static', 'position': {'x': 80}, " SQUARE "}]}"),
                             "ship", 0.1);
    predicted_world_input(game, GO, 20.0);
    for (int tick = 0; tick < 300; tick++) {
        predicted_world_play(game, 1);
        assert_false(stats_of(game)->stalled);
        assert_true(ship(game).x < 79.05);
    }
    assert_near(ship(game).x, 79, 0.02);
    predicted_world_close(game);
}

// Its snapshots are rarer than the world's, and only their ticks say so.
static void nor_is_it_for_a_player_that_has_asked_for_so_few(void **state) {
    (void)state;
    predicted_world *game = open_with("", 0.1);
    publisher_set_interest(&game->publisher, &game->reader,
                           &(interest){.rate = 1, .seat = game->player->seat});
    predicted_world_input(game, GO, 6.0);
    predicted_world_play(game, 180);
    assert_near(longest_move(game, 120), 0.1, 0.011);
    predicted_world_close(game);
}

static void a_hidden_tab_comes_back_at_the_right_place(void **state) {
    (void)state;
    predicted_world *game = open_with("", 0.1);
    predicted_world_input(game, GO, 6.0);
    game->hidden = true;
    predicted_world_play(game, 600);
    game->hidden = false;
    predicted_world_play(game, 1);
    assert_near(ship(game).x - test_world_position(game->world, "ship").x, 0.55, 0.15);
    assert_near(longest_move(game, 10), 0.1, 0.011);
    predicted_world_close(game);
}

static void the_clock_follows_a_change_of_route_at_a_tenth_of_its_speed(void **state) {
    (void)state;
    predicted_world *game = open_with("", 0.05);
    const double round_trips[] = {0.25, 0.05};
    for (size_t i = 0; i < COUNT_OF(round_trips); i++) {
        game->round_trip = round_trips[i];
        for (int tick = 0; tick < 180; tick++) {
            double before = game->frame->tick;
            predicted_world_play(game, 1);
            assert_near(game->frame->tick - before, 1, 0.1 + 1e-6);
        }
        assert_near(stats_of(game)->earliness, 2 / 60.0, 1.25 / 60);
    }
    predicted_world_close(game);
}

static void a_pause_shows_the_server_s_world_and_loses_no_input(void **state) {
    (void)state;
    predicted_world *game = open_with("", 0.1);
    test_world_do(game->world, "{'pause': {}}");
    predicted_world_input(game, GO, 6.0); // for a tick that the world has not reached
    predicted_world_play(game, 30);
    assert_int_equal(game->frame->count, 0);
    predicted_world_input(game, GO, -2.0);
    predicted_world_play(game, 30);
    test_world_do(game->world, "{'resume': {}}");
    predicted_world_play(game, 60);
    assert_near(test_world_velocity(game->world, "ship").x, -2, 1e-3);
    assert_near(longest_move(game, 10), 2 / 60.0, 0.004);
    predicted_world_close(game);
}

static void a_refused_input_is_not_replayed(void **state) {
    (void)state;
    predicted_world *game = predicted_world_open(
        test_world_create("{'playerArea': {'width': 50, 'height': 50}, 'bodies': [" SHIP ", "
                          "{'name': 'rock', 'position': {'y': 3}, " SQUARE "}]}"),
        "ship", 0.1);
    predicted_world_input(game, "{'targetAngle': {'track': 'rock'}}");
    predicted_world_play(game, 4);
    assert_true(predicted_world_named(game, "ship")->pose.angle > 0.01);
    predicted_world_play(game, 40);
    assert_near(predicted_world_named(game, "ship")->pose.angle, 0, 1e-3);
    predicted_world_close(game);
}

static void a_crate_is_drawn_ahead_only_while_it_matters(void **state) {
    (void)state;
    predicted_world *game =
        open_with(", {'name': 'crate', 'position': {'x': 6}, 'linearDamping': 3, " SQUARE "}, "
                  "{'name': 'rival', 'seat': true, 'position': {'x': 3, 'y': 1.2}, " SQUARE "}",
                  0.1);
    assert_null(predicted_world_named(game, "crate"));
    predicted_world_input(game, GO, 4.0);
    for (int tick = 0; tick < 150; tick++) {
        predicted_world_play(game, 1);
        assert_null(predicted_world_named(game, "rival"));
        if (ship(game).x < 5)
            continue;
        assert_near(predicted_world_named(game, "crate")->weight, 1, 0);
        assert_true(predicted_world_position(game, "crate").x - ship(game).x > 0.93);
    }
    assert_true(ship(game).x > 8);
    predicted_world_input(game, GO, -4.0);
    predicted_world_play(game, 120);
    assert_null(predicted_world_named(game, "crate"));
    predicted_world_close(game);
}

static void a_seat_that_is_destroyed_goes_and_its_successor_is_predicted(void **state) {
    (void)state;
    predicted_world *game = open_with(", {'name': 'spare', 'position': {'y': 9}, " SQUARE "}", 0.1);
    test_world_do(game->world, "{'destroyBody': {'body': 'ship'}}");
    predicted_world_play(game, 10);
    assert_true(predicted_world_find(game, 1)->hidden);
    pb_give_body *gift =
        PB_NEW(give_body, .body = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = 2), .player = game->player->id);
    assert_true(sim_give_body(game->world, gift, &(fault){0}));
    predicted_world_play(game, 120);
    assert_null(predicted_world_find(game, 1));
    predicted_world_input(game, GO, 4.0);
    predicted_world_play(game, 1);
    assert_true(predicted_world_position(game, "spare").x > 0);
    predicted_world_close(game);
}

static void a_wall_that_moves_or_changes_is_built_again(void **state) {
    (void)state;
    predicted_world *game =
        open_with(", {'name': 'wall', 'type': 'static', 'position': {'x': 2}, " SQUARE "}", 0.1);
    predicted_world_input(game, GO, 4.0);
    predicted_world_play(game, 60);
    assert_near(ship(game).x, 1, 0.02);
    test_world_do(game->world, "{'teleport': {'body': 'wall', 'position': {'x': 3}}}");
    predicted_world_play(game, 60);
    assert_near(ship(game).x, 2, 0.02);
    test_world_do(game->world, "{'updateBody': {'body': 'wall', 'filter': {'mask': 0}}}");
    predicted_world_play(game, 25);
    assert_near(stats_of(game)->error, 0, 1e-3);
    assert_true(ship(game).x > 3);
    predicted_world_close(game);
}

// The server has room to tell of only some of the lifts.
static void a_crowd_nearby_does_not_displace_what_the_seat_is_about_to_touch(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        sim *world = test_world_create("{'bodies': [" SHIP ", {'name': 'post', 'type': 'static'}]}");
        for (int i = 0; i < 200; i++) {
            test_world_do(world,
                          "{'spawn': {'type': 'kinematic', 'position': {'x': %g, 'y': %g}, " SQUARE "}}",
                          i % 20 * 0.5 - 5, (i % 2 ? side : -side) * (4 + i * 0.005));
            if (i == 100)
                test_world_do(world, "{'spawn': {'name': 'door', 'position': {'x': %g}, " SQUARE "}}",
                              side * 1.5);
        }
        test_world_do(world, "{'createJoint': {'bodyA': 'post', 'bodyB': 'door', 'weld': {}}}");
        predicted_world *game = predicted_world_open(world, "ship", 0.1);
        assert_non_null(predicted_world_named(game, "door"));
        predicted_world_close(game);
    }
}

static const pb_saved_world *last_state(const predicted_world *game, arena *memory) {
    const pb_prediction *last = message_decode(&pb_prediction_descriptor, game->last_prediction.data,
                                               game->last_prediction.size, memory);
    return message_decode(&pb_saved_world_descriptor, last->state.data, last->state.len, memory);
}

static void the_server_tells_of_nothing_that_the_player_may_not_see(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{" EARTH ", 'bodies': ["
        "{'name': 'hero', 'seat': true, 'character': {}, 'position': {'y': 1.02}, " SQUARE "}, "
        "{'name': 'floor', 'type': 'kinematic', 'visibility': 'nobody', " SQUARE "}, "
        "{'name': 'turret', 'type': 'kinematic', 'position': {'x': 2}, " SQUARE "}, "
        "{'name': 'rival', 'seat': true, 'type': 'kinematic', 'position': {'x': -2}, " SQUARE "}, "
        "{'name': 'guard', 'position': {'x': -4}, 'gravityScale': 0, " SQUARE "}, "
        "{'name': 'kite', 'visibility': 'nobody', 'position': {'x': -4, 'y': 3}, 'gravityScale': 0, " SQUARE
        "}], "
        "'joints': [{'bodyA': 'guard', 'bodyB': 'kite', 'distance': {}}]}");
    test_world_do(world,
                  "{'setProperties': {'body': 'hero', 'values': {'ban': true}, 'audience': 'backend'}}");
    test_world_do(world, "{'setTargetAngle': {'body': 'turret', 'track': 'kite'}}");
    test_world_do(world, "{'setTargetAngle': {'body': 'rival', 'angle': 1}}");
    test_world_do(
        world, "{'setTargetPosition': {'body': 'guard', 'position': {'x': -4, 'y': -900}, 'maxSpeed': 0.1}}");
    predicted_world *game = predicted_world_open(world, "hero", 0.1);
    arena memory = {0};
    const pb_saved_world *told = last_state(game, &memory);
    assert_int_equal(told->n_joints, 0);
    for (size_t i = 0; i < told->n_bodies; i++)
        assert_true(told->bodies[i]->id != 2 && told->bodies[i]->id != 6 &&
                    told->bodies[i]->n_properties == 0);
    assert_true(told->bodies[0]->character->ground == 0 && !told->bodies[0]->character->anchor);
    assert_int_equal(told->n_targets, 3);
    const pb_body_targets *turret = told->targets[0]->targets, *guard = told->targets[2]->targets;
    assert_true(turret->body == 3 && !turret->target_angle);
    assert_true(guard->body == 5 && !guard->target_position);
    assert_near(guard->target_velocity->velocity->y, -0.1, 1e-3);
    assert_non_null(predicted_world_named(game, "turret"));
    arena_free(&memory);
    predicted_world_close(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_shows_in_the_next_frame_at_any_round_trip),
        cmocka_unit_test(a_correction_is_spread_over_a_fifth_of_a_second),
        cmocka_unit_test(a_teleport_snaps),
        cmocka_unit_test(a_reset_snaps_and_prediction_goes_on),
        cmocka_unit_test(a_short_stall_does_not_show_and_is_over_within_a_second),
        cmocka_unit_test(after_a_long_stall_it_holds_still_and_then_recovers),
        cmocka_unit_test(a_snapshot_a_second_is_not_taken_for_a_stall),
        cmocka_unit_test(nor_is_it_for_a_player_that_has_asked_for_so_few),
        cmocka_unit_test(a_hidden_tab_comes_back_at_the_right_place),
        cmocka_unit_test(the_clock_follows_a_change_of_route_at_a_tenth_of_its_speed),
        cmocka_unit_test(a_pause_shows_the_server_s_world_and_loses_no_input),
        cmocka_unit_test(a_refused_input_is_not_replayed),
        cmocka_unit_test(a_crate_is_drawn_ahead_only_while_it_matters),
        cmocka_unit_test(a_seat_that_is_destroyed_goes_and_its_successor_is_predicted),
        cmocka_unit_test(a_wall_that_moves_or_changes_is_built_again),
        cmocka_unit_test(a_crowd_nearby_does_not_displace_what_the_seat_is_about_to_touch),
        cmocka_unit_test(the_server_tells_of_nothing_that_the_player_may_not_see),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
