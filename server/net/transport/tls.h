// TLS as a filter of bytes. It knows nothing of sockets or loops, so it moves with its connection.

#pragma once

#include "buffer.h"
#include "fault.h"

typedef struct ssl_ctx_st tls_identity;
typedef struct ssl_st tls;

// Reads a certificate chain and its key, in PEM. Returns NULL and the fault.
tls_identity *tls_identity_load(const char *certificate_path, const char *key_path, fault *why);

// Connections that use it keep it alive. It may be null.
void tls_identity_release(tls_identity *identity);

tls *tls_accept(tls_identity *identity);
void tls_free(tls *self); // which may be null

typedef enum { TLS_OPEN, TLS_ENDED, TLS_FAILED } tls_status;

// Takes bytes from the peer. Appends what they say to `plain`, and what must go back to `sealed`.
tls_status tls_receive(tls *self, const uint8_t *bytes, size_t size, buffer *plain, buffer *sealed);

// Until the handshake is done there is no way to say anything, and these drop what they are given.
void tls_send(tls *self, const uint8_t *bytes, size_t size, buffer *sealed);
void tls_finish(tls *self, buffer *sealed);
