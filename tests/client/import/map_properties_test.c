// What an import takes from a map, and what custom properties make of it.

#include "buffer.h"
#include "test_level.h"

#define FLOOR OBJECTS("Collision", "<object name='floor' x='-160' y='160' width='320' height='16'/>")
#define DYNAMIC PROPERTY("bodyType", "string", "dynamic")
#define KINEMATIC PROPERTY("bodyType", "string", "kinematic")
#define TILES(name, inside, id)                                                                              \
    "<layer name='" name "' width='1' height='1'>" inside "<data encoding='csv'>" id "</data></layer>"
#define WITH_SHAPE "<tile id='0'><objectgroup><object width='8' height='8'/></objectgroup></tile>"

static const char *role_of(const test_level *level, const char *name) {
    json_t *body = test_level_find(level, name);
    if (!body)
        return "left";
    json_t *shape = json_at(body, "shapes.0");
    return json_object_get(shape, "sensor")   ? "sensor"
           : json_object_get(shape, "oneWay") ? "one-way"
                                              : "solid";
}

static void the_conventions_of_other_engines_need_no_selector(void **state) {
    (void)state;
    static const struct {
        const char *layers, *body, *role;
    } cases[] = {
        {TILESET("<tile id='0'>" PROPERTIES(IS("collides")) "</tile>") TILES("L", "", "1"), "tiles", "solid"},
        {TILESET("") TILES("L", PROPERTIES(IS("solid")), "1"), "tiles", "solid"},
        {TILESET(WITH_SHAPE) TILES("L", "", "1"), "tiles", "solid"},
        {TILESET("") TILES("L", "", "1"), "tiles", "left"},
        {TILESET(WITH_SHAPE) TILES("L", PROPERTIES(PROPERTY("collides", "bool", "false")), "1"), "tiles",
         "left"},
        {OBJECTS("collisions", BLOCK("it", "")), "it", "solid"},
        {OBJECTS("Collision", "<object name='it' type='platform' width='16' height='4'/>"), "it", "one-way"},
        {OBJECTS("L", "<object name='it' type='platform' width='16' height='4'/>"), "it", "left"},
        {OBJECTS("L", BLOCK("it", PROPERTY("bodyType", "string", "static"))), "it", "solid"},
        {OBJECTS("L", BLOCK("it", PROPERTY("bodyType", "string", "static") IS("floating"))), "it", "one-way"},
        {OBJECTS("L", BLOCK("it", PROPERTY("collisiontype", "string", "Fixed"))), "it", "solid"},
        {OBJECTS("L", BLOCK("it", IS("one_way"))), "it", "one-way"},
        {OBJECTS("L", BLOCK("it", IS("isSensor"))), "it", "sensor"},
        {"<objectgroup parallaxx='0.5'>" BLOCK("it", IS("solid")) "</objectgroup>", "it", "left"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_level level = test_level_import(NULL, MAP("%s" FLOOR), cases[i].layers);
        require(strcmp(role_of(&level, cases[i].body), cases[i].role) == 0, "not %s: %s", cases[i].role,
                cases[i].layers);
        test_level_free(&level);
    }
}

#define UNMARKED                                                                                             \
    TILESET(WITH_SHAPE)                                                                                      \
    OBJECTS("Ground", BLOCK("rock", "") "<object name='shelf' type='ledge' width='16' height='4'/>")         \
    OBJECTS("Things", BLOCK("coin", IS("pickup")))

static void selectors_replace_the_conventions_and_the_report_says_what_was_left(void **state) {
    (void)state;
    test_level level =
        test_level_import(ARGS("--solid", "layer:Ground", "--solid", "tile-shapes", "--one-way",
                               "class:ledge", "--sensor", "property:pickup", "--sensor", "layer:Thing"),
                          MAP(UNMARKED TILES("Walls", "", "1") FLOOR));
    assert_string_equal(role_of(&level, "rock"), "solid");
    assert_string_equal(role_of(&level, "tiles"), "solid");
    assert_string_equal(role_of(&level, "shelf"), "one-way");
    assert_string_equal(role_of(&level, "coin"), "sensor");
    assert_string_equal(role_of(&level, "floor"), "left");
    assert_contains(level.run.err, "layer \"Ground\": took 1 object as one-way (by class:ledge): shelf\n");
    assert_contains(level.run.err, "layer \"Walls\": took 1 tile as solid (by tile-shapes)\n");
    assert_contains(level.run.err, "layer \"Collision\": left 1 object: floor\n");
    assert_contains(level.run.err, "\"layer:Thing\" matches nothing; did you mean \"layer:Things\"?");
    test_level_free(&level);
}

static void with_nothing_solid_it_lists_what_could_be_selected(void **state) {
    (void)state;
    static const char *const parts[] = {"level.tmx: nothing is solid", " layer:Ground\n", " layer:Things\n",
                                        " class:ledge\n", " property:pickup\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        test_level_expect_refusal(parts[i], NULL, MAP(UNMARKED));
    test_level_expect_refusal("--solid: must be layer:NAME, class:NAME", ARGS("--solid", "Ground"),
                              MAP(FLOOR));
}

static void properties_are_the_keys_of_the_scene_a_body_and_its_shapes(void **state) {
    (void)state;
    const char *gravity = PROPERTIES(PROPERTY("gravity.y", "float", "-20"));
    const char *keys = DYNAMIC IS("seat") "<property name='density' value='2.5'/>"
                                          "<property name='bounce' type='float' value='0.5'/>"
                                          "<property name='filter.group' type='int' value='-1'/>"
                                          "<property name='limits.maxSpeed' type='int' value='4'/>"
                                          "<property name='velocity' type='int' value='3'/>";
    test_level level =
        test_level_import(NULL, MAP("%s" FLOOR OBJECTS("L", BLOCK("puck", "%s"))), gravity, keys);
    test_level_expect(&level, NULL, "gravity", "{'y': -20}");
    test_level_expect(&level, "puck", "seat", "true");
    test_level_expect(&level, "puck", "limits", "{'maxSpeed': 4}");
    test_level_expect(&level, "puck", "shapes",
                      "[{'box': {'width': 1, 'height': 1}, 'density': 2.5, 'restitution': 0.5, "
                      "'filter': {'group': -1}}]");
    test_level_expect(&level, "puck", "properties", "{'velocity': 3}");
    sim *world = test_level_load(&level);
    assert_near(test_world_weigh(world, "puck").mass, 2.5, 1e-6);
    sim_destroy(world);
    test_level_free(&level);
}

static void a_game_gets_its_keys_and_every_other_property_is_kept(void **state) {
    (void)state;
    const char *map = PROPERTIES(PROPERTY("laps", "int", "3") PROPERTY("tickRate", "int", "30"));
    const char *layer = PROPERTIES(PROPERTY("worth", "float", "0.1") IS("solid"));
    const char *mine = "<property name='team' type='int' value='2'/>"
                       "<property name='visibility' value='lineOfSight'/>"
                       "<property name='lifetime' value='90'/>" IS("opaque") IS("destroyOnContact");
    const char *chest = "<property name='team' value='red'/>"
                        "<property name='worth' type='int' value='50'/>"
                        "<property name='loot' type='class'>" PROPERTIES(IS("key")) "</property>";
    test_level level = test_level_import(
        NULL, MAP("%s" FLOOR "<objectgroup>%s" BLOCK("mine", "%s") BLOCK("chest", "%s") "</objectgroup>"),
        map, layer, mine, chest);
    test_level_expect(&level, NULL, "properties", "{'laps': 3}");
    test_level_expect(&level, "mine", "team", "2");
    test_level_expect(&level, "mine", "visibility", "'lineOfSight'");
    test_level_expect(&level, "mine", "lifetime", "90");
    test_level_expect(&level, "mine", "destroyOnContact", "true");
    test_level_expect(&level, "mine", "shapes.0.opaque", "true");
    test_level_expect(&level, "mine", "properties", "{'worth': 0.1}");
    test_level_expect(&level, "chest", "properties", "{'team': 'red', 'worth': 50, 'loot.key': true}");
    sim_destroy(test_level_load(&level));
    test_level_free(&level);
}

static void properties_that_a_body_cannot_hold_are_left_out_and_reported(void **state) {
    (void)state;
    buffer keys = {0};
    buffer_print(&keys, "<property name='story' value='%0257d'/><property name='%065d' value='1'/>", 0, 0);
    for (int i = 1; i <= 65; i++)
        buffer_print(&keys, "<property name='p%d' value='1'/>", i);
    buffer_append(&keys, "", 1);
    test_level level =
        test_level_import(NULL, MAP(OBJECTS("Collision", BLOCK("it", "%s"))), (char *)keys.data);
    assert_int_equal(json_object_size(json_at(test_level_find(&level, "it"), "properties")), 64);
    assert_contains(level.run.err, "left out the property story, which is over 256 bytes");
    assert_contains(level.run.err, "left out a property whose name is not 1 to 64 printable bytes");
    assert_contains(level.run.err, "left out the property p65, since there can be only 64");
    sim_destroy(test_level_load(&level));
    test_level_free(&level);
    buffer_free(&keys);
}

static void a_bad_property_is_named_with_its_object(void **state) {
    (void)state;
    static const struct {
        const char *properties, *part;
    } cases[] = {
        {PROPERTY("bodyType", "string", "soft"), "level.tmx: layer \"L\": object 1: property bodyType: "},
        {DYNAMIC PROPERTY("density", "string", "heavy"), "object 1: property density: must be a number"},
        {DYNAMIC PROPERTY("friction", "float", "-1"), "object 1: property friction: must be 0 to 100"},
        {DYNAMIC PROPERTY("limits.maxSped", "float", "1"), "did you mean \"maxSpeed\"?"},
        {DYNAMIC PROPERTY("visibility", "string", "lineOfSite"), "object 1: property visibility: "},
        {KINEMATIC IS("character"), "a character's bodyType must be dynamic"},
        {DYNAMIC PROPERTY("liftY", "float", "2"), "a lift's bodyType must be kinematic"},
        {KINEMATIC IS("revolute"), "it has a joint, so its bodyType must be dynamic"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        test_level_expect_refusal(cases[i].part, NULL, MAP(FLOOR OBJECTS("L", BLOCK("it", "%s"))),
                                  cases[i].properties);
}

static void a_name_that_is_used_twice_gets_a_number_that_is_free(void **state) {
    (void)state;
    test_level level =
        test_level_import(NULL, MAP(OBJECTS("Collision", BLOCK("a", "") BLOCK("a", "") BLOCK("a-2", ""))));
    test_level_expect(&level, NULL, "bodies.0.name", "'a'");
    test_level_expect(&level, NULL, "bodies.1.name", "'a-3'");
    test_level_expect(&level, NULL, "bodies.2.name", "'a-2'");
    test_level_free(&level);
}

static void a_character_stands_on_its_point_or_fills_its_rectangle(void **state) {
    (void)state;
    const char *hero = PROPERTIES(IS("seat") PROPERTY("character.jumpHeight", "float", "3"));
    const char *crate = BLOCK("crate", DYNAMIC PROPERTY("character", "bool", "false"));
    test_level level =
        test_level_import(NULL,
                          MAP(FLOOR "<objectgroup>%s<object name='hero' x='32' y='160'><point/>%s</object>"
                                    "<object name='ogre' width='32' height='48'/>%s</objectgroup>"),
                          PROPERTIES(IS("character")), hero, crate);
    test_level_expect(&level, "hero", "position", "{'x': 2, 'y': -9.1}");
    test_level_expect(&level, "hero", "shapes", "[{'capsule': {'width': 0.6, 'height': 1.8}}]");
    test_level_expect(&level, "hero", "character", "{'jumpHeight': 3}");
    test_level_expect(&level, "hero", "seat", "true");
    test_level_expect(&level, "ogre", "shapes", "[{'capsule': {'width': 2, 'height': 3}}]");
    test_level_expect(&level, "ogre", "character", "{}");
    assert_null(json_object_get(test_level_find(&level, "crate"), "character"));
    test_level_free(&level);
}

static void a_lift_goes_there_and_back_in_its_period(void **state) {
    (void)state;
    const char *keys = KINEMATIC "<property name='liftX' type='float' value='-3'/>"
                                 "<property name='liftY' type='float' value='4'/>"
                                 "<property name='liftPeriod' type='float' value='6'/>";
    test_level level = test_level_import(NULL, MAP(FLOOR OBJECTS("L", BLOCK("lift", "%s"))), keys);
    sim *world = test_level_load(&level);
    static const vec2 stops[] = {{-1, 1.5}, {-2.5, 3.5}, {-1, 1.5}, {0.5, -0.5}};
    for (size_t i = 0; i < 3 * COUNT_OF(stops); i++) {
        test_world_step(world, 90);
        assert_near(test_world_position(world, "lift").x, stops[i % COUNT_OF(stops)].x, 0.03);
        assert_near(test_world_position(world, "lift").y, stops[i % COUNT_OF(stops)].y, 0.03);
        assert_near(test_world_body(world, "lift").angle, 0, 0);
    }
    sim_destroy(world);
    test_level_free(&level);
}

static void a_joint_holds_its_body_in_the_level(void **state) {
    (void)state;
    const char *keys = PROPERTIES(DYNAMIC PROPERTY("revolute.limit.lower", "float", "-0.1"));
    test_level level = test_level_import(
        NULL,
        MAP(FLOOR OBJECTS("L", "<object name='seesaw' x='-64' y='16' width='96' height='4'>%s</object>%s")),
        keys, BLOCK("weight", DYNAMIC));
    sim *world = test_level_load(&level);
    test_world_step(world, 120);
    assert_near(test_world_position(world, "seesaw").x, -1, 0.01);
    assert_near(test_world_position(world, "seesaw").y, -1.125, 0.01);
    assert_near(test_world_body(world, "seesaw").angle, -0.1, 0.04);
    sim_destroy(world);
    test_level_free(&level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_conventions_of_other_engines_need_no_selector),
        cmocka_unit_test(selectors_replace_the_conventions_and_the_report_says_what_was_left),
        cmocka_unit_test(with_nothing_solid_it_lists_what_could_be_selected),
        cmocka_unit_test(properties_are_the_keys_of_the_scene_a_body_and_its_shapes),
        cmocka_unit_test(a_game_gets_its_keys_and_every_other_property_is_kept),
        cmocka_unit_test(properties_that_a_body_cannot_hold_are_left_out_and_reported),
        cmocka_unit_test(a_bad_property_is_named_with_its_object),
        cmocka_unit_test(a_name_that_is_used_twice_gets_a_number_that_is_free),
        cmocka_unit_test(a_character_stands_on_its_point_or_fills_its_rectangle),
        cmocka_unit_test(a_lift_goes_there_and_back_in_its_period),
        cmocka_unit_test(a_joint_holds_its_body_in_the_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
