// A bad network in front of a test's server.

#pragma once

#include "check.h"
#include "relay.h"

// Clients connect to relay_address(). End it with relay_stop().
static inline relay *test_relay_start(const char *server, network_conditions conditions) {
    fault why;
    relay *network = relay_start(&(relay_options){.server = server, .conditions = conditions}, &why);
    require(network, "%s", why.message);
    return network;
}
