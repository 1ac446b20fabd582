// Sliding a shape along a line, to see what it would hit.

#include "random_commands.h"

#define DISC "'circle': {'radius': 0.5}"
#define CAPSULE "'capsule': {'width': 1, 'height': 3}"
#define BOX "'box': {'width': 1, 'height': 1}"

// A floor of two tiles whose top is at y = 0, a ball on it, a wall that is a chain, and a sensor.
#define ROOM                                                                                                 \
    "{'bodies': [{'type': 'static', 'shapes': [{'box': {'width': 10, 'height': 2, 'center': {'x': -5, 'y': " \
    "-1}}},"                                                                                                 \
    " {'box': {'width': 10, 'height': 2, 'center': {'x': 5, 'y': -1}}}]},"                                   \
    " {'position': {'x': 5, 'y': 1}, 'shapes': [{'circle': {'radius': 1}, 'filter': {'category': 2}}]},"     \
    " {'type': 'static', 'shapes': [{'chain': {'vertices': [{'x': 9}, {'x': 9, 'y': 9}], 'side': "           \
    "'right'}}]},"                                                                                           \
    " {'type': 'static', 'position': {'x': 2, 'y': 1}, 'shapes': [{" DISC ", 'sensor': true}]}]}"

typedef struct {
    uint32_t body; // or 0
    double distance;
    vec2 point, normal;
} impact;

static impact first_hit(sim *world, const char *shape, vec2 from, vec2 to, double angle, const char *more) {
    arena memory = {0};
    fault why;
    const pb_hits *hits = test_world_query(world, &memory, &why,
                                           "{'cast': {'shape': {%s}, 'from': {'x': %.17g, 'y': %.17g}, 'to': "
                                           "{'x': %.17g, 'y': %.17g}, 'angle': %.17g}%s}",
                                           shape, from.x, from.y, to.x, to.y, angle, more);
    require(hits, "%s", fault_describe(&why).text);
    const pb_hit *hit = hits->n_hits ? hits->hits[0] : NULL;
    impact found = hit ? (impact){hit->body,
                                  hit->distance,
                                  {hit->point->x, hit->point->y},
                                  {hit->normal->x, hit->normal->y}}
                       : (impact){0};
    arena_free(&memory);
    return found;
}

static void each_shape_stops_where_it_first_touches(void **state) {
    (void)state;
    static const struct {
        const char *shape;
        vec2 from, to;
        double angle;
        const char *more;
        impact wanted;
    } rows[] = {
        {DISC, {-3, 5}, {-3, -5}, 0, "", {1, 4.5, {-3, 0}, {0, 1}}},
        {BOX, {-3, 5}, {-3, -5}, 0, "", {1, 4.5, {-3, 0}, {0, 1}}},
        {BOX, {-3, 5}, {-3, -5}, M_PI / 4, "", {1, 5 - M_SQRT1_2, {-3, 0}, {0, 1}}},
        {"'circle': {'radius': 0.5, 'center': {'x': 2}}",
         {-3, 5},
         {-3, -5},
         -M_PI / 2,
         "",
         {1, 2.5, {-3, 0}, {0, 1}}},
        {"'segment': {'a': {}, 'b': {'x': 1, 'y': 1}}", {-3, 5}, {-3, -5}, 0, "", {1, 5, {-3, 0}, {0, 1}}},
        {DISC, {0, 1}, {20, 1}, 0, "", {2, 3.5, {4, 1}, {-1, 0}}},
        {DISC, {0, 1.9}, {20, 1.9}, 0, "", {2, 3.8, {4.2, 1.6}, {-0.8, 0.6}}},
        {DISC, {0, 1}, {20, 1}, 0, ", 'sensors': true", {4, 1, {1.5, 1}, {-1, 0}}},
        {DISC, {0, 1}, {20, 1}, 0, ", 'mask': 1", {3, 8.5, {9, 1}, {-1, 0}}},
        {DISC, {20, 1}, {0, 1}, 0, "", {3, 10.5, {9, 1}, {1, 0}}},
        {DISC, {0, 1}, {3.499, 1}, 0, "", {0}},
        {CAPSULE, {-3, 5}, {-3, -5}, 0, "", {1, 3.5, {-3, 0}, {0, 1}}},
        {CAPSULE, {-3, 5}, {-3, -5}, M_PI / 2, "", {1, 4.5, {-3, 0}, {0, 1}}},
        {CAPSULE, {0, 1.5}, {20, 1.5}, 0, "", {2, 3.5, {4, 1}, {-1, 0}}},
        {CAPSULE, {0, 2.9}, {20, 2.9}, 0, "", {2, 3.8, {4.2, 1.6}, {-0.8, 0.6}}},
        // It slides over the floor and its seam, and leaves the floor, with no hit.
        {BOX, {-9, 0.5}, {20, 0.5}, 0, ", 'ignore': [2]", {3, 17.5, {9, 0.5}, {-1, 0}}},
        {BOX, {-3, 0.5}, {-3, 9}, 0, "", {0}},
        {BOX, {-3, 0.4}, {-3, 9}, 0, "", {1, 0, {-3, 0}, {0, 1}}},
        // The ball fits into the notch of a concave shape.
        {"'polygon': {'vertices': [{'y': -1.5}, {'x': 3, 'y': -1.5}, {'x': 3, 'y': -1.1}, {'x': 1, 'y': "
         "-1.1}, {'x': 1, 'y': 1.1},"
         " {'x': 3, 'y': 1.1}, {'x': 3, 'y': 1.5}, {'y': 1.5}]}",
         {0, 1},
         {9, 1},
         0,
         ", 'mask': 2",
         {2, 3, {4, 1}, {-1, 0}}},
    };
    sim *world = test_world_create(ROOM);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        impact got = first_hit(world, rows[i].shape, rows[i].from, rows[i].to, rows[i].angle, rows[i].more),
               wanted = rows[i].wanted;
        require(got.body == wanted.body && fabs(got.distance - wanted.distance) < 1e-4 &&
                    vec2_distance(got.point, wanted.point) < 1e-3 &&
                    vec2_distance(got.normal, wanted.normal) < 1e-3,
                "row %zu hit %u after %g m at (%g, %g), facing (%g, %g)", i, got.body, got.distance,
                got.point.x, got.point.y, got.normal.x, got.normal.y);
    }
    sim_destroy(world);
}

// Whether a disc or a 2 × 0.4 m box is clear of everything, by the queries that do not move.
static bool is_clear(sim *world, bool round, vec2 center, double angle, double padding) {
    fragment place = written("'center': {'x': %.17g, 'y': %.17g}", center.x, center.y);
    fragment area = round ? written("'circle': {%s, 'radius': %g}", place.text, 0.5 + padding)
                          : written("'box': {%s, 'width': %g, 'height': %g, 'angle': %.17g}", place.text,
                                    2 + 2 * padding, 0.4 + 2 * padding, angle);
    arena memory = {0};
    bool clear = test_world_query(world, &memory, &(fault){0}, "{%s}", area.text)->n_hits == 0;
    arena_free(&memory);
    return clear;
}

static vec2 any_place(uint64_t *random) {
    double x = prng_uniform(random, -20, 20);
    return vec2_of(x, prng_uniform(random, -20, 20));
}

static void random_casts_agree_with_overlap_tests_along_their_way(void **state) {
    (void)state;
    static const char *const obstacles[] = {
        DISC, BOX, CAPSULE, "'segment': {'a': {}, 'b': {'x': 2}}",
        "'polygon': {'vertices': [{}, {'x': 2}, {'x': 0.5, 'y': 0.5}, {'y': 2}]}"};
    uint64_t random = 14;
    sim *world = test_world_create("{}");
    for (size_t i = 0; i < 40; i++) {
        vec2 place = any_place(&random);
        test_world_do(
            world,
            "{'spawn': {'type': 'static', 'position': {'x': %g, 'y': %g}, 'angle': %zu, 'shapes': [{%s}]}}",
            place.x, place.y, i, obstacles[i % COUNT_OF(obstacles)]);
    }
    int hits = 0, misses = 0;
    for (uint64_t i = 0; i < seeds_to_try(400); i++) {
        vec2 from = any_place(&random), to = any_place(&random), way = vec2_sub(to, from);
        double angle = prng_uniform(&random, -3, 3);
        bool round = i % 2;
        impact got =
            first_hit(world, round ? DISC : "'box': {'width': 2, 'height': 0.4}", from, to, angle, "");
        way = got.body ? vec2_scale(way, got.distance / vec2_length(way)) : way;
        *(got.body ? &hits : &misses) += 1;
        require(!got.body || !is_clear(world, round, vec2_add(from, way), angle, 1e-3),
                "cast %ju hit thin air", (uintmax_t)i);
        for (int step = 0; step <= 100 && vec2_length(way) > 0; step++)
            require(is_clear(world, round, vec2_add_scaled(from, way, step / 100.0), angle, -1e-3),
                    "cast %ju went through something", (uintmax_t)i);
    }
    assert_true(hits > 50 && misses > 20);
    sim_destroy(world);
}

static void a_cast_can_look_into_the_past(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'position': {'x': 9}, 'velocity': {'y': 60}, " SQUARE "}]}");
    test_world_step(world, 20);
    const char *wide = "'box': {'width': 1, 'height': 6}";
    assert_int_equal(first_hit(world, wide, vec2_of(0, 0), vec2_of(20, 0), 0, "").body, 0);
    assert_near(first_hit(world, wide, vec2_of(0, 0), vec2_of(20, 0), 0, ", 'tick': 3.4").distance, 8, 1e-4);
    assert_int_equal(first_hit(world, wide, vec2_of(0, 0), vec2_of(20, 0), 0, ", 'tick': 3.6").body, 0);
    sim_destroy(world);
}

static void a_bad_or_costly_cast_is_refused_by_name(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"'to': {'x': 1}", "cast.shape: needs one of"},
        {"'shape': {" DISC "}", "cast.to: must be at least 0.001 m"},
        {"'shape': {'circle': {'radius': -1}}, 'to': {'x': 1}", "cast.shape.circle.radius"},
        {"'shape': {" DISC "}, 'to': {'x': 1}, 'angle': 1e30", "cast.angle"},
        {"'shape': {'circle': {'radius': 50}}, 'to': {'x': 1}", "at most 12 "},
    };
    sim_limits limits = sim_default_limits;
    limits.query_work = 12;
    sim *world = test_world_create_within(&limits, ROOM);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        arena memory = {0};
        fault why;
        assert_null(test_world_query(world, &memory, &why, "{'cast': {%s}}", rows[i][0]));
        assert_contains(fault_describe(&why).text, rows[i][1]);
        arena_free(&memory);
    }
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_stops_where_it_first_touches),
        cmocka_unit_test(random_casts_agree_with_overlap_tests_along_their_way),
        cmocka_unit_test(a_cast_can_look_into_the_past),
        cmocka_unit_test(a_bad_or_costly_cast_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
