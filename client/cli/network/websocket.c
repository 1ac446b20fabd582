#include "websocket.h"

#include "base64.h"
#include "format.h"
#include "frame.h"
#include "raw.h"
#include "wrapper.h"

#include <openssl/rand.h>
#include <openssl/sha.h>
#include <string.h>
#include <wslay/wslay.h>

enum { MAX_HEAD = 16 << 10, NONCE_SIZE = 16 }; // bytes

typedef struct {
    bool secure;
    text_line host; // with its port, if it has one
    const char *path;
} url_parts;

typedef struct {
    const char *url;
    wslay_event_context_ptr wslay;
    buffer proof; // that the server must give, with a NUL; empty once it has
    bool got_text;

    // For wslay's callbacks, during a call.
    const buffer *came;
    size_t taken;
    buffer *frames, *lower;
} websocket;

// Returns false for an address of another kind.
static bool split_url(const char *url, url_parts *parts) {
    parts->secure = strncmp(url, "wss://", strlen("wss://")) == 0;
    if (!parts->secure && strncmp(url, "ws://", strlen("ws://")) != 0)
        return false;
    const char *host = strchr(url, '/') + 2;
    int length = (int)strcspn(host, "/");
    parts->host = format_line("%.*s", length, host);
    parts->path = host[length] && host[length + 1] ? host + length : "/ws";
    return true;
}

static ssize_t supply(wslay_event_context_ptr wslay, uint8_t *into, size_t room, int flags, void *state) {
    (void)flags;
    websocket *self = state;
    size_t unread = self->came->size - self->taken, size = unread < room ? unread : room;
    if (size == 0) {
        wslay_event_set_error(wslay, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(into, self->came->data + self->taken, size);
    self->taken += size;
    return (ssize_t)size;
}

static ssize_t collect(wslay_event_context_ptr wslay, const uint8_t *bytes, size_t size, int flags,
                       void *state) {
    (void)wslay, (void)flags;
    buffer_append(((websocket *)state)->lower, bytes, size);
    return (ssize_t)size;
}

static int make_mask(wslay_event_context_ptr wslay, uint8_t *mask, size_t size, void *state) {
    (void)wslay, (void)state;
    return RAND_bytes(mask, (int)size) == 1 ? 0 : -1;
}

static void on_message(wslay_event_context_ptr wslay, const struct wslay_event_on_msg_recv_arg *message,
                       void *state) {
    (void)wslay;
    websocket *self = state;
    self->got_text |= message->opcode == WSLAY_TEXT_FRAME;
    if (message->opcode != WSLAY_BINARY_FRAME)
        return;
    frame_append_varint(self->frames, message->msg_length);
    buffer_append(self->frames, message->msg, message->msg_length);
}

static void ask_to_upgrade(websocket *self, buffer *lower) {
    uint8_t nonce[NONCE_SIZE] = {0}, digest[SHA_DIGEST_LENGTH];
    RAND_bytes(nonce, sizeof nonce);
    buffer key = {0};
    base64_encode(&key, nonce, sizeof nonce);
    url_parts url = {0};
    split_url(self->url, &url);
    buffer_print(lower,
                 "GET %s HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                 "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %.*s\r\n\r\n",
                 format_line("%s", url.path).text, url.host.text, (int)key.size, (const char *)key.data);
    buffer_append_text(&key, "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"); // from RFC 6455
    base64_encode(&self->proof, SHA1(key.data, key.size, digest), sizeof digest);
    buffer_append(&self->proof, "", 1);
    buffer_free(&key);
}

static void *websocket_open(const char *url, buffer *lower) {
    static const struct wslay_event_callbacks callbacks = {.recv_callback = supply,
                                                           .send_callback = collect,
                                                           .genmask_callback = make_mask,
                                                           .on_msg_recv_callback = on_message};
    websocket *self = alloc(sizeof *self);
    self->url = url;
    if (wslay_event_context_client_init(&self->wslay, &callbacks, self) != 0)
        abort(); // out of memory
    wslay_event_config_set_max_recv_msg_length(self->wslay, FRAME_MAX_RESPONSE);
    ask_to_upgrade(self, lower);
    return self;
}

static bool is_upgraded(const websocket *self) {
    return self->proof.size == 0;
}

// Also sends the answers to pings and to a closing.
static void websocket_send(void *state, buffer *frames, buffer *lower) {
    websocket *self = state;
    if (!is_upgraded(self))
        return;
    frame next;
    for (size_t done = 0; done < frames->size; done += next.size) {
        frame_parse(frames->data + done, frames->size - done, FRAME_MAX_LOAD, &next);
        wslay_event_queue_msg(self->wslay,
                              &(struct wslay_event_msg){WSLAY_BINARY_FRAME, next.payload, next.payload_size});
    }
    frames->size = 0;
    self->lower = lower;
    wslay_event_send(self->wslay);
}

// Consumes the head of the server's response, once that is whole.
static bool read_response(websocket *self, buffer *came, fault *why) {
    *buffer_reserve(came, 1) = '\0';
    char *head = (char *)came->data, *end = strstr(head, "\r\n\r\n");
    bool is_http = strncmp(head, "HTTP/1.", came->size < 7 ? came->size : 7) == 0;
    if (!is_http || (!end && came->size > MAX_HEAD))
        return fault_local(why, DETENT_ERROR_BAD_RESPONSE, "%s did not answer in HTTP", self->url);
    if (!end)
        return true;
    *end = '\0';
    const char *status = head + strcspn(head, " "), *body = end + strlen("\r\n\r\n");
    if (strncmp(status, " 101", 4) != 0) // Detent explains itself in a line of text.
        return fault_local(why, DETENT_ERROR_BAD_RESPONSE, "%s refused the WebSocket with%.*s. %.*s",
                           self->url, (int)strcspn(status, "\r"), status, (int)strcspn(body, "<\r\n"), body);
    if (!strstr(head, (const char *)self->proof.data))
        return fault_local(why, DETENT_ERROR_BAD_RESPONSE, "%s gave the wrong Sec-WebSocket-Accept",
                           self->url);
    buffer_free(&self->proof);
    buffer_consume(came, (size_t)(body - head));
    return true;
}

// A closing is no failure: the goodbye before it has yet to be read, and the socket's own end follows.
static bool websocket_receive(void *state, buffer *came, buffer *frames, fault *why) {
    websocket *self = state;
    if (!is_upgraded(self) && !read_response(self, came, why))
        return false;
    if (!is_upgraded(self))
        return true;
    self->came = came;
    self->taken = 0;
    self->frames = frames;
    bool in_order = wslay_event_recv(self->wslay) == 0 && !self->got_text &&
                    (wslay_event_want_read(self->wslay) || wslay_event_get_close_received(self->wslay));
    came->size = 0;
    return in_order || fault_local(why, DETENT_ERROR_BAD_RESPONSE,
                                   "%s sent something that is not a binary WebSocket message", self->url);
}

static void websocket_finish(void *state) {
    wslay_event_queue_close(((websocket *)state)->wslay, WSLAY_CODE_NORMAL_CLOSURE, NULL, 0);
}

static void websocket_destroy(void *state) {
    websocket *self = state;
    wslay_event_context_free(self->wslay);
    buffer_free(&self->proof);
    free(self);
}

detent_client *websocket_or_tcp_connect(detent_options options) {
    static const wrapper_type type = {websocket_open, websocket_send, websocket_receive, websocket_finish,
                                      websocket_destroy};
    wrapper outer = {&type, options.address};
    url_parts url;
    if (!split_url(outer.url, &url))
        return detent_connect(&options);
    const char *colon = strrchr(url.host.text, ':');
    bool has_port = colon && !strchr(colon, ']');
    text_line address = format_line("%s%s", url.host.text, has_port ? "" : url.secure ? ":443" : ":80");
    options.address = address.text;
    options.tls |= url.secure;
    return raw_connect_wrapped(&options, &outer);
}
