#include "tls.h"

#include "detent.h"

#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <string.h>

enum { READ_ROOM = 4096 }; // bytes

// Leaves the thread's queue of errors empty, as the caller's own use of OpenSSL expects.
static const char *take_error(void) {
    unsigned long error = ERR_get_error();
    ERR_clear_error();
    if (ERR_SYSTEM_ERROR(error))
        return strerror(ERR_GET_REASON(error));
    if (ERR_GET_LIB(error) == ERR_LIB_SSL && ERR_GET_REASON(error) == SSL_R_WRONG_VERSION_NUMBER)
        return "the server does not speak TLS";
    const char *reason = ERR_reason_error_string(error);
    return reason ? reason : "OpenSSL gave no reason";
}

tls_trust *tls_trust_load(const char *ca_file, fault *why) {
    ERR_clear_error();
    SSL_CTX *trust = SSL_CTX_new(TLS_client_method());
    if (!trust || !SSL_CTX_set_min_proto_version(trust, TLS1_2_VERSION) ||
        !(ca_file ? SSL_CTX_load_verify_file(trust, ca_file) : SSL_CTX_set_default_verify_paths(trust))) {
        fault_invalid(why, "", "cannot load the certificates in %s: %s",
                      ca_file ? ca_file : "the system's store", take_error());
        SSL_CTX_free(trust);
        return NULL;
    }
    SSL_CTX_set_verify(trust, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_options(trust, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(trust, SSL_MODE_RELEASE_BUFFERS);
    return trust;
}

static void collect(const tls *self, buffer *wire) {
    BIO *outgoing = SSL_get_wbio(self->ssl);
    size_t waiting = BIO_ctrl_pending(outgoing), size;
    if (waiting > 0 && BIO_read_ex(outgoing, buffer_reserve(wire, waiting), waiting, &size))
        wire->size += size;
}

// An IP address is matched as one, and may not be sent as the server's name.
static bool demand_name(SSL *ssl, const char *name) {
    SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), name) ||
           (SSL_set1_host(ssl, name) && SSL_set_tlsext_host_name(ssl, (char *)name));
}

bool tls_start(tls *self, tls_trust *trust, const char *name, buffer *wire, fault *why) {
    ERR_clear_error();
    SSL *ssl = SSL_new(trust);
    *self = (tls){.ssl = ssl, .name = name};
    if (ssl)
        SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    if (!ssl || !SSL_get_rbio(ssl) || !SSL_get_wbio(ssl) || !demand_name(ssl, name) ||
        SSL_get_error(ssl, SSL_connect(ssl)) != SSL_ERROR_WANT_READ)
        return fault_local(why, DETENT_ERROR_TLS, "cannot start TLS with %s: %s", name, take_error());
    collect(self, wire);
    return true;
}

void tls_send(tls *self, buffer *plain, buffer *wire) {
    if (!self->ready || plain->size == 0)
        return;
    // Writing to memory fails only on a session that has ended, which reading finds out.
    if (!SSL_write_ex(self->ssl, plain->data, plain->size, &(size_t){0}))
        ERR_clear_error();
    plain->size = 0;
    collect(self, wire);
}

static bool explain_failure(const tls *self, fault *why) {
    const char *reason = take_error();
    long verdict = SSL_get_verify_result(self->ssl);
    if (self->ready)
        return fault_local(why, DETENT_ERROR_DISCONNECTED, "lost the TLS session with %s: %s", self->name,
                           reason);
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH)
        return fault_local(why, DETENT_ERROR_TLS, "the server's certificate is not for %s", self->name);
    if (verdict != X509_V_OK)
        return fault_local(why, DETENT_ERROR_TLS, "the certificate of %s is not trusted: %s", self->name,
                           X509_verify_cert_error_string(verdict));
    return fault_local(why, DETENT_ERROR_TLS, "the TLS handshake with %s failed: %s", self->name, reason);
}

bool tls_receive(tls *self, const uint8_t *bytes, size_t size, buffer *plain, buffer *wire, fault *why) {
    ERR_clear_error();
    if (!BIO_write_ex(SSL_get_rbio(self->ssl), bytes, size, &(size_t){0}))
        return explain_failure(self, why);
    for (size_t taken; SSL_read_ex(self->ssl, buffer_reserve(plain, READ_ROOM), READ_ROOM, &taken);)
        plain->size += taken;
    int status = SSL_get_error(self->ssl, 0);
    self->ready |= SSL_is_init_finished(self->ssl);
    collect(self, wire);
    // After the server's close_notify, the socket's own end follows.
    return status == SSL_ERROR_WANT_READ || status == SSL_ERROR_ZERO_RETURN || explain_failure(self, why);
}

void tls_finish(tls *self, buffer *wire) {
    if (self->ready && SSL_shutdown(self->ssl) < 0)
        ERR_clear_error();
    collect(self, wire);
}
