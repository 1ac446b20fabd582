// Worlds, bodies and events, as programs and people are shown it.

#pragma once

#include "detent.h"
#include "histogram.h"
#include "table.h"

#include <jansson.h>
#include <math.h>

#define TO_DEGREES (180 / M_PI) // in 1 rad
#define TO_KM_H 3.6             // in 1 m/s
#define TO_RPM (30 / M_PI)      // in 1 rad/s

// A line of `watch --json`. Takes the reference to `events`.
json_t *format_state_json(const detent_client *client, const detent_body *bodies, size_t count,
                          json_t *events);

json_t *format_properties_json(detent_properties properties); // NULL if there are none

table format_state_table(const detent_body *bodies, size_t count, bool with_sleepers, size_t most);

double format_percentile_ms(const histogram *microseconds, double share);

// For a table's cell: whether it is being recorded, or is itself a replay.
const char *format_recording(const pb_world_info *world);

// A line of text for people. It is printable.
typedef struct {
    char text[480];
} text_line;

text_line format_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Text is in quotes.
text_line format_value(detent_value value);
// As in `round=2 open=true`.
text_line format_properties(detent_properties properties);
// A body's name, or else its id.
text_line format_body(const detent_client *client, uint32_t body);
// As in "R", "N", "2" or, during a shift, "2>3".
text_line format_gear(const detent_vehicle *vehicle);
text_line format_heading(const detent_client *client);
// The event must be the message that the client returned last.
text_line format_event(const detent_client *client, const detent_message *event);
