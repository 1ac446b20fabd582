#include "viewpoint.h"

static const sim_entity *seat_of(const sim *world, const sim_player *player) {
    return player ? sim_body_with_id(world, player->seat) : NULL;
}

viewpoint viewpoint_of(const sim *world, pb_role role, const sim_player *player) {
    if (role != PB_ROLE_PLAYER && !player)
        return (viewpoint){.role = role == PB_ROLE_SPECTATOR ? role : 0};
    const sim_entity *seat = seat_of(world, player);
    return (viewpoint){PB_ROLE_PLAYER, seat ? sim_body_team(seat) : 0, player};
}

pb_audience viewpoint_clearance(const viewpoint *self, const sim_entity *body) {
    if (!viewpoint_is_limited(self))
        return self->role == PB_ROLE_SPECTATOR ? PB_AUDIENCE_OWNER : PB_AUDIENCE_BACKEND;
    const sim_player *owner = body ? sim_body_owner(body) : NULL;
    if (owner && self->player && owner->id == self->player->id)
        return PB_AUDIENCE_OWNER;
    return body && self->team && sim_body_team(body) == self->team ? PB_AUDIENCE_TEAM : PB_AUDIENCE_EVERYONE;
}

// The clearance that it takes to see a body wherever it is.
static pb_audience audience_of(const sim_entity *body) {
    static const pb_audience audiences[] = {[PB_VISIBILITY_EVERYONE] = PB_AUDIENCE_EVERYONE,
                                            [PB_VISIBILITY_TEAM] = PB_AUDIENCE_TEAM,
                                            [PB_VISIBILITY_OWNER] = PB_AUDIENCE_OWNER,
                                            [PB_VISIBILITY_LINE_OF_SIGHT] = PB_AUDIENCE_TEAM,
                                            [PB_VISIBILITY_NOBODY] = PB_AUDIENCE_BACKEND};
    return audiences[sim_body_visibility(body)];
}

bool viewpoint_sees(const viewpoint *self, const sim *world, const sim_entity *body, bool was_seen) {
    if (!viewpoint_is_limited(self) || audience_of(body) <= viewpoint_clearance(self, body))
        return true;
    const sim_entity *seat = seat_of(world, self->player);
    return seat && sim_body_visibility(body) == PB_VISIBILITY_LINE_OF_SIGHT &&
           sim_in_line_of_sight(world, seat, body, was_seen);
}

id_list viewpoint_seats_of_team(const sim *world, uint32_t team, arena *memory) {
    id_list seats = {.items = arena_alloc(memory, sim_body_count(world) * sizeof(uint32_t))};
    for (size_t i = 0; i < sim_body_count(world); i++) {
        const sim_entity *body = sim_body_at(world, i);
        if (sim_body_team(body) == team && (sim_body_is_seat(body) || sim_body_is_taken(body)))
            seats.items[seats.count++] = body->id;
    }
    return seats;
}

bool viewpoint_team_sees(const sim *world, uint32_t team, const id_list *seats, const sim_entity *body) {
    bool seen = viewpoint_sees(&(viewpoint){PB_ROLE_PLAYER, team, NULL}, world, body, false);
    for (size_t i = 0; !seen && i < seats->count; i++) {
        const sim_entity *seat = sim_body_with_id(world, seats->items[i]);
        const sim_player *player =
            sim_body_is_taken(seat) ? sim_body_owner(seat) : &(sim_player){.seat = seat->id};
        seen = viewpoint_sees(&(viewpoint){PB_ROLE_PLAYER, team, player}, world, body, false);
    }
    return seen;
}

static bool is_for_owner_alone(pb_audience audience, pb_audience of_others) {
    return audience > of_others && audience <= PB_AUDIENCE_OWNER;
}

static bool tells_owner_more(const viewpoint *others, const sim_entity *body) {
    pb_audience clearance = viewpoint_clearance(others, body);
    const sim_properties *properties = sim_body_properties(body);
    for (size_t i = 0; i < properties->list.count; i++) {
        if (is_for_owner_alone(properties->list.items[i].audience, clearance))
            return true;
    }
    return is_for_owner_alone(audience_of(body), clearance);
}

viewpoint viewpoint_simplify(viewpoint self, const sim *world, sim_secrets secrets) {
    if (!secrets.properties && !(secrets.bodies && viewpoint_is_limited(&self)))
        return (viewpoint){0};
    if (secrets.by_sight && seat_of(world, self.player))
        return self;
    viewpoint team = {self.role, self.team, NULL};
    for (size_t i = 0; self.player && i < self.player->bodies.count; i++) {
        const sim_entity *body = sim_body_with_id(world, self.player->bodies.items[i]);
        if (body && tells_owner_more(&team, body))
            return self;
    }
    return team;
}
