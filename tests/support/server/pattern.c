#include "pattern.h"

#include "alloc.h"
#include "check.h"

#include <stdio.h>

char *pattern_requote(const char *text) {
    char *copy = alloc_string(text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}

json_t *pattern_parse(const char *members) {
    char *quoted = pattern_requote(members), *text;
    require(asprintf(&text, "{%s}", quoted) >= 0, "out of memory");
    json_error_t error;
    json_t *json = json_loads(text, JSON_ALLOW_NUL, &error);
    require(json, "%s in %s", error.text, text);
    free(text);
    free(quoted);
    return json;
}

static bool members_match(json_t *pattern, json_t *object) {
    const char *key;
    json_t *member;
    json_object_foreach (pattern, key, member) {
        if (!pattern_matches(member, json_object_get(object, key)))
            return false;
    }
    return true;
}

static bool items_match(json_t *pattern, json_t *array) {
    size_t index;
    json_t *item;
    json_array_foreach (pattern, index, item) {
        if (!pattern_matches(item, json_array_get(array, index)))
            return false;
    }
    return json_array_size(pattern) == json_array_size(array);
}

bool pattern_matches(json_t *pattern, json_t *value) {
    if (json_is_object(pattern))
        return json_is_object(value) && members_match(pattern, value);
    if (json_is_array(pattern))
        return json_is_array(value) && items_match(pattern, value);
    if (json_is_number(pattern))
        return json_is_number(value) && json_number_value(pattern) == json_number_value(value);
    return json_equal(pattern, value);
}

void pattern_require(const char *members, json_t *value) {
    json_t *pattern = pattern_parse(members);
    require(pattern_matches(pattern, value), "expected {%s}, got %s", members, json_dumps(value, 0));
    json_decref(pattern);
    json_decref(value);
}
