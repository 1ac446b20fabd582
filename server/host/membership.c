// Joining a room, dropping out of it, coming back and leaving.

#include "room_state.h"

#include "server.h"
#include "text.h"

#include <string.h>

enum { MAX_KICK_REASON = 200 }; // bytes

static void announce(room *self, player *subject, pb_event_kind kind, pb_leave_reason reason) {
    self->players.changes++;
    players_prune(&self->players, subject);
    pb_player described = player_describe(subject);
    pb_player_left left = PB_PLAYER_LEFT_INIT;
    left.player = &described;
    left.reason = reason;
    pb_event event = room_event(self, kind);
    if (kind == PB_EVENT_KIND_PLAYER_LEFT)
        event.player_left = &left;
    else
        event.player_joined = &described; // The others are the same pointer in the union.
    notices_send(&self->notices, &event, kind == PB_EVENT_KIND_PLAYER_CHANGED ? subject->member : NULL);
}

bool membership_is_blinkered(const room *self, const identity *who) {
    return who->role == PB_ROLE_PLAYER && self->settings.player_area.kind != SIM_AREA_NONE;
}

// Where the edge of an area falls would give away the body that it follows.
bool membership_read_interest(const room *self, const identity *who, const player *playing, uint32_t seat,
                              const pb_interest *source, interest *out, fault *why) {
    const pb_area *area = source ? source->area : NULL;
    if (area && area->anchor_case == PB_AREA_ANCHOR_FOLLOW && membership_is_blinkered(self, who)) {
        const sim_entity *body = sim_body_find(self->world, area->follow, why);
        if (!body || (body->id != seat && !(playing && player_owns(playing, body->id))))
            return fault_deny(why, "area.follow", "must be one of your own bodies");
    }
    return interest_read(self->world, source, playing || seat || who->role == PB_ROLE_PLAYER, seat, out, why);
}

static bool is_new(const room *self, const player *playing, const member *client) {
    return playing->id == players_id_for(&self->players, client->client);
}

void membership_answer_join(room *self, member *newcomer) {
    if (!newcomer->joining.inbox || newcomer->owed)
        return;
    arena memory = {0};
    pb_joined joined = PB_JOINED_INIT;
    joined.world = room_describe(self, &memory);
    player *playing = newcomer->player;
    pb_player described;
    if (playing) {
        described = player_describe(playing);
        joined.player = &described;
        joined.seat = playing->seat;
        joined.resume_token = playing->resume_token;
        joined.resumed = !is_new(self, playing, newcomer);
    }
    pb_reply reply = PB_REPLY_INIT;
    reply.tick = sim_tick(self->world);
    reply.result_case = PB_REPLY_RESULT_JOINED;
    reply.joined = &joined;
    caller_reply(newcomer->joining, &reply);
    newcomer->joining = (caller){0};
    arena_free(&memory);
}

void membership_dismiss(room *self, member *leaver) {
    if (leaver->joining.inbox) {
        fault why;
        fault_set(&why, PB_ERROR_CODE_UNKNOWN_WORLD, "world", "the world was destroyed");
        caller_refuse(leaver->joining, &why);
        leaver->joining = (caller){0};
    }
    audience_remove(&self->audience, leaver);
    if (leaver->subscribed.topics)
        notices_review(&self->notices);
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
    announce(self, leaver, PB_EVENT_KIND_PLAYER_LEFT, reason);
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
    if (join->seat && membership_is_blinkered(self, who))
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
    audience_add(&self->audience, newcomer, join->compact, &wanted);
    if (plays) {
        newcomer->player->member = newcomer;
        if (needs_seat && seat)
            players_give(&self->players, newcomer->player, seat);
        announce(self, newcomer->player,
                 returning ? PB_EVENT_KIND_PLAYER_RESUMED : PB_EVENT_KIND_PLAYER_JOINED, 0);
    }
    notices_admit(&self->notices, newcomer, join->all_events);
    return true;
}

void room_join(room *self, member *newcomer, const pb_join *join, caller from) {
    fault why;
    newcomer->subscribed = (subscription){0};
    if ((self->reel && !room_replay_admit(self, join, &why)) || !admit(self, newcomer, join, &why)) {
        fault_within(&why, "join");
        caller_refuse(from, &why);
        return;
    }
    newcomer->joining = from;
    self->shown.players = self->players.count;
    self->shown.clients = self->audience.member_count;
    room_refresh(newcomer);
}

static void part(member *leaver, bool for_good) {
    room *self = leaver->room;
    player *playing = leaver->player;
    uint64_t grace_ms = self->home->server->options.grace_ms;
    // One that has never been given its resume token cannot come back.
    for_good |= grace_ms == 0 || (playing && leaver->joining.inbox && is_new(self, playing, leaver));
    if (playing)
        disconnect(self, playing);
    membership_dismiss(self, leaver);
    if (playing && for_good) {
        remove_player(self, playing, PB_LEAVE_REASON_LEFT);
        return;
    }
    if (playing) {
        playing->expires = uv_now(&self->home->loop.uv) + grace_ms;
        announce(self, playing, PB_EVENT_KIND_PLAYER_DROPPED, 0);
    }
    room_settle_soon(self);
}

void room_leave(member *leaver) {
    part(leaver, true);
}

void room_drop(member *leaver) {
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

static void tell_of_change(room *self, player *owner) {
    announce(self, owner, PB_EVENT_KIND_PLAYER_CHANGED, 0);
    if (owner->member)
        audience_set_seat(&self->audience, owner->member, owner->seat);
}

void membership_reseat(room *self) {
    player *each;
    TAILQ_FOREACH (each, &self->players.all, link) {
        if (each->bodies.count > 1 && !sim_body_with_id(self->world, each->seat))
            tell_of_change(self, each);
    }
}

// An area that may follow only the client's own bodies stays where this one is, now that it is another's.
static void stop_following(room *self, member *client, const sim_entity *body) {
    interest wanted = client->reader.interest;
    if (!membership_is_blinkered(self, client->who) || wanted.wanted.kind != SIM_AREA_FOLLOWS_BODY ||
        wanted.wanted.followed != body->id)
        return;
    sim_state state = sim_body_state(body);
    wanted.wanted.kind = SIM_AREA_FIXED;
    wanted.wanted.followed = 0;
    wanted.wanted.center = vec2_of(state.x, state.y);
    audience_set_interest(&self->audience, client, &wanted);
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
        tell_of_change(self, from);
    }
    if (to) {
        players_give(&self->players, to, body->id);
        tell_of_change(self, to);
    }
    room_settle(self, 0);
    return true;
}
