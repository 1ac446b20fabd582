// predictor.h for src/predict/core.ts. Results are lists of doubles, so that it knows no struct's layout.

#include "exports.h"

#include "alloc.h"
#include "message.h"
#include "predictor.h"

typedef struct {
    predictor *core;
    ARRAY(double) numbers; // The first says how many follow.
    buffer bytes;
} handle;

static void put_numbers(handle *self, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        *ARRAY_PUSH(&self->numbers) = numbers[i];
}

#define PUT(self, ...) put_numbers(self, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static void begin_list(handle *self) {
    self->numbers.count = 0;
    PUT(self, 0);
}

static const double *end_list(handle *self) {
    self->numbers.items[0] = (double)(self->numbers.count - 1);
    return self->numbers.items;
}

EXPORT(handle *, create, double now) {
    handle *self = alloc(sizeof *self);
    self->core = predictor_create(now);
    return self;
}

EXPORT(void, destroy, handle *self) {
    predictor_destroy(self->core);
    free(self->numbers.items);
    buffer_free(&self->bytes);
    free(self);
}

EXPORT(void, receive, handle *self, const uint8_t *message, size_t size, double now) {
    predictor_receive(self->core, message, size, now);
}

EXPORT(bool, is_ready, handle *self) {
    return predictor_is_ready(self->core);
}

EXPORT(double, stamp, handle *self, double now) {
    return (double)predictor_stamp(self->core, now);
}

EXPORT(void, note_sent, handle *self, const uint8_t *message, size_t size, double now) {
    predictor_note_sent(self->core, message, size, now);
}

EXPORT(double, probe, handle *self, double now) {
    return (double)predictor_probe(self->core, now);
}

// Gives the id, and the address and size of a BodyInfo; or 0, and those of an Error.
EXPORT(const double *, spawn, handle *self, const uint8_t *request, size_t size, double now) {
    fault why;
    self->bytes.size = 0;
    uint32_t id = predictor_spawn(self->core, request, size, now, &self->bytes, &why);
    if (!id) {
        pb_error error = fault_to_error(&why);
        message_encode(&self->bytes, &error.base);
    }
    begin_list(self);
    PUT(self, id, (uintptr_t)self->bytes.data, self->bytes.size);
    return end_list(self);
}

EXPORT(const double *, show, handle *self, double now) {
    const predicted_frame *frame = predictor_show(self->core, now);
    begin_list(self);
    PUT(self, frame->tick);
    for (size_t i = 0; i < frame->count; i++) {
        const predicted_body *body = &frame->bodies[i];
        size_t wheel_count = body->has_wheels ? DETENT_WHEEL_COUNT : 0;
        PUT(self, body->id, body->replaces, body->hidden, body->weight, body->pose.position.x,
            body->pose.position.y, body->pose.angle, wheel_count);
        for (const detent_wheel_pose *wheel = body->wheels; wheel < body->wheels + wheel_count; wheel++)
            PUT(self, wheel->position.x, wheel->position.y, wheel->jounce, wheel->steer, wheel->roll,
                wheel->grounded);
    }
    return end_list(self);
}

EXPORT(const double *, read_stats, handle *self) {
    const predictor_stats *stats = predictor_read_stats(self->core);
    begin_list(self);
    PUT(self, stats->round_trip, stats->lead, stats->earliness, stats->error, stats->errors, stats->inputs,
        stats->late_inputs, stats->stalled);
    return end_list(self);
}
