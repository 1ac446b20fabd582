#include "event_router.h"

#include <math.h>

#define BIT(topic) (1U << PB_TOPIC_##topic)

enum {
    PHYSICAL_TOPICS = BIT(CONTACTS) | BIT(SENSORS) | BIT(JOINTS) | BIT(TARGETS) | BIT(BOUNDS) |
                      BIT(CHARACTERS) | BIT(CRUSHES),
    ALL_TOPICS = PHYSICAL_TOPICS | BIT(PLAYERS) | BIT(MESSAGES) | BIT(BUTTONS),
    OTHERS_ANSWERS = 1U << 30, // comes only with all_events, and only for backends
    WORLD_ITSELF = 1U << 29,   // comes with every subscription
};

// What an event is about.
typedef struct {
    unsigned topic;
    uint32_t bodies[2]; // or 0
} event_subject;

static event_subject event_subject_of(const pb_event *event) {
    switch (event->kind_case) {
    case PB_EVENT_KIND_REACHED:
        return (event_subject){BIT(TARGETS), {event->reached->body}};
    case PB_EVENT_KIND_BLOCKED:
        return (event_subject){BIT(TARGETS), {event->blocked->body}};
    case PB_EVENT_KIND_TARGET_ENDED:
        return (event_subject){BIT(TARGETS), {event->target_ended->body}};
    case PB_EVENT_KIND_CONTACT:
        return (event_subject){BIT(CONTACTS), {event->contact->body_a, event->contact->body_b}};
    case PB_EVENT_KIND_CONTACT_ENDED:
        return (event_subject){BIT(CONTACTS), {event->contact_ended->body_a, event->contact_ended->body_b}};
    case PB_EVENT_KIND_CRUSHED:
        return (event_subject){BIT(CRUSHES), {event->crushed->body}};
    case PB_EVENT_KIND_SENSOR_ENTERED:
    case PB_EVENT_KIND_SENSOR_EXITED:
        return (event_subject){BIT(SENSORS), {event->sensor_entered->sensor, event->sensor_entered->body}};
    case PB_EVENT_KIND_JOINT_BROKEN:
        return (event_subject){BIT(JOINTS), {event->joint_broken->body_a, event->joint_broken->body_b}};
    case PB_EVENT_KIND_OUT_OF_BOUNDS:
        return (event_subject){BIT(BOUNDS), {event->out_of_bounds->body}};
    case PB_EVENT_KIND_LANDED:
        return (event_subject){BIT(CHARACTERS), {event->landed->body}};
    case PB_EVENT_KIND_JUMPED:
        return (event_subject){BIT(CHARACTERS), {event->jumped->body}};
    case PB_EVENT_KIND_PLAYER_JOINED:
    case PB_EVENT_KIND_PLAYER_DROPPED:
    case PB_EVENT_KIND_PLAYER_RESUMED:
    case PB_EVENT_KIND_PLAYER_CHANGED:
    case PB_EVENT_KIND_PLAYER_LEFT:
        return (event_subject){.topic = BIT(PLAYERS)};
    case PB_EVENT_KIND_BUTTON_PRESSED:
    case PB_EVENT_KIND_BUTTON_RELEASED:
        return (event_subject){.topic = BIT(BUTTONS)};
    case PB_EVENT_KIND_MESSAGE:
        return (event_subject){.topic = BIT(MESSAGES)};
    case PB_EVENT_KIND_WORLD_FAULTED:
    case PB_EVENT_KIND_WORLD_RESET:
    case PB_EVENT_KIND_WORLD_DESTROYED:
        return (event_subject){.topic = WORLD_ITSELF};
    default:
        return (event_subject){.topic = OTHERS_ANSWERS};
    }
}

void event_router_free(event_router *self) {
    for (size_t i = 0; i < self->non_members.count; i++)
        inbox_release(self->non_members.items[i].inbox);
    free(self->non_members.items);
}

static non_member *find_non_member(const event_router *self, uint64_t client) {
    for (size_t i = 0; i < self->non_members.count; i++) {
        if (inbox_client(self->non_members.items[i].inbox) == client)
            return &self->non_members.items[i];
    }
    return NULL;
}

static double least_impulse(const subscription *wanted, double so_far) {
    return wanted->topics & BIT(CONTACTS) ? lesser(wanted->min_impulse, so_far) : so_far;
}

void event_router_review(event_router *self) {
    double threshold = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < self->non_members.count; i++) {
        non_member each = self->non_members.items[i];
        if (inbox_is_closed(each.inbox)) {
            inbox_release(each.inbox);
        } else {
            self->non_members.items[kept++] = each;
            threshold = least_impulse(&each.subscribed, threshold);
        }
    }
    self->non_members.count = kept;
    self->member_topics = 0;
    const member *each;
    TAILQ_FOREACH (each, self->members, link) {
        self->member_topics |= each->subscribed.topics;
        threshold = least_impulse(&each->subscribed, threshold);
    }
    sim_report_contacts(self->world, threshold);
}

non_member *event_router_expect(event_router *self, inbox *sender) {
    non_member *known = find_non_member(self, inbox_client(sender));
    if (known)
        return known;
    event_router_review(self);
    known = ARRAY_PUSH(&self->non_members);
    *known = (non_member){.inbox = inbox_retain(sender)};
    return known;
}

static unsigned topics_for(pb_role role) {
    return role == PB_ROLE_BACKEND ? ALL_TOPICS : PHYSICAL_TOPICS;
}

bool event_router_subscribe(event_router *self, member *joined, requester from, const pb_subscribe *request,
                            fault *why) {
    subscription wanted = {0};
    if (request && request->min_impulse < 0)
        return fault_invalid(why, "minImpulse", "must not be negative, got %g", request->min_impulse);
    if (request)
        wanted = (subscription){WORLD_ITSELF | (request->n_topics ? 0 : topics_for(from.role)),
                                request->min_impulse};
    for (size_t i = 0; request && i < request->n_topics; i++) {
        if (request->topics[i] == PB_TOPIC_UNSPECIFIED)
            return fault_invalid(why, "topics", "must each name a topic");
        wanted.topics |= 1U << request->topics[i];
    }
    *(joined ? &joined->subscribed : &event_router_expect(self, from.inbox)->subscribed) = wanted;
    event_router_review(self);
    return true;
}

void event_router_admit(event_router *self, member *newcomer, bool all_events) {
    non_member *before = find_non_member(self, newcomer->client);
    newcomer->subscribed = before ? before->subscribed : (subscription){0};
    if (before)
        before->subscribed = (subscription){0};
    if (all_events)
        newcomer->subscribed.topics |= (topics_for(newcomer->who->role) & ~BIT(CONTACTS)) |
                                       (newcomer->who->role == PB_ROLE_BACKEND ? OTHERS_ANSWERS : 0);
    self->member_topics |= newcomer->subscribed.topics;
}

static double impulse_of(const pb_event *contact) {
    return contact->kind_case == PB_EVENT_KIND_CONTACT ? contact->contact->impulse
                                                       : contact->contact_ended->impulse;
}

static bool covers(const subscription *wanted, const pb_event *event, event_subject about) {
    return wanted->topics & about.topic &&
           (about.topic != BIT(CONTACTS) || impulse_of(event) >= wanted->min_impulse);
}

static bool may_know(const member *client, event_subject about) {
    return client->who->role == PB_ROLE_BACKEND ||
           ((!about.bodies[0] || member_sees(client, about.bodies[0])) &&
            (!about.bodies[1] || member_sees(client, about.bodies[1])));
}

static uint32_t id_if_known(const member *client, uint32_t body) {
    return may_know(client, (event_subject){.bodies = {body}}) ? body : 0;
}

pb_world_faulted event_router_censor_fault(const member *client, pb_world_faulted faulted) {
    if (client->who->role != PB_ROLE_PLAYER)
        return faulted;
    if (faulted.n_bodies == 0) // No body is to blame, so it was the rules, whose words could be any secret.
        faulted.message = "the game's rules have failed";
    faulted.n_bodies = 0;
    return faulted;
}

// Leaves out the bodies that may be out of the client's sight: those of a fault, and a character's ground.
static void deliver(const event_router *self, const member *client, pb_event event) {
    pb_world_faulted faulted;
    pb_landed landed;
    pb_jumped jumped;
    if (event.kind_case == PB_EVENT_KIND_WORLD_FAULTED) {
        faulted = event_router_censor_fault(client, *event.world_faulted);
        event.world_faulted = &faulted;
    } else if (event.kind_case == PB_EVENT_KIND_LANDED) {
        landed = *event.landed;
        landed.ground = id_if_known(client, landed.ground);
        event.landed = &landed;
    } else if (event.kind_case == PB_EVENT_KIND_JUMPED) {
        jumped = *event.jumped;
        jumped.ground = id_if_known(client, jumped.ground);
        event.jumped = &jumped;
    }
    event.world = (char *)self->world_name;
    conn_send(client->conn, &SERVER_MESSAGE(EVENT, .event = &event)->base);
    lockstep_note_event(self->lockstep, client->client);
}

// Returns whether the event's sender is among them.
static bool tell_members(const event_router *self, const pb_event *event, event_subject about,
                         const member *addressee) {
    if (!addressee && !event->client && !(about.topic & (self->member_topics | WORLD_ITSELF)))
        return false;
    bool sender_told = false;
    const member *each;
    TAILQ_FOREACH (each, self->members, link) {
        sender_told |= each->client == event->client;
        if (each == addressee || each->client == event->client || about.topic == WORLD_ITSELF ||
            (covers(&each->subscribed, event, about) && may_know(each, about)))
            deliver(self, each, *event);
    }
    return sender_told;
}

void event_router_queue(event_router *self, pb_event *event, const member *addressee) {
    event_subject about = event_subject_of(event);
    bool sender_told = tell_members(self, event, about, addressee);
    event->world = (char *)self->world_name;
    for (size_t i = 0; i < self->non_members.count; i++) {
        non_member *other = &self->non_members.items[i];
        if (covers(&other->subscribed, event, about) ||
            (!sender_told && inbox_client(other->inbox) == event->client))
            frame_append(&other->queued, &SERVER_MESSAGE(EVENT, .event = event)->base);
    }
}

void event_router_flush(event_router *self) {
    for (size_t i = 0; i < self->non_members.count; i++) {
        non_member *other = &self->non_members.items[i];
        if (other->queued.size > 0) {
            inbox_send_frames(other->inbox, &other->queued);
            lockstep_note_event(self->lockstep, inbox_client(other->inbox));
        }
        buffer_free(&other->queued);
    }
}

void event_router_send(event_router *self, pb_event *event, const member *addressee) {
    event_router_queue(self, event, addressee);
    event_router_flush(self);
}

size_t event_router_backlog(const event_router *self, pb_topic topic) {
    size_t most = 0;
    const member *each = self->member_topics & 1U << topic ? TAILQ_FIRST(self->members) : NULL;
    for (; each; each = TAILQ_NEXT(each, link)) {
        if (each->subscribed.topics & 1U << topic && conn_unsent(each->conn) > most + each->snapshot_backlog)
            most = conn_unsent(each->conn) - each->snapshot_backlog;
    }
    for (size_t i = 0; i < self->non_members.count; i++) {
        const non_member *other = &self->non_members.items[i];
        size_t backlog = other->subscribed.topics & 1U << topic ? inbox_backlog(other->inbox) : 0;
        most = backlog > most ? backlog : most;
    }
    return most;
}

void event_router_tell(event_router *self, pb_event *event, const member *addressee) {
    const member *each;
    TAILQ_FOREACH (each, self->members, link) {
        if (!addressee || each == addressee)
            deliver(self, each, *event);
    }
}
