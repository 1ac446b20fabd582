#include "progress.h"

#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REFRESH_RATE = 2 }; // Hz

void progress_start(progress *self, const char *activity, size_t bots, const bot_stats *counts, double now) {
    *self = (progress){.activity = isatty(STDERR_FILENO) ? activity : NULL,
                       .bots = bots,
                       .started = now,
                       .shown = now,
                       .before = *counts};
}

static double recent_p99(histogram times, const histogram *before) {
    histogram_subtract(&times, before);
    return format_percentile_ms(&times, 0.99);
}

// A line that wraps cannot be rewritten.
static int room(void) {
    struct winsize window;
    return (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80) - 1;
}

void progress_update(progress *self, const bot_stats *counts, size_t playing, double now) {
    if (!self->activity || now < self->shown + 1.0 / REFRESH_RATE)
        return;
    char line[256];
    snprintf(line, sizeof line,
             "%s %.0f s: %zu/%zu bots, %" PRIu64 " errors, p99 latency %.0f ms, gap %.0f ms, %.0f kB/s",
             self->activity, now - self->started, playing, self->bots, counts->failures.total,
             recent_p99(counts->latency, &self->before.latency), recent_p99(counts->gaps, &self->before.gaps),
             (double)(counts->bytes_read - self->before.bytes_read) / 1e3 / (now - self->shown));
    console_erase_progress();
    fprintf(stderr, "%.*s", room(), line);
    self->shown = now;
    self->before = *counts;
}
