#include "frame.h"
#include "level.h"
#include "tiled_map.h"
#include "verb.h"

#include <string.h>
#include <unistd.h>

typedef ARRAY(role_rule) role_rules;

static bool add_rules(role_rules *rules, shape_role role, const name_set *texts, const char *option,
                      fault *why) {
    for (size_t i = 0; i < texts->count; i++) {
        role_rule *rule = ARRAY_PUSH(rules);
        rule->role = role;
        if (!selector_parse(&rule->by, texts->items[i], why))
            return fault_within(why, "%s", option);
    }
    return true;
}

// Free the rules whatever the result.
static bool read_rules(role_rules *rules, const arguments *args, fault *why) {
    return add_rules(rules, ROLE_SOLID, &args->solid, "--solid", why) &&
           add_rules(rules, ROLE_ONE_WAY, &args->one_way, "--one-way", why) &&
           add_rules(rules, ROLE_SENSOR, &args->sensor, "--sensor", why);
}

static bool check_import(const arguments *args, fault *why) {
    role_rules rules = {0};
    bool valid = read_rules(&rules, args, why);
    free(rules.items);
    double scale = args->pixels_per_metre;
    return valid &&
           (!args->given.pixels_per_metre || (scale >= LEVEL_MIN_SCALE && scale <= LEVEL_MAX_SCALE) ||
            fault_invalid(why, "--pixels-per-metre", "must be %g to %g", LEVEL_MIN_SCALE, LEVEL_MAX_SCALE));
}

static void print_flat(json_t *json) {
    json_dumpf(json, stdout,
               JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) | (isatty(STDOUT_FILENO) ? JSON_ENSURE_ASCII : 0));
}

// Each body has a line, and so has each shape of a body that has several. A diff then shows what changed.
static void print_list(json_t *list, int indent) {
    size_t i;
    json_t *item;
    json_array_foreach (list, i, item) {
        printf("%s\n%*s", i ? "," : "[", indent + 2, "");
        if (json_array_size(json_object_get(item, "shapes")) < 2) {
            print_flat(item);
            continue;
        }
        const char *key, *separator = "{";
        json_t *value;
        json_object_foreach (item, key, value) {
            printf("%s\"%s\": ", separator, key);
            json_is_array(value) ? print_list(value, indent + 2) : print_flat(value);
            separator = ", ";
        }
        putchar('}');
    }
    printf("\n%*s]", indent, "");
}

static void print_scene(json_t *scene) {
    const char *key, *separator = "{";
    json_t *value;
    json_object_foreach (scene, key, value) {
        printf("%s\n  \"%s\": ", separator, key);
        json_is_array(value) ? print_list(value, 2) : print_flat(value);
        separator = ",";
    }
    puts("\n}");
}

static exit_status print_result(const context *ctx, const char *file_name, json_t *scene) {
    arena memory = {0};
    fault why;
    const pb_scene *message = json_map_read(&pb_scene_descriptor, scene, &memory, &why);
    exit_status status = message ? EXIT_OK : complain("%s: %s", file_name, fault_describe(&why).text);
    if (message && protobuf_c_message_get_packed_size(&message->base) > FRAME_MAX_REQUEST)
        complain("%s: load it with \"detentd --scene\", as it is too large for \"create\" unless --max-frame "
                 "is raised",
                 file_name);
    if (message && ctx->args.given.json)
        context_print_json(ctx, ctx->args.given.canonical_json ? context_json_of(ctx, &message->base)
                                                               : json_incref(scene));
    else if (message)
        print_scene(scene);
    arena_free(&memory);
    return status;
}

static exit_status import_map(const context *ctx, const tiled_map *map) {
    role_rules rules = {0};
    read_rules(&rules, &ctx->args, &(fault){0}); // They have been checked.
    report said = {0};
    json_t *scene =
        level_import(map, &(level_options){rules.items, rules.count, ctx->args.pixels_per_metre}, &said);
    for (size_t i = 0; i < said.lines.count; i++)
        complain("%s: %s", map->file_name, said.lines.items[i]);
    exit_status status = scene ? print_result(ctx, map->file_name, scene) : EXIT_USAGE;
    json_decref(scene);
    report_free(&said);
    free(rules.items);
    return status;
}

static exit_status run_import(context *ctx) {
    tiled_map map;
    document_report error;
    exit_status status = EXIT_USAGE;
    if (tiled_map_read(&map, ctx->args.level, document_open, &error))
        status = import_map(ctx, &map);
    else
        complain("%s", error.text);
    tiled_map_free(&map);
    return status;
}

VERB(import, "import", "Print a Tiled map as a scene", .run = run_import, .offline = true,
     .check = check_import,
     .uses = {NEEDS(level), TAKES(solid), TAKES(one_way), TAKES(sensor), TAKES(pixels_per_metre)},
     .details =
         "It needs no server. SEL is layer:NAME, class:NAME, property:NAME (true on a tile, an object or\n"
         "a layer) or tile-shapes, and each option can be repeated. Without --solid, it takes what Phaser,\n"
         "Excalibur, melonJS and Tiled's examples mark as solid or one-way. Standard error says what it\n"
         "took and what it left. To place a player, add a point with the bool properties character and seat.",
     .examples =
         "import level.tmx > level.json\n"
         "import level.tmj --solid layer:Ground --one-way class:ledge --sensor layer:Coins > level.json\n"
         "import level.tmx --solid tile-shapes --pixels-per-metre 32 > level.json");
