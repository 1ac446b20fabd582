// A Tiled map, whatever formats it was saved in, with its tilesets and templates resolved.
//
// Lengths are in pixels, y runs down, and angles are in radians, clockwise.

#pragma once

#include "arena.h"
#include "document.h"
#include "path.h"

#include <jansson.h>

// What a user can say about a map, a layer, a tile or an object.
typedef struct {
    const char *name, *class_name; // never NULL
    json_t *properties;            // an object of booleans, numbers, strings, and objects for classes
} tiled_tags;

// The top bits of a tile's id. The diagonal flip comes first, and swaps x and y.
#define TILED_FLIP_X 0x80000000U
#define TILED_FLIP_Y 0x40000000U
#define TILED_FLIP_DIAGONAL 0x20000000U
#define TILED_FLAGS 0xf0000000U

typedef enum {
    TILED_RECTANGLE,
    TILED_ELLIPSE,
    TILED_CAPSULE,
    TILED_POLYGON,
    TILED_POLYLINE,
    TILED_POINT,
    TILED_TEXT,
} tiled_kind;

typedef struct {
    tiled_tags tags;
    uint32_t id;
    tiled_kind kind; // A tile is a rectangle.
    point position, size;
    double rotation;     // about `position`
    const point *points; // of a polygon or polyline, from `position`
    size_t point_count;
    const struct tiled_tile *tile; // or NULL
    uint32_t flips;
} tiled_object;

typedef struct {
    tiled_object *items;
    size_t count;
} tiled_objects;

typedef struct tiled_tile {
    tiled_tags tags;
    uint32_t id;   // within its tileset
    size_t serial; // No other tile of the map has it.
    point size;
    tiled_objects shapes; // from the collision editor
    const struct tiled_tileset *tileset;
} tiled_tile;

typedef struct tiled_tileset {
    point offset;    // where tiles are drawn, from where they would be
    point alignment; // the point of a tile object that its position gives, from (0, 0) to (1, 1)
    bool fits_grid, keeps_aspect;
    tiled_tile *tiles; // those that have anything of their own, by id
    size_t tile_count;
    tiled_tile plain;     // stands for the others
    uint32_t plain_count; // Their ids are below this.
} tiled_tileset;

typedef struct {
    point corner; // in cells
    size_t columns, rows;
    uint32_t *cells; // row by row: 0, or a tile's id in the map, with its flips
} tiled_chunk;

typedef struct tiled_layer {
    tiled_tags tags;
    const struct tiled_layer *group; // or NULL
    point offset;                    // with those of its groups
    bool has_parallax;               // It or a group scrolls at its own speed.
    tiled_chunk *chunks;
    size_t chunk_count;
    tiled_objects objects;
} tiled_layer;

typedef struct {
    uint32_t first_id;
    const tiled_tileset *tileset;
} tiled_range;

typedef struct {
    const char *file_name;
    tiled_tags tags;
    point cell;                  // its size
    ARRAY(tiled_range) tilesets; // by `first_id`
    ARRAY(tiled_layer *) layers; // in order, each group ahead of its members
    arena memory;
    json_t *kept; // all the JSON that the map points into
} tiled_map;

// As document_open, which is the usual one.
typedef bool tiled_opener(document *file, const char *file_path, fault *why);
