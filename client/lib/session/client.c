#include "client.h"

#include "capabilities.h"
#include "json_map.h"
#include "text.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MAX_DECODED_SIZE = 1 << 30, DEFAULT_KEPT_SIZE = 1 << 20 };            // bytes
enum { DEFAULT_CONNECT_TIMEOUT = 10000, DEFAULT_RECONNECT_TIMEOUT = 60000 }; // ms

void *raw_fail(detent_client *client, const fault *why) {
    translate_error(&client->last_error, why);
    return NULL;
}

static double seconds_of(int timeout_ms, int default_ms) {
    return timeout_ms < 0 ? INFINITY : (timeout_ms ? timeout_ms : default_ms) / 1e3;
}

bool raw_read_sized(void *known, size_t known_size, const void *given, fault *why) {
    if (!given)
        return true;
    size_t size = *(const size_t *)given;
    if (size < sizeof size)
        return fault_invalid(why, "size", "must be the size of the struct, got %zu", size);
    for (size_t i = known_size; i < size; i++) {
        if (((const uint8_t *)given)[i] != 0)
            return fault_set(why, PB_ERROR_CODE_UNSUPPORTED, "", "an option needs a later libdetent than %s",
                             DETENT_VERSION);
    }
    memcpy(known, given, size < known_size ? size : known_size);
    return true;
}

static detent_client *create(const detent_options *options, const detent_extra_options *given,
                             tls_trust *trust, wrapper outer) {
    detent_client *client = alloc(sizeof *client);
    session *self = &client->session;
    double connect_timeout = seconds_of(options->connect_timeout_ms, DEFAULT_CONNECT_TIMEOUT);
    *self = (session){.view = {.server_version = "", .address = "", .world = ""},
                      .link = {.fd = -1, .closed = true}};
    client->reconnect =
        (reconnect){.session = self,
                    .world = &client->world,
                    .wanted = options->reconnect,
                    .timeout = seconds_of(options->reconnect_timeout_ms, DEFAULT_RECONNECT_TIMEOUT),
                    .connect_timeout = connect_timeout,
                    .stage = RECONNECT_CONNECTED};
    client->memory.limit = MAX_DECODED_SIZE;
    self->syncs_clock = options->sync_clock || options->interpolate;
    client->interpolates = options->interpolate;
    detent_set_token(client, options->token);
    mirror_init(&client->world);
    mirror_init(&client->state);
    client->world.keeps_gone = options->interpolate;
    client->shown_tick = INFINITY;
    pose_history_init(&client->history);
    shown_state_init(&client->shown);
    prediction_init(&client->prediction, self, &client->world);

    detent_extra_options extra = {0};
    if (raw_read_sized(&extra, sizeof extra, given, &self->link.reason) &&
        endpoint_find(&self->server, options, trust, &self->link.reason)) {
        self->server.wrapper = outer;
        session_connect(self, connect_timeout);
    }
    client->unshown.limit = client->kept.limit =
        extra.max_kept_size ? extra.max_kept_size : DEFAULT_KEPT_SIZE;
    raw_fail(client, self->link.closed ? &self->link.reason : &(fault){.message = "no error"});
    return client;
}

detent_client *detent_connect(const detent_options *options) {
    return detent_connect_with(options, NULL);
}

detent_client *detent_connect_with(const detent_options *options, const detent_extra_options *extra) {
    return create(options ? options : &(detent_options){0}, extra, NULL, (wrapper){0});
}

detent_client *raw_connect_wrapped(const detent_options *options, const wrapper *outer) {
    return create(options, NULL, NULL, *outer);
}

detent_client *raw_connect_like(const detent_client *model, const detent_options *changes) {
    const endpoint *server = &model->session.server;
    detent_options options = {.address = changes->address ? changes->address : model->session.link.address,
                              .token = changes->token ? changes->token : model->session.token,
                              .connect_timeout_ms = -1,
                              .interpolate = changes->interpolate,
                              .tls_name = server->trust ? server->name : NULL};
    detent_client *client = create(&options, NULL, server->trust, server->wrapper);
    if (model->session.welcome) // It need not wait for its own to know the server's capabilities.
        client->session.welcome = message_clone(&model->session.welcome->base);
    return client;
}

void detent_set_token(detent_client *client, const char *token) {
    free(client->session.token);
    client->session.token = alloc_string(token ? token : "");
}

void detent_close(detent_client *client) {
    if (!client)
        return;
    if (client->session.may_be_joined) // Otherwise the server would keep the seat for its grace period.
        raw_ask(client, NULL, PB_NEW(leave));
    session_free(&client->session);
    reconnect_free(&client->reconnect);
    mirror_free(&client->world);
    mirror_free(&client->state);
    pose_history_clear(&client->history);
    playback_free(&client->playback);
    shown_state_clear(&client->shown);
    inbox_free(&client->unshown);
    prediction_free(&client->prediction);
    inbox_free(&client->kept);
    arena_free(&client->memory);
    arena_free(&client->translated.memory);
    free(client->opened);
    free(client->json);
    free(client->tag);
    free(client);
}

void detent_set_tag(detent_client *client, const char *tag) {
    free(client->tag);
    client->tag = tag ? alloc_string(tag) : NULL;
}

static void note_buttons(detent_client *client, const pb_client_message *message) {
    const detent_world *world = &client->world.view;
    pb_input *input = message->request_case == PB_CLIENT_MESSAGE_REQUEST_INPUT ? message->input : NULL;
    bool is_for_joined = world->joined && (!message->world[0] || strcmp(message->world, world->name) == 0);
    if (!input || !input->has_buttons_case || !is_for_joined)
        return;
    if (!input->has_seen_tick_case)
        PB_SET(input, seen_tick, fmin(client->shown_tick, (double)world->tick));
    sticky_requests_hold(&client->reconnect.sticky, input, &client->world);
}

detent_request raw_send(detent_client *client, pb_client_message *message, const detent_route *route) {
    if (route && route->world && !message->world[0])
        message->world = (char *)route->world;
    if (route && message->at_tick == 0)
        message->at_tick = route->at_tick;
    if (client->tag && message->at_tick != 0 && !(message->tag && message->tag[0]))
        message->tag = client->tag;
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_JOIN)
        session_choose_encoding(&client->session, message->join);
    note_buttons(client, message);
    if (detent_is_reconnecting(client)) {
        client_fail(client, DETENT_ERROR_RECONNECTING, "not sent: reconnecting to %s",
                    client->session.server.address);
        return 0;
    }
    prediction_stamp(&client->prediction, message);
    fault why;
    detent_request request = session_send(&client->session, message, &why);
    if (!request || client->session.link.closed)
        raw_fail(client, request ? &client->session.link.reason : &why);
    if (request) {
        reconnect_note_request(&client->reconnect, message);
        prediction_note_sent(&client->prediction, message);
    }
    return request;
}

detent_request raw_ask(detent_client *client, const detent_route *route, void *request) {
    const ProtobufCFieldDescriptor *field = message_request_field(((ProtobufCMessage *)request)->descriptor);
    pb_client_message *message = PB_NEW(client_message, .world = "", .request_case = field->id);
    memcpy((char *)message + field->offset, &request, sizeof request);
    return raw_send(client, message, route);
}

bool detent_end_turn(detent_client *client, const char *world, uint64_t id, const char *failure) {
    if (id == 0)
        return true;
    if (detent_is_reconnecting(client))
        return client_fail(client, DETENT_ERROR_RECONNECTING, "the turn ended with its connection");
    char words[sizeof(fault)]; // The server quotes less than this, and would refuse what is not UTF-8.
    snprintf(words, sizeof words, "%s", failure ? failure : "");
    text_make_printable(words);
    pb_client_message *message =
        RAW_REQUEST(END_TURN, .end_turn = PB_NEW(end_turn, .id = id, .failure = words));
    message->world = world ? (char *)world : "";
    fault why;
    return connection_send(&client->session.link, &message->base, &why) || raw_fail(client, &why);
}

const pb_welcome *raw_welcome(const detent_client *client) {
    static const pb_welcome empty = PB_WELCOME_INIT;
    return client->session.welcome ? client->session.welcome : &empty;
}

const pb_server_message *raw_received(const detent_client *client) {
    return client->decoded;
}

static const pb_reply *reply_with(const detent_client *client, unsigned result) {
    const pb_server_message *last = client->decoded;
    bool fits = last && last->kind_case == PB_SERVER_MESSAGE_KIND_REPLY && last->reply->result_case == result;
    return fits ? last->reply : NULL;
}

const char *detent_message_warning(const detent_client *client, size_t index) {
    const pb_reply *reply = reply_with(client, PB_REPLY_RESULT_CREATED);
    return reply && index < reply->created->n_warnings ? reply->created->warnings[index] : NULL;
}

const char *detent_message_fault(const detent_client *client, detent_ids *bodies) {
    const pb_reply *reply = reply_with(client, PB_REPLY_RESULT_JOINED);
    const pb_world_faulted *faulted = reply ? reply->joined->fault : NULL;
    if (faulted && bodies)
        *bodies = (detent_ids){faulted->bodies, faulted->n_bodies};
    return faulted ? faulted->message : NULL;
}

uint32_t detent_message_cancelled(const detent_client *client) {
    const pb_reply *reply = reply_with(client, PB_REPLY_RESULT_CANCELLED);
    return reply ? reply->cancelled : 0;
}

const detent_world *detent_message_state(const detent_client *client) {
    return reply_with(client, PB_REPLY_RESULT_STATE) ? &client->state.view : NULL;
}

detent_properties detent_message_properties(const detent_client *client, uint32_t body) {
    const pb_reply *reply = reply_with(client, PB_REPLY_RESULT_STATE);
    return reply ? property_table_list(&client->state.properties, body) : (detent_properties){0};
}

const detent_button_event *detent_message_button(const detent_client *client) {
    return client->decoded ? client->translated.button : NULL;
}

const detent_character_event *detent_message_character_event(const detent_client *client) {
    return client->decoded ? client->translated.character_event : NULL;
}

const detent_touch *detent_message_touch(const detent_client *client) {
    return client->decoded ? client->translated.touch : NULL;
}

const detent_turn *detent_message_turn(const detent_client *client) {
    return client->decoded ? client->translated.turn : NULL;
}

const char *detent_message_json(detent_client *client) {
    if (!client->decoded)
        return NULL;
    json_t *json = json_map_write(&client->decoded->base);
    free(client->json);
    client->json = json_dumps(json, JSON_REAL_PRECISION(DBL_DIG));
    json_decref(json);
    return client->json;
}

const detent_error *detent_last_error(const detent_client *client) {
    return &client->last_error.view;
}

bool detent_is_open(const detent_client *client) {
    return !client->session.link.closed || client->reconnect.armed;
}

bool detent_is_reconnecting(const detent_client *client) {
    return client->reconnect.armed && client->reconnect.stage < RECONNECT_SUBSCRIBING;
}

int detent_fd(const detent_client *client) {
    return client->session.link.closed && client->reconnect.armed ? -1 : client->session.link.fd;
}

bool detent_wants_write(const detent_client *client) {
    return !client->session.link.closed && client->session.link.out.size > 0;
}

const detent_session *detent_session_of(const detent_client *client) {
    return &client->session.view;
}

bool detent_has_capability(const detent_client *client, const char *name) {
    return client->session.welcome && capabilities_include(client->session.welcome, name);
}
