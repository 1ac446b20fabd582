// Plugs the predictor into libdetent's hooks.

#include "detent_predict.h"

#include "alloc.h"
#include "predictor.h"

#include <string.h>

typedef struct {
    predictor *core;

    // The latest frame.
    double tick;
    ARRAY(detent_predicted_body) bodies;
    ARRAY(uint32_t) replaced; // for each of those

    // What the caller was last given.
    buffer description;
    fault refusal;
    detent_prediction_stats stats;
} adapter;

static void *create(double now) {
    adapter *self = alloc(sizeof *self);
    self->core = predictor_create(now);
    return self;
}

static void destroy(void *context) {
    adapter *self = context;
    predictor_destroy(self->core);
    free(self->bodies.items);
    free(self->replaced.items);
    buffer_free(&self->description);
    free(self);
}

static uint64_t receive(void *context, detent_bytes message, double now) {
    adapter *self = context;
    predictor_receive(self->core, message.data, message.size, now);
    return predictor_probe(self->core, now);
}

static uint64_t stamp(void *context, double now) {
    return predictor_stamp(((adapter *)context)->core, now);
}

static void note_sent(void *context, detent_bytes message, double now) {
    predictor_note_sent(((adapter *)context)->core, message.data, message.size, now);
}

static uint32_t spawn(void *context, detent_bytes request, double now, detent_bytes *description,
                      detent_error *why) {
    adapter *self = context;
    self->description.size = 0;
    uint32_t id =
        predictor_is_ready(self->core)
            ? predictor_spawn(self->core, request.data, request.size, now, &self->description, &self->refusal)
            : fault_set(&self->refusal, PB_ERROR_CODE_WRONG_STATE, "", "prediction has yet to start");
    *description = (detent_bytes){self->description.data, self->description.size};
    *why = (detent_error){.code = (detent_error_code)self->refusal.code,
                          .path = self->refusal.path,
                          .message = self->refusal.message};
    return id;
}

static detent_predicted_bodies show(void *context, double now) {
    adapter *self = context;
    const predicted_frame *frame = predictor_show(self->core, now);
    self->tick = frame->tick;
    self->bodies.count = self->replaced.count = 0;
    for (size_t i = 0; i < frame->count; i++) {
        const predicted_body *from = &frame->bodies[i];
        detent_predicted_body *to = ARRAY_PUSH(&self->bodies);
        *to = (detent_predicted_body){from->id, from->hidden, from->has_wheels, from->weight,
                                      .pose = from->pose};
        memcpy(to->wheels, from->wheels, sizeof to->wheels);
        *ARRAY_PUSH(&self->replaced) = from->replaces;
    }
    return (detent_predicted_bodies){self->bodies.items, self->bodies.count};
}

bool detent_predict(detent_client *client) {
    detent_predictor_hooks hooks = {sizeof hooks, create, destroy, receive, stamp, note_sent, spawn, show};
    return detent_attach_predictor(client, &hooks);
}

void detent_stop_predicting(detent_client *client) {
    detent_attach_predictor(client, NULL);
}

uint32_t detent_predict_spawn(detent_client *client, const detent_instance *instance) {
    return detent_spawn_in_predictor(client, instance);
}

uint32_t detent_replaced_spawn(const detent_client *client, uint32_t body) {
    const adapter *self = detent_attached_predictor(client);
    for (size_t i = 0; self && i < self->bodies.count; i++) {
        if (self->bodies.items[i].id == body)
            return self->replaced.items[i];
    }
    return 0;
}

const detent_prediction_stats *detent_read_prediction(detent_client *client) {
    adapter *self = detent_attached_predictor(client);
    if (!self || !predictor_is_ready(self->core))
        return NULL;
    const predictor_stats *stats = predictor_read_stats(self->core);
    self->stats = (detent_prediction_stats){.size = sizeof self->stats,
                                            .tick = self->tick,
                                            .round_trip = stats->round_trip,
                                            .lead = stats->lead,
                                            .earliness = stats->earliness,
                                            .error = stats->error,
                                            .errors = stats->errors,
                                            .inputs = stats->inputs,
                                            .late_inputs = stats->late_inputs,
                                            .stalled = stats->stalled};
    return &self->stats;
}
