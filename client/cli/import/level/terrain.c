#include "terrain.h"

#include "bounds.h"
#include "keys.h"
#include "objects.h"
#include "outline.h"
#include "shapes.h"

#include <string.h>

enum { MAX_EDGES = 8 << 20 }; // before they are merged. It bounds the memory that a small file can ask for.

// Tiles that merge, because they would make the same kind of shape on the same body.
typedef struct {
    const char *body;
    shape_writer out;
    region area;
    outline_edges lines;
    merged_area merged;
} tile_group;

typedef struct {
    draft *scene;
    ARRAY(tile_group) groups;
    size_t edges, circles;
} terrain;

// A sensor is named for what it senses, as its events give only its body.
static const char *body_for(const subject *it, shape_role role) {
    if (role != ROLE_SENSOR)
        return "tiles";
    return subject_class(it)[0] ? subject_class(it) : it->layer->tags.name;
}

static bool find_group(terrain *self, subject it, stamp_part *part) {
    it.shape = part->figure.shape;
    fault why;
    json_t *material = keys_of_shape(&it, &why);
    if (!material)
        return draft_refuse_property(self->scene, &it, &why);
    const char *body = body_for(&it, part->decided.role);
    for (part->group = 0; part->group < self->groups.count; part->group++) {
        const tile_group *group = &self->groups.items[part->group];
        if (group->out.role == part->decided.role && strcmp(group->body, body) == 0 &&
            json_equal(group->out.material, material)) {
            json_decref(material);
            return true;
        }
    }
    *ARRAY_PUSH(&self->groups) = (tile_group){body, .out = {json_array(), material, part->decided.role}};
    return true;
}

static bool find_groups(terrain *self, stamps *list) {
    for (size_t i = 0; i < list->count; i++) {
        for (size_t j = 0; j < list->items[i].parts.count; j++) {
            if (!find_group(self, list->items[i].it, &list->items[i].parts.items[j]))
                return false;
        }
    }
    return true;
}

static void add_part(terrain *self, const stamp_part *part, point offset) {
    tile_group *group = &self->groups.items[part->group];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): find_groups gave every part a group.
    self->edges -= group->area.count + group->lines.count;
    if (shapes_is_circle(&part->figure) && group->out.role != ROLE_ONE_WAY) {
        double scale = self->scene->scale;
        tiled_figure circle = part->figure;
        circle.place = transform_then(transform_then(circle.place, transform_shift(offset)),
                                      transform_stretch(scale, scale));
        shapes_add_figure(&group->out, &circle);
        self->circles++;
    } else if (part->outline.closed) {
        region_add(&group->area, &part->outline, offset);
    } else {
        outline_add_line(&group->lines, &part->outline, offset);
    }
    self->edges += group->area.count + group->lines.count;
}

static bool add_cell(terrain *self, const stamp *tile, point corner) {
    if (tile->moves)
        return objects_add_cell(self->scene, &tile->it, tile->flips, corner);
    point offset = {corner.x, -corner.y};
    if (tile->parts.count > 0 &&
        !draft_check_reach(self->scene, &tile->it,
                           extent_reach(extent_shift(tile->around, offset)) * self->scene->scale))
        return false;
    for (size_t i = 0; i < tile->parts.count; i++)
        add_part(self, &tile->parts.items[i], offset);
    return draft_check_parts(self->scene, self->circles) &&
           (self->edges <= MAX_EDGES ||
            report_error(self->scene->said, NULL,
                         "it is too detailed: its tiles have over %d edges. Select less, or divide the map",
                         MAX_EDGES));
}

static bool add_chunk(terrain *self, const tiled_layer *layer, const tiled_chunk *chunk, const stamps *list) {
    const tiled_map *map = self->scene->map;
    for (size_t i = 0; i < chunk->columns * chunk->rows; i++) {
        if (!(chunk->cells[i] & ~TILED_FLAGS))
            continue;
        size_t column = i % chunk->columns, row = i / chunk->columns;
        point corner = {(chunk->corner.x + (double)column) * map->cell.x,
                        (chunk->corner.y + (double)row) * map->cell.y};
        if (!add_cell(self, stamps_find(list, map, chunk->cells[i]), point_add(layer->offset, corner)))
            return false;
    }
    return true;
}

static bool add_layer(terrain *self, const tiled_layer *layer, stamps *list) {
    bool added = find_groups(self, list);
    for (size_t i = 0; added && i < layer->chunk_count; i++)
        added = add_chunk(self, layer, &layer->chunks[i], list);
    return added;
}

static void write_lines(tile_group *group, double scale) {
    path_list lines = {0};
    outline_join(&group->lines, &lines);
    for (size_t i = 0; i < lines.count && group->out.parts <= MAX_PARTS; i++) {
        path_simplify(&lines.items[i], REGION_ERROR, 0);
        path_transform(&lines.items[i], transform_stretch(scale, scale));
        shapes_add_line(&group->out, &lines.items[i]);
    }
    path_list_free(&lines);
}

// A sensor must have an inside. All else is outlined, if the world has room for that.
static bool write_shapes(terrain *self) {
    draft *scene = self->scene;
    size_t outlined = scene->parts, in_pieces = scene->parts;
    for (tile_group *group = self->groups.items; group < self->groups.items + self->groups.count; group++) {
        write_lines(group, scene->scale);
        group->merged = shapes_merge(&group->area, scene->scale);
        size_t pieces = group->merged.pieces.count;
        in_pieces += group->out.parts + pieces;
        outlined += group->out.parts +
                    (group->out.role == ROLE_SENSOR ? pieces : shapes_outline_parts(&group->merged));
    }
    if (!draft_check_parts(scene, outlined < in_pieces ? outlined : in_pieces))
        return false;
    if (outlined > MAX_PARTS)
        report_line(scene->said,
                    "outlines would need %zu edges and pieces, so the tiles are merged into convex pieces",
                    outlined);
    size_t dropped = 0;
    for (tile_group *group = self->groups.items; group < self->groups.items + self->groups.count; group++) {
        if (group->out.role == ROLE_SENSOR || outlined > MAX_PARTS)
            shapes_add_pieces(&group->out, &group->merged);
        else
            shapes_add_outlines(&group->out, &group->merged);
        scene->parts += group->out.parts;
        dropped += group->out.dropped;
    }
    if (dropped > 0)
        report_line(scene->said, "left out specks of tiles that are under %g m across: %zu", MIN_EDGE,
                    dropped);
    return draft_check_parts(scene, scene->parts);
}

static void write_bodies(terrain *self) {
    json_t *by_name = json_object();
    for (size_t i = 0; i < self->groups.count; i++) {
        const tile_group *group = &self->groups.items[i];
        if (!json_object_get(by_name, group->body)) {
            json_t *body = json_pack("{sosss[]}", "name", draft_name(self->scene, group->body), "type",
                                     "static", "shapes");
            json_array_insert(self->scene->bodies, json_object_size(by_name), body);
            json_object_set_new(by_name, group->body, body);
        }
        json_array_extend(json_object_get(json_object_get(by_name, group->body), "shapes"), group->out.list);
    }
    json_decref(by_name);
}

bool terrain_add(draft *scene, stamps *layers) {
    terrain self = {.scene = scene};
    stamps_weld(layers, scene->map->layers.count);
    bool added = true;
    for (size_t i = 0; added && i < scene->map->layers.count; i++)
        added = add_layer(&self, scene->map->layers.items[i], &layers[i]);
    added = added && write_shapes(&self);
    if (added)
        write_bodies(&self);
    for (size_t i = 0; i < self.groups.count; i++) {
        tile_group *group = &self.groups.items[i];
        json_decref(group->out.list);
        json_decref(group->out.material);
        free(group->area.items);
        free(group->lines.items);
        shapes_free_merged(&group->merged);
    }
    free(self.groups.items);
    return added;
}
