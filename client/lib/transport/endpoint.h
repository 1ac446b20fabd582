// Where a server is, and what it must prove. Worked out once, so that reconnecting never blocks.

#pragma once

#include "detent.h"
#include "tls.h"
#include "wrapper.h"

typedef struct {
    char address[320]; // as given
    char name[256];    // that its certificate must have
    struct addrinfo *candidates;
    tls_trust *trust; // NULL for plain TCP
    wrapper wrapper;  // for the caller to set
} endpoint;

// Takes a share of `trust`, if it is given, in place of loading any. Free the endpoint whatever the result.
bool endpoint_find(endpoint *server, const detent_options *options, tls_trust *trust, fault *why);
void endpoint_free(endpoint *server);
