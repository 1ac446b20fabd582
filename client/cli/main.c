#include "command_line.h"
#include "help.h"
#include "streams.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

static exit_status run(const char *const words[], context *ctx) {
    const verb *action;
    fault why;
    if (!command_line_read(words, &action, &ctx->args, &why)) {
        complain("%s", fault_describe(&why).text);
        help_print_usage(stderr, action);
        fprintf(stderr, "Try \"detent %s%s--help\".\n", action ? action->name : "", action ? " " : "");
        return EXIT_USAGE;
    }
    if (ctx->args.given.help) {
        help_print(action);
        return EXIT_OK;
    }
    if (ctx->args.given.version) {
        puts("detent " DETENT_VERSION);
        return EXIT_OK;
    }
    if (action->load && !action->load(&ctx->source, ctx->args.source, &why)) {
        complain("%s", document_describe(&ctx->source.file, ctx->source.file.start, &why).text);
        return EXIT_USAGE;
    }
    exit_status status = action->offline ? EXIT_OK : context_connect(ctx);
    if (status != EXIT_OK)
        return status;
    if (action->run)
        return action->run(ctx);
    detent_request request = action->send ? action->send(ctx->client, &ctx->args)
                                          : action->send_body(ctx->client, ctx->args.body, &ctx->args.route);
    return context_finish_command(ctx, request, NULL);
}

// Bots and the relay hold sockets by the thousand.
static void raise_descriptor_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

int main(int argc, char **argv) {
    streams_reserve();
    raise_descriptor_limit();
    signal(SIGPIPE, SIG_IGN);
    setlocale(LC_CTYPE, "C.UTF-8"); // Names are UTF-8, whatever the user's locale is.
    context ctx = {0};
    exit_status status = run((const char *const *)argv + (argc > 0), &ctx);

    // A reader that has seen enough, such as `head`, is no failure.
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        status = complain("cannot write the output: %s", strerror(errno));
    detent_close(ctx.client);
    buffer_free(&ctx.secret);
    arguments_free(&ctx.args);
    request_file_free(&ctx.source);
    return (int)status;
}
