// detentd as a server.

#include "modes.h"
#include "options.h"
#include "scenes.h"
#include "server.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WORKERS = 256 };

typedef struct {
    const char *source;
    sim *world; // until the server has it
} first_world;

typedef struct {
    server_options server;
    ARRAY(first_world) worlds;
} plan;

static bool read_address(const char *text, bool insecure, endpoint *address) {
    fault why;
    if (!endpoint_resolve(text, address, &why))
        options_refuse("--listen: %s", why.message);
    else if (!insecure && !endpoint_is_loopback(address))
        options_refuse("anyone who can reach %s could control every world; add --insecure if you mean that",
                       text);
    else
        return true;
    return false;
}

static bool read_options(int argc, char **argv, plan *out) {
    static const struct option known[] = {
        {"listen", required_argument, NULL, 'l'},
        {"scene", required_argument, NULL, 's'},
        {"workers", required_argument, NULL, 'w'},
        {"insecure", no_argument, NULL, 'i'},
        {"handshake-timeout", required_argument, NULL, 'H'},
        {"frame-timeout", required_argument, NULL, 'F'},
        {0},
    };
    const char *address = "127.0.0.1:7420";
    uint64_t workers = uv_available_parallelism();
    bool insecure = false, ok = true;
    out->server = (server_options){.handshake_timeout_ms = 5000, .frame_timeout_ms = 30000};

    for (int option; ok && (option = options_next(argc, argv, known)) != -1;) {
        if (option == 'l')
            address = optarg;
        else if (option == 's')
            *ARRAY_PUSH(&out->worlds) = (first_world){.source = optarg};
        else if (option == 'w')
            ok = options_whole_number("--workers", 1, MAX_WORKERS, &workers);
        else if (option == 'i')
            insecure = true;
        else if (option == 'H')
            ok = options_seconds("--handshake-timeout", &out->server.handshake_timeout_ms);
        else
            ok = option == 'F' && options_seconds("--frame-timeout", &out->server.frame_timeout_ms);
    }
    if (ok && optind < argc) {
        options_refuse("unexpected argument \"%s\"; a scene goes after --scene", argv[optind]);
        return false;
    }
    out->server.workers = workers < MAX_WORKERS ? (unsigned)workers : MAX_WORKERS;
    return ok && read_address(address, insecure, &out->server.address);
}

static bool load_worlds(plan *setup) {
    for (size_t i = 0; i < setup->worlds.count; i++) {
        document_report report;
        first_world *next = &setup->worlds.items[i];
        if (!(next->world = scenes_load(next->source, &sim_default_limits, &report))) {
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
    bool started = directory_add(&running->worlds, name, next->world, &memory, &why);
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
    if (!server_open(&running, &setup->server, &why)) {
        fprintf(stderr, "detentd: %s\n", why.message);
        _Exit(EXIT_FAILURE); // Some of its threads may have started.
    }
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
    int status = read_options(argc, argv, &setup) && load_worlds(&setup) ? run(&setup) : EXIT_USAGE;
    for (size_t i = 0; i < setup.worlds.count; i++) {
        if (setup.worlds.items[i].world)
            sim_destroy(setup.worlds.items[i].world);
    }
    free(setup.worlds.items);
    return status;
}
