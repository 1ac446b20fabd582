#include "stamps.h"

#include "shapes.h"
#include "sorted.h"
#include "tiled_map.h"

static stamp key_of(const tiled_map *map, uint32_t cell) {
    return (stamp){.it.tile = tiled_map_tile(map, cell), .flips = cell & TILED_FLAGS};
}

// The order must not depend on addresses, or the scene would too.
static int stamp_order(const void *a, const void *b) {
    const stamp *first = a, *second = b;
    return first->it.tile == second->it.tile ? ORDER_OF(first->flips, second->flips)
                                             : ORDER_OF(first->it.tile->serial, second->it.tile->serial);
}

const stamp *stamps_find(const stamps *list, const tiled_map *map, uint32_t cell) {
    stamp key = key_of(map, cell);
    return bsearch(&key, list->items, list->count, sizeof key, stamp_order);
}

static void count_uses(stamps *list, const tiled_map *map, const tiled_chunk *chunk) {
    for (size_t i = 0; i < chunk->columns * chunk->rows; i++) {
        if (!(chunk->cells[i] & ~TILED_FLAGS))
            continue;
        stamp key = key_of(map, chunk->cells[i]);
        size_t place;
        if (!ARRAY_SEARCH(list, &key, stamp_order, &place))
            *ARRAY_INSERT(list, place) = key;
        list->items[place].uses++;
    }
}

static void find_parts(draft *scene, stamp *self) {
    transform upwards = transform_stretch(1, -1);
    tiled_figures figures = {0};
    tiled_figure whole = tiled_cell_figures(scene->map, self->it.tile, self->flips, &figures);
    whole.place = transform_then(whole.place, upwards);
    self->around = self->border = tiled_figure_extent(&whole);
    verdict decided = {0};
    for (size_t i = 0; i < figures.count; i++) {
        tiled_figure figure = figures.items[i];
        figure.place = transform_then(figure.place, upwards);
        subject it = self->it;
        it.shape = figure.shape;
        decided = report_decide(scene->said, &scene->rules, &it);
        if (decided.role == ROLE_NONE)
            continue;
        path outline = tiled_figure_path(&figure, SHAPES_TOLERANCE / scene->scale);
        self->around = extent_join(self->around, path_extent(&outline));
        *ARRAY_PUSH(&self->parts) = (stamp_part){figure, outline, decided, 0};
    }
    report_count(scene->said, &self->it, self->parts.count > 0 ? self->parts.items[0].decided : decided,
                 self->uses);
    free(figures.items);
}

stamps stamps_create(draft *scene, const tiled_layer *layer) {
    stamps list = {0};
    for (size_t i = 0; i < layer->chunk_count; i++)
        count_uses(&list, scene->map, &layer->chunks[i]);
    for (size_t i = 0; i < list.count; i++) {
        stamp *each = &list.items[i];
        each->it.layer = layer;
        each->moves = roles_is_moving(&each->it);
        if (!each->moves)
            find_parts(scene, each);
    }
    return list;
}

void stamps_free(stamps *list) {
    for (size_t i = 0; i < list->count; i++) {
        for (size_t j = 0; j < list->items[i].parts.count; j++)
            path_free(&list->items[i].parts.items[j].outline);
        free(list->items[i].parts.items);
    }
    free(list->items);
}

static void weld_stamp(weld *marks, stamp *self, bool only_survey) {
    for (size_t i = 0; i < self->parts.count; i++) {
        stamp_part *part = &self->parts.items[i];
        if (part->figure.kind == TILED_ELLIPSE || part->figure.kind == TILED_CAPSULE)
            continue; // A curve would be flattened where it nears the border.
        if (only_survey)
            weld_survey(marks, &part->outline, self->border);
        else
            weld_path(marks, &part->outline, self->border);
    }
}

void stamps_weld(stamps *lists, size_t count) {
    weld marks = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < lists[i].count; j++)
                weld_stamp(&marks, &lists[i].items[j], pass == 0);
        }
    }
    weld_free(&marks);
}
