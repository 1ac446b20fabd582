// What a detent_client is made of.

#pragma once

#include "playback.h"
#include "pose_history.h"
#include "prediction.h"
#include "raw.h"
#include "reconnect.h"
#include "shown_state.h"
#include "translate.h"

struct detent_client {
    session session;
    mirror world;
    reconnect reconnect;
    inbox kept; // answers and events that waits have passed over
    error_translation last_error;
    char *tag; // for scheduled commands, or NULL

    bool interpolates;
    playback playback;
    pose_history history;
    shown_state shown;
    inbox unshown;     // the joined world's events, until the picture reaches them
    double shown_tick; // what detent_render_tick last returned in this world, or else infinite
    detent_clock reading;
    prediction prediction;

    // The latest message, in each of its forms.
    inbox_item *opened; // holds the bytes of one that did not come straight from the socket
    frame encoded;
    arena memory;
    pb_server_message *decoded;
    translation translated;
    char *json;
    mirror state; // if it is the reply to a getState
};

// Makes a fault of the library's own the client's last error. Returns NULL.
#define client_fail(client, ...)                                                                             \
    (fault_local(&(client)->last_error.source, __VA_ARGS__), raw_fail(client, &(client)->last_error.source))
