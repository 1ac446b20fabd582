#include "tiled_map.h"

#include "sorted.h"
#include "tiled_cells.h"
#include "tiled_object.h"
#include "tiled_tileset.h"

enum { MAX_CELLS = 1 << 26 }; // in all layers. A few bytes of a file can ask for any number.

static int range_order(const void *a, const void *b) {
    return ORDER_OF(((const tiled_range *)a)->first_id, ((const tiled_range *)b)->first_id);
}

const tiled_tile *tiled_map_tile(const tiled_map *map, uint32_t id) {
    id &= ~TILED_FLAGS;
    size_t after;
    ARRAY_SEARCH(&map->tilesets, &(tiled_range){.first_id = id + 1}, range_order, &after);
    return id != 0 && after > 0 ? tiled_range_tile(map->tilesets.items[after - 1], id) : NULL;
}

static const tiled_tile *find_tile(tiled_reader *in, json_t *reference, uint32_t id) {
    const tiled_tile *tile =
        reference ? tiled_range_tile(tiled_read_tileset(in, reference), id) : tiled_map_tile(in->map, id);
    if (!tile)
        tiled_fail(in, "it uses tile %u, which is in no tileset", id);
    return tile;
}

// A finite layer is its own one chunk.
static void read_chunk(tiled_reader *in, json_t *layer, json_t *json, tiled_chunk *chunk) {
    size_t columns = tiled_whole(in, json, "width", 0), rows = tiled_whole(in, json, "height", 0);
    size_t count = columns * rows;
    if (count > MAX_CELLS - in->cell_count)
        tiled_fail(in, "the map is too large: its layers may have %d cells in all", MAX_CELLS);
    if (in->failed)
        return;
    in->cell_count += count;
    uint32_t *cells = arena_alloc(&in->map->memory, (count + 1) * sizeof *cells);
    *chunk = (tiled_chunk){tiled_pair(in, json, "x", "y", (point){0}), columns, rows, cells};
    fault why;
    if (!tiled_cells_read(json_object_get(json, "data"), tiled_text(layer, "encoding"),
                          tiled_text(layer, "compression"), cells, count, &why))
        tiled_fail(in, "%s", why.message);
    for (size_t i = 0; i < count && !in->failed; i++) {
        if (cells[i] & ~TILED_FLAGS && (i == 0 || cells[i] != cells[i - 1]))
            find_tile(in, NULL, cells[i] & ~TILED_FLAGS);
    }
}

static void read_chunks(tiled_reader *in, json_t *json, tiled_layer *layer) {
    json_t *list = tiled_list(in, json, "chunks");
    // In an infinite map, an empty layer has a size, and neither chunks nor tiles.
    const char *text = tiled_text(json, "data");
    bool has_tiles = json_array_size(json_object_get(json, "data")) > 0 || text[strspn(text, " \t\r\n")];
    layer->chunk_count = list ? json_array_size(list) : has_tiles || !in->infinite;
    layer->chunks = tiled_alloc(in, layer->chunk_count, sizeof *layer->chunks);
    for (size_t i = 0; i < layer->chunk_count; i++)
        read_chunk(in, json, list ? json_array_get(list, i) : json, &layer->chunks[i]);
}

static void read_layers(tiled_reader *in, json_t *parent, const tiled_layer *group) {
    json_t *list = tiled_list(in, parent, "layers"), *json;
    size_t i;
    json_array_foreach (list, i, json) {
        const char *type = tiled_text(json, "type");
        if (strcmp(type, "imagelayer") == 0)
            continue;
        tiled_layer *layer = *ARRAY_PUSH(&in->map->layers) = tiled_alloc(in, 1, sizeof *layer);
        in->place.layer = tiled_text(json, "name");
        layer->tags = tiled_read_tags(in, json, "class", NULL);
        layer->group = group;
        layer->offset = point_add(tiled_pair(in, json, "offsetx", "offsety", (point){0}),
                                  group ? group->offset : (point){0});
        point speed = tiled_pair(in, json, "parallaxx", "parallaxy", (point){1, 1});
        layer->has_parallax = speed.x != 1 || speed.y != 1 || (group && group->has_parallax);
        if (strcmp(type, "tilelayer") == 0)
            read_chunks(in, json, layer);
        else if (strcmp(type, "objectgroup") == 0)
            layer->objects = tiled_read_objects(in, json, find_tile);
        else if (strcmp(type, "group") == 0)
            read_layers(in, json, layer);
        else
            tiled_fail(in, "unknown type of layer \"%.64s\"", type);
    }
}

static void read_map(tiled_reader *in, json_t *json) {
    tiled_map *map = in->map;
    const char *orientation = tiled_text(json, "orientation");
    if (orientation[0] && strcmp(orientation, "orthogonal") != 0)
        tiled_fail(in, "this map is %.64s%s, and only orthogonal maps can be imported", orientation,
                   strcmp(orientation, "staggered") == 0 ? " isometric" : "");
    map->cell = tiled_pair(in, json, "tilewidth", "tileheight", (point){0});
    if (map->cell.x < 1 || map->cell.y < 1)
        tiled_fail(in, "is not a Tiled map: it needs a \"tilewidth\" and a \"tileheight\" of at least 1");
    map->tags = tiled_read_tags(in, json, "class", NULL);
    in->infinite =
        json_is_true(json_object_get(json, "infinite")) || strcmp(tiled_text(json, "infinite"), "1") == 0;

    json_t *list = tiled_list(in, json, "tilesets"), *reference;
    size_t i;
    json_array_foreach (list, i, reference)
        *ARRAY_PUSH(&map->tilesets) = tiled_read_tileset(in, reference);
    ARRAY_SORT(&map->tilesets, range_order);
    read_layers(in, json, NULL);
}

bool tiled_map_read(tiled_map *map, const char *file_path, tiled_opener *open, document_report *error) {
    *map = (tiled_map){.file_name = strcmp(file_path, "-") == 0 ? "standard input" : file_path,
                       .kept = json_array()};
    tiled_reader in = {.map = map, .open = open, .files = json_object(), .error = error};
    json_t *json = tiled_enter(&in, file_path, "map");
    in.place.file = map->file_name;
    if (json)
        read_map(&in, json);
    json_decref(in.files);
    free(in.tilesets.items);
    return !in.failed;
}

void tiled_map_free(tiled_map *map) {
    free(map->tilesets.items);
    free((void *)map->layers.items);
    arena_free(&map->memory);
    json_decref(map->kept);
}
