// A checkpoint has its world's scene, but does not say twice what its saved bodies say. A body of that scene
// with neither a type nor a shape, which no real scene can have, adds its fields to those of the saved body
// with its id.

#include "encoded.h"
#include "frame.h"
#include "message.h"
#include "saving.h"

#include <string.h>

enum { SCENE_BODIES_FIELD = 4, BODY_TYPE = 2, BODY_SHAPES = 7 }; // field numbers

// Appends to `out` what is to stand for the body `made` of a scene, or returns false to leave that as it is.
typedef bool body_rewriter(const buffer *scene, encoded_field made, const buffer *description, buffer *out);

static bool stands_alone(const buffer *bytes, size_t start, size_t end) {
    for (encoded_field each = {.end = start}; each.end < end;) {
        each = encoded_field_at(bytes, each.end, end);
        if (each.number == BODY_TYPE || each.number == BODY_SHAPES)
            return true;
    }
    return false;
}

// Fails if the description has anything else, as after an update.
static bool abridge(const buffer *scene, encoded_field made, const buffer *description, buffer *out) {
    encoded_field known = encoded_body_in(description);
    size_t matched = known.content, whole = made.end - made.content;
    if (whole == known.end - matched) // as is usual, and quicker
        return memcmp(scene->data + made.content, description->data + matched, whole) == 0;
    for (encoded_field each = {.end = made.content}; each.end < made.end;) {
        each = encoded_field_at(scene, each.end, made.end);
        const uint8_t *bytes = scene->data + each.start;
        size_t size = each.end - each.start;
        if (size <= known.end - matched && memcmp(bytes, description->data + matched, size) == 0)
            matched += size;
        else
            buffer_append(out, bytes, size);
    }
    return matched == known.end && !stands_alone(out, 0, out->size);
}

static bool complete(const buffer *scene, encoded_field made, const buffer *description, buffer *out) {
    if (stands_alone(scene, made.content, made.end))
        return false;
    encoded_field known = encoded_body_in(description);
    buffer_append(out, description->data + known.content, known.end - known.content);
    buffer_append(out, scene->data + made.content, made.end - made.content);
    return true;
}

static const body *take_if_next(const sim *world, uint32_t id, size_t *next) {
    bool is_next = *next < sim_body_count(world) && body_at(world, *next)->entity.id == id;
    return is_next ? body_at(world, (*next)++) : NULL;
}

static buffer rewrite_bodies(const sim *world, const buffer *scene, body_rewriter *rewrite) {
    buffer out = {0}, rewritten = {0};
    uint32_t id = 0;
    size_t next = 0; // among the world's bodies, which are by rising id
    for (encoded_field each = {0}; each.end < scene->size;) {
        each = encoded_field_at(scene, each.end, scene->size);
        const body *live = each.number == SCENE_BODIES_FIELD ? take_if_next(world, ++id, &next) : NULL;
        rewritten.size = 0;
        if (live && rewrite(scene, each, &live->entity.description, &rewritten)) {
            buffer_append(&out, scene->data + each.start, each.length - each.start);
            frame_append_varint(&out, rewritten.size);
            buffer_append(&out, rewritten.data, rewritten.size);
        } else {
            buffer_append(&out, scene->data + each.start, each.end - each.start);
        }
    }
    buffer_free(&rewritten);
    return out;
}

void save_scene(const sim *world, pb_checkpoint *out, arena *memory) {
    buffer scene = rewrite_bodies(world, world_scene(world), abridge);
    if (scene.size > 0)
        PB_SET(out, scene, ((ProtobufCBinaryData){scene.size, arena_copy(memory, scene.data, scene.size)}));
    buffer_free(&scene);
}

void restore_scene(sim *world, const pb_checkpoint *saved) {
    if (PB_HAS(saved, scene))
        *world_scene(world) =
            rewrite_bodies(world, &(buffer){.data = saved->scene.data, .size = saved->scene.len}, complete);
}
