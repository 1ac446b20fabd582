// What the command line asked for. It is set before the first benchmark, and not after.

#pragma once

typedef struct {
    int rounds;
    const char *other_server; // the path of another commit's detentd, or NULL
} bench_settings;

extern bench_settings settings;
