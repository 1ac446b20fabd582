// detentd as a server.

#include "agones.h"
#include "log.h"
#include "modes.h"
#include "options.h"
#include "scenes.h"
#include "secret.h"
#include "settings.h"

#include <stdio.h>

enum { SOUND_SECRET_SIZE = 32 };

typedef struct {
    const char *source;
    sim *world; // until the server has it
} first_world;

typedef struct {
    settings given;
    tls_identity *tls; // until the server has it
    ARRAY(first_world) worlds;
} plan;

static bool secure(plan *setup) {
    server_options *options = &setup->given.server;
    fault why;
    if (!endpoint_resolve(setup->given.address, &options->address, &why))
        options_refuse("--listen or DETENT_LISTEN: %s", why.message);
    else if (setup->given.secret_path && !secret_read(setup->given.secret_path, &options->secret, &why))
        options_refuse("--secret-file or DETENT_SECRET_FILE: %s", why.message);
    else if (!setup->given.secret_path && !setup->given.insecure && !endpoint_is_loopback(&options->address))
        options_refuse("anyone who can reach %s could control every world; give --secret-file, or --insecure "
                       "if you mean that",
                       setup->given.address);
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
    if (setup->given.secret_path && setup->given.server.secret.size < SOUND_SECRET_SIZE)
        log_warning("a secret of under %d bytes can be guessed from any token", SOUND_SECRET_SIZE);
    if (setup->given.secret_path && !setup->given.server.key_path &&
        !endpoint_is_loopback(&setup->given.server.address))
        log_warning("without --tls-cert, or a proxy that does TLS, tokens cross the network in the clear");
}

static bool load_worlds(plan *setup) {
    for (size_t i = 0; i < setup->given.scenes.count; i++) {
        document_report report;
        first_world *next = ARRAY_PUSH(&setup->worlds);
        next->source = setup->given.scenes.items[i];
        if (!(next->world = scenes_load(next->source, &setup->given.server.world_limits, &report))) {
            fprintf(stderr, "detentd: %s\n", report.text);
            return false;
        }
    }
    return true;
}

static bool start_world(server *running, first_world *next) {
    char *name = scenes_stem(next->source);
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
    uint16_t sidecar_port;
    if (!agones_find_port(&sidecar_port, &why))
        return options_refuse("%s", fault_describe(&why).text);
    log_configure(setup->given.log_level, setup->given.log_format);
    warn_of_weaknesses(setup);
    if (!server_open(&running, &setup->given.server, setup->tls, &why)) {
        log_error("%s", why.message);
        _Exit(EXIT_FAILURE); // Some of its threads may have started.
    }
    setup->tls = NULL;
    bool ready = true;
    for (size_t i = 0; ready && i < setup->worlds.count; i++)
        ready = start_world(&running, &setup->worlds.items[i]);
    if (ready) {
        printf("listening on %s\n", endpoint_describe(&running.listener.bound).text);
        fflush(stdout);
        agones *orchestrator = sidecar_port ? agones_open(&running, sidecar_port) : NULL;
        server_run(&running);
        agones_close(orchestrator);
    }
    server_close(&running);
    return ready ? EXIT_SUCCESS : EXIT_USAGE;
}

int serve_main(int argc, char **argv) {
    plan setup = {0};
    int status = settings_read(&setup.given, argc, argv) && secure(&setup) && load_worlds(&setup)
                     ? run(&setup)
                     : EXIT_USAGE;
    for (size_t i = 0; i < setup.worlds.count; i++) {
        if (setup.worlds.items[i].world)
            sim_destroy(setup.worlds.items[i].world);
    }
    free(setup.worlds.items);
    settings_free(&setup.given);
    tls_identity_release(setup.tls);
    return status;
}
