// A table for people, with columns as wide as their contents.

#pragma once

#include "alloc.h"
#include "console.h"

#include <stdbool.h>

enum { TABLE_MAX_COLUMNS = 12 };

typedef struct {
    size_t columns;
    ARRAY(char *) cells; // row by row, the titles first
    int widths[TABLE_MAX_COLUMNS];
    bool numeric[TABLE_MAX_COLUMNS];
} table;

// Commas separate the titles.
table table_start(const char *titles);

// These add the next cell. Text is made printable, and cut short if it is long.
void table_text(table *grid, const char *text);
void table_number(table *grid, int decimals, double value);

// Adds a cell for each conversion, which must be %s, %u or %.Nf with one digit. Spaces separate them.
void table_add(table *grid, const char *format, ...) __attribute__((format(printf, 2, 3)));

void table_free(table grid);

// Prints the table and frees it.
void table_print(table grid);

// The same, leaving out the columns that do not fit.
void table_print_within(table grid, console_size room);
