#include "tls.h"

#include "alloc.h"
#include "conn.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <string.h>

enum { RECORD_SIZE = 16 << 10 };

// A server has nobody to ask for a passphrase.
static int no_passphrase(char *text, int size, int writing,
                         void *context) { // NOLINT(readability-non-const-parameter)
    (void)text, (void)size, (void)writing, (void)context;
    return -1;
}

static bool refuse(const char *what, const char *path, fault *why) {
    unsigned long error = ERR_peek_error();
    const char *reason =
        ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
    return fault_invalid(why, "", "cannot use %s as %s: %s", path, what, reason ? reason : "it is not one");
}

tls_identity *tls_identity_load(const char *certificate_path, const char *key_path, fault *why) {
    ERR_clear_error();
    SSL_CTX *identity = SSL_CTX_new(TLS_server_method());
    if (!identity)
        abort(); // out of memory
    SSL_CTX_set_min_proto_version(identity, TLS1_2_VERSION);
    // Renegotiation would let a client make a thread that ticks do a handshake's work.
    SSL_CTX_set_options(identity,
                        SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET | SSL_OP_CIPHER_SERVER_PREFERENCE);
    SSL_CTX_set_num_tickets(identity, 0);
    SSL_CTX_set_session_cache_mode(identity, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_mode(identity, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_default_passwd_cb(identity, no_passphrase);
    if ((SSL_CTX_use_certificate_chain_file(identity, certificate_path) == 1 ||
         refuse("a certificate in PEM", certificate_path, why)) &&
        ((SSL_CTX_use_PrivateKey_file(identity, key_path, SSL_FILETYPE_PEM) == 1 &&
          SSL_CTX_check_private_key(identity) == 1) ||
         refuse("the certificate's key, in PEM and with no passphrase", key_path, why)))
        return identity;
    SSL_CTX_free(identity);
    return NULL;
}

void tls_identity_release(tls_identity *identity) {
    SSL_CTX_free(identity);
}

typedef struct {
    transport base;
    SSL *ssl;
} tls;

static SSL *ssl_of(transport *base) {
    return ((tls *)base)->ssl;
}

static void collect(transport *base) {
    BIO *records = SSL_get_wbio(ssl_of(base));
    buffer *out = &base->lower->out.own;
    size_t pending = BIO_ctrl_pending(records), size = 0;
    if (pending > 0)
        BIO_read_ex(records, buffer_reserve(out, pending), pending, &size);
    out->size += size;
}

static void tls_receive(transport *base) {
    SSL *ssl = ssl_of(base);
    transport *lower = base->lower;
    conn *link = base->conn;
    ERR_clear_error();
    BIO_write(SSL_get_rbio(ssl), transport_input(lower), (int)transport_unread(lower));
    transport_consume(lower, transport_unread(lower));
    uint8_t record[RECORD_SIZE];
    int result;
    while ((result = SSL_read(ssl, record, sizeof record)) > 0)
        buffer_append(&base->in, record, (size_t)result);
    int error = SSL_get_error(ssl, result);
    collect(base);
    link->encrypted = true;
    link->ended |= error != SSL_ERROR_WANT_READ;
    if (error != SSL_ERROR_WANT_READ && error != SSL_ERROR_ZERO_RETURN) { // Only its alert can still be sent.
        if (!link->blocked)
            link->bottom->type->send(link->bottom);
        link->broken = true;
    }
}

// Until the handshake is done there is no way to say anything, and the bytes are dropped.
static void tls_encode(transport *base, const uint8_t *bytes, size_t size) {
    if (size > 0 && SSL_is_init_finished(ssl_of(base)))
        SSL_write(ssl_of(base), bytes, (int)size);
    collect(base);
}

static void tls_finish(transport *base, pb_error_code reason) {
    (void)reason;
    if (SSL_is_init_finished(ssl_of(base)))
        SSL_shutdown(ssl_of(base));
    collect(base);
}

static void tls_destroy(transport *base) {
    SSL_free(ssl_of(base));
    free(base);
}

transport *tls_accept(tls_identity *identity) {
    static const transport_type type = {
        .receive = tls_receive, .encode = tls_encode, .finish = tls_finish, .destroy = tls_destroy};
    tls *self = alloc(sizeof *self);
    *self = (tls){.base.type = &type, .ssl = SSL_new(identity)};
    BIO *in = BIO_new(BIO_s_mem()), *out = BIO_new(BIO_s_mem());
    if (!self->ssl || !in || !out)
        abort(); // out of memory
    SSL_set_bio(self->ssl, in, out);
    SSL_set_accept_state(self->ssl);
    return &self->base;
}
