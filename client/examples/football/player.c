// A bot that plays football in the world that its token names. See README.md.

#include "tactics.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMEOUT_MS = 10000 };

// A note can hold any bytes, and a terminal obeys some of them.
static void print_note(const detent_note *note) {
    for (size_t i = 0; i < note->size; i++)
        putchar(isprint((unsigned char)note->data[i]) ? note->data[i] : '?');
    putchar('\n');
}

// Returns whether it stayed until the referee closed the pitch.
static bool play(detent_client *client) {
    if (!detent_wait(client, DETENT_HELLO, TIMEOUT_MS))
        return false;
    detent_join_options options = {.take_seat = true};
    if (!detent_wait(client, detent_join(client, detent_session_of(client)->world, &options), TIMEOUT_MS))
        return false;

    bool kicked_off = false;
    uint64_t played = 0; // the tick. A paused world repeats it.
    for (const detent_message *message; (message = detent_poll(client, -1));) {
        if (message->kind == DETENT_MESSAGE_WORLD_DESTROYED)
            return true;
        if (message->kind == DETENT_MESSAGE_NOTE) {
            print_note(message->note);
            kicked_off = true;
        } else if (message->kind == DETENT_MESSAGE_SNAPSHOT && kicked_off && message->tick != played) {
            played = message->tick;
            tactics_play(client);
        }
    }
    return false;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: DETENT_TOKEN=JWT football_player HOST:PORT\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    detent_options options = {.address = argv[1], .token = getenv("DETENT_TOKEN"), .reconnect = true};
    detent_client *client = detent_connect(&options);
    bool done = play(client);
    if (!done)
        fprintf(stderr, "player: %s\n", detent_last_error(client)->text);
    detent_close(client);
    return done ? 0 : 1;
}
