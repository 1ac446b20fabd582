#include "share.h"

#include <stddef.h>

// Outright priority would let a backend's long step, or its flood of commands, shut its players out.
enum { PREFERRED_WEIGHT = 16 };

static void init_divided(share *self, share *parent) {
    *self = (share){.parent = parent};
    TAILQ_INIT(&self->queue);
}

void share_init_root(share *root) {
    init_divided(root, NULL);
}

void share_init_group(share_group *self, share *root) {
    init_divided(&self->whole, root);
    init_divided(&self->backends, &self->whole);
    init_divided(&self->others, &self->whole);
    self->backends.preferred = true;
}

static bool goes_before(const share *self, const share *other) {
    return self->charged < other->charged || (self->charged == other->charged && self->preferred);
}

static void insert(share *self) {
    share *ahead = TAILQ_LAST(&self->parent->queue, share_queue);
    while (ahead && goes_before(self, ahead))
        ahead = TAILQ_PREV(ahead, share_queue, link);
    if (ahead)
        TAILQ_INSERT_AFTER(&self->parent->queue, ahead, self, link);
    else
        TAILQ_INSERT_HEAD(&self->parent->queue, self, link);
}

static void raise_to(uint64_t *value, uint64_t least) {
    *value = *value < least ? least : *value;
}

void share_wait(share *self, share_group *group, bool backend) {
    share *parent = backend ? &group->backends : &group->others;
    if (self->parent != parent)
        share_leave(self);
    self->parent = parent;
    for (; self->parent && !self->waiting; self = self->parent) {
        self->waiting = true;
        self->parent->queued++;
        if (self->parent->serving != self) // or it has not been idle
            raise_to(&self->charged, self->parent->floor);
        insert(self);
    }
}

static void stop_waiting(share *self) {
    for (; self->waiting && self->queued == 0; self = self->parent) {
        self->waiting = false;
        self->parent->queued--;
        TAILQ_REMOVE(&self->parent->queue, self, link);
    }
}

void share_leave(share *self) {
    stop_waiting(self);
    if (self->parent && self->parent->serving == self)
        self->parent->serving = NULL;
    self->parent = NULL;
    self->charged = 0;
}

void share_detach_group(share_group *self) {
    share *whole = &self->whole;
    if (whole->waiting) {
        whole->parent->queued--;
        TAILQ_REMOVE(&whole->parent->queue, whole, link);
    }
    whole->parent = NULL;
}

// What it was charged by another root means nothing here.
void share_attach_group(share_group *self, share *root) {
    share *whole = &self->whole;
    whole->parent = root;
    whole->charged = root->floor;
    if (whole->waiting) {
        root->queued++;
        insert(whole);
    }
}

uint64_t share_expected_cost(const share *root) {
    const share *world = TAILQ_FIRST(&root->queue);
    return TAILQ_FIRST(&world->queue)->last_cost;
}

share *share_next(share *root) {
    if (root->queued == 0)
        return NULL;
    share *next = root;
    for (; next->queued > 0; next = next->serving) {
        next->serving = TAILQ_FIRST(&next->queue);
        raise_to(&next->floor, next->serving->charged);
    }
    stop_waiting(next);
    return next;
}

// The floor rises with every turn, or a stream of newcomers could hold the others back for ever. It rises by
// less than the charge, so that a newcomer still goes ahead of the one that has just been served.
void share_charge(share *root, uint64_t cost) {
    for (share *parent = root, *served; parent; parent = served) {
        served = parent->serving; // null if it has left
        parent->serving = NULL;
        parent->last_cost = cost;
        parent->spent += cost;
        uint64_t price = served && served->preferred ? cost / PREFERRED_WEIGHT : cost;
        parent->floor += price / (parent->queued + 2);
        if (served)
            served->charged += price;
        if (served && served->waiting) {
            TAILQ_REMOVE(&parent->queue, served, link);
            insert(served);
        }
    }
}
