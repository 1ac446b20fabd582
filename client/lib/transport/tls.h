// The client's side of TLS, from one buffer to another. OpenSSL never sees the socket, so it cannot
// raise SIGPIPE. `wire` is always what is to be sent.

#pragma once

#include "buffer.h"
#include "fault.h"

#include <openssl/ssl.h>

// The authorities that may vouch for a server. Connections can share one.
typedef SSL_CTX tls_trust;

// Without a file, trusts the system's store. Returns NULL on failure.
tls_trust *tls_trust_load(const char *ca_file, fault *why);

typedef struct {
    SSL *ssl; // for SSL_free, even if starting fails
    const char *name;
    bool ready; // the handshake is over
} tls;

// Begins the handshake with a server that must prove this name or IP address, which must outlast `self`.
bool tls_start(tls *self, tls_trust *trust, const char *name, buffer *wire, fault *why);

// Empties `plain`, unless the server has yet to prove who it is.
void tls_send(tls *self, buffer *plain, buffer *wire);

// Appends all that can be decrypted to `plain`.
bool tls_receive(tls *self, const uint8_t *bytes, size_t size, buffer *plain, buffer *wire, fault *why);

// Says that nothing more will be sent.
void tls_finish(tls *self, buffer *wire);
