// A Tiled map: either it is refused, with a report fit for a terminal, or a world accepts all its geometry.
//
// Each line that starts with "<?xml" begins another file: first the map, then its tileset, then its template.

#include "fuzz.h"
#include "invariants.h"
#include "json_map.h"
#include "level.h"
#include "message.h"
#include "text.h"
#include "tiled_map.h"

#include <string.h>

static const char *input, *input_end;

static const char *next_file(const char *start) {
    const char *found = memmem(start, (size_t)(input_end - start), "\n<?xml", strlen("\n<?xml"));
    return found ? found + 1 : input_end;
}

static bool open_part(document *file, const char *name, fault *why) {
    const char *start = input;
    for (int skip = strcmp(name, "map") == 0 ? 0 : strstr(name, ".ts") ? 1 : 2; skip > 0; skip--)
        start = next_file(start);
    document_open_text(file, name, start, (size_t)(next_file(start) - start));
    return start < input_end || fault_invalid(why, "", "is missing");
}

// The server alone judges most values that properties give.
static bool is_geometry(const char *field) {
    static const char *const words[] = {"box",     "circle", "polygon",  "segment",  "chain",
                                        "capsule", "name",   "position", "pendulums"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *found = strstr(field, words[i]);
        if (found && (found == field ? field[strlen(words[i])] == '[' : found[-1] == '.'))
            return true;
    }
    return false;
}

static void build(json_t *json) {
    arena memory = {0};
    fault why;
    pb_scene *scene = json_map_read(&pb_scene_descriptor, json, &memory, &why);
    insist(scene && message_sanitize(&scene->base, &why));
    bool plain = !scene->bounds && PB_GET(scene, tick_rate, 60) >= 60;
    sim *world = sim_create(scene, &invariants_limits, &why);
    if (world) {
        sim_step(world);
        invariants_check_world(world);
        sim_destroy(world);
    } else if (plain && why.code != PB_ERROR_CODE_LIMIT_EXCEEDED && is_geometry(why.path)) {
        fprintf(stderr, "%s\n", fault_describe(&why).text);
        abort();
    }
    arena_free(&memory);
}

static void import(const tiled_map *map, size_t choice) {
    static const double scales[] = {0, 0, 1, 700};
    role_rule rule = {(shape_role)(choice % ROLE_COUNT), {"layer:", SELECT_LAYER_WORD, "", NULL, false}};
    level_options options = {&rule, rule.role != ROLE_NONE, scales[choice / ROLE_COUNT % COUNT_OF(scales)]};
    report said = {0};
    json_t *json = level_import(map, &options, &said);
    insist(said.lines.count > 0);
    for (size_t i = 0; i < said.lines.count; i++)
        insist(text_is_displayable(said.lines.items[i]));
    if (json)
        build(json);
    json_decref(json);
    report_free(&said);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input = (const char *)data;
    input_end = input + size;
    tiled_map map;
    document_report error;
    if (tiled_map_read(&map, "map", open_part, &error))
        import(&map, size);
    else
        insist(error.text[0] && text_is_displayable(error.text));
    tiled_map_free(&map);
    return 0;
}
