#include "predicted_world.h"

#include "frame.h"
#include "message.h"
#include "rules.h"
#include "sorted.h"

#define FRAME_PHASE 0.37 // of a tick after the server's
#define CLIENT_EPOCH 1000.0

enum { CLIENT = 3 };

static double tick_time(const predicted_world *self) {
    return 1.0 / sim_settings_of(self->world)->tick_rate;
}

// Takes the bytes. As over TCP, none overtakes another.
static void transmit(predicted_world *self, packet_queue *queue, double now, buffer bytes) {
    double due = now + (self->round_trip + prng_uniform(&self->random, -self->jitter, self->jitter)) / 2;
    due = greater(due, queue->count > 0 ? queue->items[queue->count - 1].due : 0);
    *ARRAY_PUSH(queue) = (packet){due, bytes};
}

// The caller frees the bytes.
static bool arrive(const predicted_world *self, packet_queue *queue, double until, packet *out) {
    if (queue->count == 0 || greater(queue->items[0].due, self->stalled_until) > until)
        return false;
    *out = (packet){greater(queue->items[0].due, self->stalled_until), queue->items[0].bytes};
    ARRAY_REMOVE(queue, 0);
    return true;
}

static void send_up(predicted_world *self, pb_client_message *message, double now) {
    buffer bytes = {0};
    message_encode(&bytes, &message->base);
    predictor_note_sent(self->predictor, bytes.data, bytes.size, now);
    transmit(self, &self->up, now, bytes);
}

static void send_down(predicted_world *self, pb_server_message *message, double now) {
    buffer bytes = {0};
    message_encode(&bytes, &message->base);
    transmit(self, &self->down, now, bytes);
}

static void serve(predicted_world *self, const packet *came, double now) {
    arena memory = {0};
    pb_client_message *message =
        message_decode(&pb_client_message_descriptor, came->bytes.data, came->bytes.size, &memory);
    fault why;
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_PREDICT) {
        prediction_feed_start(&self->feed, &self->reader, came->due);
    } else if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_HEARTBEAT) {
        prediction_feed_note_heartbeat(&self->feed, message->at_tick, came->due);
    } else {
        prediction_feed_note_input(&self->feed, self->world, CLIENT, message->at_tick, came->due);
        if (!sim_submit_as_player(self->world, self->player, message, &(pb_reply)PB_REPLY_INIT, &why)) {
            pb_error error = fault_to_error(&why);
            send_down(self,
                      PB_NEW(server_message, .seq = message->seq, .kind_case = PB_SERVER_MESSAGE_KIND_ERROR,
                             .error = &error),
                      now);
        }
    }
    arena_free(&memory);
}

static void publish(predicted_world *self, bool periodic, double now) {
    buffer framed = {0}, bytes = {0};
    publisher_begin(&self->publisher, periodic);
    uint32_t last_input = sim_player_last_input(self->world, self->player, self->reader.last_input);
    shared_buffer *body = publisher_take(&self->publisher, &self->reader, last_input, &framed);
    if (!body)
        return;
    buffer_append(&framed, body->bytes.data, body->bytes.size);
    shared_buffer_release(body);
    frame snapshot;
    assert_int_equal(frame_parse(framed.data, framed.size, FRAME_MAX_RESPONSE, &snapshot), FRAME_COMPLETE);
    buffer_append(&bytes, snapshot.payload, snapshot.payload_size);
    transmit(self, &self->down, now, bytes);
    buffer_free(&framed);

    pb_prediction *prediction = self->feed.active ? prediction_feed_take(&self->feed, &self->publisher,
                                                                         &self->reader, now, &self->scratch)
                                                  : NULL;
    if (!prediction)
        return;
    self->last_prediction.size = 0;
    message_encode(&self->last_prediction, &prediction->base);
    send_down(
        self,
        PB_NEW(server_message, .kind_case = PB_SERVER_MESSAGE_KIND_PREDICTION, .prediction = prediction),
        now);
}

static void run_server(predicted_world *self, double now) {
    for (packet came; arrive(self, &self->up, now, &came); buffer_free(&came.bytes))
        serve(self, &came, now);
    bool paused = sim_is_paused(self->world);
    if (!paused) {
        sim_clear_events(self->world);
        sim_apply_due(self->world);
        assert_true(rules_run(self->world, NULL) && sim_step(self->world));
    }
    if (paused || publisher_is_due(&self->publisher))
        publish(self, !paused, now);
}

static void run_client(predicted_world *self) {
    for (packet came; arrive(self, &self->down, self->now, &came); buffer_free(&came.bytes)) {
        frame_append_varint(&self->heard, came.bytes.size);
        buffer_append(&self->heard, came.bytes.data, came.bytes.size);
        uint32_t measured = predictor_read_stats(self->predictor)->errors;
        predictor_receive(self->predictor, came.bytes.data, came.bytes.size, came.due);
        if (predictor_read_stats(self->predictor)->errors != measured)
            *ARRAY_PUSH(&self->errors) = predictor_read_stats(self->predictor)->error;
        uint64_t stamp = predictor_probe(self->predictor, came.due);
        if (stamp)
            send_up(self, RAW_REQUEST(HEARTBEAT, .heartbeat = PB_NEW(heartbeat), .at_tick = stamp), came.due);
    }
    if (!self->hidden)
        self->frame = predictor_show(self->predictor, self->now);
}

void predicted_world_play(predicted_world *self, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        self->now += tick_time(self);
        run_server(self, self->now - FRAME_PHASE * tick_time(self));
        run_client(self);
    }
}

predicted_world *predicted_world_open(sim *world, const char *seat, double round_trip) {
    predicted_world *self = alloc(sizeof *self);
    *self = (predicted_world){world, .round_trip = round_trip, .jitter = round_trip / 10, .random = 1,
                              .now = CLIENT_EPOCH};
    assert_true(rules_start(world, NULL));
    self->player = sim_join(world, CLIENT, PB_ROLE_PLAYER, "", test_world_entity(world, seat)->id);
    publisher_init(&self->publisher, world, 0);
    interest wanted = {.rate = sim_settings_of(world)->snapshot_rate, .seat = self->player->seat};
    publisher_add(&self->publisher, &self->reader,
                  (reader_profile){{true, true}, PB_ROLE_PLAYER, self->player}, &wanted);
    self->predictor = predictor_create(self->now);
    send_up(self, RAW_REQUEST(PREDICT, .predict = PB_NEW(predict)), self->now);
    const sim_settings *rates = sim_settings_of(world);
    predicted_world_play(self, (int)rates->tick_rate * (rates->snapshot_rate < 10 ? 4 : 1));
    assert_true(predictor_is_ready(self->predictor));
    self->errors.count = 0;
    return self;
}

static void free_queue(packet_queue *queue) {
    for (size_t i = 0; i < queue->count; i++)
        buffer_free(&queue->items[i].bytes);
    free(queue->items);
}

void predicted_world_close(predicted_world *self) {
    predictor_destroy(self->predictor);
    publisher_remove(&self->publisher, &self->reader);
    publisher_free(&self->publisher);
    prediction_scratch_free(&self->scratch);
    sim_destroy(self->world);
    free_queue(&self->up);
    free_queue(&self->down);
    buffer_free(&self->heard);
    buffer_free(&self->last_prediction);
    free(self->errors.items);
    free(self);
}

void predicted_world_input(predicted_world *self, const char *input, ...) {
    arena memory = {0};
    va_list arguments;
    va_start(arguments, input);
    pb_input *parsed = test_world_parse(&pb_input_descriptor, &memory, input, arguments);
    va_end(arguments);
    uint64_t stamp = predictor_stamp(self->predictor, self->now);
    send_up(self, RAW_REQUEST(INPUT, .input = parsed, .seq = ++self->seq, .at_tick = stamp), self->now);
    arena_free(&memory);
}

uint32_t predicted_world_spawn(predicted_world *self, fault *why, const char *request, ...) {
    arena memory = {0};
    buffer bytes = {0}, description = {0};
    va_list arguments;
    va_start(arguments, request);
    message_encode(&bytes, test_world_parse(&pb_spawn_prefab_descriptor, &memory, request, arguments));
    va_end(arguments);
    uint32_t id = predictor_spawn(self->predictor, bytes.data, bytes.size, self->now, &description, why);
    if (id) {
        const pb_body_info *info =
            message_decode(&pb_body_info_descriptor, description.data, description.size, &memory);
        assert_true(info->id == id && info->body->n_shapes > 0);
    }
    buffer_free(&bytes);
    buffer_free(&description);
    arena_free(&memory);
    return id;
}

const predicted_body *predicted_world_find(const predicted_world *self, uint32_t id) {
    for (size_t i = 0; i < self->frame->count; i++) {
        if (self->frame->bodies[i].id == id)
            return &self->frame->bodies[i];
    }
    return NULL;
}

const predicted_body *predicted_world_named(const predicted_world *self, const char *name) {
    return predicted_world_find(self, test_world_entity(self->world, name)->id);
}

vec2 predicted_world_position(const predicted_world *self, const char *name) {
    const predicted_body *body = predicted_world_named(self, name);
    require(body && !body->hidden, "%s is not predicted at tick %g", name, self->frame->tick);
    return vec2_of(body->pose.position.x, body->pose.position.y);
}

static int compare_errors(const void *a, const void *b) {
    return ORDER_OF(*(const double *)a, *(const double *)b);
}

double predicted_world_error(predicted_world *self, double share) {
    assert_true(self->errors.count >= 10);
    ARRAY_SORT(&self->errors, compare_errors);
    return self->errors.items[(size_t)(share * (double)(self->errors.count - 1))];
}
