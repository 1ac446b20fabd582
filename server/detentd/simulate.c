// detentd simulate: one world, offline.

#include "json_map.h"
#include "modes.h"
#include "options.h"
#include "scenes.h"
#include "script.h"

#include <errno.h>
#include <string.h>

#define MAX_TICKS UINT64_C(1000000000000)

typedef struct {
    const char *scene, *commands;
    uint64_t ticks, every;
    bool hash, telemetry;
} plan;

static bool read_options(int argc, char **argv, plan *out) {
    static const struct option known[] = {
        {"commands", required_argument, NULL, 'c'}, {"ticks", required_argument, NULL, 't'},
        {"every", required_argument, NULL, 'e'},    {"hash", no_argument, NULL, 'h'},
        {"telemetry", no_argument, NULL, 'T'},      {0},
    };
    *out = (plan){.every = 1, .ticks = UINT64_MAX};
    bool ok = true;
    for (int option; ok && (option = options_next(argc, argv, known)) != -1;) {
        if (option == 'c')
            out->commands = optarg;
        else if (option == 'h')
            out->hash = true;
        else if (option == 'T')
            out->telemetry = true;
        else if (option == 't')
            ok = options_whole_number("--ticks", optarg, 0, MAX_TICKS, &out->ticks);
        else
            ok = option == 'e' && options_whole_number("--every", optarg, 1, MAX_TICKS, &out->every);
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

static json_t *write_body(const sim *world, const sim_entity *body, bool with_telemetry) {
    sim_state s = sim_body_state(body);
    sim_vehicle_storage vehicle;
    sim_telemetry_storage telemetry;
    json_map_body row = {body->id,     body->name,
                         s.x,          s.y,
                         s.angle,      s.velocity_x,
                         s.velocity_y, s.angular_velocity,
                         s.asleep,     sim_body_is_vehicle(body) ? sim_vehicle_state(body, &vehicle) : NULL};
    json_t *json = json_map_write_body(&row);
    if (row.vehicle && with_telemetry)
        json_object_set_new(json, "telemetry",
                            json_map_write(&sim_vehicle_telemetry(world, body, &telemetry)->base));
    return json;
}

// The line has every event since the line before.
static bool print_state(sim *world, const plan *setup) {
    json_t *bodies = json_array(), *events = json_array();
    for (size_t i = 0; i < sim_body_count(world); i++)
        json_array_append_new(bodies, write_body(world, sim_body_at(world, i), setup->telemetry));
    for (size_t i = 0; i < sim_event_count(world); i++)
        json_array_append_new(events, json_map_write(&sim_event_at(world, i)->base));
    sim_clear_events(world);

    json_t *line = json_map_write_state(sim_tick(world), bodies, events);
    if (setup->hash)
        json_object_set_new(line, "hash", json_string(sim_state_hash(world).text));
    return json_map_print(stdout, line);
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
    bool written = true;
    while (written && sim_tick(world) < setup->ticks) {
        script_play(commands, world);
        if (!sim_step(world))
            return report_breakdown(world);
        if (sim_tick(world) % setup->every == 0)
            written = print_state(world, setup);
    }
    if (!written || fflush(stdout) != 0) {
        fprintf(stderr, "detentd: cannot write the output: %s\n", strerror(errno));
        return EXIT_FAILURE;
    }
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
