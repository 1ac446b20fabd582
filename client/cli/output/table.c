#include "table.h"

#include "text.h"

#include <math.h>
#include <string.h>
#include <wchar.h>

enum { GAP = 2, MAX_CELL_BYTES = 80 };

static bool starts_character(char byte) {
    return (byte & 0xc0) != 0x80;
}

// In a terminal's columns: a Chinese character takes two, and a combining accent none.
static int width_of(const char *text) {
    wchar_t wide[MAX_CELL_BYTES + sizeof "..."];
    size_t count = mbstowcs(wide, text, COUNT_OF(wide));
    int width = 0;
    for (size_t i = 0; count != (size_t)-1 && i < count; i++)
        width += wcwidth(wide[i]) < 0 ? 1 : wcwidth(wide[i]); // It may be newer than the C library.
    return width;
}

static void add_cell(table *grid, size_t column, const char *text, size_t size) {
    size_t kept = size < MAX_CELL_BYTES ? size : MAX_CELL_BYTES;
    while (kept > 0 && !starts_character(text[kept]))
        kept--;
    char *cell = memcpy(alloc(kept + sizeof "..."), text, kept);
    if (kept < size)
        memcpy(cell + kept, "...", sizeof "...");
    text_make_printable(cell);
    *ARRAY_PUSH(&grid->cells) = cell;
    if (width_of(cell) > grid->widths[column])
        grid->widths[column] = width_of(cell);
}

table table_start(const char *titles) {
    table grid = {0};
    do {
        size_t size = strcspn(titles, ",");
        add_cell(&grid, grid.columns++, titles, size);
        titles += size;
    } while (*titles++);
    return grid;
}

void table_text(table *grid, const char *text) {
    add_cell(grid, grid->cells.count % grid->columns, text, strlen(text));
}

void table_number(table *grid, int decimals, double value) {
    char text[MAX_CELL_BYTES];
    bool rounds_to_zero = fabs(value) < 0.5 * pow(10, -decimals); // which would show as "-0.00"
    snprintf(text, sizeof text, "%.*f", decimals, rounds_to_zero ? 0 : value);
    grid->numeric[grid->cells.count % grid->columns] = true;
    table_text(grid, text);
}

void table_add(table *grid, const char *format, ...) {
    va_list values;
    va_start(values, format);
    for (const char *next = format; (next = strchr(next, '%')); next++) {
        if (next[1] == 's')
            table_text(grid, va_arg(values, const char *));
        else if (next[1] == 'u')
            table_number(grid, 0, va_arg(values, unsigned));
        else
            table_number(grid, next[2] - '0', va_arg(values, double));
    }
    va_end(values);
}

void table_free(table grid) {
    for (size_t i = 0; i < grid.cells.count; i++)
        free(grid.cells.items[i]);
    free(grid.cells.items);
}

static void print_row(const table *grid, char *const cells[], int width) {
    int edge = 0, printed = 0;
    for (size_t column = 0; column < grid->columns && edge + grid->widths[column] <= width; column++) {
        int cell_width = width_of(cells[column]);
        int start = grid->numeric[column] ? edge + grid->widths[column] - cell_width : edge;
        if (cell_width > 0) {
            printf("%*s%s", start - printed, "", cells[column]);
            printed = start + cell_width;
        }
        edge += grid->widths[column] + GAP;
    }
}

void table_print_within(table grid, console_size room) {
    for (size_t i = 0; i < grid.cells.count; i += grid.columns) {
        print_row(&grid, &grid.cells.items[i], room.columns);
        fputs(room.ending, stdout);
    }
    table_free(grid);
}

void table_print(table grid) {
    table_print_within(grid, CONSOLE_UNLIMITED);
}
