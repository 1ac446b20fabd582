#include "bad_clients.h"

#include <sys/socket.h>

static void flood(wire *client) {
    for (int i = 0; i < 12000; i++)
        wire_queue(client, "'input': {}");
    send(client->fd, client->out.data, client->out.size, MSG_NOSIGNAL | MSG_DONTWAIT);
}

void bad_clients_add(test_server *test, int kind, const char *subject) {
    if (kind == 0) { // half open: part of a frame, and then nothing
        wire_write(test_server_open(test, 0), "\x20\x08", 2);
    } else if (kind == 1) {
        flood(test_server_play(test, subject, "arena", "'asPlayer': true"));
    } else if (kind == 2) { // a reader that stalls with replies piling up
        wire *client = test_server_open(test, 2048);
        wire_queue(client, "'hello': {'protocolVersion': 1, 'token': '%s'}",
                   token_for("spectator", subject, "arena").text);
        wire_queue(client, "'join': {}");
        for (int i = 0; i < 400; i++)
            wire_queue(client, "'query': {'circle': {'radius': 99}}");
        wire_send(client, "'ping': {}");
    } else if (kind == 3) {
        wire_close(
            test_server_play(test, subject, "arena", "'asPlayer': true, 'interest': {'byteBudget': 2000}"));
    } else {
        wire_send(test_server_open(test, 0), "'hello': {'protocolVersion': 1, 'token': 'a.b.c'}");
    }
}
