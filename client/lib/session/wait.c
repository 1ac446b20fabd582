// Hands messages to the caller: the next one, or the one that it waits for.

#include "client.h"

#include "monotonic.h"
#include "receive.h"

#include <inttypes.h>

const detent_message *detent_poll(detent_client *client, int timeout_ms) {
    inbox_item *kept = inbox_take_any(&client->kept);
    return kept ? receive_again(client, kept) : receive_next(client, monotonic_deadline(timeout_ms));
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
    return await(client, request, KIND(REPLY) | KIND(REFUSAL), monotonic_deadline(timeout_ms),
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
        await(client, request, outcomes, monotonic_deadline(timeout_ms), "the target to be reached");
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
    double deadline = monotonic_deadline(timeout_ms);
    const detent_message *message;
    do // The reply to a scheduled request is only a receipt.
        message = await(client, request, outcomes, deadline, "the explanation");
    while (message && !message->explanation);
    return message;
}

const detent_world *detent_wait_tick(detent_client *client, uint64_t tick, int timeout_ms) {
    const detent_world *world = &client->world.view;
    double deadline = monotonic_deadline(timeout_ms);
    while (world->joined && world->tick < tick) {
        const detent_message *message = receive(client, 0, deadline, "a tick");
        if (!message)
            return NULL;
        keep(client, message);
    }
    return world->joined ? world
                         : client_fail(client, DETENT_ERROR_WRONG_STATE, "the client is not in a world");
}
