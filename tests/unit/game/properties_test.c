// The properties of bodies and of the world, as the engine keeps them.

#include "json_map.h"
#include "sim_game.h"
#include "test_world.h"

#include <stdio.h>

#define SCENE                                                                                                \
    "{'properties': {'round': 1}, 'bodies': [{'name': 'hero', " SQUARE                                       \
    ", 'properties': {'health': 100, 'hat': 'cone', 'ready': true}}]}"

static const sim_properties *of_hero(const sim *world) {
    return sim_body_properties(test_world_entity(world, "hero"));
}

// `expected` has each as name=value/audience.
static void expect(const sim_properties *properties, const char *expected) {
    char text[256] = "";
    for (size_t i = 0; i < properties->list.count; i++) {
        const sim_property *each = &properties->list.items[i];
        json_t *json = json_map_property(&each->value);
        char *value = json_dumps(json, JSON_ENCODE_ANY);
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s=%s/%d", i ? " " : "", each->name,
                 value, each->audience);
        free(value);
        json_decref(json);
    }
    assert_string_equal(text, expected);
}

static void they_are_set_changed_and_removed(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    expect(sim_world_properties(world), "round=1/0");
    expect(of_hero(world), "hat=\"cone\"/0 health=100/0 ready=true/0");
    test_world_do(
        world,
        "{'setProperties': {'body': 'hero', 'values': {'ammo': 12, 'hat': null}, 'audience': 'owner'}}");
    test_world_do(world, "{'setProperties': {'body': 'hero', 'values': {'ammo': 0.5, 'health': ''}, "
                         "'remove': ['ready', 'x']}}");
    expect(of_hero(world), "ammo=0.5/2 health=\"\"/0");
    test_world_do(
        world,
        "{'setProperties': {'values': {'seed': {'number': 4}, 'round': false}, 'audience': 'backend'}}");
    test_world_do(world, "{'setProperties': {'values': {'round': false}, 'audience': 'everyone'}}");
    expect(sim_world_properties(world), "round=false/0 seed=4/3");
    sim_destroy(world);
}

static void setting_what_is_there_changes_nothing(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    uint64_t version = sim_properties_version(world);
    sim_hash hash = sim_state_hash(world);
    test_world_do(
        world, "{'setProperties': {'body': 'hero', 'values': {'hat': 'cone', 'health': 100, 'gone': null}}}");
    assert_int_equal(sim_properties_version(world), version);
    test_world_do(world, "{'setProperties': {'body': 'hero', 'values': {'ready': 1}}}");
    assert_int_equal(of_hero(world)->version, version + 1);
    assert_string_not_equal(sim_state_hash(world).text, hash.text);
    test_world_do(world, "{'setProperties': {'body': 'hero', 'values': {'ready': true}}}");
    assert_string_equal(sim_state_hash(world).text, hash.text);
    sim_destroy(world);
}

static void a_description_never_has_them(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    const buffer *description = &test_world_entity(world, "hero")->description;
    assert_null(memmem(description->data, description->size, "health", 6));
    sim_destroy(world);
}

static void expect_refusal(sim *world, const char *members, const char *words) {
    fault why;
    assert_false(test_world_try(world, &why, "{'setProperties': {%s}}", members));
    assert_contains(fault_describe(&why).text, words);
}

static void what_cannot_be_one_is_refused_by_name(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    char members[512];
    expect_refusal(world, "'values': {'a': [1]}", "values.a: must be a number, a string, true or false");
    expect_refusal(world, "'values': {'': 1}", "a name must have 1 to 64 bytes");
    expect_refusal(world, "'values': {'a\\nb': 1}", "no control characters");
    expect_refusal(world, "'values': {'a': {'number': 'NaN'}}", "must be a finite number");
    expect_refusal(world, "'values': {'a': 1}, 'remove': ['a']", "\"a\" is given twice");
    expect_refusal(world, "'values': {'a': 1}, 'audience': 'team'", "the world has no team or owner");
    expect_refusal(world, "'body': 'nobody'", "no body named");
    snprintf(members, sizeof members, "'values': {'%065d': 1}", 0);
    expect_refusal(world, members, "a name must have 1 to 64 bytes");
    snprintf(members, sizeof members, "'values': {'a': '%0257d'}", 0);
    expect_refusal(world, members, "values.a: must be at most 256 bytes long");
    expect(sim_world_properties(world), "round=1/0");
    test_world_do(world, "{'setProperties': {'values': {'%064d': '%0256d'}}}", 0, 0);
    sim_destroy(world);
}

static void their_number_and_their_size_have_limits(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    for (int i = 3; i < 64; i++)
        test_world_do(world, "{'setProperties': {'body': 'hero', 'values': {'p%d': 1}}}", i);
    expect_refusal(world, "'body': 'hero', 'values': {'more': 1}", "a body has at most 64 properties");
    test_world_do(world, "{'setProperties': {'body': 'hero', 'values': {'more': 1, 'hat': null}}}");
    for (int i = 1; i < 1024; i++)
        test_world_do(world, "{'setProperties': {'values': {'p%d': 1}}}", i);
    expect_refusal(world, "'values': {'more': 1}", "the world has at most 1024 properties");

    fault why;
    test_world_do(world, "{'pause': {}}");
    while (test_world_try(
        world, &why, "{'spawn': {'type': 'static', 'properties': {'a': '%0256d', 'b': '%0256d'}}}", 0, 0))
        assert_true(sim_body_count(world) < 8000);
    assert_contains(why.message, "at most 4 MiB of properties");
    test_world_do(world, "{'destroyBody': {'body': 2}}");
    test_world_do(world, "{'spawn': {'type': 'static', 'properties': {'a': '%0256d'}}}", 0);
    sim_destroy(test_world_restart(world));
}

static void a_refused_batch_sets_none_and_a_checkpoint_keeps_all(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    const char *sets =
        "{'setProperties': {'values': {'round': 2}, 'audience': 'backend'}},"
        " {'setProperties': {'body': 'hero', 'values': {'hat': 'cap', 'ready': null}, 'audience': 'team'}}";
    assert_false(test_world_try(world, &(fault){0},
                                "{'batch': {'commands': [%s, {'destroyBody': {'body': 9}}]}}", sets));
    expect(of_hero(world), "hat=\"cone\"/0 health=100/0 ready=true/0");
    expect(sim_world_properties(world), "round=1/0");
    test_world_do(
        world, "{'batch': {'commands': [%s, {'updateBody': {'body': 1, 'team': 2, 'visibility': 'team'}}]}}",
        sets);
    sim_hash hash = sim_state_hash(world);
    uint64_t version = of_hero(world)->version;
    assert_true(sim_rebuild(world, &(fault){0}));
    assert_int_equal(of_hero(world)->version, version);
    world = test_world_restart(world);
    expect(of_hero(world), "hat=\"cap\"/1 health=100/0");
    expect(sim_world_properties(world), "round=2/3");
    assert_int_equal(sim_body_team(test_world_entity(world, "hero")), 2);
    assert_int_equal(sim_body_visibility(test_world_entity(world, "hero")), PB_VISIBILITY_TEAM);
    assert_string_equal(sim_state_hash(world).text, hash.text);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_are_set_changed_and_removed),
        cmocka_unit_test(setting_what_is_there_changes_nothing),
        cmocka_unit_test(a_description_never_has_them),
        cmocka_unit_test(what_cannot_be_one_is_refused_by_name),
        cmocka_unit_test(their_number_and_their_size_have_limits),
        cmocka_unit_test(a_refused_batch_sets_none_and_a_checkpoint_keeps_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
