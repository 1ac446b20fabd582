// What the floor's server and its bots agree on.
//
// There is no protocol. An input is a heading, as a float, padded to the size that the command line
// gives; a snapshot is nothing but padding.

#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    FLOOR_SECOND = 1000000000,        // ns
    FLOOR_MAX_LAG = FLOOR_SECOND / 4, // As in Detent, what is later than this is given up.
    FLOOR_MAX_MESSAGE = 16384,        // bytes
    FLOOR_MAX_PLAYERS = 4096,
    FLOOR_LIFETIME = 120, // s; a program that is forgotten ends by itself
};

// In ns.
static inline uint64_t floor_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * FLOOR_SECOND + (uint64_t)time.tv_nsec;
}

// Returns the result of a system call, unless it is a failure.
static inline int floor_check(int result, const char *call) {
    if (result < 0) {
        perror(call);
        exit(EXIT_FAILURE);
    }
    return result;
}

static inline size_t floor_argument(const char *text, const char *name, size_t least, size_t most) {
    char *end;
    size_t value = strtoul(text, &end, 10);
    if (*end || value < least || value > most) {
        fprintf(stderr, "%s must be %zu to %zu, got %s\n", name, least, most, text);
        exit(2);
    }
    return value;
}
