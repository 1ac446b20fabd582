// JSON as the tests write it: with ' for ", and saying only what matters.

#pragma once

#include <jansson.h>
#include <stdbool.h>

// Returns the text with each ' turned into ". Free it.
char *pattern_requote(const char *text);

// Parses the members of an object, as in "'tick': 3, 'ids': [1]". Returns a new reference.
json_t *pattern_parse(const char *members);

// An object matches if it has at least the pattern's keys, and an array if it is just as long.
bool pattern_matches(json_t *pattern, json_t *value);

// Fails, showing both, unless the value matches. Takes the reference to `value`.
void pattern_require(const char *members, json_t *value);
