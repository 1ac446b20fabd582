// A batch applies whole or not at all.

#include "random_commands.h"

#define SCENE                                                                                                \
    "{'bodies': [{'name': 'post', 'type': 'static'}, {'name': 'crate', " SQUARE                              \
    "}], 'joints': [{'name': 'pin', 'bodyA': 'post', 'bodyB': 'crate', 'weld': {}}]}"
#define SPAWN "{'spawn': {'name': 'new', 'position': {'x': 5}, " SQUARE "}}"
#define JOIN "{'createJoint': {'name': 'pin', 'bodyA': 'post', 'bodyB': 'new', 'weld': {}}}"

static void later_commands_see_what_earlier_ones_did(void **state) {
    (void)state;
    static const struct {
        const char *commands, *path; // null if it is accepted
    } rows[] = {
        {SPAWN ", {'destroyBody': {'body': 'crate'}}, " JOIN, NULL},
        {SPAWN ", {'destroyJoint': {'joint': 1}}, " JOIN ", {'applyImpulse': {'body': 3}}", NULL},
        {SPAWN ", " JOIN, "batch.commands[1].createJoint.name"},
        {SPAWN ", {'clearTargets': {'body': 2}}, " SPAWN, "batch.commands[2].spawn.name"},
        {SPAWN ", {'spawn': {'name': 'post', 'type': 'static'}}", "batch.commands[1].spawn.name"},
        {"{'destroyBody': {'body': 2}}, {'teleport': {'body': 'crate'}}", "batch.commands[1].teleport.body"},
        {"{'updateBody': {'body': 2, 'density': 0.01}}, {'applyImpulse': {'body': 2, 'impulse': {'x': 9}}}",
         "batch.commands[1].applyImpulse.impulse"},
        {SPAWN ", {}", "batch.commands[1]"},
        {"", "batch.commands"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = test_world_create(SCENE);
        uint64_t census = sim_bodies_version(world);
        fault why;
        assert_int_equal(test_world_try(world, &why, "{'batch': {'commands': [%s]}}", rows[i].commands),
                         !rows[i].path);
        assert_int_equal(sim_bodies_version(world) != census, !rows[i].path);
        assert_int_equal(sim_description_version(world), 0);
        if (rows[i].path)
            assert_string_equal(why.path, rows[i].path);
        sim_destroy(world);
    }
}

static void a_scheduled_batch_is_whole_or_nothing_at_its_tick(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    test_world_do(world, "{'atTick': 3, 'batch': {'commands': [" SPAWN ", " JOIN "]}}");
    test_world_do(world, "{'atTick': 5, 'batch': {'commands': [" SPAWN "]}}");
    test_world_step(world, 4);
    assert_int_equal(sim_body_count(world), 2);
    assert_string_equal(test_world_only_event(world, PB_EVENT_KIND_COMMAND_FAILED)->command_failed->path,
                        "batch.commands[1].createJoint.name");
    test_world_step(world, 1);
    assert_int_equal(test_world_entity(world, "new")->id, 3);
    sim_destroy(world);
}

// The physics looks at only a body's 64 newest joints, and a servo is one of them. Where that leaves out the
// weld, the bob's centre of mass is on the anchor, which is refused.
static void a_batch_is_whole_or_nothing_even_where_a_measurement_could_go_either_way(void **state) {
    (void)state;
    unsigned outcomes[2] = {0};
    for (int ropes = 62; ropes <= 65; ropes++) {
        sim *world = test_world_create(
            "{" EARTH ", 'bodies': [{'name': 'bob', " SQUARE "}, {'position': {'y': -4}, " SQUARE
            "}, {'type': 'static', 'position': {'y': 9}}], 'joints': [{'bodyA': 1, 'bodyB': 2, 'weld': {}}],"
            " 'targetAngles': [{'body': 1, 'angle': 0}]}");
        for (int i = 0; i < ropes; i++)
            test_world_do(world, "{'createJoint': {'bodyA': 3, 'bodyB': 1, 'distance': {}}}");
        test_world_step(world, 1);
        vec2 bob = test_world_position(world, "bob");
        bool accepted =
            test_world_try(world, &(fault){0},
                           "{'batch': {'commands': [" SPAWN
                           ", {'createPendulum': {'body': 1, 'anchor': {'x': %.9g, 'y': %.9g}}}]}}",
                           bob.x, bob.y);
        assert_int_equal(sim_body_count(world), 3 + accepted);
        assert_int_equal(sim_pendulum_count(world), accepted);
        outcomes[accepted]++;
        test_world_step(world, 10);
        sim_destroy(world);
    }
    assert_true(outcomes[0] > 0 && outcomes[1] > 0);
}

static void a_refusal_in_a_batch_guesses_at_names_from_the_whole_world(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    fault why;
    assert_false(test_world_try(world, &why, "{'batch': {'commands': [{'teleport': {'body': 'crat'}}]}}"));
    assert_contains(why.message, "did you mean \"crate\"?");
    sim_destroy(world);
}

static void every_command_that_the_schema_allows_in_a_batch_has_a_handler(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    for (unsigned i = 0; i < pb_command_descriptor.n_fields; i++) {
        const char *name = pb_command_descriptor.fields[i].name;
        fault why = {0};
        test_world_try(world, &why, "{'batch': {'commands': [{'%s': {}}]}}", name);
        require(!strstr(why.message, "holds no command"), "%s has no row", name);
    }
    sim_destroy(world);
}

// All that a world has accepted.
typedef struct {
    fragment commands[200];
    size_t count;
} journal;

static const sim_limits tight = {
    .bodies = 9, .joints = 4, .contacts = 1000, .spawns_per_tick = 2, .query_work = 1};

// An empty command is a step.
static sim *replay(const journal *past) {
    sim *world = test_world_create_within(&tight, "{" EARTH "}");
    for (size_t i = 0; i < past->count; i++) {
        if (past->commands[i].text[0])
            test_world_do(world, "{%s}", past->commands[i].text);
        else
            sim_step(world);
    }
    return world;
}

// Draws up to four commands, each in the light of those before, and stops at one that is refused.
static bool draw_batch(journal *past, uint64_t *random, buffer *text, fault *why) {
    sim *singly = replay(past);
    size_t before = past->count, size = 2 + prng_below(random, 3), patience = prng_below(random, 12);
    bool accepted = true;
    while (accepted && past->count < before + size) {
        fragment next = any_command(singly, random);
        if (strstr(next.text, "'explain'"))
            continue;
        if (test_world_try(singly, why, "{%s}", next.text))
            past->commands[past->count++] = next;
        else if (why->path[0] && patience-- == 0) // With no path, it is not even JSON.
            accepted = fault_within(why, "batch.commands[%zu]", past->count - before);
        else
            continue;
        buffer_append(text, text->size ? ", {" : "  {", 3);
        buffer_append_text(text, next.text);
        buffer_append(text, "}", 1);
    }
    buffer_append(text, "", 1);
    past->count = accepted ? past->count : before;
    sim_destroy(singly);
    return accepted;
}

static void random_batches_equal_their_commands_sent_singly_or_change_nothing(void **state) {
    (void)state;
    unsigned outcomes[2] = {0};
    for (uint64_t seed = 1; seed <= 25; seed++) {
        uint64_t random = seed;
        journal *past = alloc(sizeof *past);
        sim *world = replay(past);
        for (int round = 0; round < 30; round++) {
            buffer text = {0};
            fault expected, why;
            bool accepted = draw_batch(past, &random, &text, &expected);
            require(test_world_try(world, &why, "{'batch': {'commands': [%s]}}", (char *)text.data) ==
                        accepted,
                    "seed %ju: %s", (uintmax_t)seed, (char *)text.data);
            if (!accepted) {
                assert_string_equal(why.path, expected.path);
                assert_int_equal(why.code, expected.code);
            }
            outcomes[accepted]++;
            buffer_free(&text);
            sim_step(world);
            past->count++;
            past->commands[past->count - 1] = (fragment){0};

            sim *twin = replay(past);
            assert_string_equal(sim_state_hash(world).text, sim_state_hash(twin).text);
            assert_int_equal(sim_bodies_version(world), sim_bodies_version(twin));
            assert_int_equal(sim_description_version(world), sim_description_version(twin));
            assert_int_equal(sim_joint_count(world), sim_joint_count(twin));
            assert_int_equal(sim_event_count(world), sim_event_count(twin));
            sim_destroy(twin);
        }
        sim_destroy(world);
        free(past);
    }
    require(outcomes[0] > 100 && outcomes[1] > 100, "%u refused, %u accepted", outcomes[0], outcomes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_commands_see_what_earlier_ones_did),
        cmocka_unit_test(a_scheduled_batch_is_whole_or_nothing_at_its_tick),
        cmocka_unit_test(a_batch_is_whole_or_nothing_even_where_a_measurement_could_go_either_way),
        cmocka_unit_test(a_refusal_in_a_batch_guesses_at_names_from_the_whole_world),
        cmocka_unit_test(every_command_that_the_schema_allows_in_a_batch_has_a_handler),
        cmocka_unit_test(random_batches_equal_their_commands_sent_singly_or_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
