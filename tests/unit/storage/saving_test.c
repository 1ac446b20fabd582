// A world that is saved and restored has all that it had, and goes on much as it would have.

#include "checkpoint.h"
#include "random_commands.h"
#include "scenes.h"
#include "test_car.h"

static buffer saved_bytes(const sim *world) {
    arena memory = {0};
    buffer bytes = {0};
    checkpoint_encode(&bytes, "test", sim_save(world, &memory));
    arena_free(&memory);
    return bytes;
}

static void assert_same_entity(const sim_entity *a, const sim_entity *b) {
    assert_int_equal(a->id, b->id);
    assert_string_equal(a->name, b->name);
    assert_int_equal(a->description.size, b->description.size);
    assert_memory_equal(a->description.data, b->description.data, a->description.size);
}

static double furthest_apart(const sim *a, const sim *b) {
    double most = 0;
    assert_int_equal(sim_body_count(a), sim_body_count(b));
    for (size_t i = 0; i < sim_body_count(a); i++) {
        sim_state p = sim_body_state(sim_body_at(a, i)), q = sim_body_state(sim_body_at(b, i));
        most = greater(most, greater(vec2_distance(vec2_of(p.x, p.y), vec2_of(q.x, q.y)),
                                     fabs(angle_wrap(p.angle - q.angle))));
    }
    return most;
}

// Runs a world beside its restored copy, and destroys both.
static void assert_goes_on_alike(sim *world, int ticks, double tolerance) {
    sim *copy = test_world_restored(world);
    assert_string_equal(sim_state_hash(copy).text, sim_state_hash(world).text);
    test_world_step(world, ticks);
    test_world_step(copy, ticks);
    assert_near(furthest_apart(world, copy), 0, tolerance);
    sim_destroy(copy);
    sim_destroy(world);
}

static void every_built_in_scene_comes_back_whole(void **state) {
    (void)state;
    static const char *const names[] = {"arena",     "empty",      "hills",      "methods",
                                        "pendulums", "platformer", "playground", "track"};
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        sim *world = scenes_build(names[n], &sim_default_limits, &(fault){0});
        test_world_step(world, 50);
        sim *copy = test_world_restored(world);
        assert_int_equal(sim_tick(copy), 50);
        assert_memory_equal(&sim_settings_of(copy)->precision, &sim_settings_of(world)->precision,
                            sizeof(compact_steps));
        assert_int_equal(sim_seat_count(copy), sim_seat_count(world));
        assert_int_equal(sim_joint_count(copy), sim_joint_count(world));
        assert_int_equal(sim_pendulum_count(copy), sim_pendulum_count(world));
        for (size_t i = 0; i < sim_body_count(world); i++)
            assert_same_entity(sim_body_at(world, i), sim_body_at(copy, i));
        for (size_t i = 0; i < sim_joint_count(world); i++)
            assert_same_entity(sim_joint_at(world, i), sim_joint_at(copy, i));
        sim_destroy(copy);
        assert_goes_on_alike(world, 30, 0.05);
    }
}

static void ids_are_kept_and_never_given_out_again(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'bodies': [{" SQUARE "}, {'name': 'kept', " SQUARE "}, {" SQUARE "}, {" SQUARE "}],"
        " 'joints': [{'bodyA': 2, 'bodyB': 3, 'weld': {}}, {'bodyA': 3, 'bodyB': 4, 'weld': {}}]}");
    test_world_do(world, "{'destroyBody': {'body': 1}}");
    test_world_do(world, "{'destroyBody': {'body': 4}}");
    world = test_world_restart(world);
    test_world_do(world, "{'spawn': {'name': 'new', " SQUARE "}}");
    test_world_do(world, "{'createJoint': {'bodyA': 'kept', 'bodyB': 'new', 'weld': {}}}");
    assert_int_equal(test_world_entity(world, "kept")->id, 2);
    assert_int_equal(test_world_entity(world, "new")->id, 5);
    assert_int_equal(sim_joint_at(world, 1)->id, 3);
    sim_destroy(world);
}

static void joints_keep_their_limits_and_rest_from_where_they_were_made(void **state) {
    (void)state;
    static const char *const kinds[] = {
        "'revolute': {'anchor': {}, 'limit': {'lower': -7, 'upper': 0.5}, 'motor': {'speed': -9, "
        "'maxTorque': 900}}",
        "'prismatic': {'axis': {'x': 1, 'y': -1}, 'limit': {'lower': -1, 'upper': 4}}",
        "'distance': {'spring': {'frequency': 1, 'dampingRatio': 0.1}}",
        "'weld': {'anchor': {}, 'spring': {'frequency': 1, 'dampingRatio': 0.1}}",
        "'wheel': {'axis': {'x': 1, 'y': 2}, 'spring': {'frequency': 1}, 'motor': {'speed': 9, 'maxTorque': "
        "9}}",
        "'motor': {'linearOffset': {'y': 9}, 'angularOffset': 3, 'maxForce': 12, 'maxTorque': 0.2}",
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        sim *world = test_world_create(
            "{" EARTH
            ", 'bodies': [{'type': 'static', 'angle': 1}, {'position': {'x': 2}, 'angle': -2, " SQUARE
            "}], 'joints': [{'bodyA': 1, 'bodyB': 2, %s}]}",
            kinds[i]);
        test_world_step(world, 35);
        assert_goes_on_alike(world, 90, 0.02);
    }
}

static void targets_go_on_and_report_only_what_they_have_not(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'a', " SQUARE
                                   "}, {'name': 'b', 'position': {'y': 9}, " SQUARE "}]}");
    test_world_do(world, "{'setTargetAngle': {'body': 'b', 'track': 'a', 'maxSpeed': 2}}");
    test_world_do(
        world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 1}, 'axes': 'x', 'expireAfter': 30}}");
    test_world_do(world,
                  "{'seq': 5, 'setTargetPosition': {'body': 'a', 'position': {'x': 2}, 'maxSpeed': 2}}");
    test_world_step(world, 10);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_REACHED), 1);
    sim *copy = test_world_restored(world);
    test_world_step(copy, 20);
    assert_int_equal(test_world_only_event(copy, PB_EVENT_KIND_TARGET_ENDED)->tick, 30);
    assert_int_equal(test_world_count_events(copy, PB_EVENT_KIND_REACHED), 0);
    test_world_do(copy, "{'clearTargets': {'body': 'b'}}");
    test_world_step(copy, 100);
    assert_int_equal(test_world_only_event(copy, PB_EVENT_KIND_REACHED)->seq, 5);
    assert_int_equal(test_world_only_event(copy, PB_EVENT_KIND_REACHED)->client,
                     0); // That id is another's now.
    sim_destroy(copy);
    assert_goes_on_alike(world, 120, 1e-3);
}

static void scheduled_commands_keep_their_order(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'a', " SQUARE "}]}");
    for (int i = 0; i < 40; i++)
        test_world_do(world, "{'atTick': %d, 'teleport': {'body': 'a', 'position': {'x': %d}}}", 14 - i % 5,
                      i);
    world = test_world_restart(world);
    test_world_step(world, 9);
    for (int last = 39; last > 34; last--) {
        test_world_step(world, 1);
        assert_near(test_world_body(world, "a").x, last, 0);
    }
    sim_destroy(world);
}

static void what_a_player_had_going_ends_as_if_it_had_dropped(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'a', " SQUARE
                                   "}], 'vehicles': [{'name': 'car', 'position': {'y': 9}}]}");
    fault why;
    assert_true(test_world_try_as(world, 1, &why,
                                  "{'input': {'body': 1, 'targetVelocity': {'velocity': {'x': 3}}}}"));
    assert_true(
        test_world_try_as(world, 1, &why, "{'atTick': 9, 'setTargetAngle': {'body': 1, 'angle': 1}}"));
    assert_true(test_world_try_as(world, 2, &why, "{'drive': {'body': 2, 'throttle': 1}}"));
    world = test_world_restart(world);
    test_world_step(world, 60);
    assert_near(test_world_body(world, "a").x + test_world_body(world, "a").angle +
                    test_world_body(world, "car").x,
                0, 0);
    sim_destroy(world);
}

static void pendulums_keep_their_phase_and_their_bobs(void **state) {
    (void)state;
    for (int mode = 0; mode < 2; mode++) {
        sim *world = test_world_create(
            "{" EARTH ", 'bodies': [{'name': 'bob', 'position': {'x': 2, 'y': -1}, 'shapes': [{'circle': "
            "{'radius': 0.1, 'center': {'x': 0.3}}}]}], 'pendulums': [{'body': 'bob', 'mode': %d}]}",
            mode);
        test_world_do(world, "{'setPendulumAmplitude': {'body': 'bob', 'amplitude': 0.4}}");
        test_world_step(world, 77);
        sim *copy = test_world_restored(world);
        assert_int_equal(sim_pendulum_at(copy, 0)->id, 2);
        test_world_do(copy, "{'destroyPendulum': {'body': 'bob'}}");
        test_world_step(copy, 120);
        assert_true(test_world_body(copy, "bob").y < -15);
        sim_destroy(copy);
        assert_goes_on_alike(world, 600, 2e-3);
    }
}

static void a_vehicle_keeps_its_drivetrain_even_within_a_shift(void **state) {
    (void)state;
    for (int side = 0; side < 2; side++) {
        sim *world = test_car_create((test_car_def){.preset = "sedan", .side = side});
        test_car_drive(world, "'throttle': 1, 'steer': 0.1");
        while (test_car_state(world)->gear < 2)
            test_world_step(world, 1);
        test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': 3}}");
        test_world_step(world, 2);
        sim *copy = test_world_restored(world);
        pb_vehicle_state before = *test_car_state(world);
        assert_int_equal(test_car_state(copy)->gear, before.gear);
        assert_near(test_car_state(copy)->engine_speed, before.engine_speed, 0);
        sim_destroy(copy);
        assert_goes_on_alike(world, 240, 0.01);
    }
}

static void sleepers_sleep_on_and_nothing_that_touches_is_news(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{" EARTH
        ", 'bodies': [{'type': 'static', 'shapes': [{'box': {'width': 99, 'height': 1}}, {'circle': "
        "{'radius': 3}, 'sensor': true}]}, {'name': 'asleep', 'position': {'y': 1}, " SQUARE "},"
        " {'name': 'awake', 'allowSleep': false, 'position': {'x': 2, 'y': 1}, " SQUARE "}]}");
    test_world_step(world, 90);
    test_world_do(world,
                  "{'spawn': {'name': 'late', 'type': 'dynamic', 'gravityScale': 0, 'position': {'x': -2, "
                  "'y': 2}, " SQUARE "}}");
    world = test_world_restart(world);
    sim_report_contacts(world, 0);
    test_world_step(world, 5);
    assert_true(test_world_body(world, "asleep").asleep);
    assert_int_equal(sim_event_count(world), 1);
    assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_SENSOR_ENTERED)->sensor_entered->body, 4);
    sim_destroy(world);
}

static void bounds_areas_and_strays_come_back(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{" EARTH
        ", 'bounds': {'lower': {'x': -9, 'y': -1}}, 'playerArea': {'width': 4, 'height': 6, 'follow': 2},"
        " 'bodies': [{'name': 'stray', " SQUARE "}, {'position': {'x': 5}, " SQUARE "}]}");
    test_world_step(world, 60);
    test_world_do(world, "{'destroyBody': {'body': 2}}");
    test_world_do(world, "{'pause': {}}");
    sim_area area = sim_settings_of(world)->player_area;
    double depth = test_world_body(world, "stray").y;
    world = test_world_restart(world);
    assert_true(sim_is_paused(world));
    assert_memory_equal(&sim_settings_of(world)->player_area, &area, sizeof area);
    test_world_step(world, 9);
    assert_int_equal(sim_event_count(world), 0);
    assert_near(test_world_body(world, "stray").y, depth, 0);

    arena memory = {0};
    fault why;
    const pb_hits *hits = test_world_query(world, &memory, &why, "{'point': {'y': %g}, 'tick': 65}", depth);
    assert_int_equal(hits->n_hits, 1);
    arena_free(&memory);
    sim_destroy(world);
}

static void a_pile_is_restored_only_from_a_trusted_save(void **state) {
    (void)state;
    sim *world = test_world_create("{}");
    for (int i = 0; i < 210; i++)
        test_world_do(
            world,
            "{'spawn': {'position': {'x': %d}, 'velocity': {'x': %g}, 'shapes': [{'circle': {'radius': 0.2}, "
            "'filter': {'group': -1}}]}}",
            i, -i / 2.0);
    test_world_step(world, 120);
    world = test_world_restart(world);
    arena memory = {0};
    fault why;
    assert_null(sim_restore(sim_save(world, &memory), &sim_default_limits, false, &why));
    assert_contains(why.message, "on top of each other");
    arena_free(&memory);
    sim_destroy(world);
}

static void a_pendulum_is_not_changed_once_its_ids_have_run_out(void **state) {
    (void)state;
    sim *world = test_world_create("{" EARTH ", 'bodies': [{'position': {'y': -2}, " SQUARE
                                   "}, {'position': {'y': -4}, " SQUARE
                                   "}], 'pendulums': [{'body': 1}, {'body': 2}]}");
    arena memory = {0};
    fault why;
    pb_checkpoint *saved = sim_save(world, &memory);
    saved->world->last_pendulum = UINT32_MAX - 1;
    sim_destroy(world);
    world = sim_restore(saved, &sim_default_limits, false, &why);
    const char *change = "'setPendulumAmplitude': {'body': 1, 'amplitude': 0.2}";
    assert_false(test_world_try(world, &why, "{'batch': {'commands': [{%s}, {%s}]}}", change, change));
    test_world_do(world, "{%s}", change);
    assert_false(test_world_try(world, &why, "{%s}", change));
    assert_contains(why.message, "every id that a pendulum can have");
    assert_int_equal(sim_pendulum_at(world, 1)->id, UINT32_MAX);
    arena_free(&memory);
    sim_destroy(world);
}

static void a_save_that_contradicts_itself_is_refused(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{" EARTH ", 'bodies': [{'position': {'y': -2}, " SQUARE "}, {'position': {'y': -9}, " SQUARE
        "}], 'pendulums': [{'body': 1}], 'targetAngles': [{'body': 2, 'angle': 1}]}");
    sim_join(world, 5, PB_ROLE_PLAYER, "ada", 0);
    sim_join(world, 6, PB_ROLE_PLAYER, "bob", 0);
    arena memory = {0};
    fault why;
    pb_checkpoint *saved = sim_save(world, &memory);
    saved->players[1]->player->id = 5;
    assert_null(sim_restore(saved, &sim_default_limits, false, &why));
    assert_contains(why.message, "two with the id 5");
    saved = sim_save(world, &memory);
    saved->world->targets[0]->targets->body = 1;
    assert_null(sim_restore(saved, &sim_default_limits, false, &why));
    assert_contains(why.message, "has a target");
    arena_free(&memory);
    sim_destroy(world);
}

// Each would come back as an event.
static void a_save_from_elsewhere_has_no_more_overlaps_than_a_world_can(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'bodies': [{'type': 'static', 'shapes': [{'circle': {'radius': 9}, 'sensor': true}]},"
        " {" SQUARE "}, {'position': {'x': 3}, " SQUARE "}]}");
    test_world_step(world, 1);
    arena memory = {0};
    fault why;
    const pb_checkpoint *saved = sim_save(world, &memory);
    sim_destroy(world);
    sim_limits limits = sim_default_limits;
    limits.contacts = 2;
    world = sim_restore(saved, &limits, false, &why);
    assert_non_null(world);
    limits.contacts = 1;
    assert_null(sim_restore(saved, &limits, false, &why));
    assert_string_equal(why.path, "world.overlaps");
    arena_free(&memory);
    sim_destroy(world);
}

// The limit is checked against less than a description comes to, so a world can be a little over it.
static void a_world_that_is_full_of_descriptions_comes_back(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'bodies': [{'shapes': [{'circle': {'radius': 1}}, {'circle': {'radius': 1, 'center': "
        "{'x': 1, 'y': 1}}, 'density': 0}]}]}");
    for (int size = 4096; size > 0; size /= 2) {
        while (
            test_world_try(world, &(fault){0}, "{'spawn': {'type': 'static', 'userData': '%*s'}}", size, ""))
            sim_set_paused(world, true);
    }
    test_world_do(world, "{'updateBody': {'body': 1, 'shape': 1, 'density': 1}}");
    size_t bodies = sim_body_count(world);
    world = test_world_restart(world);
    assert_int_equal(sim_body_count(world), bodies);
    sim_destroy(world);
}

static void whatever_state_a_world_reaches_can_be_restored(void **state) {
    (void)state;
    uint64_t seeds = seeds_to_try(100), joints = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        uint64_t random = seed;
        sim *world = test_world_create("{'tickRate': %u, 'gravity': {'y': -10}}", seed % 2 ? 60 : 10);
        for (int round = 1; round <= 150; round++) {
            test_world_try(world, &(fault){0}, "{%s}", any_command(world, &random).text);
            sim_step(world);
            sim_clear_events(world);
            if (round % 15 > 0)
                continue;
            sim *twin = test_world_restored(world);
            size_t bodies = sim_body_count(world);
            world = test_world_restart(world);
            assert_int_equal(sim_body_count(world), bodies);
            joints += sim_joint_count(world);
            sim_step(world);
            sim_step(twin);
            assert_string_equal(sim_state_hash(twin).text, sim_state_hash(world).text);
            sim_destroy(twin);
        }
        sim_destroy(world);
    }
    require(joints > 5 * seeds, "too tame: %ju joints", (uintmax_t)joints);
}

static void any_damage_to_a_checkpoint_is_noticed_and_is_not_taken_for_a_later_format(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'a', " SQUARE "}]}");
    buffer bytes = saved_bytes(world);
    arena memory = {0};
    fault why;
    for (size_t bit = 0; bit < 8 * bytes.size; bit++) {
        bytes.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_null(checkpoint_decode(bytes.data, bytes.size, NULL, &memory, &why));
        assert_int_equal(why.code, PB_ERROR_CODE_INVALID_ARGUMENT);
        bytes.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_null(checkpoint_decode(bytes.data, bit / 8, NULL, &memory, &why));
    }
    assert_non_null(checkpoint_decode(bytes.data, bytes.size, NULL, &memory, &why));
    arena_free(&memory);
    buffer_free(&bytes);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_scene_comes_back_whole),
        cmocka_unit_test(ids_are_kept_and_never_given_out_again),
        cmocka_unit_test(joints_keep_their_limits_and_rest_from_where_they_were_made),
        cmocka_unit_test(targets_go_on_and_report_only_what_they_have_not),
        cmocka_unit_test(scheduled_commands_keep_their_order),
        cmocka_unit_test(what_a_player_had_going_ends_as_if_it_had_dropped),
        cmocka_unit_test(pendulums_keep_their_phase_and_their_bobs),
        cmocka_unit_test(a_vehicle_keeps_its_drivetrain_even_within_a_shift),
        cmocka_unit_test(sleepers_sleep_on_and_nothing_that_touches_is_news),
        cmocka_unit_test(bounds_areas_and_strays_come_back),
        cmocka_unit_test(a_pile_is_restored_only_from_a_trusted_save),
        cmocka_unit_test(a_save_that_contradicts_itself_is_refused),
        cmocka_unit_test(a_pendulum_is_not_changed_once_its_ids_have_run_out),
        cmocka_unit_test(a_save_from_elsewhere_has_no_more_overlaps_than_a_world_can),
        cmocka_unit_test(a_world_that_is_full_of_descriptions_comes_back),
        cmocka_unit_test(whatever_state_a_world_reaches_can_be_restored),
        cmocka_unit_test(any_damage_to_a_checkpoint_is_noticed_and_is_not_taken_for_a_later_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
