// A table for people, with columns as wide as their contents.

#pragma once

#include "alloc.h"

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

// Prints the table and frees it.
void table_print(table *grid);

// The same, leaving out the columns that do not fit, and ending each line with `ending`.
void table_print_within(table *grid, int width, const char *ending);
