// Runs the benchmarks that are named, or all of them. Exits with 1 if any misses a target.

#include "alloc.h"
#include "benchmarks.h"
#include "report.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *name, *summary;
    void (*run)(void);
    bool only_by_name;
} benchmark;

static const benchmark benchmarks[] = {
    {"arena", "16 arenas, against the floor and against Colyseus with Rapier", bench_arena, false},
    {"floor", "the first part of arena alone, for tuning", bench_floor, true},
    {"capacity", "64 arenas and 1,024 players on one worker", bench_capacity, false},
    {"lateness", "the ticks of 32 arenas, against a bare timer", bench_lateness, false},
    {"scaling", "40 arenas against 4", bench_scaling, false},
    {"big", "one world of 10,000 bodies and 200 players", bench_big, false},
    {"websocket", "16 arenas over WebSocket, against framed TCP", bench_websocket, false},
    {"hostile", "an arena beside clients that flood, stall and come and go", bench_hostile, false},
    {"neighbours", "an arena and a backend, beside each kind of noisy neighbour", bench_neighbours, false},
    {"storage", "arenas with checkpoints and recording, against as many without", bench_storage, false},
    {"control", "1,000 free bodies with both targets, against the bare step", bench_control, false},
    {"vehicles", "200 vehicles under cruise control, against plain bodies", bench_vehicles, false},
    {"characters", "1,000 walking characters, against sliding boxes", bench_characters, false},
    {"rules", "arenas whose rules handle 64 events a second, against as many without", bench_rules, false},
    {"scripts", "512 scripted bots that play shooter, on one core", bench_scripts, false},
};

static const benchmark *find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++) {
        if (strcmp(benchmarks[i].name, name) == 0)
            return &benchmarks[i];
    }
    return NULL;
}

static int print_usage(void) {
    fputs("Usage: bench [NAME]...\n\n", stderr);
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++)
        fprintf(stderr, "  %-12s %s\n", benchmarks[i].name, benchmarks[i].summary);
    return EXIT_USAGE;
}

static void run(const benchmark *chosen) {
    printf("%s: %s\n", chosen->name, chosen->summary);
    chosen->run();
}

int main(int argc, char **argv) {
    setlinebuf(stdout);
    for (int i = 1; i < argc; i++) {
        if (!find(argv[i]))
            return print_usage();
    }
    for (int i = 1; i < argc; i++)
        run(find(argv[i]));
    for (size_t i = 0; argc == 1 && i < COUNT_OF(benchmarks); i++) {
        if (!benchmarks[i].only_by_name)
            run(&benchmarks[i]);
    }
    return report_misses() ? EXIT_FAILURE : EXIT_SUCCESS;
}
