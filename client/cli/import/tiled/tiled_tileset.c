#include "tiled_tileset.h"

#include "sorted.h"
#include "tiled_object.h"

static int tile_order(const void *a, const void *b) {
    return ORDER_OF(((const tiled_tile *)a)->id, ((const tiled_tile *)b)->id);
}

// The names run from "topleft" through "center" to "bottomright". The default is the bottom left.
static point read_alignment(const char *name) {
    if (!name[0] || strcmp(name, "unspecified") == 0)
        return (point){0, 1};
    return (point){strstr(name, "left")    ? 0
                   : strstr(name, "right") ? 1
                                           : 0.5,
                   strstr(name, "top")      ? 0
                   : strstr(name, "bottom") ? 1
                                            : 0.5};
}

// Before Tiled 1.2, JSON kept tiles in one object by their ids, and their properties in another.
static json_t *list_old_tiles(tiled_reader *in, json_t *json) {
    json_t *by_id = tiled_keep(in, json_object()), *list = tiled_keep(in, json_array()), *value;
    const char *id;
    json_object_foreach (json_object_get(json, "tileproperties"), id, value)
        json_object_set_new(by_id, id, json_pack("{sO}", "properties", value));
    json_object_update_recursive(by_id, json_object_get(json, "tiles"));
    json_object_foreach (by_id, id, value) {
        json_object_set_new(value, "id", json_string(id));
        json_array_append(list, value);
    }
    return list;
}

static point image_size(tiled_reader *in, json_t *json, point fallback) {
    return tiled_pair(in, json, "imagewidth", "imageheight",
                      tiled_pair(in, json_object_get(json, "image"), "width", "height", fallback));
}

// Tiled writes too low a count if it cannot find the image, and an old tileset has none.
static uint32_t count_tiles(tiled_reader *in, json_t *json, point tile) {
    point image = image_size(in, json, (point){0});
    double margin = tiled_whole(in, json, "margin", 0), spacing = tiled_whole(in, json, "spacing", 0);
    double columns = floor((image.x - margin + spacing) / (tile.x + spacing));
    double rows = floor((image.y - margin + spacing) / (tile.y + spacing));
    double count = tiled_whole(in, json, "tilecount", 0);
    return count > 0 ? (uint32_t)fmin(fmax(count, columns * rows), UINT32_MAX) : UINT32_MAX;
}

static void read_tile(tiled_reader *in, json_t *json, tiled_tile *tile) {
    tile->id = tiled_whole(in, json, "id", 0);
    tile->serial = in->tile_count++;
    in->place.noun = "tile";
    in->place.id = tile->id;
    tile->tags = tiled_read_tags(in, json, "type", NULL);
    // A tile with an image of its own has that image's size, unless it is only a part of it.
    tile->size = tiled_pair(in, json, "width", "height", image_size(in, json, tile->size));
    if (tile->size.x < 1 || tile->size.y < 1)
        tiled_fail(in, "its width and height must be at least 1");
    tile->shapes = tiled_read_objects(in, json_object_get(json, "objectgroup"), NULL);
    in->place.noun = NULL;
}

static const tiled_tileset *read_tileset(tiled_reader *in, json_t *json) {
    tiled_tileset *set = tiled_alloc(in, 1, sizeof *set);
    set->offset = tiled_pair(in, json_object_get(json, "tileoffset"), "x", "y", (point){0});
    set->alignment = read_alignment(tiled_text(json, "objectalignment"));
    set->fits_grid = strcmp(tiled_text(json, "tilerendersize"), "grid") == 0;
    set->keeps_aspect = strcmp(tiled_text(json, "fillmode"), "preserve-aspect-fit") == 0;
    set->plain = (tiled_tile){.tags = tiled_read_tags(in, NULL, "type", NULL),
                              .size = tiled_pair(in, json, "tilewidth", "tileheight", in->map->cell),
                              .serial = in->tile_count++,
                              .tileset = set};
    if (set->plain.size.x < 1 || set->plain.size.y < 1)
        tiled_fail(in, "a tileset's \"tilewidth\" and \"tileheight\" must be at least 1");
    set->plain_count = count_tiles(in, json, set->plain.size);

    bool is_old = json_is_object(json_object_get(json, "tiles")) || json_object_get(json, "tileproperties");
    json_t *list = is_old ? list_old_tiles(in, json) : tiled_list(in, json, "tiles");
    set->tile_count = json_array_size(list);
    set->tiles = tiled_alloc(in, set->tile_count, sizeof *set->tiles);
    for (size_t i = 0; i < set->tile_count; i++) {
        set->tiles[i] = set->plain;
        read_tile(in, json_array_get(list, i), &set->tiles[i]);
    }
    qsort(set->tiles, set->tile_count, sizeof *set->tiles, tile_order);
    return set;
}

// Every object of a template asks for the template's tileset.
static const tiled_tileset *read_once(tiled_reader *in, json_t *json) {
    for (size_t i = 0; i < in->tilesets.count; i++) {
        if (in->tilesets.items[i].json == json)
            return in->tilesets.items[i].tileset;
    }
    struct tiled_known known = {json, read_tileset(in, json)};
    *ARRAY_PUSH(&in->tilesets) = known;
    return known.tileset;
}

tiled_range tiled_read_tileset(tiled_reader *in, json_t *reference) {
    tiled_place place = in->place;
    const char *source = tiled_text(reference, "source");
    tiled_range range = {.first_id = tiled_whole(in, reference, "firstgid", 1)};
    json_t *json = source[0] ? tiled_enter(in, source, "tileset") : reference;
    if (source[0] && !json_object_get(json, "tilewidth"))
        tiled_fail(in, "is not a Tiled tileset: it has no \"tilewidth\"");
    range.tileset = read_once(in, json);
    in->place = place;
    return range;
}

const tiled_tile *tiled_range_tile(tiled_range range, uint32_t id) {
    const tiled_tileset *set = range.tileset;
    if (id < range.first_id)
        return NULL;
    tiled_tile key = {.id = id - range.first_id};
    const tiled_tile *own = bsearch(&key, set->tiles, set->tile_count, sizeof key, tile_order);
    return own || key.id >= set->plain_count ? own : &set->plain;
}
