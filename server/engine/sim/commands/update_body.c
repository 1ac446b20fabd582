// The command that changes a body's limits, team, visibility, filter or material.
//
// It edits the body's description and reads that as a spawn would, so the two cannot come to differ.

#include "tables.h"

#include "capacity.h"
#include "excerpt.h"
#include "spawn.h"

static bool changes_shapes(const pb_update_body *request) {
    return request->filter || PB_HAS(request, friction) || PB_HAS(request, restitution) ||
           PB_HAS(request, density) || PB_HAS(request, grip) || PB_HAS(request, opaque);
}

static void edit_shape(pb_shape *shape, const pb_update_body *request) {
    if (request->filter)
        shape->filter = request->filter;
    shape->restitution = PB_GET(request, restitution, shape->restitution);
    if (PB_HAS(request, friction))
        PB_SET(shape, friction, request->friction);
    if (PB_HAS(request, density))
        PB_SET(shape, density, request->density);
    if (PB_HAS(request, grip))
        PB_SET(shape, grip, request->grip);
    if (PB_HAS(request, opaque))
        PB_SET(shape, opaque, request->opaque);
}

// A body's description, with the request's changes.
typedef struct {
    pb_body_info *info;
    size_t shape_count;
    bool is_excerpt; // `info` has only the shape at `place`
    excerpt_place place;
} edition;

// A body with so many parts is a level, or a piece of one. It has no mass, which would depend on every shape.
static bool is_for_lone_shape(const sim *world, const body *self, const pb_update_body *request) {
    return PB_HAS(request, shape) && self->parts > MAX_DYNAMIC_PARTS && world_has(world, FIX_LONE_SHAPE);
}

static edition edit(const sim *world, const body *self, const pb_update_body *request, arena *memory) {
    edition out = {.is_excerpt = is_for_lone_shape(world, self, request)};
    const buffer *bytes = &self->entity.description;
    buffer excerpt = {0};
    if (out.is_excerpt) {
        out.place = excerpt_find(bytes, request->shape);
        excerpt = excerpt_cut(bytes, out.place);
        bytes = &excerpt;
    }
    pb_body_info *info = out.info =
        message_decode(&pb_body_info_descriptor, bytes->data, bytes->size, memory);
    buffer_free(&excerpt);
    out.shape_count = out.is_excerpt ? out.place.count : info->body->n_shapes;
    for (size_t i = 0; i < info->body->n_shapes; i++) {
        if (out.is_excerpt || !PB_HAS(request, shape) || request->shape == i)
            edit_shape(info->body->shapes[i], request);
    }
    if (request->limits)
        info->body->limits = request->limits;
    if (PB_HAS(request, team))
        PB_SET(info->body, team, request->team);
    if (PB_HAS(request, visibility))
        PB_SET(info->body, visibility, request->visibility);
    if (request->filter && info->vehicle)
        info->vehicle->filter = request->filter;
    return out;
}

static buffer encode_excerpt(const body *self, const edition *edited) {
    buffer excerpt = {0};
    message_encode(&excerpt, &edited->info->base);
    buffer whole = excerpt_paste(&excerpt, &self->entity.description, edited->place);
    buffer_free(&excerpt);
    return whole;
}

static size_t encoded_size(const body *self, const edition *edited) {
    if (!edited->is_excerpt)
        return protobuf_c_message_get_packed_size(&edited->info->base);
    buffer whole = encode_excerpt(self, edited);
    size_t size = whole.size;
    buffer_free(&whole);
    return size;
}

static bool validate(sim *world, const command *order, fault *why) {
    const pb_update_body *request = order->request;
    pb_shape sample = PB_SHAPE_INIT;
    edit_shape(&sample, request);
    return spawn_read_limits(world, request->limits, order->draft, why) &&
           spawn_check_team(PB_GET(request, team, 0), why) && shapes_check_material(&sample, why);
}

// Bodies that pass through each other can gather on one point. A filter that keeps them doing so is harmless.
static bool check_filter_fits(const sim *world, const body *self, const pb_filter *filter, fault *why) {
    return !filter || filter->group < 0 ||
           (filter->group == 0 && !(PB_GET(filter, category, 1) && PB_GET(filter, mask, 1))) ||
           capacity_check_pile(world, self, self->state, self->mass->center, "filter", why);
}

static bool check(sim *world, const command *order, fault *why) {
    const pb_update_body *request = order->request;
    const body *self = order->body;
    if ((PB_HAS(request, density) && !behaviours_allow(self, BODY_GIVEN_MASS, "density", why)) ||
        !check_filter_fits(world, self, request->filter, why))
        return false;
    edition edited = edit(world, self, request, world_scratch(world));
    if (PB_HAS(request, shape) && request->shape >= edited.shape_count)
        return fault_invalid(why, "shape", "must be below %zu, the body's number of shapes, got %u",
                             edited.shape_count, request->shape);
    size_t before = self->entity.description.size, after = encoded_size(self, &edited);
    if (after > before && !capacity_check_description(world, after - before, why))
        return false;
    physics_body_def def;
    return !changes_shapes(request) || self->type == PHYSICS_STATIC ||
           spawn_read_def(world, edited.info->body, NULL, &def, why) ||
           fault_set(why, why->code, "density", "%s", why->message); // The rest has passed before.
}

static void update(sim *world, const command *order) {
    const pb_update_body *request = order->request;
    body *self = order->body;
    arena memory = {0};
    edition edited = edit(world, self, request, &memory);
    physics_body_def def;
    if (changes_shapes(request) && spawn_read_def(world, edited.info->body, NULL, &def, &(fault){0})) {
        if (edited.is_excerpt)
            physics_body_update_shape(world_physics(world), self->handle, request->shape, def.shapes);
        else
            physics_body_update_shapes(world_physics(world), self->handle, &def, PB_HAS(request, density));
    }
    self->team = PB_GET(request, team, self->team);
    bodies_count_visibility(world, self->visibility, -1);
    self->visibility = PB_GET(request, visibility, self->visibility);
    bodies_count_visibility(world, self->visibility, 1);
    self->is_instance = false;
    if (request->limits) {
        self->limits = *(const body_limits *)order->draft;
        behaviours_notice(world, self, BODY_GIVEN_LIMITS);
    }
    if (edited.is_excerpt)
        spawn_set_description(world, self, encode_excerpt(self, &edited));
    else
        spawn_describe(world, self, edited.info->body, edited.info->vehicle);
    self->entity.version = ++bodies_of(world)->description_version;
    arena_free(&memory);
}

const command_type update_commands[] = {
    {COMMAND(UPDATE_BODY), validate, check, update},
    {0},
};
