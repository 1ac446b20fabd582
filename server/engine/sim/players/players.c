#include "players.h"

#include "journal.h"

#define LAST_PLAYER (UINT64_C(1) << 52) // Ids stay exact in JavaScript.

static pb_player *describe_in(arena *memory, const sim_player *player) {
    pb_player described = sim_player_describe(player);
    described.subject = arena_copy(memory, described.subject, strlen(described.subject) + 1);
    described.bodies = arena_copy(memory, described.bodies, described.n_bodies * sizeof *described.bodies);
    return arena_copy(memory, &described, sizeof described);
}

static void announce(sim *world, const sim_player *player, pb_event_kind kind) {
    *(pb_player *)events_add(world, (command_origin){0}, kind) = *describe_in(events_memory(world), player);
}

// Ends what a client has going on a body that it is parting from.
static void release_body(sim *world, uint32_t id, uint64_t client) {
    body *released = body_with_id(world, id);
    if (!released)
        return;
    for (behaviour *each = released->behaviours; each; each = each->next) {
        if (each->type->release)
            each->type->release(world, each, client);
    }
    released->last_input = 0;
}

// Does nothing for a client of 0.
static void release_all(sim *world, const sim_player *player, uint64_t client) {
    if (client)
        schedule_drop(world_schedule(world), client, 0);
    for (size_t i = 0; client && i < player->bodies.count; i++)
        release_body(world, player->bodies.items[i], client);
}

// `player` is null for a new one.
static sim_player *join(sim *world, sim_player *player, pb_player_joined *change, uint64_t client) {
    bool returning = player != NULL;
    player = returning ? player : ownership_add_player(world, change->player, change->role, change->subject);
    release_all(world, player, player->client);
    player->client = client;
    ownership_give(world, player, change->seat);
    announce(world, player, returning ? PB_EVENT_KIND_PLAYER_RESUMED : PB_EVENT_KIND_PLAYER_JOINED);
    JOURNAL_NOTE(world, JOINED, .joined = change, .client = client);
    return player;
}

const sim_player *sim_join(sim *world, uint64_t client, pb_role role, const char *subject, uint32_t seat) {
    uint64_t id = players_of(world)->id_base + client;
    return join(world, NULL,
                PB_NEW(player_joined, .player = id, .seat = seat, .role = role, .subject = (char *)subject),
                client);
}

void sim_rejoin(sim *world, const sim_player *player, uint64_t client, uint32_t seat) {
    join(world, (sim_player *)player, PB_NEW(player_joined, .player = player->id, .seat = seat), client);
}

// With no reason, it has only dropped.
static void part(sim *world, sim_player *player, pb_leave_reason reason) {
    JOURNAL_NOTE(world, PARTED, .parted = PB_NEW(player_parted, .player = player->id, .reason = reason));
    uint64_t client = player->client;
    player->client = 0;
    if (reason) {
        pb_player_left *event = events_add(world, (command_origin){0}, PB_EVENT_KIND_PLAYER_LEFT);
        event->player = describe_in(events_memory(world), player);
        event->reason = reason;
    } else {
        announce(world, player, PB_EVENT_KIND_PLAYER_DROPPED);
    }
    release_all(world, player, client);
    if (reason)
        ownership_remove_player(world, player);
}

void sim_drop(sim *world, const sim_player *player) {
    part(world, (sim_player *)player, PB_LEAVE_REASON_UNSPECIFIED);
}

void sim_leave(sim *world, const sim_player *player, pb_leave_reason reason) {
    part(world, (sim_player *)player, reason);
}

bool sim_give_body(sim *world, const pb_give_body *request, fault *why) {
    const body *given = body_find(world, request->body, "body", why);
    sim_player *to = NULL;
    if (!given || (request->player && !(to = (sim_player *)sim_player_find(world, request->player, why))))
        return false;
    sim_player *from = given->owner;
    if (to == from) {
        sim_count_change(world); // The room may fix the seat or free it, and saves that with the world.
        return true;
    }
    if (to && to->bodies.count == SIM_MAX_OWNED_BODIES)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "player", "a player can own at most %d bodies",
                         SIM_MAX_OWNED_BODIES);
    if (from) {
        ownership_take(world, from, given->entity.id);
        announce(world, from, PB_EVENT_KIND_PLAYER_CHANGED);
    }
    if (to) {
        ownership_give(world, to, given->entity.id);
        announce(world, to, PB_EVENT_KIND_PLAYER_CHANGED);
    }
    if (from && from->client) {
        schedule_drop(world_schedule(world), from->client, given->entity.id);
        release_body(world, given->entity.id, from->client);
    }
    JOURNAL_NOTE(world, GAVE, .gave = (pb_give_body *)request);
    return true;
}

static void prune(sim *world, sim_player *owner) {
    for (size_t k = owner->bodies.count; k-- > 0;) {
        if (!body_with_id(world, owner->bodies.items[k]))
            ownership_take(world, owner, owner->bodies.items[k]);
    }
}

void players_forget_missing(sim *world) {
    for (size_t i = 0; i < sim_player_count(world); i++) {
        sim_player *owner = players_of(world)->all.items[i];
        size_t owned = owner->bodies.count;
        prune(world, owner);
        if (owner->bodies.count < owned)
            announce(world, owner, PB_EVENT_KIND_PLAYER_CHANGED);
    }
}

// An owner's whole list is pruned at once, so that it hears once, and of no body that has gone.
void players_forget_destroyed(sim *world) {
    for (size_t i = 0; i < bodies_of(world)->stale_owners.count; i++) {
        sim_player *owner = bodies_of(world)->stale_owners.items[i];
        bool reseated = owner->bodies.count > 1 && !body_with_id(world, owner->seat);
        prune(world, owner);
        if (reseated)
            announce(world, owner, PB_EVENT_KIND_PLAYER_CHANGED);
    }
    bodies_of(world)->stale_owners.count = 0;
}

bool players_replay(sim *world, const pb_journal_entry *entry, fault *why) {
    sim_player *player;
    switch (entry->kind_case) {
    case PB_JOURNAL_ENTRY_KIND_JOINED:
        join(world, (sim_player *)sim_player_find(world, entry->joined->player, why), entry->joined,
             entry->client);
        return true;
    case PB_JOURNAL_ENTRY_KIND_PARTED:
        if ((player = (sim_player *)sim_player_find(world, entry->parted->player, why)))
            part(world, player, entry->parted->reason);
        return player != NULL;
    case PB_JOURNAL_ENTRY_KIND_GAVE:
        return sim_give_body(world, entry->gave, why);
    case PB_JOURNAL_ENTRY_KIND_VACATED:
        release_body(world, entry->vacated, entry->client);
        return true;
    default:
        return fault_invalid(why, "", "the recording has an entry that says nothing to do");
    }
}

void players_save(const sim *world, pb_checkpoint *out, arena *memory) {
    out->last_player = players_of(world)->last_id;
    out->n_players = sim_player_count(world);
    out->players = arena_alloc(memory, out->n_players * sizeof *out->players);
    for (size_t i = 0; i < out->n_players; i++) {
        pb_saved_player *saved = out->players[i] = message_create(&pb_saved_player_descriptor, memory);
        saved->player = describe_in(memory, sim_player_at(world, i));
        saved->player->connected = false;
        saved->client = out->world->with_connections ? sim_player_at(world, i)->client : 0;
        saved->role = sim_player_at(world, i)->role;
    }
}

static bool restore(sim *world, const pb_saved_player *saved, bool with_connections) {
    const pb_player *described = saved->player;
    if (!described || described->id == 0 || described->id > players_of(world)->last_id ||
        strlen(described->subject) > SIM_MAX_SUBJECT || described->n_bodies > SIM_MAX_OWNED_BODIES ||
        (saved->role != PB_ROLE_PLAYER && saved->role != PB_ROLE_BACKEND))
        return false;
    sim_player *player = ownership_add_player(world, described->id, saved->role, described->subject);
    player->client = with_connections ? saved->client : 0;
    player->late_inputs = described->late_inputs;
    ownership_give(world, player, described->seat); // The first that it is given becomes its seat.
    for (size_t i = 0; i < described->n_bodies; i++)
        ownership_give(world, player, described->bodies[i]);
    return true;
}

static int compare_players(const void *a, const void *b) {
    return ORDER_OF((*(sim_player *const *)a)->id, (*(sim_player *const *)b)->id);
}

static bool check_distinct(sim *world, fault *why) {
    size_t count = sim_player_count(world);
    sim_player **sorted =
        arena_copy(world_scratch(world), players_of(world)->all.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_players);
    for (size_t i = 1; i < count; i++) {
        if (sorted[i]->id == sorted[i - 1]->id)
            return fault_invalid(why, "players", "has two with the id %ju", (uintmax_t)sorted[i]->id);
    }
    return true;
}

bool players_restore(sim *world, const pb_checkpoint *saved, fault *why) {
    if (saved->last_player > LAST_PLAYER)
        return fault_invalid(why, "lastPlayer", "is too high");
    players_of(world)->id_base = players_of(world)->last_id = saved->last_player;
    for (size_t i = 0; i < saved->n_players; i++) {
        if (!restore(world, saved->players[i], saved->world->with_connections)) {
            fault_invalid(why, "", "is not a valid player");
            return fault_within(why, "players[%zu]", i);
        }
    }
    return check_distinct(world, why);
}

pb_player_list *sim_list_players(const sim *world, arena *memory) {
    pb_player_list *list = message_create(&pb_player_list_descriptor, memory);
    list->n_players = sim_player_count(world);
    list->players = arena_alloc(memory, list->n_players * sizeof *list->players);
    for (size_t i = 0; i < list->n_players; i++) {
        pb_player described = sim_player_describe(sim_player_at(world, i));
        list->players[i] = arena_copy(memory, &described, sizeof described);
    }
    return list;
}
