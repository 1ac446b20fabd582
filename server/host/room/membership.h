// Joining a room, dropping out of it, coming back and leaving. For the room's own worker.

#pragma once

#include "room.h"

// The requester must be on hold: it is answered after the member's first snapshot.
void membership_join(room *self, member *newcomer, const pb_join *join, requester from);

// A player that drops keeps its place for a while, and one that leaves does not.
typedef enum { MEMBER_DROPS, MEMBER_LEAVES } parting;
void membership_part(member *leaver, parting how);

// Takes out a member with nothing more said, and leaves its player to the caller.
void membership_dismiss(room *self, member *leaver);

// Whether the client must learn nothing of bodies outside its area.
bool membership_has_limited_view(const room *self, const identity *who);

// `player` is null for a client that is not one yet.
bool membership_read_interest(const room *self, const identity *who, const sim_player *player, bool plays,
                              uint32_t seat, const pb_interest *source, interest *out, fault *why);

bool membership_give(room *self, const pb_give_body *request, fault *why);
bool membership_kick(room *self, const pb_kick *request, fault *why);
void membership_expire(room *self, uint64_t now);
