// Takes in what the server sends, and meanwhile does whatever falls due.

#include "client.h"

#include "local_fault.h"
#include "message.h"
#include "monotonic.h"

#include <math.h>
#include <poll.h>
#include <string.h>

static void replace_text(const char **slot, const char *text) {
    free((void *)*slot);
    *slot = alloc_string(text);
}

static void absorb_welcome(detent_client *client, const pb_welcome *welcome) {
    detent_session *session = &client->session;
    replace_text(&session->server_version, welcome->server_version);
    replace_text(&session->world, welcome->world);
    session->client_id = welcome->client_id;
    session->address = client->link.address;
    session->role = (detent_role)welcome->role;
    session->idle_timeout = welcome->idle_timeout;
    pulse_welcome(&client->beat, welcome->idle_timeout);
    client->last_idle_timeout = client->beat.idle_timeout;
    client->clock = (server_clock){0};
}

static void record_snapshot(detent_client *client) {
    const detent_world *world = &client->world.view;
    if (client->syncs_clock && world->joined && world->tick_rate > 0 && world->snapshot_rate > 0) {
        playback_record(&client->timeline, world, client->link.read_at);
        if (client->interpolates)
            history_record(&client->past, world);
    }
}

static bool absorb_reply(detent_client *client, detent_request request, const pb_reply *reply, fault *why) {
    if (request != 0 && request == client->last_leave)
        client->world.view.joined = false;
    if (reply->result_case == PB_REPLY_RESULT_WELCOME) {
        absorb_welcome(client, reply->welcome);
    } else if (reply->result_case == PB_REPLY_RESULT_PONG && request == 0) {
        server_clock_record(&client->clock, (double)reply->pong->client_time / 1e6, client->link.read_at,
                            (double)reply->pong->server_time / 1e6);
    } else if (reply->result_case == PB_REPLY_RESULT_JOINED) {
        if (!reply->joined->world)
            return local_fault(why, DETENT_ERROR_BAD_RESPONSE, "the reply to a join names no world");
        mirror_join(&client->world, reply->joined);
        playback_free(&client->timeline);
        history_clear(&client->past);
        record_snapshot(client);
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
        pulse_send_heartbeat(&client->link);
        return true;
    case PB_SERVER_MESSAGE_KIND_GOODBYE:
        fault_from_error(why, message->goodbye);
        return false;
    default:
        return true;
    }
}

static bool decode(detent_client *client, fault *why) {
    arena_reset(&client->memory);
    client->decoded = message_decode(&pb_server_message_descriptor, client->encoded.payload,
                                     client->encoded.payload_size, &client->memory);
    return client->decoded ||
           local_fault(why, DETENT_ERROR_BAD_RESPONSE, "%s sent something that is not a Detent message",
                       client->link.address);
}

// The library's own pings are the only requests with no number.
static bool answers_own_ping(const pb_server_message *message) {
    return message->seq == 0 && (message->kind_case == PB_SERVER_MESSAGE_KIND_REPLY ||
                                 message->kind_case == PB_SERVER_MESSAGE_KIND_ERROR);
}

// Returns NULL unless the frame is for the caller.
static const detent_message *take_frame(detent_client *client) {
    fault why;
    if (!decode(client, &why) || !absorb(client, client->decoded, &why)) {
        connection_close(&client->link, &why);
        return NULL;
    }
    if (client->decoded->seq == client->beat.step)
        client->beat.step = 0;
    if (answers_own_ping(client->decoded) || !recovery_note_message(client, client->decoded))
        return NULL;
    return translate(&client->translated, client->decoded, client->session.client_id);
}

const detent_message *client_reread(detent_client *client, letter *item) {
    free(client->opened);
    client->opened = item;
    client->encoded = (frame){.payload = item->bytes, .payload_size = item->size};
    fault why;
    if (!decode(client, &why))
        return client_fail(client, &why);
    // The letter knows better if the library wrote it, or if it came over an earlier connection.
    translate(&client->translated, client->decoded, client->session.client_id);
    client->translated.view.kind = item->kind;
    client->translated.view.request = item->request;
    return &client->translated.view;
}

static double next_ping(const detent_client *client) {
    return client->syncs_clock && client->beat.welcomed ? client->clock.next_ping : INFINITY;
}

static double next_duty(const detent_client *client) {
    const recovery *comeback = &client->comeback;
    if (!client->link.closed)
        return fmin(pulse_due(&client->beat, &client->link), next_ping(client));
    if (!comeback->armed)
        return INFINITY;
    return comeback->stage == RECOVERY_WAITING ? comeback->retry_at : 0;
}

static void send_what_is_due(detent_client *client, double now) {
    if (now >= next_ping(client)) {
        server_clock_note_ping(&client->clock, now);
        pulse_send_ping(&client->link, now);
    }
    pulse_beat(&client->beat, &client->link, now);
}

const detent_message *client_receive(detent_client *client, double deadline) {
    for (bool expired = false;;) {
        double now = monotonic_now();
        recovery_advance(client, now);
        letter *notice = inbox_take_any(&client->comeback.notices);
        if (notice)
            return client_reread(client, notice);
        if (expired || !detent_is_open(client))
            break;

        if (client->link.closed) {
            poll(NULL, 0, monotonic_timeout(fmin(deadline, next_duty(client))));
        } else {
            send_what_is_due(client, now);
            if (connection_receive(&client->link, fmin(deadline, next_duty(client)), &client->encoded)) {
                client->beat.heard_at = now;
                const detent_message *message = take_frame(client);
                if (message)
                    return message;
                continue;
            }
            pulse_judge(&client->beat, &client->link, now);
        }
        expired = monotonic_timeout(deadline) == 0;
    }
    client->decoded = NULL;
    if (!detent_is_open(client))
        client_fail(client, &client->link.reason);
    return NULL;
}

int detent_next_poll_ms(const detent_client *client) {
    return client->kept.first || client->comeback.notices.first ? 0 : monotonic_timeout(next_duty(client));
}

void detent_keep_alive(detent_client *client) {
    if (!client->link.closed)
        pulse_keep_alive(&client->beat, &client->link, monotonic_now());
}
