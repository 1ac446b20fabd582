// Feeds an attached predictor, and speaks to the server for it.

#pragma once

#include "overlay.h"
#include "session.h"

typedef struct {
    session *session;
    const mirror *world;
    detent_predictor_hooks hooks; // all zero unless one is attached
    void *predictor;              // for this stay in a world, or NULL
    overlay picture;
    double now;                       // the latest time that a hook was given
    detent_request start;             // the `predict` that `predictor` was made for
    ARRAY(detent_request) unanswered; // every `predict`, since the caller is not to hear their replies
    buffer sent;
} prediction;

void prediction_init(prediction *self, session *server, const mirror *world);
void prediction_free(prediction *self);

// Does nothing if these are attached already. Returns false and the fault if the client cannot predict.
bool prediction_attach(prediction *self, const detent_predictor_hooks *hooks, fault *why);
void prediction_detach(prediction *self);

// Call these around the sending of each of the caller's requests.
void prediction_stamp(prediction *self, pb_client_message *message);
void prediction_note_sent(prediction *self, const pb_client_message *message);

// Takes note of a message that the client has absorbed. Returns whether it is for the caller too.
bool prediction_note_message(prediction *self, const pb_server_message *message, const frame *encoded);

// Returns the body's id, or 0 and the fault.
uint32_t prediction_spawn(prediction *self, const pb_spawn_prefab *request, fault *why);

// Brings `picture` up to this moment.
void prediction_show(prediction *self, pose_history *history);
