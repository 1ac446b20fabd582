#include "big_scene.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#define PITCH 3.5      // m
#define AREA_SIDE 33.0 // m
#define BALL_SPEED 4.0 // m/s

enum { CRATES = 2 }; // a category of collision; the rest have the default, 1

static json_t *vector(double x, double y) {
    return json_pack("{sf sf}", "x", x, "y", y);
}

static json_t *size(double width, double height) {
    return json_pack("{sf sf}", "width", width, "height", height);
}

static json_t *wall(double x, double y, double width, double height) {
    return json_pack("{ss so s[{so}]}", "type", "static", "position", vector(x, y), "shapes", "box",
                     size(width, height));
}

static json_t *seat(json_t *position) {
    return json_pack("{sb so s[{s{sf}}]}", "seat", 1, "position", position, "shapes", "circle", "radius",
                     0.5);
}

static json_t *ball(json_t *position, double heading) {
    json_t *shape = json_pack("{s{sf} sf}", "circle", "radius", 0.5, "restitution", 1.0);
    return json_pack("{so so s[o]}", "position", position, "velocity",
                     vector(BALL_SPEED * cos(heading), BALL_SPEED * sin(heading)), "shapes", shape);
}

static json_t *crate(json_t *position) {
    json_t *shape =
        json_pack("{so s{si si}}", "box", size(1, 1), "filter", "category", CRATES, "mask", CRATES);
    return json_pack("{so s[o]}", "position", position, "shapes", shape);
}

// Each cell draws its kind from those that are left, which scatters them and makes the counts exact.
static void fill_grid(json_t *bodies, int side) {
    unsigned short random[3] = {1, 2, 3};
    int cells = side * side, seats = cells / BODIES_PER_SEAT, balls = seats * BALLS_PER_SEAT;
    for (int cell = 0; cell < cells; cell++) {
        div_t place = div(cell, side);
        json_t *position =
            vector(PITCH * (place.rem - (side - 1) / 2.0), PITCH * (place.quot - (side - 1) / 2.0));
        double draw = erand48(random) * (cells - cell);
        if (draw < seats) {
            seats--;
            json_array_append_new(bodies, seat(position));
        } else if (draw < seats + balls) {
            balls--;
            json_array_append_new(bodies, ball(position, 2 * M_PI * erand48(random)));
        } else {
            json_array_append_new(bodies, crate(position));
        }
    }
}

scratch big_scene_create(int side) {
    double span = PITCH * side + 1;
    json_t *bodies = json_pack("[oooo]", wall(0, span / 2, span, 1), wall(0, -span / 2, span, 1),
                               wall(span / 2, 0, 1, span), wall(-span / 2, 0, 1, span));
    fill_grid(bodies, side);
    json_t *scene = json_pack("{so so}", "playerArea", size(AREA_SIDE, AREA_SIDE), "bodies", bodies);
    char *text = json_dumps(scene, JSON_COMPACT);
    scratch file = scratch_create(BIG_SCENE_WORLD ".json", text);
    free(text);
    json_decref(scene);
    return file;
}
