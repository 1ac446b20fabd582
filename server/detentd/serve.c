// detentd as a server.

#include "agones.h"
#include "creation.h"
#include "log.h"
#include "modes.h"
#include "options.h"
#include "scenes.h"
#include "settings.h"

#include <stdio.h>
#include <unistd.h>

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
    const settings *given = &setup->given;
    server_options *options = &setup->given.server;
    fault why;
    if (!endpoint_resolve(given->address, &options->address, &why))
        return options_refuse("--listen or DETENT_LISTEN: %s", why.message);
    const name_list *paths = &given->secret_paths;
    if (paths->count > 0 && !(options->keys = keyring_load(paths->items, paths->count, &why)))
        return options_refuse("--secret-file or DETENT_SECRET_FILE: %s", why.message);
    if (!options->keys && options->audience)
        return options_refuse("--audience needs --secret-file");
    if (!options->keys && !given->insecure && !endpoint_is_loopback(&options->address))
        return options_refuse("anyone who can reach %s could control every world; give --secret-file, or "
                              "--insecure if you mean that",
                              given->address);
    if (!options->certificate_path != !options->key_path)
        return options_refuse("--tls-cert and --tls-key go together");
    return !options->key_path ||
           (setup->tls = tls_identity_load(options->certificate_path, options->key_path, &why)) ||
           options_refuse("%s", why.message);
}

static void warn_of_weaknesses(const settings *given) {
    if (!given->server.keys)
        return;
    keyring_warn(given->server.keys);
    if (!given->server.key_path && !endpoint_is_loopback(&given->server.address))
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

static bool start_world(server *running, first_world *next) {
    char *name =
        next->recording ? alloc_string(replayer_world_name(next->recording)) : scenes_stem(next->source);
    arena memory = {0};
    fault why;
    const pb_world_list *existing = directory_list(&running->worlds, name, &memory);
    bool started = name[0] && existing->n_worlds > 0 && existing->worlds[0]->restores > 0;
    if (started) {
        log_warning("world \"%s\" was restored from --data-dir, so --scene %s is not used; destroy the world "
                    "to start it afresh",
                    name, next->source);
    } else {
        room_plan first = {.name = name,
                           .world = next->world,
                           .warns = !next->recording && access(next->source, F_OK) == 0,
                           .recording = next->recording};
        *next = (first_world){.source = next->source};
        if (!(started = directory_add(&running->worlds, first, INFINITY, &memory, &why)))
            options_refuse("--scene %s: %s", next->source, fault_describe(&why).text);
    }
    arena_free(&memory);
    free(name);
    return started;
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

static int fail(const fault *why) {
    log_error("%s", why->message);
    return EXIT_FAILURE;
}

static int start(server *running, plan *setup) {
    fault why;
    if (!server_open(running, &setup->given.server, setup->tls, &why))
        return fail(&why);
    setup->tls = NULL;
    if (!creation_restore_all(&running->worlds, &why)) {
        log_error("cannot restore the worlds: %s", why.message);
        return why.code == PB_ERROR_CODE_STORAGE_FAILED ? EXIT_FAILURE : EXIT_USAGE;
    }
    for (size_t i = 0; i < setup->worlds.count; i++) {
        if (!start_world(running, &setup->worlds.items[i]))
            return EXIT_USAGE;
    }
    return server_start(running, &why) ? EXIT_SUCCESS : fail(&why);
}

static int run(plan *setup, uint16_t sidecar_port) {
    server running;
    log_configure(setup->given.log_level, setup->given.log_format);
    warn_of_weaknesses(&setup->given);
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
    uint16_t sidecar_port = 0;
    fault why;
    bool ready = settings_read(&setup.given, argc, argv) && secure(&setup) && load_worlds(&setup) &&
                 (agones_find_port(&sidecar_port, &why) || options_refuse("%s", fault_describe(&why).text));
    int status = ready ? run(&setup, sidecar_port) : EXIT_USAGE;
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
