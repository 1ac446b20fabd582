#include "session.h"

#include "alloc.h"
#include "message.h"
#include "monotonic.h"

void session_init(session *self, double connect_timeout) {
    *self = (session){.view = {.server_version = "", .address = "", .world = ""},
                      .connect_timeout = connect_timeout,
                      .link = {.fd = -1, .closed = true}};
}

void session_free(session *self) {
    connection_free(&self->link);
    endpoint_free(&self->server);
    message_free(self->welcome);
    free(self->token);
}

detent_request session_connect(session *self, double timeout) {
    connection_free(&self->link);
    connection_open(&self->link, &self->server, &self->view);
    heartbeat_start(&self->heartbeat, timeout, monotonic_now());
    pb_hello *hello = PB_NEW(hello, .protocol_version = PROTOCOL_VERSION, .token = self->token);
    fault why;
    detent_request request = session_send(self, RAW_REQUEST(HELLO, .hello = hello), &why);
    if (!request)
        connection_close(&self->link, &why);
    return request;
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

detent_request session_send(session *self, pb_client_message *message, fault *why) {
    message->seq = self->last_request == UINT32_MAX ? DETENT_HELLO + 1 : self->last_request + 1;
    if (!check_size(message, why) || !connection_send(&self->link, &message->base, why))
        return 0;
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_LEAVE) {
        self->last_leave = message->seq;
        self->may_be_joined = false;
    }
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_STEP)
        self->heartbeat.step = message->seq;
    self->may_be_joined |= message->request_case == PB_CLIENT_MESSAGE_REQUEST_JOIN;
    self->numbers_used += message->seq - self->last_request;
    return self->last_request = message->seq;
}

void session_welcome(session *self, const pb_welcome *welcome) {
    message_free(self->welcome);
    self->welcome = message_clone(&welcome->base);
    self->view.server_version = self->welcome->server_version;
    self->view.world = self->welcome->world;
    self->view.client_id = welcome->client_id;
    self->view.address = self->link.address;
    self->view.role = (detent_role)welcome->role;
    self->view.idle_timeout = welcome->idle_timeout;
    heartbeat_welcome(&self->heartbeat, welcome->idle_timeout);
}
