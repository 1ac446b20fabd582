// Who plays in a world, and the bodies that each player owns.
//
// A player outlasts its connection. Each change raises an event, and goes into the journal.

#pragma once

#include "sim.h"

enum { SIM_MAX_OWNED_BODIES = 256, SIM_MAX_SUBJECT = 128 };

// It lasts until it leaves.
typedef struct sim_player {
    uint64_t id;
    uint64_t client; // 0 while its place waits for it
    pb_role role;
    char *subject;
    uint32_t seat;  // one of its bodies, or 0
    id_list bodies; // by rising id
    uint64_t late_inputs;
} sim_player;

// Oldest first.
size_t sim_player_count(const sim *world);
const sim_player *sim_player_at(const sim *world, size_t index);

const sim_player *sim_player_find(const sim *world, uint64_t id, fault *why);
const sim_player *sim_body_owner(const sim_entity *entity); // or NULL
bool sim_body_is_taken(const sim_entity *entity);           // It is a player's seat.
bool sim_player_owns(const sim_player *player, uint32_t id);

// The `seq` of its last applied input, or `earlier` if it has no body left to tell from.
uint32_t sim_player_last_input(const sim *world, const sim_player *player, uint32_t earlier);

// The result points into the player.
pb_player sim_player_describe(const sim_player *player);
pb_player_list *sim_list_players(const sim *world, arena *memory);

// Warns of seats that give a player more than a game is likely to mean: those with no limits, and those that
// can fly. It fills in the world's `warnings`, which live in `memory`.
void sim_warn_of_seats(const sim *world, pb_world_info *info, arena *memory);

// Picks the free seat that a join asks for, or 0 if it asks for none.
bool sim_choose_seat(const sim *world, const pb_join *join, uint32_t *seat, fault *why);

// Whether there is an id for this client, as there must be for sim_join.
bool sim_check_player_id(const sim *world, uint64_t client, fault *why);

// For both, `seat` is one that has just been chosen, or 0.
const sim_player *sim_join(sim *world, uint64_t client, pb_role role, const char *subject, uint32_t seat);
void sim_rejoin(sim *world, const sim_player *player, uint64_t client, uint32_t seat);

// These end what the player had going: targets, controls and scheduled commands. One that has dropped keeps
// its bodies.
void sim_drop(sim *world, const sim_player *player);
void sim_leave(sim *world, const sim_player *player, pb_leave_reason reason);

bool sim_give_body(sim *world, const pb_give_body *request, fault *why);

// As sim_submit, but only for the player's own bodies. An input that names none is for its seat. `player` is
// null for a client that has not become one. The command may be edited, to give its body by id.
bool sim_submit_as_player(sim *world, const sim_player *player, pb_client_message *command, pb_reply *reply,
                          fault *why);
