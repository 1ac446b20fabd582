#include "report_files.h"

#include "markup.h"
#include "report.h"

#include <errno.h>
#include <string.h>

enum { HTML, JUNIT, SAVE };

exit_status report_files_open(report_files *self, const arguments *args) {
    *self = (report_files){.paths = {[HTML] = args->html, [JUNIT] = args->junit, [SAVE] = args->save}};
    for (size_t i = 0; i < REPORT_FILE_COUNT; i++) {
        const char *path = self->paths[i];
        for (size_t earlier = 0; path && earlier < i; earlier++) {
            if (self->paths[earlier] && strcmp(self->paths[earlier], path) == 0) {
                complain("cannot write two reports to %s", path);
                return EXIT_USAGE;
            }
        }
        if (path && !(self->streams[i] = strcmp(path, "-") == 0 ? stdout : fopen(path, "w"))) {
            complain("cannot write %s: %s", path, strerror(errno));
            return EXIT_USAGE;
        }
    }
    return EXIT_OK;
}

void report_files_write(const report_files *self, const summary *figures, const verdicts *judged) {
    if (self->streams[HTML])
        markup_write_html(self->streams[HTML], figures, judged);
    if (self->streams[JUNIT])
        markup_write_junit(self->streams[JUNIT], figures, judged);
    for (size_t i = 0; self->streams[SAVE] && i < figures->run_count; i++)
        run_record_write(&figures->runs[i], self->streams[SAVE]);
}

exit_status report_files_publish(const report_files *self, const summary *figures, const verdicts *judged,
                                 const arguments *args) {
    report_files_write(self, figures, judged);
    bool prints = true;
    for (size_t i = 0; i < REPORT_FILE_COUNT; i++)
        prints &= self->streams[i] != stdout;
    if (prints && args->given.json)
        json_map_print(stdout, report_json(figures, judged));
    else if (prints)
        report_print(figures);
    fflush(stdout);

    exit_status status = EXIT_OK;
    for (const verdict *each = judged->items; each < judged->items + judged->count; each++) {
        if (!each->passed)
            status = complain("failed %s: %s", each->option, each->reason.text);
    }
    return status;
}

exit_status report_files_close(report_files *self, exit_status status) {
    for (size_t i = 0; i < REPORT_FILE_COUNT; i++) {
        FILE *stream = self->streams[i];
        if (!stream || stream == stdout)
            continue;
        bool failed = ferror(stream);
        if (fclose(stream) != 0 || failed)
            status = complain("cannot write %s: %s", self->paths[i], strerror(errno));
    }
    return status;
}
