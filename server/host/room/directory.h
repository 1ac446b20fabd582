// The worlds, by name. Safe from any thread; ticks and members' commands never come here.
//
// A room is started by a task that is posted as it enters the directory, and destroyed by one that is posted
// as it leaves. Other tasks for it are posted under the same lock, so they all run between those two and need
// no reference counts. Nobody is given a room by any other way until it has started, so nothing can happen to
// a world before its recorder and its checkpointer are there to see it.
//
// A move is two such tasks: one on the old worker, and one on the new. What is posted between them is held,
// and follows the second. So tasks run in the order posted, and on whichever worker has the room.

#pragma once

#include "room_lifecycle.h"

typedef struct directory {
    server_context *context;
    atomic_bool sealed;  // against new worlds
    uv_mutex_t lock;     // guards the rest
    ARRAY(room *) rooms; // by name
    unsigned created;
    uv_async_t *emptied; // is sent when the last world leaves
} directory;

// A task for a room's worker.
typedef struct {
    task task;
    room *room;
} room_task;

void directory_init(directory *self, server_context *context, uv_async_t *emptied);

// Destroys the rooms that are left, but not their checkpoints. No worker may be running.
void directory_close(directory *self);

// Takes ownership of the world, and starts it on the worker that has the fewest: of those that are not busy,
// or else of those whose load is under `max_load`. An empty name means any that is free. Returns a
// description that lives in `memory`, or NULL and the fault.
pb_world_info *directory_add(directory *self, room_plan plan, double max_load, arena *memory, fault *why);

size_t directory_count(directory *self);

// Sets `sealed`, and returns true, only if there are no worlds.
bool directory_seal_if_empty(directory *self);

// Lists the worlds, or only one if `only` is not empty. The result lives in `memory`.
pb_world_list *directory_list(directory *self, const char *only, arena *memory);

// Calls `visit` with each room, under the lock.
void directory_visit(directory *self, void (*visit)(void *context, const room *each), void *context);

// Returns the world's worker, or NULL and the fault. `ready`, which may be null, gets the room if the asker
// is that worker and the room is `at_home`, and otherwise NULL. A task that is posted to that worker now runs
// after the room has started or arrived there, though it may have left again.
worker *directory_find(directory *self, const char *name, const worker *asker, room **ready, fault *why);

// Fills in the task's room and posts it. With `last`, the room leaves the directory and the task
// must destroy it.
bool directory_post(directory *self, const char *name, room_task *work, bool last, fault *why);

// Fills in the task's room and posts it, and the task must end the move. Returns false if there is no such
// world, or it is there already, or about to move.
bool directory_begin_move(directory *self, const char *name, worker *destination, room_task *departure);

// Gives the room to its destination, and posts the task there. That must set `at_home` again.
void directory_end_move(directory *self, room_task *arrival);
