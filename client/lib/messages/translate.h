// The server's messages and errors, in the library's public types.

#pragma once

#include "alloc.h"
#include "buffer.h"
#include "detent.h"
#include "fault.h"

typedef struct {
    fault source;
    fault_text text;
    detent_error view;
} error_translation;

const detent_error *translate_error(error_translation *result, const fault *source);

// Zero is an empty one.
typedef struct {
    detent_message view; // points into the source and into the rest of this struct
    error_translation error;
    ARRAY(detent_world_info) worlds;
    detent_telemetry telemetry;
    detent_explanation explanation;
    ARRAY(detent_cause) causes;
    ARRAY(detent_player) players;
    ARRAY(detent_hit) hits;
    detent_contact contact;
    detent_broken_joint broken_joint;
    detent_out_of_bounds out_of_bounds;
    detent_note note;
    buffer data; // the note's
} translation;

void translate_free(translation *result);

// Returns NULL for a kind of message that this release does not know. Telemetry must have four wheels.
const detent_message *translate(translation *result, const pb_server_message *source, uint64_t own_client_id);

// The parts of that.
void translate_event(translation *result, const pb_event *event, uint64_t own_client_id);
void translate_failure(translation *result, detent_message_kind kind, const pb_error *error);
void translate_explanation(translation *result, const pb_explanation *source);
void translate_players(translation *result, pb_player *const *players, size_t count);
