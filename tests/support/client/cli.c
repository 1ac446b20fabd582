#include "cli.h"

#include "check.h"

void cli_start(child *process, const char *address, const char *const words[]) {
    child_start(process, ARGS(DETENT_PATH, "--server", address), words);
}

void cli_finish(child *process, int status, const char *part) {
    outcome result = child_finish(process);
    outcome_expect(&result, status);
    assert_contains(status == 0 ? result.out : result.err, part);
    if (status == 0)
        assert_string_equal(result.err, "");
    outcome_free(&result);
}

void cli_expect(const char *address, const char *const words[], int status, const char *part) {
    child process;
    cli_start(&process, address, words);
    cli_finish(&process, status, part);
}

json_t *cli_json(const char *address, const char *const words[]) {
    outcome result = child_run(ARGS(DETENT_PATH, "--server", address, "--json"), words);
    outcome_expect(&result, 0);
    json_t *json = parse_json(result.out);
    outcome_free(&result);
    return json;
}

json_t *parse_json(const char *text) {
    json_error_t error;
    json_t *json = json_loads(text, 0, &error);
    require(json, "%s in:\n%s", error.text, text);
    return json;
}

json_t *json_at(json_t *root, const char *path) {
    for (const char *key = path; *key;) {
        size_t length = strcspn(key, ".");
        root = json_is_array(root) ? json_array_get(root, strtoul(key, NULL, 10))
                                   : json_object_getn(root, key, length);
        require(root, "the JSON has no %s", path);
        key += length + (key[length] == '.');
    }
    return root;
}

double number_at(json_t *root, const char *path) {
    require(json_is_number(json_at(root, path)), "%s is not a number", path);
    return json_number_value(json_at(root, path));
}

const char *string_at(json_t *root, const char *path) {
    require(json_is_string(json_at(root, path)), "%s is not a string", path);
    return json_string_value(json_at(root, path));
}
