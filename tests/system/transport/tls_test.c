// The server's side of TLS: what goes over it, and a new certificate.

#include "certificates.h"
#include "test_client.h"
#include "test_server.h"
#include "ws.h"

#include <fcntl.h>
#include <openssl/ssl.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

typedef struct {
    certificates files;
    server_process server;
} tls_server;

static void start(tls_server *self) {
    self->files = certificates_create("IP:127.0.0.1", 1);
    server_process_start(&self->server, ARGS("--tls-cert", self->files.certificate.path, "--tls-key",
                                             self->files.key.path, "--scene", "arena"));
}

static detent_client *try_connect(const tls_server *self, const certificates *trusted) {
    detent_client *client = detent_connect(&(detent_options){
        .address = self->server.address, .tls = true, .tls_ca_file = trusted->authority.path});
    if (detent_wait(client, DETENT_HELLO, PATIENCE_MS))
        return client;
    detent_close(client);
    return NULL;
}

static void swap(const scratch *a, const scratch *b) {
    assert_int_equal(renameat2(AT_FDCWD, a->path, AT_FDCWD, b->path, RENAME_EXCHANGE), 0);
}

static void sighup_takes_a_new_certificate_keeps_a_good_one_and_drops_nobody(void **state) {
    (void)state;
    tls_server test;
    start(&test);
    certificates next = certificates_create("IP:127.0.0.1", 1);
    detent_client *veteran = try_connect(&test, &test.files), *newcomer;
    reply_to(veteran, detent_join(veteran, "arena", NULL));
    assert_null(try_connect(&test, &next));

    swap(&next.certificate, &test.files.certificate); // but not yet its key
    child_signal(&test.server.process, SIGHUP);
    child_await_error(&test.server.process, "keeping the certificate that is in use");
    assert_non_null(newcomer = try_connect(&test, &test.files));
    detent_close(newcomer);

    swap(&next.key, &test.files.key);
    child_signal(&test.server.process, SIGHUP);
    for (time_t began = time(NULL); !(newcomer = try_connect(&test, &next));)
        require(time(NULL) - began < PATIENCE_MS / 1000, "the old certificate is still in use");
    reply_to(veteran, detent_ping(veteran, NULL));
    detent_close(veteran);
    detent_close(newcomer);

    server_process_stop(&test.server);
    certificates_remove(&test.files);
    certificates_remove(&next);
}

// Sends the bytes, and returns whether the answer comes to hold `wanted`.
static bool answers(const tls_server *self, bool secure, const void *bytes, size_t size, const char *wanted) {
    wire link;
    wire_open(&link, self->server.port, 0);
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    BIO *stream = BIO_new_socket(link.fd, BIO_NOCLOSE);
    if (secure)
        stream = BIO_push(BIO_new_ssl(context, 1), stream);
    assert_int_equal(BIO_write(stream, bytes, (int)size), size);
    bool found = false;
    for (int got; !found && (got = BIO_read(stream, buffer_reserve(&link.in, 4096), 4096)) > 0;) {
        link.in.size += (size_t)got;
        found = memmem(link.in.data, link.in.size, wanted, strlen(wanted)) != NULL;
    }
    BIO_free_all(stream);
    SSL_CTX_free(context);
    wire_close(&link);
    return found;
}

static void http_and_websocket_go_over_it_and_only_the_health_check_goes_without(void **state) {
    (void)state;
    signal(SIGPIPE, SIG_IGN);
    tls_server test;
    start(&test);
    buffer session = {0};
    buffer_append(&session, WS_REQUEST, strlen(WS_REQUEST));
    ws_append(&session, WS_FINAL | WS_BINARY, "\x22\x02\x08\x01", 4); // hello
    ws_append(&session, WS_FINAL | WS_BINARY,
              "\x12\x05"
              "arena"
              "\x9a\x01\x00",
              10); // join
    const char page[] = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
               health[] = "GET /healthz HTTP/1.1\r\n\r\n";
    assert_true(answers(&test, true, session.data, session.size, "crate84"));
    assert_true(answers(&test, true, page, strlen(page), "</html>"));
    assert_true(answers(&test, false, session.data, session.size, "400 Bad Request"));
    assert_true(answers(&test, false, health, strlen(health), "200 OK"));
    assert_true(answers(&test, false, "\x04\x22\x02\x08\x01", 5, "speaks only TLS"));
    buffer_free(&session);
    server_process_stop(&test.server);
    certificates_remove(&test.files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sighup_takes_a_new_certificate_keeps_a_good_one_and_drops_nobody),
        cmocka_unit_test(http_and_websocket_go_over_it_and_only_the_health_check_goes_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
