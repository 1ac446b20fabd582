// detentd as a server.

#include "log.h"
#include "modes.h"
#include "scenes.h"
#include "secret.h"
#include "tunables.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WORKERS = 256, SOUND_SECRET_SIZE = 32 };

typedef struct {
    const char *source;
    sim *world; // until the server has it
} first_world;

typedef struct {
    server_options server;
    const char *address, *secret_path;
    bool insecure;
    tls_identity *tls; // until the server has it
    ARRAY(first_world) worlds;
} plan;

static bool read_origin(name_list *origins) {
    const char *host = strstr(optarg, "://"), *path = host ? strchr(host + 3, '/') : NULL;
    *ARRAY_PUSH(origins) = optarg;
    if ((host && host[3] && (!path || !path[1])) || strcmp(optarg, "*") == 0 || strcmp(optarg, "null") == 0)
        return true;
    options_refuse("--allow-origin must be as in https://game.example or http://localhost:5173, got \"%s\"",
                   optarg);
    return false;
}

static bool read_options(int argc, char **argv, plan *out) {
    struct option known[TUNABLES_COUNT + 10] = {
        [TUNABLES_COUNT] = {"listen", required_argument, NULL, 'l'},
        {"scene", required_argument, NULL, 's'},
        {"workers", required_argument, NULL, 'w'},
        {"insecure", no_argument, NULL, 'i'},
        {"secret-file", required_argument, NULL, 'S'},
        {"tls-cert", required_argument, NULL, 'c'},
        {"tls-key", required_argument, NULL, 'k'},
        {"allow-origin", required_argument, NULL, 'o'},
        {"allow-host", required_argument, NULL, 'h'},
    };
    tunables_list_options(known);
    tunables_set_defaults(&out->server);
    out->address = "127.0.0.1:7420";
    uint64_t workers = uv_available_parallelism();
    bool ok = true;

    for (int option; ok && (option = options_next(argc, argv, known)) != -1;) {
        if (option == 'l')
            out->address = optarg;
        else if (option == 's')
            *ARRAY_PUSH(&out->worlds) = (first_world){.source = optarg};
        else if (option == 'w')
            ok = options_whole_number("--workers", 1, MAX_WORKERS, &workers);
        else if (option == 'i')
            out->insecure = true;
        else if (option == 'S')
            out->secret_path = optarg;
        else if (option == 'c')
            out->server.certificate_path = optarg;
        else if (option == 'k')
            out->server.key_path = optarg;
        else if (option == 'o')
            ok = read_origin(&out->server.origins);
        else if (option == 'h')
            *ARRAY_PUSH(&out->server.hosts) = optarg;
        else
            ok = option >= TUNABLES_FIRST_OPTION && tunables_read(option, &out->server);
    }
    if (ok && optind < argc) {
        options_refuse("unexpected argument \"%s\"; a scene goes after --scene", argv[optind]);
        return false;
    }
    out->server.workers = workers < MAX_WORKERS ? (unsigned)workers : MAX_WORKERS;
    return ok;
}

static bool secure(plan *setup) {
    server_options *options = &setup->server;
    fault why;
    if (!endpoint_resolve(setup->address, &options->address, &why))
        options_refuse("--listen: %s", why.message);
    else if (setup->secret_path && !secret_read(setup->secret_path, &options->secret, &why))
        options_refuse("--secret-file: %s", why.message);
    else if (!setup->secret_path && !setup->insecure && !endpoint_is_loopback(&options->address))
        options_refuse("anyone who can reach %s could control every world; give --secret-file, or --insecure "
                       "if you mean that",
                       setup->address);
    else if (!options->certificate_path != !options->key_path)
        options_refuse("--tls-cert and --tls-key go together");
    else if (options->key_path &&
             !(setup->tls = tls_identity_load(options->certificate_path, options->key_path, &why)))
        options_refuse("%s", why.message);
    else
        return true;
    return false;
}

static void warn_of_weaknesses(const plan *setup) {
    if (setup->secret_path && setup->server.secret.size < SOUND_SECRET_SIZE)
        log_line("warning: a secret of under %d bytes can be guessed from any token", SOUND_SECRET_SIZE);
    if (setup->secret_path && !setup->server.key_path && !endpoint_is_loopback(&setup->server.address))
        log_line(
            "warning: without --tls-cert, or a proxy that does TLS, tokens cross the network in the clear");
}

static bool load_worlds(plan *setup) {
    for (size_t i = 0; i < setup->worlds.count; i++) {
        document_report report;
        first_world *next = &setup->worlds.items[i];
        if (!(next->world = scenes_load(next->source, &setup->server.world_limits, &report))) {
            fprintf(stderr, "detentd: %s\n", report.text);
            return false;
        }
    }
    return true;
}

static bool start_world(server *running, first_world *next) {
    char *name = alloc_string(basename(next->source)), *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    arena memory = {0};
    fault why;
    bool started = directory_add(&running->worlds, (room_plan){.name = name, .world = next->world}, INFINITY,
                                 &memory, &why);
    next->world = NULL;
    if (!started)
        options_refuse("--scene %s: %s", next->source, fault_describe(&why).text);
    arena_free(&memory);
    free(name);
    return started;
}

static int run(plan *setup) {
    server running;
    fault why;
    warn_of_weaknesses(setup);
    if (!server_open(&running, &setup->server, setup->tls, &why)) {
        fprintf(stderr, "detentd: %s\n", why.message);
        _Exit(EXIT_FAILURE); // Some of its threads may have started.
    }
    setup->tls = NULL;
    bool ready = true;
    for (size_t i = 0; ready && i < setup->worlds.count; i++)
        ready = start_world(&running, &setup->worlds.items[i]);
    if (ready) {
        printf("listening on %s\n", endpoint_describe(&running.listener.bound).text);
        fflush(stdout);
        server_run(&running);
    }
    server_close(&running);
    return ready ? EXIT_SUCCESS : EXIT_USAGE;
}

int serve_main(int argc, char **argv) {
    plan setup = {0};
    int status =
        read_options(argc, argv, &setup) && secure(&setup) && load_worlds(&setup) ? run(&setup) : EXIT_USAGE;
    for (size_t i = 0; i < setup.worlds.count; i++) {
        if (setup.worlds.items[i].world)
            sim_destroy(setup.worlds.items[i].world);
    }
    free(setup.worlds.items);
    free(setup.server.origins.items);
    free(setup.server.hosts.items);
    buffer_free(&setup.server.secret);
    tls_identity_release(setup.tls);
    return status;
}
