// Rays, points and areas, now and in the past.

#include "random_commands.h"

#define GALLERY                                                                                              \
    "{'bodies': [{'type': 'static', 'position': {'x': 9}, " SQUARE "},"                                      \
    " {'type': 'static', 'position': {'x': 5}, 'shapes': [{'circle': {'radius': 1}, 'filter': {'category': " \
    "2}}]},"                                                                                                 \
    " {'type': 'static', 'position': {'x': 2}, 'shapes': [{'circle': {'radius': 1}, 'sensor': true}]},"      \
    " {'type': 'static', 'shapes': [{'chain': {'vertices': [{'x': 20, 'y': -1}, {'x': 20}, {'x': 20, 'y': "  \
    "1}]}}]},"                                                                                               \
    " {'type': 'static', 'position': {'y': 10}, 'shapes': [{'polygon': {'vertices': [{}, {'x': 3}, {'x': "   \
    "3, 'y': 3},"                                                                                            \
    " {'x': 2, 'y': 3}, {'x': 2, 'y': 1}, {'x': 1, 'y': 1}, {'x': 1, 'y': 3}, {'y': 3}]}}]}]}"

// The ids that are found, as digits, and a + if there were more.
static fragment found(sim *world, const char *query) {
    arena memory = {0};
    fault why;
    const pb_hits *hits = test_world_query(world, &memory, &why, "{%s}", query);
    fragment ids = hits ? (fragment){0} : written("%s", fault_describe(&why).text);
    for (size_t i = 0; hits && i < hits->n_hits; i++)
        ids.text[i] = (char)('0' + hits->hits[i]->body);
    if (hits && hits->more)
        ids.text[hits->n_hits] = '+';
    arena_free(&memory);
    return ids;
}

static void queries_find_exact_shapes_in_order(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"'ray': {'to': {'x': 30}}", "2+"},
        {"'ray': {'to': {'x': 30}}, 'maxHits': 9, 'sensors': true", "3214"},
        {"'ray': {'to': {'x': 30}}, 'maxHits': 9, 'mask': 1, 'ignore': [4, 77]", "1"},
        {"'ray': {'from': {'x': 5}, 'to': {'x': 10}}", "1"},
        {"'ray': {'to': {'x': 3.999}}", ""},
        {"'ray': {'from': {'x': 0.5, 'y': 12}, 'to': {'x': 9, 'y': 12}}", ""},
        {"'ray': {'from': {'x': 1.5, 'y': 12}, 'to': {'x': 9, 'y': 12}}", "5"},
        {"'point': {'x': 9.499}", "1"},
        {"'point': {'x': 9.501}", ""},
        {"'point': {'x': 1.5, 'y': 12}", ""},
        {"'circle': {'center': {'x': 10.5, 'y': 1.5}, 'radius': 1.41}", ""},
        {"'circle': {'center': {'x': 10.5, 'y': 1.5}, 'radius': 1.42}", "1"},
        {"'box': {'center': {'x': 10, 'y': 1}, 'width': 4, 'height': 0.1, 'angle': -0.785}", ""},
        {"'box': {'center': {'x': 10, 'y': 1}, 'width': 4, 'height': 0.1, 'angle': 0.785}", "1"},
        {"'box': {'width': 99, 'height': 1}", "124"},
        {"'ray': {}", "ray.to: must be at least 0.001 m from the ray's start"},
    };
    sim *world = test_world_create(GALLERY);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        require(strcmp(found(world, rows[i][0]).text, rows[i][1]) == 0, "%s found %s", rows[i][0],
                found(world, rows[i][0]).text);
    sim_destroy(world);
}

// Where the left face of the first body on the x axis was.
static double face_at(sim *world, double tick) {
    arena memory = {0};
    fault why;
    const pb_hits *hits = test_world_query(
        world, &memory, &why, "{'ray': {'from': {'x': -9}, 'to': {'x': 999}}, 'tick': %g}", tick);
    require(hits && hits->n_hits == 1, "nothing at tick %g", tick);
    assert_near(hits->hits[0]->normal->x, -1, 1e-9);
    assert_near(hits->hits[0]->distance, hits->hits[0]->point->x + 9, 1e-9);
    double x = hits->hits[0]->point->x;
    arena_free(&memory);
    return x;
}

static void the_past_is_interpolated_but_not_across_a_teleport(void **state) {
    (void)state;
    sim *world =
        test_world_create("{'bodies': [{'position': {'x': 0.5}, 'velocity': {'x': 60}, " SQUARE "}]}");
    test_world_step(world, 90);
    test_world_do(world, "{'teleport': {'body': 1, 'position': {'x': 500.5}}}");
    assert_near(face_at(world, 90), 90, 1e-3);
    test_world_step(world, 10);
    static const double rows[][2] = {{70, 70},  {70.25, 70.25}, {89.5, 89.5}, {90.9, 90},
                                     {91, 501}, {99.5, 509.5},  {100, 510}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_near(face_at(world, rows[i][0]), rows[i][1], 1e-3);
    assert_contains(found(world, "'point': {}, 'tick': 69.9").text, "tick: is too old");
    assert_contains(found(world, "'point': {}, 'tick': 100.1").text, "tick: is in the future");
    sim_destroy(world);
}

static void the_past_has_sleepers_and_no_body_that_has_come_or_gone_since(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'velocity': {'x': 1}, " SQUARE
                                   "}, {'position': {'y': 3}, " SQUARE "}]}");
    test_world_step(world, 60);
    test_world_do(world, "{'destroyBody': {'body': 1}}");
    test_world_do(world,
                  "{'spawn': {'position': {'y': -3}, " SQUARE
                  "}}"); // It takes the other's place in the tables.
    test_world_step(world, 5);
    assert_string_equal(found(world, "'circle': {'radius': 9}, 'tick': 60").text, "2");
    assert_string_equal(found(world, "'circle': {'radius': 9}, 'tick': 61").text, "23");
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_find_exact_shapes_in_order),
        cmocka_unit_test(the_past_is_interpolated_but_not_across_a_teleport),
        cmocka_unit_test(the_past_has_sleepers_and_no_body_that_has_come_or_gone_since),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
