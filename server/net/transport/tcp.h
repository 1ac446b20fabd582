// TCP, as the lowest transport of a connection.

#pragma once

#include "transport.h"

// Takes ownership of a connected socket that does not block.
transport *tcp_accept(int fd);
