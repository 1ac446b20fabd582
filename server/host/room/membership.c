#include "membership.h"

#include "sorted.h"
#include "text.h"

#include <string.h>

enum {
    MAX_KICK_REASON = 200, // bytes
    VISIT_EVENTS = 1024,   // bytes that a player's coming and going count as
};

bool membership_has_limited_view(const room *self, const identity *who) {
    return who->role == PB_ROLE_PLAYER && sim_limits_player_view(self->world);
}

// Where the edge of an area falls would give away the body that it follows.
bool membership_read_interest(const room *self, const identity *who, const sim_player *player, bool plays,
                              uint32_t seat, const pb_interest *source, interest *out, fault *why) {
    const pb_area *area = source ? source->area : NULL;
    if (area && area->anchor_case == PB_AREA_ANCHOR_FOLLOW && membership_has_limited_view(self, who)) {
        const sim_entity *body = sim_body_find(self->world, area->follow, why);
        if (!body || (body->id != seat && !(player && sim_body_owner(body) == player)))
            return fault_deny(why, "area.follow", "must be one of your own bodies");
    }
    return interest_read(self->world, source, plays || who->role == PB_ROLE_PLAYER, seat, out, why);
}

void membership_dismiss(room *self, member *leaver) {
    if (leaver->joining.inbox) {
        room_refuse_as_destroyed(leaver->joining);
        leaver->joining = (requester){0};
    }
    broadcaster_remove(&self->broadcaster, leaver);
    if (leaver->subscribed.topics)
        event_router_review(&self->events);
    if (leaver->turn.waiting) // It must ask again, outside this room.
        loop_defer(&self->home->loop, &leaver->conn->service);
    share_leave(&leaver->turn);
    leaver->player = NULL;
    leaver->room = NULL;
}

// Takes the place from its connection, if it has one, and closes that.
static void expel(player_place *taken, fault *why) {
    member *connected = taken->member;
    taken->member = NULL;
    if (connected) {
        connected->player = NULL;
        connected->expel(connected, why);
    }
}

static void remove_player(room *self, const player_place *leaver, pb_leave_reason reason) {
    sim_leave(self->world, leaver->player, reason);
    ARRAY_REMOVE(&self->places, (size_t)(leaver - self->places.items));
    self->empty_since = uv_now(&self->home->loop.uv);
    room_settle_soon(self);
}

static bool choose_seat(const room *self, const identity *who, const pb_join *join, uint32_t *seat,
                        fault *why) {
    if (fixed_seats_choose(&self->fixed_seats, self->world, who, join, seat, why))
        return true;
    if (join->seat && why->code != PB_ERROR_CODE_PERMISSION_DENIED && membership_has_limited_view(self, who))
        fault_set(why, PB_ERROR_CODE_NO_SEAT, "seat", "is not a free seat");
    return false;
}

static bool charge_seat(room *self, const member *newcomer, uint32_t seat, fault *why) {
    uint32_t most = self->context->options.max_seat_changes;
    if (newcomer->who->role != PB_ROLE_PLAYER ||
        account_charge_seat(newcomer->ticket->account, seat, most, uv_now(&self->home->loop.uv)))
        return true;
    self->context->admission.hits[LIMIT_SEAT_CHANGES]++;
    return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                     "a player may change seats %u times a minute (--max-seat-changes)", most);
}

static bool admit(room *self, member *newcomer, const pb_join *join, fault *why) {
    const identity *who = newcomer->who;
    bool resumes = join->resume_token[0];
    // A player's token holds one place, so it comes back to that even without the resume token.
    bool may_return = resumes || (who->role == PB_ROLE_PLAYER && auth_playing_field(join));
    player_place *own = may_return ? places_find_own(&self->places, who, join->resume_token) : NULL;
    if (resumes && !own)
        return fault_set(
            why, PB_ERROR_CODE_UNKNOWN_PLAYER, "resumeToken",
            "is not that of a place that is waiting for this client; the grace period may have ended");
    uint32_t seat = own ? own->player->seat : 0;
    if (!seat && !resumes && !choose_seat(self, who, join, &seat, why))
        return false;
    bool plays = own || seat || join->as_player;
    if (plays && !own && !sim_check_player_id(self->world, newcomer->client, why))
        return false;
    interest wanted;
    if (!membership_read_interest(self, who, own ? own->player : NULL, plays, seat, join->interest, &wanted,
                                  why))
        return fault_within(why, "interest");
    bool takes_seat = seat && !(own && own->player->seat);
    if ((plays && !room_charge_events(self, newcomer, PB_TOPIC_PLAYERS, VISIT_EVENTS, why)) ||
        (takes_seat && !charge_seat(self, newcomer, seat, why)))
        return false;

    if (own) {
        fault replaced;
        fault_set(&replaced, PB_ERROR_CODE_REPLACED, "",
                  "this player has joined again on another connection");
        expel(own, &replaced);
        if (!resumes) // The old connection must not take the place back by itself.
            place_renew_token(own);
        own->resumed = true;
        sim_rejoin(self->world, own->player, newcomer->client, seat);
    } else if (plays) {
        own =
            places_add(&self->places, sim_join(self->world, newcomer->client, who->role, who->subject, seat));
    }
    if (own)
        own->member = newcomer;
    newcomer->room = self;
    newcomer->buttons = (button_meter){0};
    newcomer->player = own ? own->player : NULL;
    room_send_events(self);
    broadcaster_add(&self->broadcaster, newcomer, encoding_of(join), &wanted);
    event_router_admit(&self->events, newcomer, join->all_events);
    return true;
}

static bool start_playback(room *self, const pb_join *join, fault *why) {
    if (!playback_check_join(join, why))
        return false;
    if (!self->playback.started) {
        self->playback.started = true;
        sim_set_paused(self->world, false);
        room_settle_soon(self);
    }
    return true;
}

void membership_join(room *self, member *newcomer, const pb_join *join, requester from) {
    fault why;
    newcomer->subscribed = (subscription){0};
    if ((self->playback.replayer && !start_playback(self, join, &why)) ||
        !admit(self, newcomer, join, &why)) {
        fault_within(&why, "join");
        requester_refuse(from, &why);
        return;
    }
    newcomer->joining = from;
    self->status.players = (uint32_t)sim_player_count(self->world);
    self->status.clients = self->broadcaster.member_count;
    room_refresh(newcomer);
}

void membership_part(member *leaver, parting how) {
    room *self = leaver->room;
    player_place *own = leaver->player ? places_find(&self->places, leaver->player->id) : NULL;
    uint64_t grace_ms = self->context->options.grace_ms;
    // One that has never been given its resume token cannot come back.
    bool for_good = how == MEMBER_LEAVES || grace_ms == 0 || (own && leaver->joining.inbox && !own->resumed);
    membership_dismiss(self, leaver);
    if (own && for_good) {
        remove_player(self, own, PB_LEAVE_REASON_LEFT);
        return;
    }
    if (own) {
        own->member = NULL;
        own->expires = uv_now(&self->home->loop.uv) + grace_ms;
        sim_drop(self->world, own->player);
    }
    room_settle_soon(self);
}

void membership_expire(room *self, uint64_t now) {
    for (size_t i = 0; i < self->places.count;) {
        const player_place *each = &self->places.items[i];
        if (!each->member && now >= each->expires)
            remove_player(self, each, PB_LEAVE_REASON_TIMED_OUT);
        else
            i++;
    }
}

bool membership_kick(room *self, const pb_kick *request, fault *why) {
    if (strlen(request->reason) > MAX_KICK_REASON || !text_is_printable(request->reason))
        return fault_invalid(why, "reason", "must be one line of at most %d bytes", MAX_KICK_REASON);
    if (!sim_player_find(self->world, request->player, why))
        return false;
    player_place *kicked = places_find(&self->places, request->player);
    fault goodbye;
    fault_set(&goodbye, PB_ERROR_CODE_KICKED, "", "%s", request->reason[0] ? request->reason : "kicked");
    expel(kicked, &goodbye);
    remove_player(self, kicked, PB_LEAVE_REASON_KICKED);
    return true;
}

// An area that may follow only the client's own bodies stays where this one is, now that it is another's.
static void stop_following(room *self, member *client, const sim_entity *body) {
    interest wanted = client->reader.interest;
    if (!membership_has_limited_view(self, client->who) || wanted.wanted.kind != SIM_AREA_FOLLOWS_BODY ||
        wanted.wanted.followed != body->id)
        return;
    sim_state state = sim_body_state(body);
    wanted.wanted.kind = SIM_AREA_FIXED;
    wanted.wanted.followed = 0;
    wanted.wanted.center = vec2_of(state.x, state.y);
    broadcaster_set_interest(&self->broadcaster, client, &wanted);
}

static bool check_fixable(const room *self, const pb_give_body *request, uint32_t body, fault *why) {
    const sim_player *to = sim_player_find(self->world, request->player, why);
    if (!to)
        return false;
    if (to->role != PB_ROLE_PLAYER)
        return fault_invalid(why, "fixSeat", "is for a player that has a player's token");
    return !to->seat || to->seat == body ||
           fault_set(why, PB_ERROR_CODE_WRONG_STATE, "fixSeat",
                     "the player's seat is body %u; take that back first", to->seat);
}

bool membership_give(room *self, const pb_give_body *request, fault *why) {
    const sim_entity *body = sim_body_find(self->world, request->body, why);
    if (!body)
        return fault_within(why, "body");
    const sim_player *from = sim_body_owner(body);
    if ((request->fix_seat && !check_fixable(self, request, body->id, why)) ||
        !sim_give_body(self->world, request, why))
        return false;
    fixed_seats_set(&self->fixed_seats, self->world, body->id,
                    request->fix_seat ? sim_body_owner(body)->subject : NULL);
    member *loser = from && from != sim_body_owner(body) ? places_member(&self->places, from->id) : NULL;
    if (loser)
        stop_following(self, loser, body);
    room_settle(self, 0);
    return true;
}
