// An address and a port.

#pragma once

#include "fault.h"

#include <netinet/in.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} endpoint;

// Takes "HOST:PORT", with an IPv6 address in brackets.
bool endpoint_resolve(const char *text, endpoint *where, fault *why);
bool endpoint_is_loopback(const endpoint *where);

// Whether it is loopback, or in a range that is set aside for private networks.
bool endpoint_is_private(const endpoint *where);

// What counts as one client's address: an IPv4 address, also when it is mapped into IPv6, or an IPv6 /64.
// Every other byte is zero.
endpoint endpoint_network(const endpoint *where);

typedef struct {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
} endpoint_text;

endpoint_text endpoint_describe(const endpoint *where);
