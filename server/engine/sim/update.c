// The command that changes a body's limits, filter or material.
//
// It edits the body's description and reads that as a spawn would, so the two cannot come to differ.

#include "world.h"

#include "checks.h"
#include "message.h"

static bool changes_shapes(const pb_update_body *request) {
    return request->filter || PB_HAS(request, friction) || PB_HAS(request, restitution) ||
           PB_HAS(request, density) || PB_HAS(request, grip);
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
}

static bool edit(pb_body_info *info, const pb_update_body *request, fault *why) {
    pb_body *source = info->body;
    if (PB_HAS(request, shape) && request->shape >= source->n_shapes)
        return fault_invalid(why, "shape", "must be below %zu, the body's number of shapes, got %u",
                             source->n_shapes, request->shape);
    for (size_t i = 0; i < source->n_shapes; i++) {
        if (!PB_HAS(request, shape) || request->shape == i)
            edit_shape(source->shapes[i], request);
    }
    if (request->limits)
        source->limits = request->limits;
    if (request->filter && info->vehicle)
        info->vehicle->filter = request->filter;
    return true;
}

// Bodies that pass through each other can gather on one point. A filter that keeps them doing so is harmless.
static bool check_filter_fits(const sim *world, const body *self, const pb_filter *filter, fault *why) {
    return !filter || filter->group < 0 ||
           (filter->group == 0 && !(PB_GET(filter, category, 1) && PB_GET(filter, mask, 1))) ||
           capacity_check_pile(world, self, self->state, self->mass->center, "filter", why);
}

static bool check_can_reweigh(const body *self, fault *why) {
    if (self->car)
        return body_refuse(self, "density", "is a vehicle, whose mass is its chassis's setting", why);
    return !self->pendulum ||
           body_refuse(self, "density", "is a pendulum's bob; destroy the pendulum first", why);
}

static bool refit(sim *world, body *self, pb_body_info *info, const pb_update_body *request, fault *why) {
    size_t size_before = protobuf_c_message_get_packed_size(&info->base);
    if (!edit(info, request, why))
        return false;
    size_t size = protobuf_c_message_get_packed_size(&info->base);
    if (size > size_before && !capacity_check_description(world, size - size_before, why))
        return false;
    if (!changes_shapes(request))
        return true;

    physics_body_def def;
    if (!bodies_read(world, info->body, NULL, &def, why)) // The rest has passed before.
        return fault_set(why, why->code, "density", "%s", why->message);
    physics_body_update_shapes(world->physics, self->handle, &def, PB_HAS(request, density));
    return true;
}

bool bodies_update(sim *world, const command *order, fault *why) {
    const pb_update_body *request = order->request;
    motion_limits linear = {0}, angular = {0};
    pb_shape sample = PB_SHAPE_INIT;
    edit_shape(&sample, request);
    if (!targets_read_own_limits(world, request->limits, &linear, &angular, why))
        return fault_within(why, "limits");
    if (!shapes_check_material(&sample, why))
        return false;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    body *self = body_find(world, request->body, "body", why);
    if (!self || (PB_HAS(request, density) && !check_can_reweigh(self, why)) ||
        !check_filter_fits(world, self, request->filter, why))
        return false;

    arena memory = {0};
    const buffer *bytes = &self->entity.description;
    pb_body_info *info = message_decode(&pb_body_info_descriptor, bytes->data, bytes->size, &memory);
    bool accepted = refit(world, self, info, request, why);
    if (accepted && request->limits) {
        self->own_linear = linear;
        self->own_angular = angular;
        targets_follow_limits(world, self);
    }
    if (accepted) {
        bodies_describe(world, self, info->body, info->vehicle);
        self->entity.revision = ++world->revision;
    }
    arena_free(&memory);
    return accepted;
}
