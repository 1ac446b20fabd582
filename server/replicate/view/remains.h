// Copies of the bodies that were destroyed in the last second. They tell who could see each one go, and let a
// feed show one that came and went between two snapshots.

#pragma once

#include "sim_sight.h"

typedef struct {
    sim_entity *body;
    uint64_t serial, tick;
    uint32_t id; // the body's
    bool showable;
} remains;

// Is told of each just before it is freed.
typedef struct {
    void (*note)(void *context, const remains *last);
    void *context;
} remains_observer;

typedef struct {
    remains_observer observer;
    ARRAY(remains) list; // by rising id
    uint64_t serial;     // of the last to be added
    uint32_t rebuilds;   // sim_rebuilds, when they were copied
} remains_list;

// Keeps a copy if the body could be shown, or otherwise if there are `secrets`.
void remains_add(remains_list *self, const sim *world, const sim_entity *doomed, bool secrets);

void remains_expire(remains_list *self, const sim *world);
void remains_free(remains_list *self);

const sim_entity *remains_find(const remains_list *self, const sim *world, uint32_t id); // or NULL
