// The files of one map, and the values in them.
//
// The first error is kept, and from then on no file is opened. A value that cannot be read gives its
// fallback, so only code that loops for long or follows a pointer needs to look at `failed`.

#pragma once

#include "tiled.h"

// What an error is about. Any part may be NULL.
typedef struct {
    const char *file, *layer;
    const char *noun; // "object" or "tile"
    uint32_t id;
} tiled_place;

typedef struct {
    tiled_map *map;
    tiled_opener *open;
    json_t *files; // each that has been read, by its path
    ARRAY(struct tiled_known {
        json_t *json;
        const tiled_tileset *tileset;
    })
    tilesets;
    tiled_place place;
    size_t cell_count, tile_count;
    bool infinite, failed;
    document_report *error;
} tiled_reader;

void tiled_fail(tiled_reader *in, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Opens a "map", a "tileset" or a "template", by a path from the present file, and makes it the present one.
// Returns what the map keeps, or NULL.
json_t *tiled_enter(tiled_reader *in, const char *source, const char *type);

// These last as long as the map.
void *tiled_alloc(tiled_reader *in, size_t count, size_t size); // zeroed
json_t *tiled_keep(tiled_reader *in, json_t *json);             // takes the reference

// XML gives numbers as text.
double tiled_number(tiled_reader *in, json_t *json, const char *key, double fallback);
uint32_t tiled_whole(tiled_reader *in, json_t *json, const char *key, uint32_t fallback);
point tiled_pair(tiled_reader *in, json_t *json, const char *x, const char *y, point fallback);
const char *tiled_text(json_t *json, const char *key);               // "" if there is none
json_t *tiled_list(tiled_reader *in, json_t *json, const char *key); // of objects, or NULL

// Reads a number, and moves `*text` past it.
bool tiled_scan_number(const char **text, double *number);

// What `json` leaves out comes from `inherited`, which may be NULL.
tiled_tags tiled_read_tags(tiled_reader *in, json_t *json, const char *class_key,
                           const tiled_tags *inherited);
