#include "test_level.h"

#include "scenes.h"
#include "scratch.h"

#include <stdio.h>

static char *with_double_quotes(char *text) {
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

static __attribute__((format(printf, 1, 0))) scratch write_map(const char *format, va_list values) {
    char *text;
    require(vasprintf(&text, format, values) >= 0, "out of memory");
    scratch file = scratch_create("level.tmx", with_double_quotes(text));
    free(text);
    return file;
}

test_level test_level_import_file(const char *path, const char *const options[]) {
    outcome run = child_run(ARGS(DETENT_PATH, "import", path), options);
    outcome_expect(&run, 0);
    return (test_level){run, parse_json(run.out)};
}

test_level test_level_import(const char *const options[], const char *map, ...) {
    va_list values;
    va_start(values, map);
    scratch file = write_map(map, values);
    va_end(values);
    test_level level = test_level_import_file(file.path, options);
    scratch_remove(&file);
    return level;
}

void test_level_free(test_level *level) {
    outcome_free(&level->run);
    json_decref(level->scene);
}

void test_level_expect_refusal(const char *part, const char *const options[], const char *map, ...) {
    va_list values;
    va_start(values, map);
    scratch file = write_map(map, values);
    va_end(values);
    outcome run = child_run(ARGS(DETENT_PATH, "import", file.path), options);
    scratch_remove(&file);
    outcome_expect(&run, 2);
    assert_contains(run.err, part);
    assert_string_equal(run.out, "");
    outcome_free(&run);
}

json_t *test_level_find(const test_level *level, const char *body) {
    size_t i;
    json_t *each;
    json_array_foreach (json_object_get(level->scene, "bodies"), i, each) {
        const char *name = json_string_value(json_object_get(each, "name"));
        if (name && strcmp(name, body) == 0)
            return each;
    }
    return NULL;
}

void test_level_expect(const test_level *level, const char *body, const char *path, const char *json) {
    json_t *root = body ? test_level_find(level, body) : level->scene;
    require(root, "no body \"%s\" in:\n%s", body, level->run.out);
    char *text = with_double_quotes(alloc_string(json));
    json_t *expected = json_loads(text, JSON_DECODE_ANY, NULL);
    require(json_equal(json_at(root, path), expected), "%s of %s is not %s in:\n%s", path,
            body ? body : "the scene", text, level->run.out);
    json_decref(expected);
    free(text);
}

sim *test_level_load(const test_level *level) {
    scratch file = scratch_create("level.json", level->run.out);
    document_report error;
    sim *world = scenes_load(file.path, &sim_default_limits, &error);
    scratch_remove(&file);
    require(world, "%s", error.text);
    return world;
}

double test_level_cast(sim *world, vec2 from, vec2 to) {
    arena memory = {0};
    fault why;
    pb_hits *found = test_world_query(world, &memory, &why,
                                      "{'ray': {'from': {'x': %f, 'y': %f}, 'to': {'x': %f, 'y': %f}}}",
                                      from.x, from.y, to.x, to.y);
    require(found, "%s", fault_describe(&why).text);
    double distance = found->n_hits > 0 ? found->hits[0]->distance : INFINITY;
    arena_free(&memory);
    return distance;
}
