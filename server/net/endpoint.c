#include "endpoint.h"

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

bool endpoint_resolve(const char *text, endpoint *where, fault *why) {
    const char *colon = strrchr(text, ':');
    const char *port = colon ? colon + 1 : "";
    if (!colon || colon == text || !*port || port[strspn(port, "0123456789")] ||
        strtoul(port, NULL, 10) > UINT16_MAX)
        return fault_invalid(why, "", "must be HOST:PORT with a port of 0 to 65535, got \"%s\"", text);

    int bracket = text[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * bracket, text + bracket);
    struct addrinfo *found;
    int error = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error)
        return fault_invalid(why, "", "cannot resolve \"%s\": %s", host, gai_strerror(error));

    // A name with both kinds of address means the IPv4 one, which is where clients look by default.
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *other = found->ai_next; other && chosen->ai_family != AF_INET;
         other = other->ai_next)
        chosen = other->ai_family == AF_INET ? other : chosen;
    *where = (endpoint){0};
    memcpy(where, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

bool endpoint_is_loopback(const endpoint *where) {
    if (where->any.sa_family == AF_INET)
        return ntohl(where->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return IN6_IS_ADDR_LOOPBACK(&where->v6.sin6_addr);
}

bool endpoint_is_private(const endpoint *where) {
    if (endpoint_is_loopback(where))
        return true;
    if (where->any.sa_family == AF_INET6)
        return (where->v6.sin6_addr.s6_addr[0] & 0xfe) == 0xfc; // RFC 4193
    const uint8_t *part = (const uint8_t *)&where->v4.sin_addr; // RFC 1918
    return part[0] == 10 || (part[0] == 172 && (part[1] & 0xf0) == 16) || (part[0] == 192 && part[1] == 168);
}

endpoint endpoint_network(const endpoint *where) {
    enum { PREFIX_BYTES = 8 };
    const struct in6_addr *v6 = &where->v6.sin6_addr;
    endpoint network = {.v6 = {.sin6_family = AF_INET}};
    if (where->any.sa_family != AF_INET6) {
        network.v4.sin_addr = where->v4.sin_addr;
    } else if (IN6_IS_ADDR_V4MAPPED(v6)) {
        network.v4.sin_addr.s_addr = v6->s6_addr32[3];
    } else {
        network.v6.sin6_family = AF_INET6;
        memcpy(&network.v6.sin6_addr, v6, IN6_IS_ADDR_LOOPBACK(v6) ? sizeof *v6 : PREFIX_BYTES);
    }
    return network;
}

endpoint_text endpoint_describe(const endpoint *where) {
    char host[INET6_ADDRSTRLEN];
    uv_ip_name(&where->any, host, sizeof host);
    endpoint_text result;
    if (where->any.sa_family == AF_INET)
        snprintf(result.text, sizeof result.text, "%s:%u", host, ntohs(where->v4.sin_port));
    else
        snprintf(result.text, sizeof result.text, "[%s]:%u", host, ntohs(where->v6.sin6_port));
    return result;
}
