#include "client.h"

#include "build.h"
#include "json_map.h"
#include "local_fault.h"
#include "message.h"
#include "raw.h"

#include <float.h>
#include <string.h>

enum { MAX_DECODED_SIZE = 1 << 30 }; // bytes

void *client_fail(detent_client *client, const fault *why) {
    translate_error(&client->last_error, why);
    return NULL;
}

static void note_closing(detent_client *client) {
    if (client->link.closed)
        client_fail(client, &client->link.reason);
}

detent_client *detent_connect(const detent_options *options) {
    detent_client *client = alloc(sizeof *client);
    client->session = (detent_session){.server_version = alloc_string(""), .address = ""};
    client->memory.limit = MAX_DECODED_SIZE;
    mirror_init(&client->world);
    inbox_init(&client->kept);
    client_fail(client, &(fault){.message = "no error"});
    connection_open(&client->link, options && options->address ? options->address : DETENT_DEFAULT_ADDRESS,
                    &client->session);

    pb_hello hello = PB_HELLO_INIT;
    hello.protocol_version = PROTOCOL_VERSION;
    if (options && options->token)
        hello.token = (char *)options->token;
    raw_send(client, RAW_REQUEST(HELLO, .hello = &hello), NULL);
    return client;
}

void detent_close(detent_client *client) {
    if (!client)
        return;
    if (client->may_be_joined) // Otherwise the server would keep the seat for its grace period.
        detent_leave(client);
    connection_free(&client->link);
    mirror_free(&client->world);
    inbox_free(&client->kept);
    arena_free(&client->memory);
    free((void *)client->session.server_version);
    translate_free(&client->translated);
    free(client->json);
    free(client);
}

detent_request raw_send(detent_client *client, pb_client_message *message, const detent_route *route) {
    if (route && route->world && !message->world[0])
        message->world = (char *)route->world;
    if (route && message->at_tick == 0)
        message->at_tick = route->at_tick;
    message->seq = client->last_request == UINT32_MAX ? DETENT_HELLO + 1 : client->last_request + 1;

    fault why;
    if (!connection_send(&client->link, &message->base, &why)) {
        client_fail(client, &why);
        return 0;
    }
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_LEAVE) {
        client->last_leave = message->seq;
        client->may_be_joined = false;
    }
    client->may_be_joined |= message->request_case == PB_CLIENT_MESSAGE_REQUEST_JOIN;
    note_closing(client);
    return client->last_request = message->seq;
}

static bool absorb_reply(detent_client *client, const pb_reply *reply, fault *why) {
    if (reply->result_case == PB_REPLY_RESULT_WELCOME) {
        free((void *)client->session.server_version);
        client->session.server_version = alloc_string(reply->welcome->server_version);
        client->session.client_id = reply->welcome->client_id;
        client->session.address = client->link.address;
    } else if (reply->result_case == PB_REPLY_RESULT_JOINED) {
        if (!reply->joined->world)
            return local_fault(why, DETENT_ERROR_BAD_RESPONSE, "the reply to a join names no world");
        mirror_join(&client->world, reply->joined->world, reply->joined->seat);
    }
    return true;
}

// Returns false if the message ends the connection.
static bool absorb(detent_client *client, pb_server_message *message, fault *why) {
    detent_world *world = &client->world.view;
    switch (message->kind_case) {
    case PB_SERVER_MESSAGE_KIND_SNAPSHOT:
        return mirror_apply(&client->world, message->snapshot, why);
    case PB_SERVER_MESSAGE_KIND_TELEMETRY:
        return mirror_apply_telemetry(&client->world, message->telemetry, why);
    case PB_SERVER_MESSAGE_KIND_REPLY:
        if (message->seq == client->last_leave)
            world->joined = false;
        return absorb_reply(client, message->reply, why);
    case PB_SERVER_MESSAGE_KIND_EVENT:
        if (message->event->kind_case == PB_EVENT_KIND_WORLD_DESTROYED &&
            strcmp(message->event->world, world->name) == 0)
            world->joined = false;
        return true;
    case PB_SERVER_MESSAGE_KIND_HEARTBEAT:
        connection_send(&client->link, &RAW_REQUEST(HEARTBEAT, .heartbeat = NEW(heartbeat))->base, why);
        return true;
    case PB_SERVER_MESSAGE_KIND_GOODBYE:
        fault_from_error(why, message->goodbye);
        return false;
    default:
        return true;
    }
}

static bool decode(detent_client *client, const uint8_t *bytes, size_t size, fault *why) {
    arena_reset(&client->memory);
    client->decoded = message_decode(&pb_server_message_descriptor, bytes, size, &client->memory);
    return client->decoded ||
           local_fault(why, DETENT_ERROR_BAD_RESPONSE, "%s sent something that is not a Detent message",
                       client->link.address);
}

const detent_message *client_receive(detent_client *client, double deadline) {
    while (connection_receive(&client->link, deadline, &client->encoded)) {
        fault why;
        if (!decode(client, client->encoded.payload, client->encoded.payload_size, &why) ||
            !absorb(client, client->decoded, &why))
            connection_close(&client->link, &why);
        else if (translate(&client->translated, client->decoded, client->session.client_id))
            return &client->translated.view;
    }
    client->decoded = NULL;
    note_closing(client);
    return NULL;
}

const detent_message *client_reread(detent_client *client, letter *item) {
    fault why;
    bool decoded = decode(client, item->bytes, item->size, &why);
    free(item);
    return decoded ? translate(&client->translated, client->decoded, client->session.client_id)
                   : client_fail(client, &why);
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
    return !client->link.closed;
}

int detent_fd(const detent_client *client) {
    return client->link.fd;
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
