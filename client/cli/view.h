// The state of a world, as programs and people are shown it.

#pragma once

#include "detent.h"
#include "table.h"

#include <jansson.h>
#include <math.h>

#define VIEW_DEGREES (180 / M_PI) // in 1 rad
#define VIEW_KM_H 3.6             // in 1 m/s
#define VIEW_RPM (30 / M_PI)      // in 1 rad/s

// A line of `watch --json`. Takes the reference to `events`.
json_t *view_json(uint64_t tick, const detent_body *bodies, size_t count, json_t *events);

table view_start_table(void);
void view_add_row(table *grid, const detent_body *body);

// A line of text for people. It is printable.
typedef struct {
    char text[480];
} view_line;

view_line view_line_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A body's name, or else its id.
view_line view_label(const detent_client *client, uint32_t body);
// As in "R", "N", "2" or, during a shift, "2>3".
view_line view_gear(const detent_vehicle *vehicle);
view_line view_heading(const detent_client *client);
view_line view_event(const detent_client *client, const detent_message *event);
