#include "sent_state.h"

#include <string.h>

enum { LATEST_SLOTS = 256 };

static sent_state *create(sent_pool *pool, sent_state model) {
    sent_state *self = pool->spare ? pool->spare : alloc(sizeof *self);
    pool->spare = self->next;
    __builtin_prefetch(pool->spare);
    *self = model;
    self->users = 0;
    return self;
}

void sent_pool_recycle(sent_pool *pool, sent_state *self) {
    if (pool->latest && pool->latest[self->id % LATEST_SLOTS] == self)
        pool->latest[self->id % LATEST_SLOTS] = NULL;
    self->next = pool->spare;
    pool->spare = self;
}

void sent_pool_begin_round(sent_pool *self) {
    while (self->held.count > 0)
        sent_state_assign(self, &self->held.items[--self->held.count], NULL);
}

void sent_pool_trim(sent_pool *self) {
    for (sent_state *each; (each = self->spare); free(each))
        self->spare = each->next;
}

void sent_pool_free(sent_pool *self) {
    sent_pool_begin_round(self);
    sent_pool_trim(self);
    free(self->latest);
    free(self->held.items);
}

// No record depends on the tick at which a sleeping body was sent.
static bool are_alike(const compact_body *a, const compact_body *b) {
    return memcmp(a, b, offsetof(compact_body, tick)) == 0 && a->asleep == b->asleep &&
           (a->asleep || a->tick == b->tick);
}

sent_state *sent_state_share(sent_pool *pool, uint32_t id, const compact_body *value) {
    if (!pool->latest)
        pool->latest = alloc(LATEST_SLOTS * sizeof(sent_state *));
    sent_state **latest = &pool->latest[id % LATEST_SLOTS];
    if (!*latest || (*latest)->id != id || !are_alike(&(*latest)->compact, value))
        *latest = create(pool, (sent_state){.id = id, .compact = *value});
    (*latest)->users++;
    return *ARRAY_PUSH(&pool->held) = *latest;
}

sent_state *sent_state_edit(sent_pool *pool, sent_state **slot, uint32_t id) {
    if (!*slot || (*slot)->users > 1)
        sent_state_assign(pool, slot, create(pool, *slot ? **slot : (sent_state){.id = id}));
    (*slot)->round = 0;
    return *slot;
}
