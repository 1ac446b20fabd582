// detentd as a server.

#include "agones.h"
#include "creation.h"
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
    // These are null once the server has them.
    sim *world;
    replayer *recording; // for a replay alone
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
        *next = (first_world){.source = setup->given.scenes.items[i]};
        if (!(next->world = scenes_load(next->source, &setup->given.server.world_limits, &report))) {
            fprintf(stderr, "detentd: %s\n", report.text);
            return false;
        }
    }
    return true;
}

static bool is_restored(server *running, const char *name) {
    arena memory = {0};
    const pb_world_list *list = directory_list(&running->worlds, name, &memory);
    bool restored = name[0] && list->n_worlds > 0 && list->worlds[0]->restores > 0;
    arena_free(&memory);
    return restored;
}

static bool start_world(server *running, first_world *next) {
    char *name =
        next->recording ? alloc_string(replayer_world_name(next->recording)) : scenes_stem(next->source);
    arena memory = {0};
    fault why;
    bool started = is_restored(running, name);
    if (started) {
        log_warning("world \"%s\" was restored from --data-dir, so --scene %s is not used; destroy the world "
                    "to start it afresh",
                    name, next->source);
    } else {
        room_plan first = {.name = name, .world = next->world, .recording = next->recording};
        next->world = NULL;
        next->recording = NULL;
        if (!(started = directory_add(&running->worlds, first, INFINITY, &memory, &why)))
            options_refuse("--scene %s: %s", next->source, fault_describe(&why).text);
    }
    arena_free(&memory);
    free(name);
    return started;
}

static int start_worlds(server *running, plan *setup) {
    fault why;
    if (!creation_restore_all(&running->worlds, &why)) {
        log_error("cannot restore the worlds: %s", why.message);
        return why.code == PB_ERROR_CODE_STORAGE_FAILED ? EXIT_FAILURE : EXIT_USAGE;
    }
    for (size_t i = 0; i < setup->worlds.count; i++) {
        if (!start_world(running, &setup->worlds.items[i]))
            return EXIT_USAGE;
    }
    return EXIT_SUCCESS;
}

static void forget_worlds(plan *setup) {
    for (; setup->worlds.count > 0; setup->worlds.count--) {
        const first_world *unused = &setup->worlds.items[setup->worlds.count - 1];
        if (unused->recording)
            replayer_close(unused->recording);
        if (unused->world)
            sim_destroy(unused->world);
    }
}

static int start(server *running, plan *setup) {
    fault why;
    if (server_open(running, &setup->given.server, setup->tls, &why)) {
        setup->tls = NULL;
        int status = start_worlds(running, setup);
        if (status != EXIT_SUCCESS || server_start(running, &why))
            return status;
    }
    log_error("%s", why.message);
    return EXIT_FAILURE;
}

static int run(plan *setup, uint16_t sidecar_port) {
    server running;
    log_configure(setup->given.log_level, setup->given.log_format);
    warn_of_weaknesses(setup);
    int status = start(&running, setup);
    if (status != EXIT_SUCCESS)
        _Exit(status); // Some of its threads may have started, and closing it would save its worlds again.
    forget_worlds(setup);
    printf("listening on %s\n", endpoint_describe(&running.listener.bound).text);
    fflush(stdout);
    agones *orchestrator = sidecar_port ? agones_open(&running, sidecar_port) : NULL;
    server_run(&running);
    agones_close(orchestrator);
    return server_close(&running) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void free_plan(plan *setup) {
    forget_worlds(setup);
    free(setup->worlds.items);
    settings_free(&setup->given);
    tls_identity_release(setup->tls);
}

int serve_main(int argc, char **argv) {
    plan setup = {0};
    uint16_t sidecar_port;
    fault why;
    int status = EXIT_USAGE;
    if (settings_read(&setup.given, argc, argv) && secure(&setup) && load_worlds(&setup))
        status = agones_find_port(&sidecar_port, &why) ? run(&setup, sidecar_port)
                                                       : options_refuse("%s", fault_describe(&why).text);
    free_plan(&setup);
    return status;
}

// Other settings, such as the secret, come from the environment. A replay stores nothing.
int serve_replay(const char *address, replayer *recording, sim *world) {
    plan setup = {0};
    sim_set_paused(world, true);
    *ARRAY_PUSH(&setup.worlds) = (first_world){"", world, recording};
    char *arguments[] = {"detentd", "--listen", (char *)address, "--record=false", NULL};
    optind = 0;
    bool ready = settings_read(&setup.given, COUNT_OF(arguments) - 1, arguments) && secure(&setup);
    setup.given.server.data_dir = NULL;
    int status = ready ? run(&setup, 0) : EXIT_USAGE;
    free_plan(&setup);
    return status;
}
