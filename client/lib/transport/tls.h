// The client's side of TLS, from one buffer to another. OpenSSL never sees the socket, so it cannot
// raise SIGPIPE. `wire` is always what is to be sent.

#pragma once

#include "buffer.h"
#include "fault.h"

// The authorities that may vouch for a server. Connections can share one.
typedef struct ssl_ctx_st tls_trust;

// Without a file, trusts the system's store. Returns NULL on failure.
tls_trust *tls_trust_load(const char *ca_file, fault *why);
tls_trust *tls_trust_retain(tls_trust *trust);
void tls_trust_release(tls_trust *trust); // which may be NULL

typedef struct tls tls;

// Begins the handshake with a server that must prove this name or IP address, which must outlast the result.
// Returns NULL on failure.
tls *tls_start(tls_trust *trust, const char *name, buffer *wire, fault *why);
void tls_free(tls *self); // which may be NULL

// Whether the handshake is over.
bool tls_is_ready(const tls *self);

// Empties `plain`, unless the server has yet to prove who it is.
void tls_send(tls *self, buffer *plain, buffer *wire);

// Appends all that can be decrypted to `plain`.
bool tls_receive(tls *self, const uint8_t *bytes, size_t size, buffer *plain, buffer *wire, fault *why);

// Says that nothing more will be sent.
void tls_finish(tls *self, buffer *wire);
