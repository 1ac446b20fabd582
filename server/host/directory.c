#include "directory.h"

#include "message.h"
#include "spelling.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WORLDS = 4096 };

void directory_init(directory *self, worker *workers, unsigned worker_count) {
    *self = (directory){.workers = workers, .worker_count = worker_count};
    if (uv_mutex_init(&self->lock) != 0)
        abort();
}

void directory_close(directory *self) {
    for (size_t i = 0; i < self->rooms.count; i++)
        room_destroy(self->rooms.items[i]);
    free(self->rooms.items);
    uv_mutex_destroy(&self->lock);
}

// Returns whether there is such a room. Either way, `*index` is where it belongs.
static bool search(const directory *self, const char *name, size_t *index) {
    size_t low = 0, high = self->rooms.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(room_name(self->rooms.items[middle]), name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < self->rooms.count && strcmp(room_name(self->rooms.items[low]), name) == 0;
}

static bool require(const directory *self, const char *name, size_t *index, fault *why) {
    if (search(self, name, index))
        return true;
    spelling_guess guess = {.typed = name};
    for (size_t i = 0; i < self->rooms.count; i++)
        spelling_consider(&guess, room_name(self->rooms.items[i]));
    return spelling_refuse(&guess, PB_ERROR_CODE_UNKNOWN_WORLD, "world", "world", why);
}

static worker *least_busy(const directory *self, size_t *its_rooms) {
    size_t *counts = alloc(self->worker_count * sizeof *counts), best = 0;
    for (size_t i = 0; i < self->rooms.count; i++)
        counts[room_home(self->rooms.items[i])->index]++;
    for (size_t i = 1; i < self->worker_count; i++)
        best = counts[i] < counts[best] ? i : best;
    *its_rooms = counts[best];
    free(counts);
    return &self->workers[best];
}

static room *add_locked(directory *self, const char *name, sim *world, fault *why) {
    size_t index;
    char picked[32];
    if (self->rooms.count >= MAX_WORLDS) {
        fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "", "the server already has %d worlds", MAX_WORLDS);
        return NULL;
    }
    if (!name[0]) {
        do
            snprintf(picked, sizeof picked, "world-%u", ++self->created);
        while (search(self, picked, &index));
        name = picked;
    }
    if (search(self, name, &index)) {
        fault_set(why, PB_ERROR_CODE_NAME_TAKEN, "world", "there is already a world named \"%s\"", name);
        return NULL;
    }

    size_t serial;
    worker *home = least_busy(self, &serial);
    ARRAY_RESERVE(&self->rooms, self->rooms.count + 1);
    room **place = self->rooms.items + index;
    memmove(place + 1, place, (self->rooms.count++ - index) * sizeof *place);
    return *place = room_create(name, world, home, (unsigned)serial);
}

pb_world_info *directory_add(directory *self, const char *name, sim *world, arena *memory, fault *why) {
    uv_mutex_lock(&self->lock);
    room *added = sim_check_name(name, "world", why) ? add_locked(self, name, world, why) : NULL;
    pb_world_info *info = added ? room_describe(added, memory) : NULL;
    uv_mutex_unlock(&self->lock);
    if (!added)
        sim_destroy(world);
    return info;
}

pb_world_list *directory_list(directory *self, arena *memory) {
    pb_world_list *list = message_create(&pb_world_list_descriptor, memory);
    uv_mutex_lock(&self->lock);
    list->n_worlds = self->rooms.count;
    list->worlds = arena_alloc(memory, list->n_worlds * sizeof *list->worlds);
    for (size_t i = 0; i < list->n_worlds; i++)
        list->worlds[i] = room_describe(self->rooms.items[i], memory);
    uv_mutex_unlock(&self->lock);
    return list;
}

worker *directory_find(directory *self, const char *name, room **found, fault *why) {
    size_t index;
    uv_mutex_lock(&self->lock);
    *found = require(self, name, &index, why) ? self->rooms.items[index] : NULL;
    worker *home = *found ? room_home(*found) : NULL;
    uv_mutex_unlock(&self->lock);
    return home;
}

bool directory_post(directory *self, const char *name, room_task *work, bool last, fault *why) {
    size_t index;
    uv_mutex_lock(&self->lock);
    bool found = require(self, name, &index, why);
    if (found) {
        room **place = self->rooms.items + index;
        work->room = *place;
        if (last)
            memmove(place, place + 1, (--self->rooms.count - index) * sizeof *place);
        loop_post(&room_home(work->room)->loop, &work->task);
    }
    uv_mutex_unlock(&self->lock);
    return found;
}
