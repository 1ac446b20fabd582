#include "sticky_requests.h"

#include "message.h"

#include <string.h>

pb_client_message *standing_copy(const pb_client_message *request) {
    switch (request->request_case) {
    case PB_CLIENT_MESSAGE_REQUEST_JOIN:
    case PB_CLIENT_MESSAGE_REQUEST_LEAVE:
    case PB_CLIENT_MESSAGE_REQUEST_SET_INTEREST:
    case PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE:
    case PB_CLIENT_MESSAGE_REQUEST_UNSUBSCRIBE:
    case PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE_TELEMETRY:
        break;
    default:
        return NULL;
    }
    buffer bytes = {0};
    message_encode(&bytes, &request->base);
    ProtobufCMessage *copy =
        protobuf_c_message_unpack(&pb_client_message_descriptor, NULL, bytes.size, bytes.data);
    buffer_free(&bytes);
    return (pb_client_message *)copy;
}

void standing_discard(pb_client_message *copy) {
    protobuf_c_message_free_unpacked((ProtobufCMessage *)copy, NULL);
}

static void replace(pb_client_message **slot, pb_client_message *order) {
    standing_discard(*slot);
    *slot = order;
}

// Returns NULL for a request about events.
static pb_ref *vehicle_of(const pb_client_message *order) {
    return order->request_case == PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE_TELEMETRY
               ? order->subscribe_telemetry->body
               : NULL;
}

// A name can pass to another body, and the request that cancels may give the id.
static void pin_to_id(pb_ref *ref, const detent_client *client) {
    const detent_body *body =
        ref && ref->by_case == PB_REF_BY_NAME ? detent_body_by_name(client, ref->name) : NULL;
    if (body) {
        free(ref->name);
        ref->by_case = PB_REF_BY_ID;
        ref->id = body->id;
    }
}

static bool have_same_subject(const pb_client_message *a, const pb_client_message *b) {
    const pb_ref *one = vehicle_of(a), *other = vehicle_of(b);
    if (!one || !other)
        return one == other && strcmp(a->world, b->world) == 0;
    return one->by_case == other->by_case &&
           (one->by_case == PB_REF_BY_NAME ? strcmp(one->name, other->name) == 0 : one->id == other->id);
}

static void remove_subscription(standing *self, size_t index) {
    standing_discard(self->subscriptions.items[index]);
    self->subscriptions.items[index] = self->subscriptions.items[--self->subscriptions.count];
}

void standing_cancel(standing *self, const pb_client_message *subscription) {
    for (size_t i = self->subscriptions.count; i-- > 0;) {
        if (have_same_subject(self->subscriptions.items[i], subscription))
            remove_subscription(self, i);
    }
}

void standing_forget_world(standing *self, const char *world) {
    for (size_t i = self->subscriptions.count; i-- > 0;) {
        if (strcmp(self->subscriptions.items[i]->world, world) == 0)
            remove_subscription(self, i);
    }
    if (self->join && strcmp(self->join->world, world) == 0) {
        replace(&self->join, NULL);
        replace(&self->interest, NULL);
    }
}

bool standing_stop_following(standing *self) {
    pb_interest *interest = self->interest ? self->interest->set_interest : self->join->join->interest;
    if (!interest || !interest->area || interest->area->anchor_case != PB_AREA_ANCHOR_FOLLOW)
        return false;
    protobuf_c_message_free_unpacked(&interest->area->base, NULL);
    interest->area = NULL;
    return true;
}

void standing_accept(standing *self, pb_client_message *copy, const detent_client *client) {
    const char *joined = detent_world_of(client)->name;
    if (!copy->world[0])
        copy->world = alloc_string(joined);
    pin_to_id(vehicle_of(copy), client);

    if (copy->request_case == PB_CLIENT_MESSAGE_REQUEST_JOIN) {
        replace(&self->join, copy);
    } else if (copy->request_case == PB_CLIENT_MESSAGE_REQUEST_SET_INTEREST) {
        replace(&self->interest, copy);
    } else if (copy->request_case == PB_CLIENT_MESSAGE_REQUEST_LEAVE) {
        standing_forget_world(self, joined);
        standing_discard(copy);
    } else {
        standing_cancel(self, copy);
        if (vehicle_of(copy) ? copy->subscribe_telemetry->cancel
                             : copy->request_case == PB_CLIENT_MESSAGE_REQUEST_UNSUBSCRIBE)
            standing_discard(copy);
        else
            *ARRAY_PUSH(&self->subscriptions) = copy;
    }
}

void standing_free(standing *self) {
    standing_discard(self->join);
    standing_discard(self->interest);
    for (size_t i = 0; i < self->subscriptions.count; i++)
        standing_discard(self->subscriptions.items[i]);
    free((void *)self->subscriptions.items);
}
