#include "command_line.h"
#include "help.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static exit_status run(const char *const words[], job *work) {
    const verb *action;
    fault why;
    if (!command_line_read(words, &action, &work->args, &why)) {
        complain("%s", fault_describe(&why).text);
        help_print_usage(stderr, action);
        fprintf(stderr, "Try \"detent %s%s--help\".\n", action ? action->name : "", action ? " " : "");
        return EXIT_USAGE;
    }
    if (work->args.given[OPT_HELP]) {
        help_print(action);
        return EXIT_OK;
    }
    if (work->args.given[OPT_VERSION]) {
        puts("detent " DETENT_VERSION);
        return EXIT_OK;
    }
    if (action->load && !action->load(&work->source, work->args.source, &why)) {
        complain("%s", document_describe(&work->source.file, work->source.file.start, &why).text);
        return EXIT_USAGE;
    }
    exit_status status = action->offline ? EXIT_OK : job_connect(work);
    return status == EXIT_OK ? action->run(work) : status;
}

int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN);
    job work = {0};
    exit_status status = run((const char *const *)argv + (argc > 0), &work);

    // A reader that has seen enough, such as `head`, is no failure.
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        status = complain("cannot write the output: %s", strerror(errno));
    detent_close(work.client);
    free((void *)work.args.names.items);
    script_free(&work.source);
    return (int)status;
}
