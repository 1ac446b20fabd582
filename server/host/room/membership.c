#include "membership.h"

#include "text.h"

#include <string.h>

enum { MAX_KICK_REASON = 200 }; // bytes

bool membership_has_limited_view(const room *self, const identity *who) {
    return who->role == PB_ROLE_PLAYER && self->settings.player_area.kind != SIM_AREA_NONE;
}

// Where the edge of an area falls would give away the body that it follows.
bool membership_read_interest(const room *self, const identity *who, const player *playing, uint32_t seat,
                              const pb_interest *source, interest *out, fault *why) {
    const pb_area *area = source ? source->area : NULL;
    if (area && area->anchor_case == PB_AREA_ANCHOR_FOLLOW && membership_has_limited_view(self, who)) {
        const sim_entity *body = sim_body_find(self->world, area->follow, why);
        if (!body || (body->id != seat && !(playing && player_owns(playing, body->id))))
            return fault_deny(why, "area.follow", "must be one of your own bodies");
    }
    return interest_read(self->world, source, playing || seat || who->role == PB_ROLE_PLAYER, seat, out, why);
}

void membership_dismiss(room *self, member *leaver) {
    if (leaver->joining.inbox) {
        room_refuse_as_destroyed(leaver->joining);
        leaver->joining = (requester){0};
    }
    broadcaster_remove(&self->broadcaster, leaver);
    if (leaver->subscribed.topics)
        event_router_review(&self->events);
    leaver->player = NULL;
    leaver->room = NULL;
}

// Parts a player from its connection, and stops all that it had going.
static void disconnect(room *self, player *playing) {
    for (size_t i = 0; playing->member && i < playing->bodies.count; i++)
        sim_vacate(self->world, playing->bodies.items[i], playing->member->client);
    if (playing->member)
        playing->member->player = NULL;
    playing->member = NULL;
}

static void expel(room *self, player *playing, fault *why) {
    member *connected = playing->member;
    disconnect(self, playing);
    if (connected)
        connected->expel(connected, why);
}

static void remove_player(room *self, player *leaver, pb_leave_reason reason) {
    room_announce(self, leaver, PB_EVENT_KIND_PLAYER_LEFT, reason);
    players_remove(&self->players, leaver);
    self->empty_since = uv_now(&self->home->loop.uv);
    room_settle_soon(self);
}

// Finds the place that a join is coming back to, if it is. One token holds one place.
static bool find_returning(const room *self, const identity *who, const pb_join *join, player **returning,
                           fault *why) {
    *returning = NULL;
    if (join->resume_token[0])
        return (*returning = players_find_resuming(&self->players, who, join->resume_token, why)) != NULL;
    if (who->role == PB_ROLE_PLAYER && (join->take_seat || join->seat || join->as_player))
        *returning = players_with_subject(&self->players, who->subject);
    return true;
}

static bool choose_seat(const room *self, const identity *who, const pb_join *join, uint32_t *seat,
                        fault *why) {
    if (players_choose_seat(&self->players, join, seat, why))
        return true;
    if (join->seat && membership_has_limited_view(self, who))
        fault_set(why, PB_ERROR_CODE_NO_SEAT, "seat", "is not a free seat");
    return false;
}

static bool admit(room *self, member *newcomer, const pb_join *join, fault *why) {
    player *returning, none = {0};
    uint32_t seat = 0;
    interest wanted;
    if (!find_returning(self, newcomer->who, join, &returning, why))
        return false;
    if (returning) {
        players_prune(&self->players, returning);
        seat = returning->seat;
    }
    bool needs_seat = !seat && !join->resume_token[0];
    if (needs_seat && !choose_seat(self, newcomer->who, join, &seat, why))
        return false;
    bool plays = returning || seat || join->as_player;
    if (!membership_read_interest(self, newcomer->who,
                                  returning ? returning
                                  : plays   ? &none
                                            : NULL,
                                  seat, join->interest, &wanted, why))
        return fault_within(why, "interest");

    if (returning) {
        fault replaced;
        fault_set(&replaced, PB_ERROR_CODE_REPLACED, "",
                  "this player has joined again on another connection");
        expel(self, returning, &replaced);
        if (!join->resume_token[0]) // The old connection must not take the place back by itself.
            player_renew_token(returning);
    }
    newcomer->room = self;
    newcomer->player =
        returning || !plays
            ? returning
            : players_add(&self->players, players_id_for(&self->players, newcomer->client), newcomer->who);
    broadcaster_add(&self->broadcaster, newcomer, join->compact, &wanted);
    if (plays) {
        newcomer->player->member = newcomer;
        if (needs_seat && seat)
            players_give(&self->players, newcomer->player, seat);
        room_announce(self, newcomer->player,
                      returning ? PB_EVENT_KIND_PLAYER_RESUMED : PB_EVENT_KIND_PLAYER_JOINED, 0);
    }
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
    self->status.players = self->players.count;
    self->status.clients = self->broadcaster.member_count;
    room_refresh(newcomer);
}

static void part(member *leaver, bool for_good) {
    room *self = leaver->room;
    player *playing = leaver->player;
    uint64_t grace_ms = self->context->options.grace_ms;
    // One that has never been given its resume token cannot come back.
    for_good |= grace_ms == 0 ||
                (playing && leaver->joining.inbox && players_is_new(&self->players, playing, leaver));
    if (playing)
        disconnect(self, playing);
    membership_dismiss(self, leaver);
    if (playing && for_good) {
        remove_player(self, playing, PB_LEAVE_REASON_LEFT);
        return;
    }
    if (playing) {
        playing->expires = uv_now(&self->home->loop.uv) + grace_ms;
        room_announce(self, playing, PB_EVENT_KIND_PLAYER_DROPPED, 0);
    }
    room_settle_soon(self);
}

void membership_leave(member *leaver) {
    part(leaver, true);
}

void membership_drop(member *leaver) {
    part(leaver, false);
}

void membership_expire(room *self, uint64_t now) {
    for (player *each = TAILQ_FIRST(&self->players.all), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        if (!each->member && now >= each->expires)
            remove_player(self, each, PB_LEAVE_REASON_TIMED_OUT);
    }
}

bool membership_kick(room *self, const pb_kick *request, fault *why) {
    if (strlen(request->reason) > MAX_KICK_REASON || !text_is_printable(request->reason))
        return fault_invalid(why, "reason", "must be one line of at most %d bytes", MAX_KICK_REASON);
    player *kicked = players_find(&self->players, request->player, why);
    if (!kicked)
        return false;
    fault goodbye;
    fault_set(&goodbye, PB_ERROR_CODE_KICKED, "", "%s", request->reason[0] ? request->reason : "kicked");
    expel(self, kicked, &goodbye);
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

bool membership_give(room *self, const pb_give_body *request, fault *why) {
    const sim_entity *body = sim_body_find(self->world, request->body, why);
    if (!body)
        return fault_within(why, "body");
    player *from = players_owner(&self->players, body->id), *to = NULL;
    if (request->player && !(to = players_find(&self->players, request->player, why)))
        return false;
    if (to == from)
        return true;
    if (to)
        players_prune(&self->players, to);
    if (to && to->bodies.count == PLAYERS_MAX_BODIES)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "player", "a player can own at most %d bodies",
                         PLAYERS_MAX_BODIES);
    if (from) {
        if (from->member) {
            sim_vacate(self->world, body->id, from->member->client);
            stop_following(self, from->member, body);
        }
        players_take(&self->players, from, body->id);
        room_announce_change(self, from);
    }
    if (to) {
        players_give(&self->players, to, body->id);
        room_announce_change(self, to);
    }
    room_settle(self, 0);
    return true;
}
