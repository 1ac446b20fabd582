// Certificates and keys, made afresh for a test, in PEM files.

#pragma once

#include "scratch.h"

typedef struct {
    scratch authority; // the certificate that signed the server's
    scratch certificate, key;
} certificates;

// `names` is as in "DNS:localhost,IP:127.0.0.1". The server's certificate ends `days` from now.
certificates certificates_create(const char *names, int days);
void certificates_remove(const certificates *files);
