// TLS, as a transport on top of another.

#pragma once

#include "transport.h"

typedef struct ssl_ctx_st tls_identity;

// Reads a certificate chain and its key, in PEM. Returns NULL and the fault.
tls_identity *tls_identity_load(const char *certificate_path, const char *key_path, fault *why);

// Connections that use it keep it alive. It may be null.
void tls_identity_release(tls_identity *identity);

transport *tls_accept(tls_identity *identity);
