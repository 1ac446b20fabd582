// Where the shapes of tiles and objects end up, as a world finds them.

#include "test_level.h"

#include <stdio.h>

#define LAYER "<layer name='Collision' width='%d' height='%d'><data encoding='csv'>%s</data></layer>"
#define SHAPED(id, shapes) "<tile id='" id "'><objectgroup>" shapes "</objectgroup></tile>"
#define POLYGON(points) "<object><polygon points='" points "'/></object>"

// A square of tiles, row by row from the top.
typedef struct {
    int side;
    bool *solid;
} grid;

static grid grid_create(int side) {
    return (grid){side, alloc((size_t)side * (size_t)side * sizeof(bool))};
}

static bool is_solid(grid tiles, int column, int row) {
    return column >= 0 && column < tiles.side && row >= 0 && row < tiles.side &&
           tiles.solid[row * tiles.side + column];
}

static char *grid_as_csv(grid tiles) {
    buffer text = {0};
    for (int i = 0; i < tiles.side * tiles.side; i++)
        buffer_append_text(&text, tiles.solid[i] ? "1," : "0,");
    text.data[text.size - 1] = '\0';
    return (char *)text.data;
}

static test_level import_grid(grid tiles) {
    char *csv = grid_as_csv(tiles);
    test_level level = test_level_import(NULL, MAP(TILESET("") LAYER), tiles.side, tiles.side, csv);
    free(csv);
    return level;
}

// From the middle of empty cells, a ray along a row or a column ends at the first solid tile.
static void expect_rays_to_match(const test_level *level, grid tiles, uint64_t *seed) {
    enum { RAYS = 400, REACH = 12 };
    static const int ways[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    sim *world = test_level_load(level);
    for (int cast = 0; cast < RAYS;) {
        int column = (int)prng_below(seed, (unsigned)tiles.side + 2) - 1;
        int row = (int)prng_below(seed, (unsigned)tiles.side + 2) - 1;
        if (is_solid(tiles, column, row))
            continue;
        const int *way = ways[cast++ % 4];
        int steps = 1;
        while (steps <= REACH && !is_solid(tiles, column + steps * way[0], row + steps * way[1]))
            steps++;
        vec2 from = {column + 0.5, -row - 0.5}, to = {from.x + REACH * way[0], from.y - REACH * way[1]};
        assert_near(fmin(test_level_cast(world, from, to), REACH + 0.5), steps - 0.5, 1e-3);
    }
    sim_destroy(world);
}

static void scatter(grid tiles, double share, uint64_t *seed) {
    for (int i = 0; i < tiles.side * tiles.side; i++)
        tiles.solid[i] = prng_uniform(seed, 0, 1) < share;
}

static void random_tiles_keep_their_holes_islands_and_corners(void **state) {
    (void)state;
    grid tiles = grid_create(24);
    for (uint64_t round = 1; round <= 9; round++) {
        uint64_t seed = round;
        scatter(tiles, (double)round / 10, &seed);
        test_level level = import_grid(tiles);
        expect_rays_to_match(&level, tiles, &seed);
        test_level_free(&level);
    }
    free(tiles.solid);
}

static void a_million_tiles_fit_the_default_limits(void **state) {
    (void)state;
    grid tiles = grid_create(1000);
    for (int row = 0; row < tiles.side; row++) {
        for (int column = 0; column < tiles.side; column++)
            tiles.solid[row * tiles.side + column] = sin(column / 9.0) + sin(row / 7.0 + column / 50.0) > 0.3;
    }
    test_level level = import_grid(tiles);
    assert_null(strstr(level.run.err, "convex pieces"));
    expect_rays_to_match(&level, tiles, &(uint64_t){1});
    test_level_free(&level);
    free(tiles.solid);
}

static void tiles_too_ragged_for_outlines_become_pieces_or_are_refused(void **state) {
    (void)state;
    uint64_t seed = 1;
    grid tiles = grid_create(420);
    scatter(tiles, 0.5, &seed);
    test_level level = import_grid(tiles);
    assert_contains(level.run.err, "merged into convex pieces");
    expect_rays_to_match(&level, tiles, &seed);
    test_level_free(&level);
    free(tiles.solid);

    tiles = grid_create(700);
    scatter(tiles, 0.5, &seed);
    char *csv = grid_as_csv(tiles);
    test_level_expect_refusal("level.tmx: it is too detailed", NULL, MAP(TILESET("") LAYER), tiles.side,
                              tiles.side, csv);
    free(csv);
    free(tiles.solid);
}

static void each_flip_moves_a_tiles_shape_as_it_moves_the_picture(void **state) {
    (void)state;
    // By the bits x, y and diagonal. The shape lies along the top of its tile, from the left.
    static const struct {
        double x, y, width;
    } boxes[] = {{0.25, -0.125, 0.5}, {0.125, -0.25, 0.25}, {0.25, -0.875, 0.5}, {0.125, -0.75, 0.25},
                 {0.75, -0.125, 0.5}, {0.875, -0.25, 0.25}, {0.75, -0.875, 0.5}, {0.875, -0.75, 0.25}};
    for (uint32_t flips = 0; flips < COUNT_OF(boxes); flips++) {
        char id[16];
        snprintf(id, sizeof id, "%u", flips << 29 | 1);
        test_level level = test_level_import(
            NULL, MAP(TILESET(SHAPED("0", "<object width='8' height='4'/>")) LAYER), 1, 1, id);
        json_t *box = json_at(level.scene, "bodies.0.shapes.0.box");
        assert_near(number_at(box, "center.x"), boxes[flips].x, 0);
        assert_near(number_at(box, "center.y"), boxes[flips].y, 0);
        assert_near(number_at(box, "width"), boxes[flips].width, 0);
        test_level_free(&level);
    }
}

static void shapes_that_miss_their_neighbours_by_under_a_pixel_leave_no_seam(void **state) {
    (void)state;
    test_level level =
        test_level_import(NULL,
                          MAP(TILESET(SHAPED("0", POLYGON("0.3,15.7 15.6,8.3 16.2,16.1"))
                                          SHAPED("1", POLYGON("0,8 15.5,0.4 15.8,15.6 -0.2,16"))) LAYER),
                          3, 1, "1,2,3");
    test_level_expect(&level, "tiles", "shapes",
                      "[{'polygon': {'vertices': [{'x': 0, 'y': -1}, {'x': 3, 'y': -1}, {'x': 3, 'y': 0}, "
                      "{'x': 2, 'y': 0}]}}]");
    test_level_free(&level);
}

static void a_tile_larger_than_the_grid_reaches_up_and_right_from_its_offset(void **state) {
    (void)state;
#define LARGE(attributes, inside)                                                                            \
    MAP("<tileset firstgid='1' tilewidth='32' tileheight='48' " attributes ">" inside "</tileset>" LAYER)
    test_level level = test_level_import(NULL, LARGE("", "<tileoffset x='8' y='4'/>"), 1, 1, "1");
    test_level_expect(&level, "tiles", "shapes.0.box",
                      "{'width': 2, 'height': 3, 'center': {'x': 1.5, 'y': 0.25}}");
    test_level_free(&level);

    level = test_level_import(NULL, LARGE("tilerendersize='grid'", ""), 1, 1, "1");
    test_level_expect(&level, "tiles", "shapes.0.box",
                      "{'width': 1, 'height': 1, 'center': {'x': 0.5, 'y': -0.5}}");
    test_level_free(&level);
}

static void an_object_turns_clockwise_about_the_point_that_tiled_uses(void **state) {
    (void)state;
    static const struct {
        const char *alignment, *tile, *position;
    } cases[] = {
        {"unspecified", "0", "{'x': 9.5, 'y': -11}"},
        {"unspecified", "1", "{'x': 10.5, 'y': -11}"},
        {"center", "1", "{'x': 10, 'y': -10}"},
        {"topright", "1", "{'x': 9.5, 'y': -9}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_level level = test_level_import(
            NULL,
            MAP("<tileset firstgid='1' objectalignment='%s'/>" OBJECTS(
                "Collision",
                "<object name='it' gid='%s' x='160' y='160' width='32' height='16' rotation='90'/>")),
            cases[i].alignment, cases[i].tile);
        test_level_expect(&level, "it", "position", cases[i].position);
        test_level_expect(&level, "it", "angle", "-1.570796");
        test_level_expect(&level, "it", "shapes", "[{'box': {'width': 2, 'height': 1}}]");
        test_level_free(&level);
    }
}

static void objects_of_every_kind_have_their_outlines(void **state) {
    (void)state;
    test_level level = test_level_import_file(LEVELS "sample.tmx", NULL);
    test_level_expect(&level, "ball", "shapes", "[{'circle': {'radius': 0.5}}]");
    test_level_expect(&level, "pill", "shapes", "[{'capsule': {'width': 2, 'height': 1}}]");
    test_level_expect(&level, "sign", "shapes", "[]");
    sim_destroy(test_level_load(&level));
    test_level_free(&level);

    static const struct {
        const char *object; // from its attributes on
        double x, depth;    // of a point on its top
    } tops[] = {
        {"width='32' height='16'><ellipse/>", 1.6, 0.1},
        {"><polygon points='0,0 16,0 16,16 32,16 32,0 48,0 48,32 0,32'/>", 1.5, 1}, // concave
        {"><polygon points='0,0 32,32 32,0 0,32'/>", 0.5, 0.5},                     // It crosses itself.
        {"><polygon points='0,0 32,32 32,0 0,32'/>", 1.9, 0.1},
        {"><polyline points='0,0 16,16 32,0'/>", 1, 1},
        {"rotation='90'><polyline points='0,0 16,-32'/>", 1, 0.5},
    };
    for (size_t i = 0; i < COUNT_OF(tops); i++) {
        level = test_level_import(NULL, MAP(OBJECTS("Collision", "<object %s</object>")), tops[i].object);
        sim *world = test_level_load(&level);
        double distance = test_level_cast(world, (vec2){tops[i].x, 1}, (vec2){tops[i].x, -3});
        assert_near(distance, 1 + tops[i].depth, 0.005);
        sim_destroy(world);
        test_level_free(&level);
    }
}

static void the_scale_is_a_tiles_width_unless_it_is_given(void **state) {
    (void)state;
#define ONE_BLOCK MAP(OBJECTS("Collision", "<object name='it' x='%s' y='64' width='16' height='32'/>"))
    test_level level = test_level_import(ARGS("--pixels-per-metre", "8"), ONE_BLOCK, "32");
    test_level_expect(&level, "it", "position", "{'x': 5, 'y': -10}");
    test_level_expect(&level, "it", "shapes", "[{'box': {'width': 2, 'height': 4}}]");
    test_level_free(&level);
    test_level_expect_refusal("a world ends at 10000 m; raise --pixels-per-metre", NULL, ONE_BLOCK, "200000");
    test_level_expect_refusal("--pixels-per-metre: must be", ARGS("--pixels-per-metre", "0"), ONE_BLOCK, "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_tiles_keep_their_holes_islands_and_corners),
        cmocka_unit_test(a_million_tiles_fit_the_default_limits),
        cmocka_unit_test(tiles_too_ragged_for_outlines_become_pieces_or_are_refused),
        cmocka_unit_test(each_flip_moves_a_tiles_shape_as_it_moves_the_picture),
        cmocka_unit_test(shapes_that_miss_their_neighbours_by_under_a_pixel_leave_no_seam),
        cmocka_unit_test(a_tile_larger_than_the_grid_reaches_up_and_right_from_its_offset),
        cmocka_unit_test(an_object_turns_clockwise_about_the_point_that_tiled_uses),
        cmocka_unit_test(objects_of_every_kind_have_their_outlines),
        cmocka_unit_test(the_scale_is_a_tiles_width_unless_it_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
