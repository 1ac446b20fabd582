#include "client.h"

#include "json_map.h"
#include "local_fault.h"
#include "monotonic.h"
#include "raw.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MAX_DECODED_SIZE = 1 << 30, MAX_KEPT_SIZE = 1 << 20 };                // bytes
enum { DEFAULT_CONNECT_TIMEOUT = 10000, DEFAULT_RECONNECT_TIMEOUT = 60000 }; // ms

void *client_fail(detent_client *client, const fault *why) {
    translate_error(&client->last_error, why);
    return NULL;
}

detent_request client_dial(detent_client *client, double timeout) {
    connection_open(&client->link, &client->server, &client->session);
    pulse_start(&client->beat, timeout, monotonic_now());
    pb_hello hello = PB_HELLO_INIT;
    hello.protocol_version = PROTOCOL_VERSION;
    hello.token = client->token;
    return client_send(client, RAW_REQUEST(HELLO, .hello = &hello));
}

static double seconds_of(int timeout_ms, int default_ms) {
    return timeout_ms < 0 ? INFINITY : (timeout_ms ? timeout_ms : default_ms) / 1e3;
}

static detent_client *create(const detent_options *options, tls_trust *trust) {
    detent_client *client = alloc(sizeof *client);
    client->session =
        (detent_session){.server_version = alloc_string(""), .address = "", .world = alloc_string("")};
    client->memory.limit = MAX_DECODED_SIZE;
    client->connect_timeout = seconds_of(options->connect_timeout_ms, DEFAULT_CONNECT_TIMEOUT);
    client->syncs_clock = options->sync_clock || options->interpolate;
    client->interpolates = options->interpolate;
    detent_set_token(client, options->token);
    recovery_init(&client->comeback, options->reconnect,
                  seconds_of(options->reconnect_timeout_ms, DEFAULT_RECONNECT_TIMEOUT));
    mirror_init(&client->world);
    history_init(&client->past);
    inbox_init(&client->kept, MAX_KEPT_SIZE);
    client_fail(client, &(fault){.message = "no error"});

    client->link = (connection){.fd = -1, .closed = true};
    if (endpoint_find(&client->server, options, trust, &client->link.reason))
        client_dial(client, client->connect_timeout);
    else
        client_fail(client, &client->link.reason);
    return client;
}

detent_client *detent_connect(const detent_options *options) {
    return create(options ? options : &(detent_options){0}, NULL);
}

detent_client *raw_connect_like(const detent_client *model) {
    detent_options options = {.address = model->link.address,
                              .token = model->token,
                              .connect_timeout_ms = -1,
                              .tls_name = model->server.trust ? model->server.name : NULL};
    return create(&options, model->server.trust);
}

void detent_set_token(detent_client *client, const char *token) {
    free(client->token);
    client->token = alloc_string(token ? token : "");
}

void detent_close(detent_client *client) {
    if (!client)
        return;
    if (client->may_be_joined) // Otherwise the server would keep the seat for its grace period.
        detent_leave(client);
    connection_free(&client->link);
    endpoint_free(&client->server);
    recovery_free(&client->comeback);
    mirror_free(&client->world);
    history_clear(&client->past);
    playback_free(&client->timeline);
    inbox_free(&client->kept);
    arena_free(&client->memory);
    translate_free(&client->translated);
    free((void *)client->session.server_version);
    free((void *)client->session.world);
    free(client->token);
    free(client->opened);
    free(client->json);
    free(client);
}

// A frame that is too large for the server costs the connection. A checkpoint cannot be split, so it is left
// to the server's --max-frame.
static bool check_size(const pb_client_message *message, fault *why) {
    bool loads = message->request_case == PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD &&
                 message->create_world->source_case == PB_CREATE_WORLD_SOURCE_CHECKPOINT;
    size_t size = protobuf_c_message_get_packed_size(&message->base),
           most = loads ? FRAME_MAX_LOAD : FRAME_MAX_REQUEST;
    return size <= most || local_fault(why, DETENT_ERROR_FRAME_TOO_LARGE,
                                       "the request takes %zu bytes; the most is %zu", size, most);
}

detent_request client_send(detent_client *client, pb_client_message *message) {
    message->seq = client->last_request == UINT32_MAX ? DETENT_HELLO + 1 : client->last_request + 1;
    fault why;
    if (!check_size(message, &why) || !connection_send(&client->link, &message->base, &why)) {
        client_fail(client, &why);
        return 0;
    }
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_LEAVE) {
        client->last_leave = message->seq;
        client->may_be_joined = false;
    }
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_STEP)
        client->beat.step = message->seq;
    client->may_be_joined |= message->request_case == PB_CLIENT_MESSAGE_REQUEST_JOIN;
    if (client->link.closed)
        client_fail(client, &client->link.reason);
    client->comeback.made_since_loss += message->seq - client->last_request;
    return client->last_request = message->seq;
}

detent_request raw_send(detent_client *client, pb_client_message *message, const detent_route *route) {
    if (detent_is_reconnecting(client)) {
        fault why;
        local_fault(&why, DETENT_ERROR_RECONNECTING, "not sent: reconnecting to %s", client->server.address);
        client_fail(client, &why);
        return 0;
    }
    if (route && route->world && !message->world[0])
        message->world = (char *)route->world;
    if (route && message->at_tick == 0)
        message->at_tick = route->at_tick;
    detent_request request = client_send(client, message);
    if (request)
        recovery_note_request(&client->comeback, message);
    return request;
}

detent_request client_send_to(detent_client *client, const char *world, pb_client_message *message) {
    return raw_send(client, message, &(detent_route){.world = world});
}

const pb_server_message *raw_received(const detent_client *client) {
    return client->decoded;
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
    return !client->link.closed || client->comeback.armed;
}

bool detent_is_reconnecting(const detent_client *client) {
    return client->comeback.armed && client->comeback.stage < RECOVERY_SUBSCRIBING;
}

int detent_fd(const detent_client *client) {
    return client->link.closed && client->comeback.armed ? -1 : client->link.fd;
}

bool detent_wants_write(const detent_client *client) {
    return !client->link.closed && client->link.out.size > 0;
}

const detent_session *detent_session_of(const detent_client *client) {
    return &client->session;
}

const detent_world *detent_world_of(const detent_client *client) {
    return &client->world.view;
}

const detent_body *detent_body_by_id(const detent_client *client, uint32_t id) {
    return roster_find(&client->world.bodies, id);
}

const detent_body *detent_body_by_name(const detent_client *client, const char *name) {
    const detent_world *world = &client->world.view;
    for (size_t i = 0; name[0] && i < world->body_count; i++) {
        if (strcmp(world->bodies[i].name, name) == 0)
            return &world->bodies[i];
    }
    return NULL;
}
