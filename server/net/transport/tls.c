#include "tls.h"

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

tls *tls_accept(tls_identity *identity) {
    SSL *self = SSL_new(identity);
    BIO *in = BIO_new(BIO_s_mem()), *out = BIO_new(BIO_s_mem());
    if (!self || !in || !out)
        abort(); // out of memory
    SSL_set_bio(self, in, out);
    SSL_set_accept_state(self);
    return self;
}

void tls_free(tls *self) {
    SSL_free(self);
}

static void collect(tls *self, buffer *sealed) {
    size_t pending = BIO_ctrl_pending(SSL_get_wbio(self)), size = 0;
    if (pending > 0)
        BIO_read_ex(SSL_get_wbio(self), buffer_reserve(sealed, pending), pending, &size);
    sealed->size += size;
}

tls_status tls_receive(tls *self, const uint8_t *bytes, size_t size, buffer *plain, buffer *sealed) {
    ERR_clear_error();
    BIO_write(SSL_get_rbio(self), bytes, (int)size);
    uint8_t record[RECORD_SIZE];
    int result;
    while ((result = SSL_read(self, record, sizeof record)) > 0)
        buffer_append(plain, record, (size_t)result);
    int error = SSL_get_error(self, result);
    collect(self, sealed);
    return error == SSL_ERROR_WANT_READ ? TLS_OPEN : error == SSL_ERROR_ZERO_RETURN ? TLS_ENDED : TLS_FAILED;
}

void tls_send(tls *self, const uint8_t *bytes, size_t size, buffer *sealed) {
    if (size > 0 && SSL_is_init_finished(self))
        SSL_write(self, bytes, (int)size);
    collect(self, sealed);
}

void tls_finish(tls *self, buffer *sealed) {
    if (SSL_is_init_finished(self))
        SSL_shutdown(self);
    collect(self, sealed);
}
