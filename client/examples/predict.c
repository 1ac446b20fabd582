// Joins a world as a player that predicts, runs to the right, and says how far the picture was ahead.
//
//     cc predict.c -ldetent-predict -ldetent -o predict && ./predict 127.0.0.1:7420 arena

#include <detent_predict.h>

#include <stdio.h>
#include <stdlib.h>

enum { TIMEOUT_MS = 10000, FRAME_MS = 16 };

// Takes in what has come. A game would wait for its screen, and poll with no timeout.
static bool wait_for_frame(detent_client *client) {
    for (const detent_message *message = detent_poll(client, FRAME_MS); message;
         message = detent_poll(client, 0)) {
        if (message->error) {
            fprintf(stderr, "predict: %s\n", message->error->text);
            exit(1);
        }
    }
    return detent_is_open(client);
}

static bool play(detent_client *client, const char *world_name) {
    detent_join_options player = {.take_seat = true};
    if (!detent_wait(client, detent_join(client, world_name, &player), TIMEOUT_MS) || !detent_predict(client))
        return false;

    // Nothing in this loop is special to prediction.
    const detent_world *world = detent_world_of(client);
    double goal = detent_body_by_id(client, world->seat)->position.x + 2;
    detent_target_velocity right = {.velocity = {4, 0}};
    while (wait_for_frame(client) && world->joined) {
        detent_send_input(client, &(detent_input){.velocity = &right}, NULL);
        double tick = detent_render_tick(client);
        detent_bodies shown = detent_shown_bodies(client, tick);
        for (size_t i = 0; i < shown.count; i++) {
            const detent_body *body = shown.items[i];
            detent_pose pose = detent_pose_at(client, body, tick); // Draw it here.
            if (body->id == world->seat && body->position.x >= goal) {
                printf("%s is drawn %+.2f m from the last snapshot\n", body->name,
                       pose.position.x - body->position.x);
                return true;
            }
        }
    }
    return false;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: predict HOST:PORT WORLD\n", stderr);
        return 2;
    }
    detent_options options = {.address = argv[1], .token = getenv("DETENT_TOKEN"), .interpolate = true};
    detent_client *client = detent_connect(&options);
    bool done = play(client, argv[2]);
    const detent_prediction_stats *stats = detent_read_prediction(client);
    if (!done)
        fprintf(stderr, "predict: %s\n", detent_last_error(client)->text);
    else if (stats)
        printf("round trip %.0f ms, error %.1f mm\n", stats->round_trip * 1e3, stats->error * 1e3);
    detent_close(client);
    return done ? 0 : 1;
}
