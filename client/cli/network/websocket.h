// Connects as a browser does.

#pragma once

#include "detent.h"

// As detent_connect, but the address may also be ws://HOST[:PORT][/PATH], or the same with wss://. It must
// then outlast the client.
detent_client *websocket_or_tcp_connect(detent_options options);
