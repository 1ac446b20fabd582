// A native player that runs and stops by turns, and prints each frame as JSON. page.js has its twin.
// Usage: prediction_runner HOST:PORT WORLD SECONDS

#include <detent_predict.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FRAME_RATE = 60, FRAMES_TO_AN_INPUT = 15, SPEED = 4, TIMEOUT_MS = 10000, BILLION = 1000000000 };

// At the rate of the ticks, frames would keep one place between two of them, and a run would measure only
// that. So each stride's first frame is late by the golden section of a frame, which visits all places
// evenly.
static void await_frame(struct timespec *due, int frame) {
    double frames = frame % (2 * FRAMES_TO_AN_INPUT) ? 1 : 1.382;
    long nanoseconds = due->tv_nsec + (long)(frames * BILLION / FRAME_RATE);
    *due = (struct timespec){due->tv_sec + nanoseconds / BILLION, nanoseconds % BILLION};
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, due, NULL);
}

static void play_frame(detent_client *client, int frame, struct timespec time) {
    while (detent_poll(client, 0))
        continue;
    double tick = detent_render_tick(client);
    const detent_body *seat = detent_body_by_id(client, detent_world_of(client)->seat);
    const detent_prediction_stats *stats = detent_read_prediction(client);
    if (!seat || !stats)
        return;
    printf("{\"time\": %.4f, \"x\": %.6f, \"error\": %g, \"lead\": %g, \"starts\": %d}\n",
           (double)time.tv_sec + (double)time.tv_nsec / BILLION,
           detent_pose_at(client, seat, tick).position.x, stats->error, stats->lead,
           frame % (2 * FRAMES_TO_AN_INPUT) == 0);
    detent_target_velocity run = {.velocity.x = frame % (2 * FRAMES_TO_AN_INPUT) ? 0 : SPEED};
    if (frame % FRAMES_TO_AN_INPUT == 0)
        detent_send_input(client, &(detent_input){.velocity = &run}, NULL);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return EXIT_FAILURE;
    detent_client *client = detent_connect(&(detent_options){.address = argv[1], .interpolate = true});
    detent_join_options player = {.take_seat = true};
    bool plays =
        detent_wait(client, detent_join(client, argv[2], &player), TIMEOUT_MS) && detent_predict(client);
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    for (int frame = 0; plays && frame < FRAME_RATE * strtod(argv[3], NULL); frame++) {
        await_frame(&due, frame);
        play_frame(client, frame, due);
        plays = detent_is_open(client);
    }
    if (!plays)
        fprintf(stderr, "%s\n", detent_last_error(client)->text);
    detent_close(client);
    return plays ? EXIT_SUCCESS : EXIT_FAILURE;
}
