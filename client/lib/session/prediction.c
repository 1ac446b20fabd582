#include "prediction.h"

#include "capabilities.h"
#include "message.h"
#include "monotonic.h"
#include "sorted.h"

#include <math.h>
#include <string.h>

void prediction_init(prediction *self, session *server, const mirror *world) {
    *self = (prediction){.session = server, .world = world};
    overlay_init(&self->picture);
}

static void drop_predictor(prediction *self) {
    if (self->predictor)
        self->hooks.destroy(self->predictor);
    self->predictor = NULL;
    overlay_clear(&self->picture);
}

void prediction_free(prediction *self) {
    drop_predictor(self);
    free(self->unanswered.items);
    buffer_free(&self->sent);
}

// A message may be taken in after a frame that was drawn since it arrived.
static double no_earlier(prediction *self, double time) {
    return self->now = fmax(self->now, time);
}

static double time_now(prediction *self) {
    return no_earlier(self, monotonic_now());
}

static detent_request ask(prediction *self, bool stop, fault *why) {
    pb_client_message *message = RAW_REQUEST(PREDICT, .predict = PB_NEW(predict, .stop = stop));
    detent_request request = session_send(self->session, message, why);
    if (request)
        *ARRAY_PUSH(&self->unanswered) = request;
    return request;
}

static bool start(prediction *self, fault *why) {
    const detent_world *world = &self->world->view;
    if (!world->joined || !world->player || !self->session->may_be_joined)
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "",
                         "only a player that has joined a world can predict");
    if (!self->session->welcome || !capabilities_include(self->session->welcome, "predict"))
        return fault_set(why, PB_ERROR_CODE_UNSUPPORTED, "", "the server is too old for prediction");
    self->start = ask(self, false, why);
    if (self->start)
        self->predictor = self->hooks.create(time_now(self));
    return self->start != 0;
}

bool prediction_attach(prediction *self, const detent_predictor_hooks *hooks, fault *why) {
    if (!hooks->create || !hooks->destroy || !hooks->receive || !hooks->stamp || !hooks->note_sent ||
        !hooks->spawn || !hooks->show)
        return fault_invalid(why, "hooks", "must all be given");
    if (hooks->create == self->hooks.create)
        return true;
    prediction_detach(self);
    self->hooks = *hooks;
    if (start(self, why))
        return true;
    self->hooks = (detent_predictor_hooks){0};
    return false;
}

void prediction_detach(prediction *self) {
    fault ignored; // The end of a connection stops it too.
    if (self->predictor && self->session->heartbeat.welcomed)
        ask(self, true, &ignored);
    drop_predictor(self);
    self->hooks = (detent_predictor_hooks){0};
}

static bool is_predicted_input(const prediction *self, const pb_client_message *message) {
    return self->predictor && message->request_case == PB_CLIENT_MESSAGE_REQUEST_INPUT &&
           (!message->world[0] || strcmp(message->world, self->world->view.name) == 0);
}

void prediction_stamp(prediction *self, pb_client_message *message) {
    if (is_predicted_input(self, message) && message->at_tick == 0)
        message->at_tick = self->hooks.stamp(self->predictor, time_now(self));
}

static detent_bytes encode(prediction *self, const ProtobufCMessage *message) {
    self->sent.size = 0;
    message_encode(&self->sent, message);
    return (detent_bytes){self->sent.data, self->sent.size};
}

void prediction_note_sent(prediction *self, const pb_client_message *message) {
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_LEAVE)
        drop_predictor(self);
    else if (is_predicted_input(self, message))
        self->hooks.note_sent(self->predictor, encode(self, &message->base), time_now(self));
}

static bool is_reply_with(const pb_server_message *message, unsigned result) {
    return message->kind_case == PB_SERVER_MESSAGE_KIND_REPLY && message->reply->result_case == result;
}

static bool take_own_answer(prediction *self, detent_request request) {
    for (size_t i = 0; i < self->unanswered.count; i++) {
        if (self->unanswered.items[i] == request) {
            ARRAY_REMOVE(&self->unanswered, i);
            return true;
        }
    }
    return false;
}

static void feed(prediction *self, const frame *encoded) {
    uint64_t probe =
        self->hooks.receive(self->predictor, (detent_bytes){encoded->payload, encoded->payload_size},
                            no_earlier(self, self->session->link.read_at));
    if (probe)
        session_send_heartbeat(self->session, probe);
}

bool prediction_note_message(prediction *self, const pb_server_message *message, const frame *encoded) {
    bool is_own = take_own_answer(self, message->seq);
    bool is_refused =
        is_own && message->seq == self->start && message->kind_case == PB_SERVER_MESSAGE_KIND_ERROR;
    bool is_welcome = is_reply_with(message, PB_REPLY_RESULT_WELCOME);
    bool has_joined = is_reply_with(message, PB_REPLY_RESULT_JOINED);
    if (is_welcome)
        self->unanswered.count = 0;
    if (is_refused || is_welcome || has_joined || !self->world->view.joined)
        drop_predictor(self);

    fault ignored; // As a spectator, or on an older server, it goes on without.
    if (has_joined && self->hooks.create)
        start(self, &ignored);
    else if (self->predictor)
        feed(self, encoded);
    return !is_own || is_refused;
}

static bool add_spawn(prediction *self, uint32_t id, detent_bytes description, fault *why) {
    arena memory = {0};
    pb_body_info *info =
        message_decode(&pb_body_info_descriptor, description.data, description.size, &memory);
    bool is_sound = info && info->body && (!info->vehicle || info->vehicle->wheels);
    if (is_sound) {
        info->id = id;
        overlay_add_spawn(&self->picture, info, self->now);
    }
    arena_free(&memory);
    return is_sound || fault_local(why, DETENT_ERROR_BAD_RESPONSE, "the predictor did not describe the body");
}

uint32_t prediction_spawn(prediction *self, const pb_spawn_prefab *request, fault *why) {
    if (!self->predictor)
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "the client is not predicting");
    detent_bytes description = {0};
    detent_error error = {.path = "", .message = ""};
    uint32_t id = self->hooks.spawn(self->predictor, encode(self, &request->base), time_now(self),
                                    &description, &error);
    if (id == 0)
        return fault_set(why, (pb_error_code)error.code, error.path, "%s", error.message);
    return add_spawn(self, id, description, why) ? id : 0;
}

void prediction_show(prediction *self, pose_history *history) {
    if (!self->predictor)
        return;
    double now = time_now(self);
    overlay_end_frame(&self->picture, history, self->world);
    overlay_begin_frame(&self->picture, self->hooks.show(self->predictor, now), now);
}
