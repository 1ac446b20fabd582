#include "path.h"

void path_free(path *line) {
    free(line->points.items);
}

void path_list_free(path_list *list) {
    for (size_t i = 0; i < list->count; i++)
        path_free(&list->items[i]);
    free(list->items);
}

static point at(const path *loop, size_t i) {
    return loop->points.items[i % loop->points.count];
}

extent path_extent(const path *line) {
    extent around = EXTENT_EMPTY;
    for (size_t i = 0; i < line->points.count; i++)
        around = extent_join(around, (extent){at(line, i), at(line, i)});
    return around;
}

void path_transform(path *line, transform by) {
    for (size_t i = 0; i < line->points.count; i++)
        line->points.items[i] = transform_point(by, line->points.items[i]);
}

// Twice the triangle's area, and positive if it runs counter-clockwise.
static double triangle(point a, point b, point c) {
    return point_cross(point_sub(b, a), point_sub(c, a));
}

double path_area(const path *loop) {
    double twice = 0;
    for (size_t i = 2; i < loop->points.count; i++)
        twice += triangle(at(loop, 0), at(loop, i - 1), at(loop, i));
    return twice / 2;
}

double path_perimeter(const path *loop) {
    double length = 0;
    for (size_t i = 0; i < loop->points.count; i++)
        length += point_distance(at(loop, i), at(loop, i + 1));
    return length;
}

bool path_is_convex(const path *loop) {
    double area = path_area(loop);
    for (size_t i = 0; i < loop->points.count; i++) {
        if (triangle(at(loop, i), at(loop, i + 1), at(loop, i + 2)) * area < 0)
            return false;
    }
    return true;
}

bool path_surrounds(const path *loop, point p) {
    for (size_t i = 0; i < loop->points.count; i++) {
        if (triangle(at(loop, i), at(loop, i + 1), p) <= 0)
            return false;
    }
    return true;
}

static double distance_to_edge(point p, point a, point b) {
    point along = point_sub(b, a);
    double share = fmin(fmax(point_dot(point_sub(p, a), along) / point_dot(along, along), 0), 1);
    return point_distance(p, point_add(a, point_scale(along, share)));
}

static bool edges_meet(point a, point b, point c, point d, double gap) {
    return (triangle(a, b, c) * triangle(a, b, d) < 0 && triangle(c, d, a) * triangle(c, d, b) < 0) ||
           distance_to_edge(a, c, d) < gap || distance_to_edge(b, c, d) < gap ||
           distance_to_edge(c, a, b) < gap || distance_to_edge(d, a, b) < gap;
}

bool path_is_simple(const path *loop, double gap) {
    for (size_t i = 0; i < loop->points.count; i++) {
        for (size_t j = i + 2; j < loop->points.count - (i == 0); j++) {
            if (edges_meet(at(loop, i), at(loop, i + 1), at(loop, j), at(loop, j + 1), gap))
                return false;
        }
    }
    return true;
}

// A path as a ring, from which a point can be taken at no cost.
typedef struct node {
    point at;
    struct node *before, *after;
    bool is_end, removed;
} node;

// How much the path would change without this point.
static double weight(const node *self) {
    return self->is_end ? INFINITY : fabs(triangle(self->before->at, self->at, self->after->at));
}

// The tip of a spike with no width is as needless as a point on a straight line.
static bool is_needless(const node *self, double straight, double shortest) {
    if (self->is_end)
        return false;
    double in = point_distance(self->before->at, self->at), out = point_distance(self->at, self->after->at);
    double longest = fmax(fmax(in, out), point_distance(self->before->at, self->after->at));
    return weight(self) <= straight * longest || (in < shortest && weight(self) <= weight(self->before)) ||
           (out < shortest && weight(self) <= weight(self->after));
}

// Goes round until a whole lap removes nothing. Returns a node that is left.
static node *prune(node *self, size_t *left, double straight, double shortest) {
    for (size_t kept = 0; kept<*left && * left> 2;) {
        if (is_needless(self, straight, shortest)) {
            self->removed = true;
            self->after->before = self->before;
            self->before->after = self->after;
            self = self->before;
            kept = 0;
            --*left;
        } else {
            self = self->after;
            kept++;
        }
    }
    return self;
}

void path_simplify(path *line, double straight, double shortest) {
    size_t count = line->points.count, left = count;
    if (count > 2) {
        node *ring = alloc(count * sizeof *ring);
        for (size_t i = 0; i < count; i++)
            ring[i] = (node){at(line, i), &ring[(i + count - 1) % count], &ring[(i + 1) % count],
                             .is_end = !line->closed && (i == 0 || i == count - 1)};
        // Until the straight points are gone, a long edge may look like many short ones.
        prune(prune(ring, &left, straight, 0), &left, straight, shortest);
        line->points.count = 0;
        for (size_t i = 0; i < count; i++) {
            if (!ring[i].removed)
                line->points.items[line->points.count++] = ring[i].at;
        }
        free(ring);
    }
    line->closed &= left > 2;
}
