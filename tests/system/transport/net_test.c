// Orders of events that a server meets only under load, arranged here directly.

#include "alloc.h"
#include "certificates.h"
#include "check.h"
#include "inbox.h"
#include "tcp.h"
#include "tls.h"
#include "websocket.h"
#include "ws.h"

#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    task task;
    int place, *done;
} slow_task;

static void take_a_whole_turn(task *work) {
    slow_task *self = CONTAINER_OF(work, slow_task, task);
    assert_int_equal((*self->done)++, self->place);
    uv_sleep(2);
}

static void posted_tasks_keep_their_order_and_give_way_to_the_rest_of_the_loop(void **state) {
    (void)state;
    loop home = {0};
    assert_int_equal(loop_init(&home), 0);
    int done = 0;
    slow_task tasks[4];
    for (int i = 0; i < 4; i++)
        tasks[i] = (slow_task){{.run = take_a_whole_turn}, i, &done};
    for (int i = 0; i < 3; i++)
        loop_post(&home, &tasks[i].task);
    uv_run(&home.uv, UV_RUN_NOWAIT);
    assert_int_equal(done, 1);
    loop_post(&home, &tasks[3].task);
    for (int turn = 2; turn <= 4; turn++) {
        uv_run(&home.uv, UV_RUN_NOWAIT);
        assert_int_equal(done, turn);
    }
    loop_close(&home);
}

// Returns the peer's end. The loop is not run while the connection is open, so it needs no callbacks.
static int open_pair(loop *home, conn *link) {
    int ends[2];
    assert_int_equal(loop_init(home), 0);
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
    conn_init(link, tcp_accept(ends[0]), NULL);
    conn_attach(link, home);
    return ends[1];
}

static void what_was_sent_during_a_move_is_in_the_output_on_arrival(void **state) {
    (void)state;
    loop home = {0};
    conn link;
    int peer = open_pair(&home, &link);
    inbox *mail = inbox_create(1);
    pb_server_message message = PB_SERVER_MESSAGE_INIT;
    inbox_send(mail, &message.base);
    inbox_set_destination(mail, &link);
    assert_true(conn_unsent(&link) > 0);
    inbox_close(mail);
    conn_close(&link);
    close(peer);
    loop_close(&home);
}

// The pong has to wait for the end of a message that will never be sent.
static void a_ping_and_a_bad_record_in_the_middle_of_a_message_end_the_connection(void **state) {
    (void)state;
    certificates files = certificates_create("IP:127.0.0.1", 1);
    fault why;
    tls_identity *identity = tls_identity_load(files.certificate.path, files.key.path, &why);
    loop home = {0};
    conn link;
    int peer = open_pair(&home, &link);
    conn_push(&link, tls_accept(identity));
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    SSL *client = SSL_new(context);
    SSL_set_fd(client, peer);
    while (SSL_connect(client) != 1) {
        conn_receive(&link);
        conn_flush(&link);
    }
    conn_receive(&link);
    conn_push(&link, websocket_accept());

    const size_t size = 4 << 20;
    buffer *out = conn_output(&link), ping = {0};
    frame_append_varint(out, size);
    memset(buffer_reserve(out, size), 0, size);
    out->size += size;
    conn_flush(&link);
    assert_true(link.blocked);
    for (char bytes[4096]; read(peer, bytes, sizeof bytes) > 0;)
        continue;
    link.blocked = false; // as when the socket has drained, and the connection has yet to have its turn

    ws_append(&ping, WS_FINAL | WS_PING, NULL, 0);
    SSL_write(client, ping.data, (int)ping.size);
    assert_int_equal(write(peer, "not a record", 12), 12);
    conn_receive(&link);
    assert_true(link.broken);

    buffer_free(&ping);
    SSL_free(client);
    SSL_CTX_free(context);
    conn_close(&link);
    close(peer);
    loop_close(&home);
    tls_identity_release(identity);
    certificates_remove(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(posted_tasks_keep_their_order_and_give_way_to_the_rest_of_the_loop),
        cmocka_unit_test(what_was_sent_during_a_move_is_in_the_output_on_arrival),
        cmocka_unit_test(a_ping_and_a_bad_record_in_the_middle_of_a_message_end_the_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
