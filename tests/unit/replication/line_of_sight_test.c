// What opaque shapes hide, and how early a body shows at a corner.

#include "mirrored_world.h"

#include <stdio.h>

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"
#define WALL "{'box': {'width': 1, 'height': 9, 'center': {'x': 5}}, 'opaque': true}"

enum { EYE = 1, TARGET, WALLS, FIRST_SPAWNED };

static sim *create(const char *eye, const char *target, const char *walls) {
    return test_world_create("{'bodies': [{'name': 'eye', 'seat': true, 'team': 1, %s " BALL "},"
                             "{'name': 'target', 'team': 2, 'visibility': 'lineOfSight', %s},"
                             "{'type': 'static', 'shapes': [%s]}]}",
                             eye, target, walls);
}

static bool is_seen(const sim *world) {
    return sim_in_line_of_sight(world, sim_body_with_id(world, EYE), sim_body_with_id(world, TARGET), false);
}

static void every_kind_of_opaque_shape_hides(void **state) {
    (void)state;
    static const struct {
        const char *walls;
        bool seen;
    } cases[] = {
        {WALL, false},
        {"{'box': {'width': 1, 'height': 9, 'center': {'x': 5}}}", true},
        {"{'box': {'width': 1, 'height': 9, 'center': {'x': 15}}, 'opaque': true}", true},
        {"{'box': {'width': 1, 'height': 9, 'center': {'x': -5}}, 'opaque': true}", true},
        {"{'circle': {'radius': 1, 'center': {'x': 5}}, 'opaque': true}", false},
        {"{'circle': {'radius': 0.2, 'center': {'x': 5}}, 'opaque': true}", true},
        {"{'capsule': {'width': 1, 'height': 3, 'center': {'x': 5}}, 'opaque': true}", false},
        {"{'segment': {'a': {'x': 5, 'y': -3}, 'b': {'x': 5, 'y': 3}}, 'opaque': true}", false},
        {"{'chain': {'vertices': [{'x': 5, 'y': -3}, {'x': 6}, {'x': 5, 'y': 3}]}, 'opaque': true}", false},
        {"{'chain': {'vertices': [{'x': 5, 'y': 3}, {'x': 6}, {'x': 5, 'y': -3}]}, 'opaque': true}", false},
        // Smoke around the target, around the eye, and around both.
        {"{'circle': {'radius': 3, 'center': {'x': 10}}, 'opaque': true, 'sensor': true}", false},
        {"{'circle': {'radius': 3}, 'opaque': true, 'sensor': true}", false},
        {"{'circle': {'radius': 30}, 'opaque': true, 'sensor': true}", true},
        // Two tiles that all but meet on the line of sight, and two that leave a slit beside it.
        {"{'box': {'width': 1, 'height': 3, 'center': {'x': 5, 'y': 1.5001}}, 'opaque': true},"
         "{'box': {'width': 1, 'height': 3, 'center': {'x': 5, 'y': -1.5001}}, 'opaque': true}",
         false},
        {"{'box': {'width': 0.1, 'height': 3, 'center': {'x': 5, 'y': 1.62}}, 'opaque': true},"
         "{'box': {'width': 0.1, 'height': 3, 'center': {'x': 5, 'y': -1.4}}, 'opaque': true}",
         true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sim *world = create("", "'position': {'x': 10}, " BALL, cases[i].walls);
        require(is_seen(world) == cases[i].seen, "wrong for %s", cases[i].walls);
        sim_destroy(world);
    }
}

static void a_body_does_not_hide_itself_and_shows_by_any_part(void **state) {
    (void)state;
    sim *world =
        create("", "'position': {'x': 10}, 'shapes': [{'circle': {'radius': 2}, 'opaque': true}]", "");
    assert_true(is_seen(world));
    sim_destroy(world);
    world = create("", "'position': {'x': 10}, 'shapes': [{'box': {'width': 0.2, 'height': 24}}]", WALL);
    assert_true(is_seen(world));
    sim_destroy(world);
}

static void no_speed_sees_through_a_thin_wall(void **state) {
    (void)state;
    sim *world = create("'position': {'x': -0.52, 'y': -9}, 'velocity': {'x': 100},",
                        "'position': {'x': 0.52, 'y': 9}, 'velocity': {'x': -100}, " BALL,
                        "{'segment': {'a': {'y': -50}, 'b': {'y': 50}}, 'opaque': true}");
    assert_false(is_seen(world));
    sim_destroy(world);
}

static void a_wall_can_be_made_clear_moved_and_restored(void **state) {
    (void)state;
    sim *world = test_world_restart(create("", "'position': {'x': 10}, " BALL, WALL));
    assert_false(is_seen(world));
    test_world_do(world, "{'updateBody': {'body': %d, 'opaque': false}}", WALLS);
    assert_true(is_seen(world));
    test_world_do(world, "{'updateBody': {'body': %d, 'shape': 0, 'opaque': true}}", WALLS);
    world = test_world_restart(world);
    assert_false(is_seen(world));
    test_world_do(world, "{'teleport': {'body': %d, 'position': {'y': 9}}}", WALLS);
    assert_true(is_seen(world));
    sim_destroy(world);
}

static void a_wall_that_comes_moves_and_goes_hides_only_where_it_is(void **state) {
    (void)state;
    sim *world = create("", "'position': {'x': 10}, " BALL, "");
    assert_true(is_seen(world));
    test_world_do(world, "{'spawn': {'type': 'kinematic', 'velocity': {'y': 9}, 'shapes': [" WALL "]}}");
    assert_false(is_seen(world));
    test_world_step(world, 60);
    assert_true(is_seen(world));
    test_world_do(world, "{'teleport': {'body': %d, 'position': {}}}", FIRST_SPAWNED);
    assert_false(is_seen(world));
    test_world_do(world, "{'destroyBody': {'body': %d}}", FIRST_SPAWNED);
    assert_true(is_seen(world));
    sim_destroy(world);
}

// The wall's near corner is at (4.5, 4.5). Returns how far the target's edge is beyond the line from the eye
// past it.
static double exposure(const sim *world) {
    vec2 eye = test_world_position(world, "eye"), way = vec2_sub(vec2_of(eye.y < 4.5 ? 4.5 : 5.5, 4.5), eye);
    return vec2_cross(way, vec2_sub(test_world_position(world, "target"), eye)) / vec2_length(way) + 0.5;
}

static void nothing_pops_in_at_a_corner(void **state) {
    (void)state;
    static const char *const moves[][2] = {
        {"", "'velocity': {'y': 2},"}, {"", "'velocity': {'y': 30},"}, {"'velocity': {'y': 8},", ""}};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        char target[128];
        snprintf(target, sizeof target, "'position': {'x': 10, 'y': -3}, %s " BALL, moves[i][1]);
        mirrored_world mirrored;
        mirrored_world_open(&mirrored, create(moves[i][0], target, WALL));
        const viewer *each = mirrored_world_enter(&mirrored, (encoding){0}, PB_ROLE_PLAYER, EYE);
        int early = 0; // snapshots
        for (; exposure(mirrored.world) < 0; mirrored_world_play(&mirrored, 1))
            early += viewer_body(each, TARGET) != NULL;
        assert_in_range(early, 2, 10);
        mirrored_world_close(&mirrored);
    }
}

static void a_bullet_that_dies_on_a_wall_shows_only_on_its_side(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(
        &mirrored, create("", "'position': {'x': 10}, " BALL,
                          "{'segment': {'a': {'x': 5, 'y': -9}, 'b': {'x': 5, 'y': 9}}, 'opaque': true}"));
    const viewer *near = mirrored_world_enter(&mirrored, (encoding){0}, PB_ROLE_PLAYER, EYE),
                 *far = mirrored_world_enter(&mirrored, (encoding){0}, PB_ROLE_PLAYER, TARGET);
    mirrored_world_publish(&mirrored, false);
    test_world_do(mirrored.world, "{'spawn': {'visibility': 'lineOfSight', 'bullet': true, "
                                  "'destroyOnContact': true, 'position': {'x': 5.3, 'y': 3},"
                                  "'velocity': {'x': -30}, 'shapes': [{'circle': {'radius': 0.1}}]}}");
    test_world_step(mirrored.world, 3);
    mirrored_world_publish(&mirrored, false);
    assert_null(sim_body_with_id(mirrored.world, FIRST_SPAWNED));
    assert_true(!viewer_body(near, FIRST_SPAWNED) && viewer_body(far, FIRST_SPAWNED));
    mirrored_world_close(&mirrored);
}

static bool is_clear(sim *world, vec2 from, vec2 to) {
    arena memory = {0};
    bool clear =
        test_world_query(world, &memory, &(fault){0},
                         "{'ray': {'from': {'x': %g, 'y': %g}, 'to': {'x': %g, 'y': %g}}, 'ignore': [1, 2]}",
                         from.x, from.y, to.x, to.y)
            ->n_hits == 0;
    arena_free(&memory);
    return clear;
}

// Whether any ray from the first circle's rim to the second's is clear.
static bool any_is_clear(sim *world, vec2 eye, double eye_radius, vec2 target, double radius) {
    vec2 aside = vec2_scale(vec2_left(vec2_sub(target, eye)), 1 / vec2_distance(eye, target));
    for (int from = eye_radius > 0 ? -1 : 0; from <= (eye_radius > 0); from++) {
        for (int to = -20; to <= 20; to++) {
            if (is_clear(world, vec2_add_scaled(eye, aside, from * eye_radius),
                         vec2_add_scaled(target, aside, to * radius / 20)))
                return true;
        }
    }
    return false;
}

static void add_distant_tiles(sim *world) {
    for (int i = 0; i < 600; i++)
        test_world_do(world,
                      "{'spawn': {'type': 'static', 'position': {'x': %d, 'y': 99}, 'shapes': [" WALL "]}}",
                      2 * i);
}

static void it_agrees_with_many_rays_among_random_walls(void **state) {
    (void)state;
    uint64_t random = 1;
    sim *world = create("'position': {'x': -12},", "'position': {'x': 12}, " BALL, "");
    int seen = 0, unexplained = 0;
    enum { TRIALS = 300, COUNT = 5 };
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        for (int i = 0; i < COUNT; i++) {
            double x = prng_uniform(&random, -8, 8), y = prng_uniform(&random, -4, 4),
                   angle = prng_uniform(&random, -3, 3), size = prng_uniform(&random, 0.2, 2);
            test_world_do(world,
                          i % 2 ? "{'spawn': {'type': 'static', 'position': {'x': %g, 'y': %g}, 'angle': %g, "
                                  "'shapes': [{'circle': {'radius': %g}, 'opaque': true}]}}"
                                : "{'spawn': {'type': 'static', 'position': {'x': %g, 'y': %g}, 'angle': %g, "
                                  "'shapes': [{'box': {'width': %g, 'height': 3}, 'opaque': true}]}}",
                          x, y, angle, size);
        }
        vec2 eye = {-12, 0}, target = {12, 0};
        if (is_seen(world)) {
            seen++;
            unexplained += !any_is_clear(world, eye, 0.25, target, 0.9);
        } else {
            require(!any_is_clear(world, eye, 0, target, 0.5), "it hid a body in plain sight in trial %u",
                    trial);
        }
        for (uint32_t i = 0; i < COUNT; i++)
            test_world_do(world, "{'destroyBody': {'body': %u}}",
                          sim_body_at(world, sim_body_count(world) - 1)->id);
        if (trial == TRIALS / 2) // A large world's shapes are found another way.
            add_distant_tiles(world);
        test_world_step(world, 1);
    }
    assert_in_range(seen, TRIALS / 10, TRIALS * 9 / 10);
    assert_in_range(unexplained, 0, 2); // A slit can be finer than the rays are apart.
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_opaque_shape_hides),
        cmocka_unit_test(a_body_does_not_hide_itself_and_shows_by_any_part),
        cmocka_unit_test(no_speed_sees_through_a_thin_wall),
        cmocka_unit_test(a_wall_can_be_made_clear_moved_and_restored),
        cmocka_unit_test(a_wall_that_comes_moves_and_goes_hides_only_where_it_is),
        cmocka_unit_test(nothing_pops_in_at_a_corner),
        cmocka_unit_test(a_bullet_that_dies_on_a_wall_shows_only_on_its_side),
        cmocka_unit_test(it_agrees_with_many_rays_among_random_walls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
