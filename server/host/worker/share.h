// Divides a worker's time between those who want it: first between worlds, then within each between its
// backends and the rest, and last between connections. The caller supplies the cost of each turn.
//
// At each level, whoever has been charged least goes next. So a costly turn makes only its asker wait, and
// one that asks for little is served at once. This is start-time fair queueing (Goyal, Vin and Cheng, 1996).

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

// Embed one in whatever takes turns. All but `run` starts as zero.
typedef struct share {
    void (*run)(struct share *self); // takes one turn; may free this share, and its group
    struct share *parent;
    bool waiting;
    bool preferred; // It pays a fraction of each cost, and wins a tie.
    uint64_t charged, last_cost;
    uint64_t spent; // the full cost of its turns, since the owner last cleared this
    TAILQ_ENTRY(share) link;

    // These are for a share that is divided further.
    TAILQ_HEAD(share_queue, share) queue; // of those that wait, the least charged first
    unsigned queued;
    struct share *serving;
    uint64_t floor; // One that has been idle counts as charged this much, so it cannot save up.
} share;

// A world's part of a worker.
typedef struct {
    share whole, backends, others;
} share_group;

void share_init_root(share *root);
void share_init_group(share_group *self, share *root);

// Asks for one turn, however often it is called before that comes.
void share_wait(share *self, share_group *group, bool backend);

// Call before a share is freed or goes to another thread. A group leaves by its `whole`, after its members.
void share_leave(share *self);

// Between turns, these take a group from one root to another, with all that waits in it.
void share_detach_group(share_group *self);
void share_attach_group(share_group *self, share *root);

// A guess at the next turn's cost: that of the last in the same world, by backends or by the rest as it is.
// Someone must be waiting.
uint64_t share_expected_cost(const share *root);

// Returns whose turn it is, or NULL. The caller runs that, and then says what it cost.
share *share_next(share *root);
void share_charge(share *root, uint64_t cost);
