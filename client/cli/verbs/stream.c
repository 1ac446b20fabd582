#include "stream.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CURSOR_HOME "\033[H"
#define END_SCREEN "\033[J"

enum { OUTPUT_BUFFER_SIZE = 4 << 20 };

// Output is buffered a whole frame at a time and the terminal's modes are never changed, so there is
// nothing to finish or restore.
static void quit(int signal_number) {
    (void)signal_number;
    _exit(EXIT_OK);
}

void stream_start(stream *self, context *ctx, uint32_t most_frames) {
    static char output_buffer[OUTPUT_BUFFER_SIZE]; // Only stdio touches it, until the program ends.
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    signal(SIGINT, quit);
    signal(SIGTERM, quit);
    *self = (stream){.ctx = ctx, .most = most_frames};
}

bool stream_has_room(const stream *self) {
    return !ferror(stdout) && (self->most == 0 || self->shown < self->most);
}

static bool wants_more(const stream *self) {
    return (detent_world_of(self->ctx->client)->joined || self->subscriptions > 0) && stream_has_room(self);
}

const detent_message *stream_next(stream *self) {
    while (self->status == EXIT_OK && wants_more(self)) {
        const detent_message *message = detent_poll(self->ctx->client, 0);
        if (message && message->kind != DETENT_MESSAGE_REFUSAL)
            return message;
        if (message)
            self->status = complain("%s", message->error->text);
        else if (!detent_is_open(self->ctx->client))
            self->status = context_fail(self->ctx);
        else if (context_sleep(self->ctx, (struct pollfd){.fd = STDOUT_FILENO}))
            break; // The reader has gone, which a paused world would give no write to find out.
    }
    return NULL;
}

console_size stream_start_text(stream *self) {
    self->on_screen = isatty(STDOUT_FILENO);
    if (!self->on_screen)
        return CONSOLE_UNLIMITED;
    fputs(CURSOR_HOME, stdout);
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_row == 0 || window.ws_col == 0)
        window = (struct winsize){.ws_row = 24, .ws_col = 80};
    // Writing in the last column would wrap, and ending the last row would scroll.
    return (console_size){window.ws_row - 1, window.ws_col - 1, END_LINE};
}

void stream_end_frame(stream *self) {
    if (self->on_screen)
        fputs(END_SCREEN, stdout);
    self->shown++;
    fflush(stdout);
}
