// Seeded random commands, written as test_world.h takes them but without the outer braces.

#pragma once

#include "test_world.h"

// DETENT_SEEDS asks for a longer search than the usual one.
uint64_t seeds_to_try(uint64_t usual);

typedef struct {
    char text[512];
} fragment;

fragment written(const char *format, ...) FORMAT_AT(1);

// C does not say in which order arguments are evaluated, so the values are drawn first.
typedef struct {
    double size[4], number[2];
    fragment point[4];
    unsigned body[2], choice;
} draw;

draw draw_values(const sim *world, uint64_t *random);

// All but `explain` can go in a batch.
fragment any_command(const sim *world, uint64_t *random);
fragment any_query(const sim *world, uint64_t *random);
