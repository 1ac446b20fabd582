// Runs the benchmarks that are named, or all of them. docs/performance.md has the method and the exit
// statuses.

#include "alloc.h"
#include "benchmarks.h"
#include "report.h"
#include "settings.h"
#include "verdict.h"

#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    TARGETS = 1 << 0,  // is in the set of that name
    COMPARES = 1 << 1, // can run another commit
    BY_NAME = 1 << 2,  // is part of another, and so runs only if it is named
};

typedef struct {
    const char *name;
    void (*run)(void);
    unsigned flags;
    const char *summary;
} benchmark;

static const benchmark benchmarks[] = {
    {"arena", bench_arena, TARGETS | COMPARES, "16 arenas, against the floor and Colyseus with Rapier"},
    {"floor", bench_floor, BY_NAME | COMPARES, "arena without Colyseus, for tuning"},
    {"shooter", bench_shooter, TARGETS | COMPARES, "16 shooters, against 16 arenas and Colyseus with Rapier"},
    {"games", bench_games, BY_NAME | COMPARES, "shooter without Colyseus, for tuning"},
    {"control", bench_control, TARGETS, "1,000 free bodies with both targets, against the bare step"},
    {"bytes", bench_bytes, TARGETS | COMPARES, "what the players of 16 arenas read, in each encoding"},
    {"memory", bench_memory, TARGETS | COMPARES,
     "64 arenas, and 64 shooters, with 1,024 players on one worker"},
    {"growth", bench_growth, TARGETS, "the instructions for ten times as much, over those for one"},
    {"balance", bench_balance, TARGETS, "two workers, when all the worlds of one fill up"},
    {"instructions", bench_instructions, COMPARES, "what four games cost, as callgrind counts it"},
    {"lateness", bench_lateness, 0, "the ticks of 32 arenas, against a bare timer"},
    {"big", bench_big, 0, "one world of 10,000 bodies and 200 players"},
    {"websocket", bench_websocket, COMPARES, "16 arenas over WebSocket, against framed TCP"},
    {"hostile", bench_hostile, 0, "an arena beside clients that flood, stall and come and go"},
    {"neighbours", bench_neighbours, 0, "an arena and a backend, beside each kind of noisy neighbour"},
    {"storage", bench_storage, 0, "arenas with checkpoints and recording, against as many without"},
    {"vehicles", bench_vehicles, 0, "200 vehicles under cruise control, against plain bodies"},
    {"characters", bench_characters, 0, "1,000 walking characters, against sliding boxes"},
    {"rules", bench_rules, COMPARES, "arenas whose rules handle 64 events a second, against as many without"},
    {"scripts", bench_scripts, 0, "512 scripted bots that play shooter, on one core"},
    {"viewer", bench_viewer, 0, "2,000 moving bodies in Chromium, drawn without a GPU"},
    {"prediction", bench_prediction, 0, "both predictors, through the relay at three round trips"},
    {"python", bench_python, 0, "a pytest fixture's client steps the football pitch, against a bare echo"},
};

typedef struct {
    bool chosen[COUNT_OF(benchmarks)];
    bool only_list;
    const char *figures_file;
} plan;

static _Noreturn void exit_with_usage(int status) {
    fputs("Usage: ./dev bench [OPTION]... [NAME]...\n\n"
          "  --against COMMIT  compare with that commit; with no name, run all that are marked *\n"
          "  --rounds N        take from 2 to 20 rounds, and not 5\n"
          "  --save FILE       put the figures in this JSON file, beside those of other benchmarks\n\n"
          "  targets          all that are marked +\n",
          stderr);
    for (const benchmark *each = benchmarks; each < benchmarks + COUNT_OF(benchmarks); each++)
        fprintf(stderr, "  %-13s %c%c %s\n", each->name, each->flags & TARGETS ? '+' : ' ',
                each->flags & COMPARES ? '*' : ' ', each->summary);
    exit(status);
}

static _Noreturn void refuse(const char *complaint) {
    fprintf(stderr, "%s\n", complaint);
    exit_with_usage(EXIT_USAGE);
}

// With no name, it chooses all that the run can use.
static void choose(plan *self, const char *name) {
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++) {
        unsigned flags = benchmarks[i].flags;
        if (name ? strcmp(name, benchmarks[i].name) == 0 || (strcmp(name, "targets") == 0 && flags & TARGETS)
                 : !(flags & BY_NAME) && (!settings.other_server || flags & COMPARES))
            found = self->chosen[i] = true;
    }
    if (!found)
        refuse(LABEL("There is no benchmark \"%s\".", name));
}

static int read_rounds(const char *text) {
    char *end;
    long rounds = strtol(text, &end, 10);
    if (*end || rounds < 2 || rounds > MAX_ROUNDS)
        refuse(LABEL("--rounds must be from 2 to %d, not \"%s\".", MAX_ROUNDS, text));
    return (int)rounds;
}

// ./dev builds the commit and gives its detentd as --other-server. With --list it learns what to install.
static plan read_plan(int argc, char **argv) {
    static const struct option options[] = {{"other-server", required_argument, NULL, 'o'},
                                            {"rounds", required_argument, NULL, 'r'},
                                            {"save", required_argument, NULL, 's'},
                                            {"list", no_argument, NULL, 'l'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    plan self = {0};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'o')
            settings.other_server = optarg;
        else if (option == 'r')
            settings.rounds = read_rounds(optarg);
        else if (option == 's')
            self.figures_file = optarg;
        else if (option == 'l')
            self.only_list = true;
        else if (option == 'h')
            exit_with_usage(EXIT_SUCCESS);
        else
            exit_with_usage(EXIT_USAGE);
    }
    for (int i = optind; i < argc; i++)
        choose(&self, argv[i]);
    if (optind == argc)
        choose(&self, NULL);
    return self;
}

// Adds the figures so far to those that the file has.
static void save_figures(const char *path) {
    json_t *all = access(path, F_OK) == 0 ? json_load_file(path, 0, NULL) : json_object();
    if (json_object_update(all, report_figures()) != 0 ||
        json_dump_file(all, path, JSON_INDENT(1) | JSON_REAL_PRECISION(4)) != 0) {
        fprintf(stderr, "Cannot save to %s. It must be a file of figures, or a new file.\n", path);
        exit(EXIT_USAGE);
    }
    json_decref(all);
}

static void run(const benchmark *chosen) {
    report_benchmark(chosen->name, chosen->summary);
    chosen->run();
    if (!(chosen->flags & COMPARES))
        report_change("this benchmark", (series){0}, (series){0}, 0);
}

int main(int argc, char **argv) {
    setlinebuf(stdout);
    plan asked = read_plan(argc, argv);
    if (chdir(SOURCE_DIR) != 0) {
        perror(SOURCE_DIR);
        return EXIT_USAGE;
    }
    if (asked.figures_file)
        save_figures(asked.figures_file); // A bad path should not come to light only after the run.
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++) {
        if (asked.chosen[i] && asked.only_list)
            puts(benchmarks[i].name);
        else if (asked.chosen[i])
            run(&benchmarks[i]);
    }
    if (asked.only_list)
        return EXIT_SUCCESS;
    int status = report_finish();
    if (asked.figures_file && status != EXIT_INVALID)
        save_figures(asked.figures_file);
    return status;
}
