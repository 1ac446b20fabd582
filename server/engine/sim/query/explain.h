// Says why a body is, or is not, doing what it was told.

#pragma once

#include "command.h"

extern const command_type explain_commands[];

// An Explanation as it is put together, with room for all that it points to.
typedef struct explanation {
    pb_explanation message;
    char text[640];
    pb_cause causes[8];
    bool discreet; // it must not say which other bodies are involved
} explanation;

// Adds a sentence.
void explain_say(explanation *out, pb_cause cause, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Adds a cause without a sentence of its own.
void explain_note(explanation *out, pb_cause cause);

// Notes the body that is in the way, and returns what to call it.
typedef struct {
    char text[80];
} body_label;

body_label explain_obstacle(const sim *world, explanation *out, uint32_t id);

// Says its piece, and returns true, only if it applies.
bool explain_speed_cap(const sim *world, const body *self, explanation *out);

void explain_asleep(explanation *out);
