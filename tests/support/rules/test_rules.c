#include "test_rules.h"

#include "body_json.h"
#include "checkpoint.h"
#include "document.h"
#include "message.h"

#include <stdio.h>

static const char scene_text[] =
    "{\"prefabs\": {\"bullet\": {\"bullet\": true, \"lifetime\": 60, \"destroyOnContact\": true,"
    "                          \"shapes\": [{\"circle\": {\"radius\": 0.1}}]}},"
    " \"bodies\": [{\"name\": \"ship\", \"seat\": true, \"team\": 2, \"shapes\": [{\"circle\": {\"radius\": "
    "0.5}}]},"
    "  {\"name\": \"rock\", \"position\": {\"x\": 3}, \"shapes\": [{\"circle\": {\"radius\": 1}}]}]}";

#define SOURCE(text) PB_NEW(rules, .source = (char *)(text), .file = "test.lua")

sim *test_rules_try_create(const char *source, fault *why) {
    arena memory = {0};
    document file;
    document_open_text(&file, "scene", scene_text, strlen(scene_text));
    pb_scene *scene = document_read_only(&file, &pb_scene_descriptor, &memory, why);
    require(scene, "%s", fault_describe(why).text);
    scene->rules = SOURCE(source);
    sim *world = rules_create_world(scene, &sim_default_limits, why);
    document_close(&file);
    arena_free(&memory);
    return world;
}

sim *test_rules_create(const char *source) {
    fault why;
    sim *world = test_rules_try_create(source, &why);
    require(world, "%s", fault_describe(&why).text);
    return world;
}

bool test_rules_replace(sim *world, const char *source, fault *why) {
    return rules_replace(world, SOURCE(source), NULL, why);
}

static const char *last_fault(sim *world) {
    return sim_event_at(world, sim_event_count(world) - 1)->world_faulted->message;
}

void test_rules_step(sim *world, int ticks) {
    for (int i = 0; i < ticks; i++)
        require(rules_run(world, NULL) && sim_step(world), "%s", last_fault(world));
}

const char *test_rules_await_fault(sim *world) {
    const int patience = 1000;
    for (int i = 0; rules_run(world, NULL); i++)
        require(sim_step(world) && i < patience, "the rules did not fault");
    assert_true(sim_is_paused(world));
    return last_fault(world);
}

void test_rules_check(const char *statements) {
    char *source;
    require(asprintf(&source, "function on.start() %s\nworld.setProperties{values = {ran = true}} end",
                     statements) >= 0,
            "out of memory");
    sim *world = test_rules_create(source);
    test_rules_step(world, 1);
    test_rules_expect(world, "{'ran':true}");
    sim_destroy(world);
    free(source);
}

sim *test_rules_restored(const sim *world) {
    arena memory = {0};
    buffer bytes = {0};
    pb_checkpoint *saved = sim_save(world, &memory);
    saved->rules = rules_save(world, NULL, &memory);
    checkpoint_encode(&bytes, "test", saved);
    fault why;
    const pb_checkpoint *read = checkpoint_decode(bytes.data, bytes.size, NULL, &memory, &why);
    sim *copy = read ? rules_restore_world(read, &sim_default_limits, true, &why) : NULL;
    require(copy, "%s", fault_describe(&why).text);
    arena_free(&memory);
    buffer_free(&bytes);
    return copy;
}

void test_rules_expect(const sim *world, const char *properties) {
    json_t *json = body_json_write_properties(sim_world_properties(world));
    char *text = json ? json_dumps(json, JSON_COMPACT) : alloc_string("{}");
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    assert_string_equal(text, properties);
    free(text);
    json_decref(json);
}
