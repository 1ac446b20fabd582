#include "stream.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { OUTPUT_BUFFER_SIZE = 4 << 20 };

// Output is buffered a whole frame at a time and the terminal's modes are never changed, so there is
// nothing to finish or restore.
static void quit(int signal_number) {
    (void)signal_number;
    _exit(EXIT_OK);
}

void stream_start(stream *self, job *work) {
    static char output_buffer[OUTPUT_BUFFER_SIZE]; // Only stdio touches it, until the program ends.
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    signal(SIGINT, quit);
    signal(SIGTERM, quit);
    *self = (stream){.work = work};
}

bool stream_open(stream *self, job *work, const detent_join_options *options) {
    stream_start(self, work);
    return job_await(work, detent_join(work->client, work->args.route.world, options));
}

bool stream_has_room(const stream *self) {
    return !ferror(stdout) && (self->work->args.count == 0 || self->shown < self->work->args.count);
}

static bool wants_more(const stream *self) {
    return (detent_world_of(self->work->client)->joined || self->subscriptions > 0) && stream_has_room(self);
}

const detent_message *stream_next(stream *self) {
    while (self->status == EXIT_OK && wants_more(self)) {
        const detent_message *message = detent_poll(self->work->client, 0);
        if (message)
            return message;
        if (!detent_is_open(self->work->client))
            self->status = job_fail(self->work);
        else if (job_sleep(self->work, (struct pollfd){.fd = STDOUT_FILENO}))
            break; // The reader has gone, which a paused world would give no write to find out.
    }
    return NULL;
}

void stream_end_frame(stream *self) {
    self->shown++;
    fflush(stdout);
}

stream_screen stream_measure_screen(void) {
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_row == 0 || window.ws_col == 0)
        window = (struct winsize){.ws_row = 24, .ws_col = 80};
    // Writing in the last column would wrap, and ending the last row would scroll.
    return (stream_screen){.rows = window.ws_row - 1, .columns = window.ws_col - 1};
}
