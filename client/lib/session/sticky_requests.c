#include "sticky_requests.h"

#include "message.h"

#include <string.h>

bool sticky_requests_affected_by(const pb_client_message *request) {
    switch (request->request_case) {
    case PB_CLIENT_MESSAGE_REQUEST_JOIN:
    case PB_CLIENT_MESSAGE_REQUEST_LEAVE:
    case PB_CLIENT_MESSAGE_REQUEST_SET_INTEREST:
    case PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE:
    case PB_CLIENT_MESSAGE_REQUEST_UNSUBSCRIBE:
    case PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE_TELEMETRY:
        return true;
    default:
        return false;
    }
}

static void replace(pb_client_message **slot, pb_client_message *request) {
    message_free(*slot);
    *slot = request;
}

// Returns NULL for a request about events.
static pb_ref *vehicle_of(const pb_client_message *request) {
    return request->request_case == PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE_TELEMETRY
               ? request->subscribe_telemetry->body
               : NULL;
}

// A name can pass to another body, and the request that cancels may give the id.
static void pin_to_id(pb_ref *ref, const mirror *world) {
    const detent_body *body =
        ref && ref->by_case == PB_REF_BY_NAME ? mirror_find_by_name(world, ref->name) : NULL;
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

static void remove_subscription(sticky_requests *self, size_t index) {
    message_free(self->subscriptions.items[index]);
    self->subscriptions.items[index] = self->subscriptions.items[--self->subscriptions.count];
}

void sticky_requests_cancel(sticky_requests *self, const pb_client_message *subscription) {
    for (size_t i = self->subscriptions.count; i-- > 0;) {
        if (have_same_subject(self->subscriptions.items[i], subscription))
            remove_subscription(self, i);
    }
}

void sticky_requests_forget_world(sticky_requests *self, const char *world) {
    for (size_t i = self->subscriptions.count; i-- > 0;) {
        if (strcmp(self->subscriptions.items[i]->world, world) == 0)
            remove_subscription(self, i);
    }
    if (self->join && strcmp(self->join->world, world) == 0) {
        replace(&self->join, NULL);
        replace(&self->interest, NULL);
        self->buttons.count = 0;
    }
}

bool sticky_requests_stop_following(sticky_requests *self) {
    pb_interest *interest = self->interest ? self->interest->set_interest : self->join->join->interest;
    if (!interest || !interest->area || interest->area->anchor_case != PB_AREA_ANCHOR_FOLLOW)
        return false;
    message_free(interest->area);
    interest->area = NULL;
    return true;
}

void sticky_requests_accept(sticky_requests *self, pb_client_message *copy, const mirror *world) {
    const char *joined = world->view.name;
    if (!copy->world[0])
        copy->world = alloc_string(joined);
    pin_to_id(vehicle_of(copy), world);

    if (copy->request_case == PB_CLIENT_MESSAGE_REQUEST_JOIN) {
        replace(&self->join, copy);
    } else if (copy->request_case == PB_CLIENT_MESSAGE_REQUEST_SET_INTEREST) {
        replace(&self->interest, copy);
    } else if (copy->request_case == PB_CLIENT_MESSAGE_REQUEST_LEAVE) {
        sticky_requests_forget_world(self, joined);
        message_free(copy);
    } else {
        sticky_requests_cancel(self, copy);
        if (vehicle_of(copy) ? copy->subscribe_telemetry->cancel
                             : copy->request_case == PB_CLIENT_MESSAGE_REQUEST_UNSUBSCRIBE)
            message_free(copy);
        else
            *ARRAY_PUSH(&self->subscriptions) = copy;
    }
}

void sticky_requests_hold(sticky_requests *self, const pb_input *input, const mirror *world) {
    const pb_ref *ref = input->body;
    const detent_body *body = !ref                             ? NULL
                              : ref->by_case == PB_REF_BY_NAME ? mirror_find_by_name(world, ref->name)
                                                               : id_table_find(&world->bodies, ref->id);
    if (ref && !body)
        return;
    uint32_t id = body && body->id != world->view.seat ? body->id : 0;
    for (size_t i = self->buttons.count; i-- > 0;) {
        if (self->buttons.items[i].body == id)
            self->buttons.items[i] = self->buttons.items[--self->buttons.count];
    }
    if (input->buttons != 0)
        *ARRAY_PUSH(&self->buttons) = (held_buttons){id, input->buttons};
}

void sticky_requests_free(sticky_requests *self) {
    message_free(self->join);
    message_free(self->interest);
    for (size_t i = 0; i < self->subscriptions.count; i++)
        message_free(self->subscriptions.items[i]);
    free((void *)self->subscriptions.items);
    free(self->buttons.items);
}
