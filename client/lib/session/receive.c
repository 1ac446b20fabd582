#include "receive.h"

#include "client.h"
#include "monotonic.h"

#include <math.h>
#include <poll.h>
#include <string.h>

static void record_snapshot(detent_client *client) {
    const detent_world *world = &client->world.view;
    if (client->syncs_clock && world->joined && world->tick_rate > 0 && world->snapshot_rate > 0) {
        playback_record(&client->playback, world, client->session.link.read_at);
        if (client->interpolates)
            pose_history_record(&client->history, world);
    }
}

static bool absorb_reply(detent_client *client, detent_request request, const pb_reply *reply, fault *why) {
    if (request != 0 && request == client->session.last_leave)
        client->world.view.joined = false;
    if (reply->result_case == PB_REPLY_RESULT_WELCOME) {
        session_welcome(&client->session, reply->welcome);
        client->clock = (server_clock){0};
    } else if (reply->result_case == PB_REPLY_RESULT_PONG && request == 0) {
        server_clock_record(&client->clock, (double)reply->pong->client_time / 1e6,
                            client->session.link.read_at, (double)reply->pong->server_time / 1e6);
    } else if (reply->result_case == PB_REPLY_RESULT_JOINED) {
        if (!reply->joined->world)
            return local_fault(why, DETENT_ERROR_BAD_RESPONSE, "the reply to a join names no world");
        mirror_join(&client->world, reply->joined);
        playback_free(&client->playback);
        pose_history_clear(&client->history);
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
        heartbeat_send(&client->session.link);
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
                       client->session.link.address);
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
        connection_close(&client->session.link, &why);
        return NULL;
    }
    if (client->decoded->seq == client->session.heartbeat.step)
        client->session.heartbeat.step = 0;
    if (answers_own_ping(client->decoded) || !reconnect_note_message(&client->reconnect, client->decoded))
        return NULL;
    return translate(&client->translated, client->decoded, client->session.view.client_id);
}

const detent_message *receive_again(detent_client *client, inbox_item *item) {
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

static double next_ping(const detent_client *client) {
    return client->syncs_clock && client->session.heartbeat.welcomed ? client->clock.next_ping : INFINITY;
}

static double next_due(const detent_client *client) {
    if (client->session.link.closed)
        return reconnect_next_due(&client->reconnect);
    return fmin(heartbeat_next_due(&client->session.heartbeat, &client->session.link), next_ping(client));
}

static void send_what_is_due(detent_client *client, double now) {
    if (now >= next_ping(client)) {
        server_clock_note_ping(&client->clock, now);
        heartbeat_send_ping(&client->session.link, now);
    }
    heartbeat_send_due(&client->session.heartbeat, &client->session.link, now);
}

const detent_message *receive_next(detent_client *client, double deadline) {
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
            send_what_is_due(client, now);
            if (connection_receive(&client->session.link, fmin(deadline, next_due(client)),
                                   &client->encoded)) {
                client->session.heartbeat.heard_at = now;
                const detent_message *message = take_frame(client);
                if (message)
                    return message;
                continue;
            }
            heartbeat_check(&client->session.heartbeat, &client->session.link, now);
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
        heartbeat_keep_alive(&client->session.heartbeat, &client->session.link, monotonic_now());
}
