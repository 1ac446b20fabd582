#include "endpoint.h"

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static const char tls_scheme[] = "tls://";

static bool split_address(const char *address, char host[256], char port[6]) {
    int end = 0;
    if (sscanf(address, "[%255[^]]]:%5[0-9]%n", host, port, &end) != 2 &&
        sscanf(address, "%255[^:[]:%5[0-9]%n", host, port, &end) != 2)
        return false;
    long number = strtol(port, NULL, 10);
    return address[end] == '\0' && number >= 1 && number <= UINT16_MAX;
}

bool endpoint_find(endpoint *server, const detent_options *options, tls_trust *trust, fault *why) {
    const char *given = options->address ? options->address : DETENT_DEFAULT_ADDRESS;
    bool has_scheme = strncmp(given, tls_scheme, strlen(tls_scheme)) == 0;
    const char *address = has_scheme ? given + strlen(tls_scheme) : given;
    *server = (endpoint){0};
    char host[256], port[6];
    if (!split_address(address, host, port))
        return fault_invalid(why, "",
                             "the address must be HOST:PORT or tls://HOST:PORT, as in " DETENT_DEFAULT_ADDRESS
                             ", got \"%s\"",
                             given);
    snprintf(server->address, sizeof server->address, "%s", address);

    // OpenSSL takes an empty name to mean that any will do.
    const char *name = options->tls_name ? options->tls_name : host;
    if (!name[0] || snprintf(server->name, sizeof server->name, "%s", name) >= (int)sizeof server->name)
        return fault_invalid(why, "", "the TLS name must be 1 to %zu bytes long", sizeof server->name - 1);
    if (trust)
        SSL_CTX_up_ref(trust);
    if (trust || has_scheme || options->tls || options->tls_ca_file || options->tls_name) {
        server->trust = trust ? trust : tls_trust_load(options->tls_ca_file, why);
        if (!server->trust)
            return false;
    }

    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int error = getaddrinfo(host, port, &hints, &server->candidates);
    return !error ||
           fault_local(why, DETENT_ERROR_UNREACHABLE, "cannot find %s: %s", host, gai_strerror(error));
}

void endpoint_free(endpoint *server) {
    if (server->candidates)
        freeaddrinfo(server->candidates);
    SSL_CTX_free(server->trust);
}
