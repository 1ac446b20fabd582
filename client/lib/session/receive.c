// Takes in what the server sends, and hands the caller the next message or the one that it waits for.
// Meanwhile does whatever falls due.

#include "client.h"

#include "monotonic.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <string.h>

static void record_snapshot(detent_client *client) {
    const detent_world *world = &client->world.view;
    if (client->session.syncs_clock && world->joined && world->tick_rate > 0 && world->snapshot_rate > 0) {
        playback_record(&client->playback, world, client->session.link.read_at);
        if (client->interpolates)
            pose_history_record(&client->history, &client->world);
    }
}

static void start_picture(detent_client *client) {
    playback_free(&client->playback);
    pose_history_clear(&client->history);
    inbox_free(&client->unshown);
    client->shown_tick = INFINITY;
    if (client->interpolates)
        shown_state_restart(&client->shown, &client->world);
    record_snapshot(client);
}

static void hold_for_picture(detent_client *client, const detent_message *message) {
    const detent_world *world = &client->world.view;
    inbox *events = &client->unshown;
    if (!client->interpolates || !world->joined || message->kind == DETENT_MESSAGE_TURN)
        return;
    if (message->kind == DETENT_MESSAGE_SNAPSHOT)
        shown_state_record(&client->shown, &client->world);
    else if (message->world && strcmp(message->world, world->name) == 0)
        inbox_keep(events, message, client->encoded.payload, client->encoded.payload_size);
    while (events->first && (double)events->first->tick < client->shown.overdue)
        free(inbox_take_any(events));
}

static bool absorb_reply(detent_client *client, detent_request request, const pb_reply *reply, fault *why) {
    if (request != 0 && request == client->session.last_leave)
        client->world.view.joined = false;
    if (reply->result_case == PB_REPLY_RESULT_WELCOME) {
        session_welcome(&client->session, reply->welcome);
    } else if (reply->result_case == PB_REPLY_RESULT_PONG && request == 0) {
        server_clock_record(&client->session.clock, (double)reply->pong->client_time / 1e6,
                            client->session.link.read_at, (double)reply->pong->server_time / 1e6);
    } else if (reply->result_case == PB_REPLY_RESULT_JOINED) {
        if (!reply->joined->world)
            return fault_local(why, DETENT_ERROR_BAD_RESPONSE, "the reply to a join names no world");
        mirror_join(&client->world, reply->joined);
        start_picture(client);
    }
    return true;
}

static void absorb_event(mirror *world, const pb_event *event) {
    if (strcmp(event->world, world->view.name) != 0)
        return;
    if (event->kind_case == PB_EVENT_KIND_WORLD_DESTROYED)
        world->view.joined = false;
    else if (event->kind_case == PB_EVENT_KIND_PLAYER_CHANGED)
        mirror_follow_player(world, event->player_changed);
}

// Returns false if the message ends the connection.
static bool absorb(detent_client *client, pb_server_message *message, fault *why) {
    switch (message->kind_case) {
    case PB_SERVER_MESSAGE_KIND_SNAPSHOT:
        if (!mirror_apply(&client->world, message->snapshot, why))
            return false;
        record_snapshot(client);
        return true;
    case PB_SERVER_MESSAGE_KIND_TELEMETRY:
        return mirror_apply_telemetry(&client->world, message->telemetry, why);
    case PB_SERVER_MESSAGE_KIND_REPLY:
        return absorb_reply(client, message->seq, message->reply, why);
    case PB_SERVER_MESSAGE_KIND_EVENT:
        absorb_event(&client->world, message->event);
        return true;
    case PB_SERVER_MESSAGE_KIND_HEARTBEAT:
        session_send_heartbeat(&client->session, 0);
        return true;
    case PB_SERVER_MESSAGE_KIND_GOODBYE:
        fault_from_error(why, message->goodbye);
        return false;
    default:
        return true;
    }
}

static bool read_state(detent_client *client, fault *why) {
    const pb_server_message *message = client->decoded;
    if (message->kind_case != PB_SERVER_MESSAGE_KIND_REPLY ||
        message->reply->result_case != PB_REPLY_RESULT_STATE)
        return true;
    return mirror_read_state(&client->state, message->reply->state, why);
}

static bool decode(detent_client *client, fault *why) {
    arena_reset(&client->memory);
    client->decoded = message_decode(&pb_server_message_descriptor, client->encoded.payload,
                                     client->encoded.payload_size, &client->memory);
    if (!client->decoded)
        return fault_local(why, DETENT_ERROR_BAD_RESPONSE, "%s sent something that is not a Detent message",
                           client->session.link.address);
    return read_state(client, why);
}

// The library's own pings and the ends of turns are the only requests with no number.
static bool answers_unnumbered(const pb_server_message *message) {
    return message->seq == 0 && (message->kind_case == PB_SERVER_MESSAGE_KIND_REPLY ||
                                 message->kind_case == PB_SERVER_MESSAGE_KIND_ERROR);
}

// Returns NULL unless the frame is for the caller.
static const detent_message *take_frame(detent_client *client) {
    fault why;
    if (!decode(client, &why) || !absorb(client, client->decoded, &why)) {
        connection_close(&client->session.link, &why);
        return NULL;
    }
    if (client->decoded->seq == client->session.heartbeat.step)
        client->session.heartbeat.step = 0;
    if (!prediction_note_message(&client->prediction, client->decoded, &client->encoded) ||
        answers_unnumbered(client->decoded) || !reconnect_note_message(&client->reconnect, client->decoded))
        return NULL;
    const detent_message *message =
        translate(&client->translated, client->decoded, client->session.view.client_id);
    if (message)
        hold_for_picture(client, message);
    return message;
}

// Takes an item from an inbox and returns its message.
static const detent_message *receive_again(detent_client *client, inbox_item *item) {
    free(client->opened);
    client->opened = item;
    client->encoded = (frame){.payload = item->bytes, .payload_size = item->size};
    fault why;
    if (!decode(client, &why))
        return raw_fail(client, &why);
    // The item knows better if the library wrote it, or if it came over an earlier connection.
    translate(&client->translated, client->decoded, client->session.view.client_id);
    client->translated.view.kind = item->kind;
    client->translated.view.request = item->request;
    return &client->translated.view;
}

static double next_due(const detent_client *client) {
    return client->session.link.closed ? reconnect_next_due(&client->reconnect)
                                       : session_next_due(&client->session);
}

// Returns the next message from the server, with its effect on the session and the mirror applied.
// Returns NULL at the deadline, or with the last error set once the connection has closed.
static const detent_message *receive_next(detent_client *client, double deadline) {
    for (bool expired = false;;) {
        double now = monotonic_now();
        reconnect_advance(&client->reconnect, now);
        inbox_item *notice = inbox_take_any(&client->reconnect.notices);
        if (notice)
            return receive_again(client, notice);
        if (expired || !detent_is_open(client))
            break;

        if (client->session.link.closed) {
            poll(NULL, 0, monotonic_timeout(fmin(deadline, next_due(client))));
        } else {
            session_send_due(&client->session, now);
            if (connection_receive(&client->session.link, fmin(deadline, next_due(client)),
                                   &client->encoded)) {
                client->session.heartbeat.heard_at = now;
                const detent_message *message = take_frame(client);
                if (message)
                    return message;
                continue;
            }
            session_check_silence(&client->session, now);
        }
        expired = monotonic_timeout(deadline) == 0;
    }
    client->decoded = NULL;
    if (!detent_is_open(client))
        raw_fail(client, &client->session.link.reason);
    return NULL;
}

int detent_next_poll_ms(const detent_client *client) {
    return client->kept.first || client->reconnect.notices.first ? 0 : monotonic_timeout(next_due(client));
}

void detent_keep_alive(detent_client *client) {
    if (!client->session.link.closed)
        session_keep_alive(&client->session, monotonic_now());
}

const detent_message *detent_poll(detent_client *client, int timeout_ms) {
    inbox_item *kept = inbox_take_any(&client->kept);
    return kept ? receive_again(client, kept) : receive_next(client, monotonic_deadline(timeout_ms));
}

const detent_message *detent_poll_shown(detent_client *client) {
    const detent_world *world = &client->world.view;
    const inbox_item *next = client->unshown.first;
    // An event between steps has the tick that comes next, which a paused world may never reach.
    bool stands_still = world->paused || !world->joined;
    bool is_due =
        next && isfinite(client->shown_tick) && (stands_still || (double)next->tick <= client->shown_tick);
    return is_due ? receive_again(client, inbox_take_any(&client->unshown)) : NULL;
}

// Returns the deadline. Unlike a poll, even the shortest wait reads the socket, whatever was read before it.
static double begin_wait(detent_client *client, int timeout_ms) {
    client->session.link.has_read = false;
    return monotonic_deadline(timeout_ms);
}

// `request` is the one that the wait is about, or 0.
static const detent_message *receive(detent_client *client, detent_request request, double deadline,
                                     const char *awaited) {
    if (request && reconnect_has_abandoned(&client->reconnect, request))
        return client_fail(client, DETENT_ERROR_INTERRUPTED, "lost the connection while waiting for %s",
                           awaited);
    const detent_message *message = receive_next(client, deadline);
    if (message || !detent_is_open(client))
        return message;
    return client_fail(client, DETENT_ERROR_WAIT_EXPIRED, "timed out waiting for %s", awaited);
}

static void keep(detent_client *client, const detent_message *message) {
    if (message->kind != DETENT_MESSAGE_SNAPSHOT && message->kind != DETENT_MESSAGE_TELEMETRY)
        client->session.view.messages_dropped +=
            inbox_keep(&client->kept, message, client->encoded.payload, client->encoded.payload_size);
}

// Returns the first message of one of these kinds about the request, unless it brings an error.
static const detent_message *await(detent_client *client, detent_request request, kind_set kinds,
                                   double deadline, const char *awaited) {
    if (request == 0)
        return NULL;
    const detent_message *message;
    inbox_item *kept = inbox_take(&client->kept, request, kinds);
    if (kept) {
        message = receive_again(client, kept);
    } else {
        while ((message = receive(client, request, deadline, awaited)) &&
               !(message->request == request && kinds >> message->kind & 1))
            keep(client, message);
    }
    return message && message->error ? raw_fail(client, &client->translated.error.source) : message;
}

const detent_message *detent_wait(detent_client *client, detent_request request, int timeout_ms) {
    return await(client, request, KIND(REPLY) | KIND(REFUSAL), begin_wait(client, timeout_ms),
                 "the server's answer");
}

static const char *describe_ending(detent_end_reason reason) {
    static const char *const endings[] = {
        [DETENT_END_UNSPECIFIED] = "the target ended",
        [DETENT_END_REPLACED] = "the target was replaced",
        [DETENT_END_CLEARED] = "the target was cleared",
        [DETENT_END_BODY_DESTROYED] = "the target's body or its world was destroyed",
        [DETENT_END_EXPIRED] = "the target expired",
        [DETENT_END_REFERENCE_DESTROYED] = "the body that the target follows was destroyed",
    };
    return endings[reason < COUNT_OF(endings) ? reason : DETENT_END_UNSPECIFIED];
}

const detent_message *detent_wait_reached(detent_client *client, detent_request request, int timeout_ms) {
    kind_set outcomes =
        KIND(REACHED) | KIND(BLOCKED) | KIND(TARGET_ENDED) | KIND(REFUSAL) | KIND(COMMAND_FAILED);
    const detent_message *message =
        await(client, request, outcomes, begin_wait(client, timeout_ms), "the target to be reached");
    free(inbox_take(&client->kept, request, KIND(REPLY)));
    if (!message || message->kind == DETENT_MESSAGE_REACHED)
        return message;
    if (message->kind == DETENT_MESSAGE_BLOCKED)
        return client_fail(client, DETENT_ERROR_TARGET_BLOCKED,
                           "the body was blocked at tick %" PRIu64 "; its target still holds", message->tick);
    return client_fail(client, DETENT_ERROR_TARGET_ENDED, "not reached: %s at tick %" PRIu64,
                       describe_ending(message->end_reason), message->tick);
}

const detent_message *detent_wait_explanation(detent_client *client, detent_request request, int timeout_ms) {
    kind_set outcomes = KIND(REPLY) | KIND(EXPLANATION) | KIND(REFUSAL) | KIND(COMMAND_FAILED);
    double deadline = begin_wait(client, timeout_ms);
    const detent_message *message;
    do // The reply to a scheduled request is only a receipt.
        message = await(client, request, outcomes, deadline, "the explanation");
    while (message && !message->explanation);
    return message;
}

const detent_world *detent_wait_tick(detent_client *client, uint64_t tick, int timeout_ms) {
    const detent_world *world = &client->world.view;
    double deadline = begin_wait(client, timeout_ms);
    while (world->joined && world->tick < tick) {
        const detent_message *message = receive(client, 0, deadline, "a tick");
        if (!message)
            return NULL;
        keep(client, message);
    }
    return world->joined ? world
                         : client_fail(client, DETENT_ERROR_WRONG_STATE, "the client is not in a world");
}
