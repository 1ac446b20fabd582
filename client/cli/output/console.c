#include "console.h"

#include "text.h"

#include <sys/ioctl.h>
#include <unistd.h>

void console_print(FILE *out, const char *prefix, const char *format, va_list values) {
    char line[2048];
    vsnprintf(line, sizeof line, format, values);
    text_make_printable(line);
    fprintf(out, "%s%s\n", prefix, line);
}

exit_status complain(const char *format, ...) {
    va_list values;
    va_start(values, format);
    console_print(stderr, "detent: ", format, values);
    va_end(values);
    return EXIT_FAILED;
}

void console_erase_progress(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

void console_show_progress(const char *line) {
    struct winsize window;
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
    console_erase_progress();
    fprintf(stderr, "%.*s", columns - 1, line); // A line that wraps cannot be rewritten.
}
