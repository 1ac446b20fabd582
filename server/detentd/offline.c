// detentd simulate, replay and scene, which need no server, and print one world as lines of JSON.

#include "body_json.h"
#include "json_map.h"
#include "modes.h"
#include "options.h"
#include "rules.h"
#include "scenes.h"
#include "script.h"
#include "text.h"

#include <errno.h>
#include <string.h>

#define MAX_TICKS UINT64_C(1000000000000)

typedef struct {
    const char *path; // of the scene or the recording
    const char *commands, *address;
    uint64_t ticks, every;
    bool hash, telemetry, contacts, canonical;
} plan;

// `usage` is the complaint if there is not exactly one argument.
static bool read_options(int argc, char **argv, const struct option *known, const char *usage, plan *out) {
    *out = (plan){.ticks = UINT64_MAX, .every = 1};
    bool prints = false;
    for (int option; (option = options_next(argc, argv, known)) != -1;) {
        if (option == '?' ||
            (option == 't' && !options_whole_number("--ticks", optarg, 0, MAX_TICKS, &out->ticks)) ||
            (option == 'e' && !options_whole_number("--every", optarg, 1, MAX_TICKS, &out->every)))
            return false;
        if (option == 'c')
            out->commands = optarg;
        if (option == 'l')
            out->address = optarg;
        out->hash |= option == 'h';
        out->telemetry |= option == 'T';
        out->contacts |= option == 'k';
        out->canonical |= option == 'C';
        prints |= option != 'l';
    }
    out->path = argv[optind];
    if (argc - optind != 1)
        return options_refuse("%s", usage);
    return !out->address || !prints ||
           options_refuse("replay --listen prints no state, so it takes no other option");
}

static bool complain(void) {
    fprintf(stderr, "detentd: cannot write the output: %s\n", strerror(errno));
    return false;
}

// Call after each step. A line has every event since the line before.
static bool print_state(const plan *setup, sim *world) {
    if (sim_tick(world) % setup->every != 0)
        return true;
    json_t *bodies = json_array(), *events = json_array();
    for (size_t i = 0; i < sim_body_count(world); i++)
        json_array_append_new(bodies, body_json_write(world, sim_body_at(world, i), setup->telemetry));
    for (size_t i = 0; i < sim_event_count(world); i++)
        json_array_append_new(events, json_map_write(&sim_event_at(world, i)->base));
    sim_clear_events(world);

    json_t *line = json_map_write_state(sim_tick(world), bodies, events,
                                        body_json_write_properties(sim_world_properties(world)));
    if (setup->hash)
        json_object_set_new(line, "hash", json_string(sim_state_hash(world).text));
    return json_map_print(stdout, line) || complain();
}

static bool flush_output(void) {
    return fflush(stdout) == 0 || complain();
}

static int report_breakdown(sim *world) {
    const pb_world_faulted *event = sim_event_at(world, sim_event_count(world) - 1)->world_faulted;
    fprintf(stderr, "detentd: the world faulted after tick %ju: %s%s", (uintmax_t)sim_tick(world),
            event->message, event->n_bodies ? ". Bodies:" : "");
    for (size_t i = 0; i < event->n_bodies; i++) {
        const sim_entity *body = sim_body_with_id(world, event->bodies[i]);
        char name[128];
        if (body->name[0])
            snprintf(name, sizeof name, "\"%s\"", body->name);
        else
            snprintf(name, sizeof name, "%u", body->id);
        text_make_printable(name);
        fprintf(stderr, " %s", name);
    }
    fputc('\n', stderr);
    return EXIT_FAILURE;
}

static int simulate(sim *world, script *commands, const plan *setup) {
    if (!rules_start(world, NULL))
        return report_breakdown(world);
    while (sim_tick(world) < setup->ticks) {
        script_play(commands, world);
        if (!rules_run(world, NULL) || !sim_step(world))
            return report_breakdown(world);
        if (!print_state(setup, world))
            return EXIT_FAILURE;
    }
    arena memory = {0};
    rules_save(world, NULL, &memory); // This warns of what a server could not save.
    arena_free(&memory);
    if (!flush_output())
        return EXIT_FAILURE;
    return commands->failed ? EXIT_USAGE : EXIT_SUCCESS;
}

int simulate_main(int argc, char **argv) {
    static const struct option known[] = {{"commands", required_argument, NULL, 'c'},
                                          {"ticks", required_argument, NULL, 't'},
                                          {"every", required_argument, NULL, 'e'},
                                          {"hash", no_argument, NULL, 'h'},
                                          {"telemetry", no_argument, NULL, 'T'},
                                          {"contacts", no_argument, NULL, 'k'},
                                          {0}};
    plan setup;
    bool valid =
        read_options(argc, argv, known, "simulate takes one scene: a file or a built-in name", &setup) &&
        (setup.ticks != UINT64_MAX || options_refuse("simulate needs --ticks N"));
    if (!valid)
        return EXIT_USAGE;
    document_report report;
    sim *world = scenes_load(setup.path, &sim_default_limits, &report);
    if (!world) {
        fprintf(stderr, "detentd: %s\n", report.text);
        return EXIT_USAGE;
    }
    arena memory = {0};
    const char *warning = sim_warn_of_masses(world, &memory);
    if (warning)
        fprintf(stderr, "detentd: warning: %s\n", warning);
    arena_free(&memory);
    sim_report_contacts(world, setup.contacts ? 0 : INFINITY);
    script commands = {0};
    bool ready = !setup.commands || script_open(&commands, setup.commands, world);
    int status = ready ? simulate(world, &commands, &setup) : EXIT_USAGE;
    script_close(&commands);
    sim_destroy(world);
    return status;
}

int scene_main(int argc, char **argv) {
    static const struct option known[] = {{"canonical-json", no_argument, NULL, 'C'}, {0}};
    plan setup;
    if (!read_options(argc, argv, known, "scene takes one scene: a file or a built-in name", &setup))
        return EXIT_USAGE;
    arena memory = {0};
    document_report report;
    const pb_scene *scene = scenes_read(setup.path, &memory, &report);
    int status = EXIT_USAGE;
    if (scene) {
        json_t *json =
            setup.canonical ? json_map_write_canonical(&scene->base) : json_map_write(&scene->base);
        bool printed = (json_map_print_exact(stdout, json) || complain()) && flush_output();
        status = printed ? EXIT_SUCCESS : EXIT_FAILURE;
    } else {
        fprintf(stderr, "detentd: %s\n", report.text);
    }
    arena_free(&memory);
    return status;
}

int annotations_main(int argc) {
    if (argc != 1) {
        options_refuse("annotations takes no arguments");
        return EXIT_USAGE;
    }
    buffer text = rules_annotations();
    bool printed = (fwrite(text.data, text.size, 1, stdout) == 1 || complain()) && flush_output();
    buffer_free(&text);
    return printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void say(const char *path, const char *message) {
    char text[1024];
    snprintf(text, sizeof text, "%s: %s", path, message);
    text_make_printable(text);
    fprintf(stderr, "detentd: %s\n", text);
}

static int replay(replayer *recording, sim *world, const plan *setup) {
    static const int statuses[] = {[REPLAY_ENDED] = EXIT_SUCCESS,
                                   [REPLAY_CUT_SHORT] = EXIT_SUCCESS,
                                   [REPLAY_DIFFERS] = EXIT_FAILURE,
                                   [REPLAY_DAMAGED] = EXIT_USAGE};
    replay_status status;
    fault why;
    while ((status = replayer_step(recording, &why)) == REPLAY_STEPPED) {
        if (!print_state(setup, world))
            return EXIT_FAILURE;
    }
    if (!flush_output())
        return EXIT_FAILURE;
    if (status != REPLAY_ENDED)
        say(setup->path, fault_describe(&why).text);
    return statuses[status];
}

int replay_main(int argc, char **argv) {
    static const struct option known[] = {
        {"listen", required_argument, NULL, 'l'}, {"every", required_argument, NULL, 'e'},
        {"hash", no_argument, NULL, 'h'},         {"telemetry", no_argument, NULL, 'T'},
        {"contacts", no_argument, NULL, 'k'},     {0}};
    plan setup;
    if (!read_options(argc, argv, known, "replay takes one recording: a .detrec file", &setup))
        return EXIT_USAGE;
    FILE *stream = strcmp(setup.path, "-") == 0 ? stdin : fopen(setup.path, "rbe");
    fault why;
    sim *world;
    replayer *recording = stream ? replayer_open(stream, &world, &why) : NULL;
    if (!recording) {
        say(setup.path, stream ? fault_describe(&why).text : strerror(errno));
        return EXIT_USAGE;
    }
    if (setup.address)
        return serve_replay(setup.address, recording, world);
    sim_report_contacts(world, setup.contacts ? 0 : INFINITY);
    int status = replay(recording, world, &setup);
    replayer_close(recording);
    sim_destroy(world);
    return status;
}
