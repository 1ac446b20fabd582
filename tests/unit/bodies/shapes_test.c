#include "polygon.h"
#include "test_world.h"

#include <stdio.h>

// Drops a ball of radius 0.25 from (x, 5) onto a static body, and returns its height after 2 s.
static double drop(const char *ground_shape, const char *ball_material, double x) {
    sim *world = test_world_create(
        "{'gravity': {'y': -10}, 'bodies': [{'type': 'static', 'shapes': [{%s}]},"
        " {'name': 'ball', 'position': {'x': %g, 'y': 5}, 'shapes': [{'circle': {'radius': 0.25}%s}]}]}",
        ground_shape, x, ball_material);
    test_world_step(world, 120);
    double height = test_world_body(world, "ball").y;
    sim_destroy(world);
    return height;
}

#define FELL (-10) // a height that only a ball that fell through gets to
#define SLAB "'box': {'width': 10, 'height': 2, 'center': {'y': -1}}"
#define CUP                                                                                                  \
    "'polygon': {'vertices': [{'x': -2}, {'x': 2}, {'x': 2, 'y': 3}, {'x': 1, 'y': 3}, {'x': 1, 'y': 1},"    \
    " {'x': -1, 'y': 1}, {'x': -1, 'y': 3}, {'x': -2, 'y': 3}]}"

static void a_concave_polygon_keeps_its_hollow(void **state) {
    (void)state;
    assert_near(drop(CUP, "", 0), 1.25, 0.02);
    assert_near(drop(CUP, "", 1.5), 3.25, 0.02);
}

static void a_split_polygon_weighs_what_its_outline_does(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'cup', 'shapes': [{'density': 2, " CUP "}]}]}");
    test_world_mass cup = test_world_weigh(world, "cup");
    assert_near(cup.mass, 16, 1e-9);
    assert_near(cup.center.y, 1.25, 1e-9);
    // A 4 × 3 slab less a 2 × 2 notch.
    assert_near(cup.inertia, 24 * (25.0 / 12 + 0.0625) - 8 * (8.0 / 12 + 0.5625), 1e-4);
    sim_destroy(world);
}

static void check_pieces(const vec2 *vertices, size_t count) {
    polygon_piece pieces[POLYGON_MAX_VERTICES];
    size_t made = polygon_split(vertices, count, pieces);
    double area = 0;
    for (const polygon_piece *piece = pieces; piece < pieces + made; piece++) {
        assert_in_range(piece->count, 3, POLYGON_PIECE_VERTICES);
        for (size_t i = 0; i < piece->count; i++) {
            vec2 corner[] = {piece->vertices[i], piece->vertices[(i + 1) % piece->count],
                             piece->vertices[(i + 2) % piece->count]};
            assert_true(polygon_area(corner, 3) > 0);
        }
        area += polygon_area(piece->vertices, piece->count);
    }
    assert_near(area, fabs(polygon_area(vertices, count)), 1e-6);
}

static void any_star_splits_into_convex_pieces_of_the_same_area(void **state) {
    (void)state;
    uint64_t random = 1;
    for (int round = 0; round < 300; round++) {
        vec2 vertices[POLYGON_MAX_VERTICES];
        size_t count = 3 + prng_below(&random, POLYGON_MAX_VERTICES - 2);
        double inner = round % 3 ? prng_uniform(&random, 1, 10) : 10, turn = round % 2 ? 2 * M_PI : -2 * M_PI;
        for (size_t i = 0; i < count; i++)
            vertices[i] =
                vec2_rotate(vec2_of(prng_uniform(&random, inner, 10), 0), turn * (double)i / (double)count);
        check_pieces(vertices, count);
    }
}

// Tile editors make these: many vertices share a line, and many corners are straight.
static void so_does_any_skyline_on_a_grid(void **state) {
    (void)state;
    uint64_t random = 2;
    for (int round = 0; round < 2000; round++) {
        vec2 vertices[POLYGON_MAX_VERTICES];
        size_t count = 0, columns = 1 + prng_below(&random, 20);
        double pitch = round % 2 ? 1 : 0.1, slant = round % 4 < 2 ? 0 : prng_uniform(&random, 0, 6),
               height = 0;
        for (size_t x = 0; x < columns; x++) {
            double next = 1 + prng_below(&random, 4);
            vertices[count++] = vec2_of((double)x, height);
            if (next != height)
                vertices[count++] = vec2_of((double)x, height = next);
        }
        vertices[count++] = vec2_of((double)columns, height);
        for (size_t x = columns; x > 0; x--)
            vertices[count++] = vec2_of((double)x, 0);
        for (size_t i = 0; i < count; i++)
            vertices[i] = vec2_rotate(vec2_scale(vertices[i], pitch), slant);
        size_t first, second;
        require(!polygon_find_crossing(vertices, count, &first, &second), "round %d: %zu and %zu", round,
                first, second);
        check_pieces(vertices, count);
    }
}

static void a_chain_stops_bodies_on_the_side_that_the_scene_names(void **state) {
    (void)state;
    const char *line = "{'x': -5}, {}, {'x': 5}";
    const char *counter_clockwise = "{'x': -5}, {'x': 5}, {'x': 5, 'y': 2}, {'x': -5, 'y': 2}, {'x': -5}";
    const char *clockwise = "{'x': -5}, {'x': -5, 'y': 2}, {'x': 5, 'y': 2}, {'x': 5}, {'x': -5}";
    const struct {
        const char *vertices, *side;
        double height;
    } cases[] = {{line, "both", 0.25},
                 {"{'x': 5}, {'x': -5}", "both", 0.25},
                 {line, "left", 0.25},
                 {line, "right", FELL},
                 {counter_clockwise, "inside", 0.25},
                 {clockwise, "inside", 0.25},
                 {counter_clockwise, "outside", 2.25},
                 {clockwise, "outside", 2.25}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char shape[256];
        snprintf(shape, sizeof shape, "'chain': {'vertices': [%s], 'side': '%s'}", cases[i].vertices,
                 cases[i].side);
        assert_near(greater(drop(shape, "", 1), FELL), cases[i].height, 0.02);
    }
}

static void the_tip_of_a_chain_is_solid(void **state) {
    (void)state;
    assert_near(drop("'chain': {'vertices': [{'y': 1}, {}, {'y': -1}]}", "", 0), 1.25, 0.02);
}

static void a_segment_stops_bodies_on_both_sides(void **state) {
    (void)state;
    assert_near(drop("'segment': {'a': {'x': -1}, 'b': {'x': 1}}", "", 0), 0.25, 0.02);
    assert_near(drop("'segment': {'a': {'x': 1}, 'b': {'x': -1}}", "", 0), 0.25, 0.02);
}

static void static_ground_may_be_as_large_as_the_world(void **state) {
    (void)state;
    assert_near(drop("'box': {'width': 20000, 'height': 2, 'center': {'y': -1}}", "", 0), 0.25, 0.02);
}

static void filters_and_sensors_let_bodies_through(void **state) {
    (void)state;
    assert_true(drop(SLAB, "", 0) > 0);
    assert_true(drop(SLAB ", 'sensor': true", "", 0) < FELL);
    assert_true(drop(SLAB ", 'filter': {'category': 2}", ", 'filter': {'mask': 1}", 0) < FELL);
    assert_true(drop(SLAB ", 'filter': {'group': -1}", ", 'filter': {'group': -1}", 0) < FELL);
    assert_true(drop(SLAB ", 'filter': {'group': 1}", ", 'filter': {'group': 1, 'mask': 0}", 0) > 0);
}

static void materials_bounce_and_grip(void **state) {
    (void)state;
    assert_near(drop(SLAB, ", 'restitution': 1", 0), 5, 0.3);
    sim *world = test_world_create("{'gravity': {'y': -10}, 'bodies': [{'type': 'static', 'shapes': [{" SLAB
                                   ", 'friction': 0.5}]},"
                                   " {'name': 'b', 'position': {'y': 0.11}, 'velocity': {'x': 5},"
                                   " 'shapes': [{'box': {'width': 1, 'height': 0.2}, 'friction': 0.5}]}]}");
    test_world_step(world, 90);
    assert_near(test_world_body(world, "b").x, 5 * 5 / (2 * 0.5 * 10), 0.1);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_concave_polygon_keeps_its_hollow),
        cmocka_unit_test(a_split_polygon_weighs_what_its_outline_does),
        cmocka_unit_test(any_star_splits_into_convex_pieces_of_the_same_area),
        cmocka_unit_test(so_does_any_skyline_on_a_grid),
        cmocka_unit_test(a_chain_stops_bodies_on_the_side_that_the_scene_names),
        cmocka_unit_test(the_tip_of_a_chain_is_solid),
        cmocka_unit_test(a_segment_stops_bodies_on_both_sides),
        cmocka_unit_test(static_ground_may_be_as_large_as_the_world),
        cmocka_unit_test(filters_and_sensors_let_bodies_through),
        cmocka_unit_test(materials_bounce_and_grip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
