// Where libdetent-predict plugs in. A game needs none of this: see <detent_predict.h>.

#pragma once

#include "clock.h"

DETENT_BEGIN

// It is drawn `weight` of the way from its interpolated pose to this one.
typedef struct {
    uint32_t id;
    bool hidden; // It has ended in the prediction, and is not drawn.
    bool has_wheels;
    double weight; // Above 0, and up to 1.
    detent_pose pose;
    detent_wheel_pose wheels[DETENT_WHEEL_COUNT];
} detent_predicted_body;

typedef struct {
    const detent_predicted_body *items; // By rising id.
    size_t count;
} detent_predicted_bodies;

// Messages are encoded, with no length in front. `now` is in seconds, and never goes back. What a hook gives
// must last until that hook is next called, or the predictor is destroyed.
typedef struct {
    size_t size; // sizeof(detent_predictor_hooks)

    // Makes the `predictor` of the others, each time that the library sends the request `predict`.
    void *(*create)(double now);
    void (*destroy)(void *predictor);

    // Takes each ServerMessage. Returns the `at_tick` of a heartbeat to send, or 0.
    uint64_t (*receive)(void *predictor, detent_bytes message, double now);

    // Returns the `at_tick` for an input that has none, and then takes the ClientMessage that was sent.
    uint64_t (*stamp)(void *predictor, double now);
    void (*note_sent)(void *predictor, detent_bytes message, double now);

    // Takes a SpawnPrefab. Returns an id and gives a BodyInfo, or returns 0 and the error's code, path and
    // message.
    uint32_t (*spawn)(void *predictor, detent_bytes request, double now, detent_bytes *description,
                      detent_error *why);

    detent_predicted_bodies (*show)(void *predictor, double now); // For each detent_render_tick.
} detent_predictor_hooks;

// Starts predicting, or with NULL stops. Returns false, with the last error set, if the client cannot.
bool detent_attach_predictor(detent_client *client, const detent_predictor_hooks *hooks);

// What `create` returned. NULL if there is none now.
void *detent_attached_predictor(const detent_client *client);

// Returns what `spawn` does, or 0 with the last error set.
uint32_t detent_spawn_in_predictor(detent_client *client, const detent_instance *instance);

DETENT_END
