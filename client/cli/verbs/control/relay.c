// A bad network between clients and a server.

#include "bad_network.h"
#include "verb.h"

#include <signal.h>

// Any answer will do, even a refusal: the clients bring their own tokens and do their own TLS.
static bool is_server_there(context *ctx) {
    context_dial(ctx);
    bool absent = !detent_wait(ctx->client, DETENT_HELLO, ctx->timeout_ms) &&
                  detent_last_error(ctx->client)->code == DETENT_ERROR_UNREACHABLE;
    if (absent)
        context_fail(ctx);
    detent_close(ctx->client);
    ctx->client = NULL;
    return !absent;
}

static void serve(const context *ctx, relay *network) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    const char *address = relay_address(network);
    if (!relay_is_on_loopback(network))
        complain("warning: whoever can reach %s can now reach the server, as if from this machine", address);
    context_print(ctx, json_pack("{ss}", "address", address), "listening on %s", address);
    fflush(stdout);
    for (int number; sigwait(&signals, &number) == 0 && number == SIGUSR1;) {
        relay_stall(network, RELAY_BOTH_WAYS, ctx->args.stall / 1e3);
        context_print(ctx, json_pack("{sf}", "stallMs", ctx->args.stall), "stalling for %g ms",
                      ctx->args.stall);
        fflush(stdout);
    }
}

static exit_status run_relay(context *ctx) {
    const arguments *args = &ctx->args;
    if (!is_server_there(ctx))
        return EXIT_FAILED;
    fault why;
    relay *network =
        relay_start(&(relay_options){.server = args->server,
                                     .listen = args->listen,
                                     .conditions = bad_network_conditions(args, args->network_seed)},
                    &why);
    if (!network) {
        complain("%s", why.message);
        return why.code == PB_ERROR_CODE_INVALID_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
    }
    serve(ctx, network);
    relay_stop(network);
    return EXIT_OK;
}

VERB(relay, "relay", "Put a bad network between clients and the server", .run = run_relay, .offline = true,
     .own_json = true, .uses = {TAKES(listen), BAD_NETWORK, TAKES(network_seed)},
     .details = "Clients and browsers connect to the address that it prints. Bytes are never lost or\n"
                "reordered. SIGUSR1 stalls every open connection once, both ways. Ctrl-C stops it.",
     .examples = "relay --delay 100 --jitter 10\n"
                 "relay --delay 250 --stall 500 --stall-every 10 --bandwidth 20000 --listen 127.0.0.1:0",
     .check = bad_network_check);
