#include "tiled_object.h"

#include <string.h>

// The member of an object that gives its kind.
static const char *const kind_keys[] = {
    [TILED_ELLIPSE] = "ellipse",   [TILED_CAPSULE] = "capsule", [TILED_POLYGON] = "polygon",
    [TILED_POLYLINE] = "polyline", [TILED_POINT] = "point",     [TILED_TEXT] = "text",
};

static void scan_points(tiled_reader *in, const char *text, tiled_object *object) {
    point *points = tiled_alloc(in, strlen(text) / strlen("0,0") + 1, sizeof *points);
    object->points = points;
    for (object->point_count = 0; *text; object->point_count++, points++) {
        if (!tiled_scan_number(&text, &points->x) || *text++ != ',' ||
            !tiled_scan_number(&text, &points->y)) {
            tiled_fail(in, "\"points\" must be pairs of numbers, as in \"0,0 16,8\"");
            return;
        }
    }
}

static void read_points(tiled_reader *in, json_t *json, const char *key, tiled_object *object) {
    if (json_is_object(json_object_get(json, key))) {
        scan_points(in, tiled_text(json_object_get(json, key), "points"), object);
        return;
    }
    json_t *list = tiled_list(in, json, key);
    point *points = tiled_alloc(in, json_array_size(list), sizeof *points);
    object->points = points;
    object->point_count = json_array_size(list);
    for (size_t i = 0; i < object->point_count; i++)
        points[i] = tiled_pair(in, json_array_get(list, i), "x", "y", (point){0});
}

// Changes what `json` gives, so that an object can be read over its template.
static void read_fields(tiled_reader *in, json_t *json, tiled_object *object) {
    object->tags = tiled_read_tags(in, json, "type", object->tags.properties ? &object->tags : NULL);
    object->position = tiled_pair(in, json, "x", "y", (point){0});
    object->size = tiled_pair(in, json, "width", "height", object->size);
    if (json_object_get(json, "rotation"))
        object->rotation = tiled_number(in, json, "rotation", 0) * M_PI / 180;
    for (tiled_kind kind = TILED_ELLIPSE; kind < COUNT_OF(kind_keys); kind++) {
        json_t *mark = json_object_get(json, kind_keys[kind]);
        if (!mark || json_is_false(mark) || json_is_null(mark))
            continue;
        object->kind = kind;
        if (kind == TILED_POLYGON || kind == TILED_POLYLINE)
            read_points(in, json, kind_keys[kind], object);
    }
}

static void read_tile(tiled_reader *in, json_t *json, json_t *reference, tiled_tile_finder *find,
                      tiled_object *object) {
    uint32_t id = tiled_whole(in, json, "gid", 0);
    if (find && id & ~TILED_FLAGS) {
        object->tile = find(in, reference, id & ~TILED_FLAGS);
        object->flips = id & (TILED_FLIP_X | TILED_FLIP_Y);
    }
}

static void read_template(tiled_reader *in, const char *source, tiled_tile_finder *find,
                          tiled_object *object) {
    tiled_place place = in->place;
    json_t *file = tiled_enter(in, source, "template"), *json = json_object_get(file, "object");
    if (json_is_object(json)) {
        read_fields(in, json, object);
        read_tile(in, json, json_object_get(file, "tileset"), find, object);
    } else {
        tiled_fail(in, "the template has no object");
    }
    in->place = place;
}

static void read_object(tiled_reader *in, json_t *json, tiled_tile_finder *find, tiled_object *object) {
    object->id = tiled_whole(in, json, "id", 0);
    if (find) {
        in->place.noun = "object";
        in->place.id = object->id;
    }
    if (tiled_text(json, "template")[0])
        read_template(in, tiled_text(json, "template"), find, object);
    read_fields(in, json, object);
    read_tile(in, json, NULL, find, object);

    // Old maps give no size for a tile, and have an empty rectangle for a point.
    if (object->size.x == 0 && object->size.y == 0 && object->tile)
        object->size = object->tile->size;
    else if (object->size.x == 0 && object->size.y == 0 && object->kind <= TILED_CAPSULE)
        object->kind = TILED_POINT;
}

tiled_objects tiled_read_objects(tiled_reader *in, json_t *group, tiled_tile_finder *find) {
    tiled_place place = in->place;
    json_t *list = tiled_list(in, group, "objects");
    tiled_objects objects = {tiled_alloc(in, json_array_size(list), sizeof(tiled_object)),
                             json_array_size(list)};
    for (size_t i = 0; i < objects.count; i++)
        read_object(in, json_array_get(list, i), find, &objects.items[i]);
    in->place = place;
    return objects;
}
