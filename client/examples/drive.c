// Joins a world as a player, drives its body two metres to the right, and stops it.
//
//     cc drive.c -ldetent -o drive && ./drive 127.0.0.1:7420 arena

#include <detent.h>

#include <stdio.h>
#include <stdlib.h>

enum { TIMEOUT_MS = 10000 };

static bool drive(detent_client *client, const char *world_name) {
    // The blocking style: make a request and wait for its answer.
    detent_join_options player = {.take_seat = true};
    if (!detent_wait(client, detent_join(client, world_name, &player), TIMEOUT_MS))
        return false;
    const detent_world *world = detent_world_of(client);
    const detent_body *self = detent_body_by_id(client, world->seat);
    double goal = self->position.x + 2;

    // The game's style: send inputs, and poll to keep the mirror up to date.
    detent_target_velocity right = {.velocity = {4, 0}};
    detent_send_input(client, &(detent_input){.velocity = &right}, NULL);
    while (self && self->position.x < goal) {
        if (!detent_poll(client, TIMEOUT_MS))
            return false;
        self = detent_body_by_id(client, world->seat); // A poll can move the bodies in memory.
    }

    detent_target_velocity stop = {.body.id = world->seat};
    const detent_message *stopped =
        detent_wait_reached(client, detent_set_target_velocity(client, &stop, NULL), TIMEOUT_MS);
    if (!stopped || !detent_wait_tick(client, stopped->tick, TIMEOUT_MS))
        return false;
    self = detent_body_by_id(client, world->seat);
    if (self)
        printf("%s stopped at x = %.2f\n", self->name, self->position.x);
    return self != NULL;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: drive HOST:PORT WORLD\n", stderr);
        return 2;
    }
    detent_client *client =
        detent_connect(&(detent_options){.address = argv[1], .token = getenv("DETENT_TOKEN")});
    bool done = drive(client, argv[2]);
    if (!done)
        fprintf(stderr, "drive: %s\n", detent_last_error(client)->text);
    detent_close(client);
    return done ? 0 : 1;
}
