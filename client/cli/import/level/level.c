#include "level.h"

#include "bounds.h"
#include "keys.h"
#include "objects.h"
#include "terrain.h"

static bool add_bodies(draft *scene) {
    size_t count = scene->map->layers.count;
    stamps *layers = alloc((count + 1) * sizeof *layers);
    draft_reserve_names(scene);
    bool added = true;
    for (size_t i = 0; added && i < count; i++) {
        layers[i] = stamps_create(scene, scene->map->layers.items[i]);
        added = objects_add_layer(scene, scene->map->layers.items[i]);
    }
    added = added && terrain_add(scene, layers);
    for (size_t i = 0; i < count; i++)
        stamps_free(&layers[i]);
    free(layers);
    return added && report_finish(scene->said, &scene->rules);
}

static bool fill(draft *scene, json_t *json) {
    draft_add_properties(scene, NULL, json, keys_left_over_on_map(scene->map));
    if (!add_bodies(scene))
        return false;
    size_t count = json_array_size(scene->bodies);
    if (scene->parts == 0)
        return report_error(scene->said, NULL,
                            "nothing is solid: what was taken has no shape that is %g m across", MIN_EDGE);
    json_object_set(json, "bodies", scene->bodies);
    if (json_array_size(scene->joints) > 0)
        json_object_set(json, "joints", scene->joints);
    if (json_array_size(scene->pendulums) > 0)
        json_object_set(json, "pendulums", scene->pendulums);
    report_line(
        scene->said,
        "made %zu bod%s at %g pixels to a metre, with %zu of the %d pieces and edges that a world holds",
        count, count == 1 ? "y" : "ies", 1 / scene->scale, scene->parts, MAX_PARTS);
    if (count > MAX_BODIES)
        report_line(scene->said, "a server needs --max-bodies %zu for it", count);
    return true;
}

json_t *level_import(const tiled_map *map, const level_options *options, report *said) {
    double pixels =
        options->pixels_per_metre > 0 ? options->pixels_per_metre : fmin(map->cell.x, LEVEL_MAX_SCALE);
    draft scene = {map,
                   1 / pixels,
                   roles_create(map, options->rules, options->rule_count),
                   said,
                   .bodies = json_array(),
                   .joints = json_array(),
                   .pendulums = json_array(),
                   .names = json_object()};
    fault why;
    json_t *json = keys_of_scene(map, &why);
    if (json ? !fill(&scene, json) : !draft_refuse_property(&scene, NULL, &why)) {
        json_decref(json);
        json = NULL;
    }
    json_decref(scene.bodies);
    json_decref(scene.joints);
    json_decref(scene.pendulums);
    json_decref(scene.names);
    return json;
}
