#include "map.h"

#include "alloc.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ASPECT = 2 }; // A character is about twice as tall as it is wide.
enum { CIRCLE_SIDES = 12 };

// The world is traced twice: with no cells, to find its extent, and then to fill them.
typedef struct {
    detent_vec2 low, high; // m
    double scale;          // columns per metre
    int rows, columns;
    char *cells;
} canvas;

static void plot(canvas *map, detent_vec2 point, char mark) {
    if (!map->cells) {
        map->low = (detent_vec2){fmin(map->low.x, point.x), fmin(map->low.y, point.y)};
        map->high = (detent_vec2){fmax(map->high.x, point.x), fmax(map->high.y, point.y)};
        return;
    }
    double column = round((point.x - map->low.x) * map->scale);
    double row = round((map->high.y - point.y) * map->scale / ASPECT);
    if (column >= 0 && column < map->columns && row >= 0 && row < map->rows)
        map->cells[(int)row * map->columns + (int)column] = mark;
}

static void trace_line(canvas *map, detent_vec2 from, detent_vec2 to, char mark) {
    int steps =
        1 + (int)fmin(hypot(to.x - from.x, to.y - from.y) * map->scale, map->columns + map->rows * ASPECT);
    for (int i = 0; i <= steps; i++) {
        double share = (double)i / steps;
        plot(map, (detent_vec2){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share}, mark);
    }
}

static detent_vec2 outline_point(const detent_body *body, const detent_shape *shape, size_t index) {
    double turn = 2 * M_PI * (double)index / CIRCLE_SIDES;
    detent_vec2 local = shape->vertex_count > 0 ? shape->vertices[index % shape->vertex_count]
                                                : (detent_vec2){shape->center.x + shape->radius * cos(turn),
                                                                shape->center.y + shape->radius * sin(turn)};
    double cosine = cos(body->angle), sine = sin(body->angle);
    return (detent_vec2){body->position.x + cosine * local.x - sine * local.y,
                         body->position.y + sine * local.x + cosine * local.y};
}

static void trace_shape(canvas *map, const detent_body *body, const detent_shape *shape, char mark) {
    // The outline of something no bigger than a character would smear over four of them.
    double size = fmax(2 * shape->radius, fmax(shape->width, shape->height));
    if (map->cells && size > 0 && size * map->scale <= ASPECT) {
        plot(map, outline_point(body, &(detent_shape){.center = shape->center}, 0), mark);
        return;
    }
    size_t sides = shape->vertex_count > 0 ? shape->vertex_count - !shape->closed : CIRCLE_SIDES;
    for (size_t i = 0; i < sides; i++)
        trace_line(map, outline_point(body, shape, i), outline_point(body, shape, i + 1), mark);
}

static char mark_of(const detent_client *client, const detent_body *body, size_t shape) {
    if (detent_is_one_way(client, body->id, shape))
        return '-';
    return (char)(body->seat ? '@' : body->type == DETENT_BODY_STATIC ? '#' : body->asleep ? '.' : 'o');
}

static void trace_world(canvas *map, const detent_client *client) {
    const detent_world *world = detent_world_of(client);
    for (const char *layer = ".-#o@"; *layer; layer++) {
        for (size_t i = 0; i < world->body_count; i++) {
            const detent_body *body = &world->bodies[i];
            for (size_t s = 0; s < body->shape_count; s++) {
                if (mark_of(client, body, s) == *layer)
                    trace_shape(map, body, &body->shapes[s], *layer);
            }
        }
    }
}

int map_print(const detent_client *client, int rows, int columns, const char *ending) {
    canvas map = {.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}, .columns = columns};
    trace_world(&map, client);
    double width = map.high.x - map.low.x, height = map.high.y - map.low.y;
    if (rows < 2 || columns < 2 || !isfinite(width + height) || width + height <= 0)
        return 0;

    map.scale = fmin((columns - 1) / width, (rows - 1) * ASPECT / height);
    map.rows = 1 + (int)fmin(round(height * map.scale / ASPECT), rows - 1);
    size_t size = (size_t)map.rows * (size_t)columns;
    map.cells = memset(alloc(size), ' ', size);
    trace_world(&map, client);
    for (size_t start = 0; start < size; start += (size_t)columns)
        printf("%.*s%s", columns, map.cells + start, ending);
    free(map.cells);
    return map.rows;
}
