#include "finder.h"

#include "message.h"
#include "viewpoint.h"

#include <string.h>

enum { USUAL_HITS = 1000, MAX_HITS = 10000, MAX_LOOKS = 100000 };

uint32_t finder_most_hits(const pb_find_bodies *request) {
    return PB_GET(request, max_hits, USUAL_HITS);
}

static bool check(const pb_find_bodies *request, fault *why) {
    uint32_t most = finder_most_hits(request);
    if (most < 1 || most > MAX_HITS)
        return fault_invalid(why, "maxHits", "must be 1 to %d, got %u", MAX_HITS, most);
    if (request->test_case == PB_FIND_BODIES_TEST_HIDDEN_FROM_TEAM)
        return request->hidden_from_team > 0 ||
               fault_invalid(why, "hiddenFromTeam", "must be a team, from 1");
    return (request->test_case == PB_FIND_BODIES_TEST_TAKEN_SEATS && request->taken_seats) ||
           fault_invalid(why, "", "needs takenSeats or hiddenFromTeam");
}

// Each seat may have to look at each body that the team as a whole does not see.
static bool check_looks(const sim *world, uint32_t team, size_t seats, fault *why) {
    size_t unseen = 0;
    for (size_t i = 0; i < sim_body_count(world); i++)
        unseen += !viewpoint_team_sees(world, team, &(id_list){0}, sim_body_at(world, i));
    return seats * unseen <= MAX_LOOKS ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "hiddenFromTeam",
                     "%zu seats would look at %zu bodies each, and there can be %d looks in all", seats,
                     unseen, MAX_LOOKS);
}

// A seat that a player has beside its own cannot be taken either.
static bool is_taken_seat(const sim_entity *body) {
    return sim_body_is_taken(body) || (sim_body_is_seat(body) && sim_body_owner(body));
}

static pb_hit *describe(const sim_entity *body, arena *memory) {
    pb_hit *hit = message_create(&pb_hit_descriptor, memory);
    hit->body = body->id;
    hit->name = arena_copy(memory, body->name, strlen(body->name) + 1);
    return hit;
}

pb_hits *finder_find(const sim *world, const pb_find_bodies *request, sim_filter filter, arena *memory,
                     fault *why) {
    if (!check(request, why))
        return NULL;
    uint32_t team =
        request->test_case == PB_FIND_BODIES_TEST_HIDDEN_FROM_TEAM ? request->hidden_from_team : 0;
    id_list seats = team ? viewpoint_seats_of_team(world, team, memory) : (id_list){0};
    if (team && !check_looks(world, team, seats.count, why))
        return NULL;
    size_t count = sim_body_count(world), most = finder_most_hits(request);
    pb_hits *found = message_create(&pb_hits_descriptor, memory);
    found->hits = (pb_hit **)arena_alloc(memory, (count < most ? count : most) * sizeof(pb_hit *));
    for (size_t i = 0; i < count && !found->more; i++) {
        const sim_entity *body = sim_body_at(world, i);
        bool passes = team ? !viewpoint_team_sees(world, team, &seats, body) : is_taken_seat(body);
        if (!passes || (filter.admits && !filter.admits(filter.context, body->id)))
            continue;
        found->more = found->n_hits == most;
        if (!found->more)
            found->hits[found->n_hits++] = describe(body, memory);
    }
    return found;
}
