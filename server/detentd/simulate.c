// detentd simulate: one world, offline.

#include "modes.h"
#include "options.h"
#include "printer.h"
#include "scenes.h"
#include "script.h"

#include <stdio.h>

typedef struct {
    const char *scene, *commands;
    uint64_t ticks;
    printer lines;
} plan;

static bool read_options(int argc, char **argv, plan *out) {
    static const struct option known[] = {{"commands", required_argument, NULL, 'c'},
                                          {"ticks", required_argument, NULL, 't'},
                                          PRINTER_OPTIONS,
                                          {0}};
    *out = (plan){.ticks = UINT64_MAX, .lines = PRINTER_DEFAULTS};
    bool ok = true;
    for (int option; ok && (option = options_next(argc, argv, known)) != -1;) {
        if (option == 'c')
            out->commands = optarg;
        else if (option == 't')
            ok = options_whole_number("--ticks", optarg, 0, MAX_TICKS, &out->ticks);
        else
            ok = printer_read_option(&out->lines, option);
    }
    if (!ok)
        return false;
    out->scene = argv[optind];
    if (argc - optind != 1)
        options_refuse("simulate takes one scene: a file or a built-in name");
    else if (out->ticks == UINT64_MAX)
        options_refuse("simulate needs --ticks N");
    else
        return true;
    return false;
}

static int report_breakdown(sim *world) {
    const pb_world_faulted *event = sim_event_at(world, sim_event_count(world) - 1)->world_faulted;
    fprintf(stderr, "detentd: the world faulted after tick %ju: %s. Bodies:", (uintmax_t)sim_tick(world),
            event->message);
    for (size_t i = 0; i < event->n_bodies; i++) {
        const sim_entity *body = sim_body_with_id(world, event->bodies[i]);
        if (body->name[0])
            fprintf(stderr, " \"%s\"", body->name);
        else
            fprintf(stderr, " %u", body->id);
    }
    fputc('\n', stderr);
    return EXIT_FAILURE;
}

static int run(sim *world, script *commands, const plan *setup) {
    while (sim_tick(world) < setup->ticks) {
        script_play(commands, world);
        if (!sim_step(world))
            return report_breakdown(world);
        if (!printer_print(&setup->lines, world))
            return EXIT_FAILURE;
    }
    if (!printer_flush())
        return EXIT_FAILURE;
    return commands->failed ? EXIT_USAGE : EXIT_SUCCESS;
}

int simulate_main(int argc, char **argv) {
    plan setup;
    if (!read_options(argc, argv, &setup))
        return EXIT_USAGE;
    document_report report;
    sim *world = scenes_load(setup.scene, &sim_default_limits, &report);
    if (!world) {
        fprintf(stderr, "detentd: %s\n", report.text);
        return EXIT_USAGE;
    }
    script commands = {0};
    bool ready = !setup.commands || script_open(&commands, setup.commands, world);
    int status = ready ? run(world, &commands, &setup) : EXIT_USAGE;
    script_close(&commands);
    sim_destroy(world);
    return status;
}
