// The server's messages and errors, in the library's public types.

#pragma once

#include "arena.h"
#include "detent.h"
#include "fault.h"

typedef struct {
    fault source;
    fault_text text;
    detent_error view;
} error_translation;

const detent_error *translate_error(error_translation *result, const fault *source);

// Zero is an empty one. Free `memory` when done.
typedef struct {
    detent_message view; // points into the source and into the rest of this struct
    const detent_character_event *character_event;
    const detent_touch *touch;
    const detent_button_event *button;
    const detent_turn *turn;
    error_translation error;
    arena memory;
} translation;

// Returns NULL for a kind of message that this release does not know. Telemetry must have four wheels.
const detent_message *translate(translation *result, const pb_server_message *source, uint64_t own_client_id);
