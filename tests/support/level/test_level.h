// Runs `detent import`. XML and JSON are given with ' in place of ".

#pragma once

#include "cli.h"
#include "test_world.h"

#define LEVELS SOURCE_DIR "/tests/fixtures/levels/"

// The parts of a map whose tiles are 16 pixels, which is a metre.
#define MAP(inside) "<map orientation='orthogonal' tilewidth='16' tileheight='16'>" inside "</map>"
#define TILESET(tiles)                                                                                       \
    "<tileset firstgid='1' tilewidth='16' tileheight='16' tilecount='8'>" tiles "</tileset>"
#define PROPERTIES(list) "<properties>" list "</properties>"
#define PROPERTY(name, type, value) "<property name='" name "' type='" type "' value='" value "'/>"
#define IS(name) PROPERTY(name, "bool", "true")
#define OBJECTS(name, list) "<objectgroup name='" name "'>" list "</objectgroup>"
#define BLOCK(name, properties)                                                                              \
    "<object id='1' name='" name "' width='16' height='16'>" PROPERTIES(properties) "</object>"

typedef struct {
    outcome run;
    json_t *scene;
} test_level;

// These fail unless the import succeeds. The options may be NULL.
test_level test_level_import_file(const char *path, const char *const options[]);
test_level test_level_import(const char *const options[], const char *map, ...) FORMAT_AT(2);
void test_level_free(test_level *level);

// Fails unless the status is 2, no scene is printed, and `part` is in the error. The file is named level.tmx.
void test_level_expect_refusal(const char *part, const char *const options[], const char *map, ...)
    FORMAT_AT(3);

json_t *test_level_find(const test_level *level, const char *body); // or NULL

// Fails unless the value at this path of a body, or of the scene if `body` is NULL, equals the JSON.
void test_level_expect(const test_level *level, const char *body, const char *path, const char *json);

// Loads the scene as a server with the default limits would.
sim *test_level_load(const test_level *level);

// How far a ray goes before it hits a shape, or INFINITY.
double test_level_cast(sim *world, vec2 from, vec2 to);
