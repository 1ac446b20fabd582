#include "directory.h"

#include "checkpointer.h"
#include "log.h"
#include "message.h"
#include "room_requests.h"
#include "sorted.h"
#include "spelling.h"

#include <stdio.h>
#include <string.h>

#define SECONDS_PER_BODY 5e-7 // in a tick, as a first guess

static int compare_to_room(const void *name, const void *item) {
    return strcmp(name, (*(room *const *)item)->name);
}

// Returns whether there is such a room. Either way, `*index` is where it belongs.
static bool search(const directory *self, const char *name, size_t *index) {
    return ARRAY_SEARCH(&self->rooms, name, compare_to_room, index);
}

static bool require(const directory *self, const char *name, size_t *index, fault *why) {
    if (search(self, name, index))
        return true;
    spelling_guess guess = {.typed = name};
    for (size_t i = 0; i < self->rooms.count; i++)
        spelling_consider(&guess, self->rooms.items[i]->name);
    return spelling_refuse(&guess, PB_ERROR_CODE_UNKNOWN_WORLD, "world", "world", why);
}

// Returns NULL if all are too busy.
static worker *least_busy(const directory *self, double max_load, size_t *its_rooms) {
    size_t *counts = alloc(self->context->options.workers * sizeof *counts);
    for (size_t i = 0; i < self->rooms.count; i++)
        counts[self->rooms.items[i]->home->index]++;
    worker *best = NULL;
    for (size_t i = 0; i < self->context->options.workers; i++) {
        if (load_meter_share(&self->context->workers[i].load) < max_load &&
            (!best || counts[i] < *its_rooms)) {
            best = &self->context->workers[i];
            *its_rooms = counts[i];
        }
    }
    free(counts);
    return best;
}

static void take_out(directory *self, size_t index) {
    if (self->context->store)
        checkpointer_erase(self->rooms.items[index]->checkpointer);
    ARRAY_REMOVE(&self->rooms, index);
    if (self->rooms.count == 0)
        uv_async_send(self->emptied);
}

// Call with the lock held.
static void post(room *target, task *work) {
    if (target->destination)
        TAILQ_INSERT_TAIL(&target->held, work, link);
    else
        loop_post(&target->home->loop, work);
}

static bool retire(room *ending) {
    directory *self = ending->directory;
    size_t index;
    uv_mutex_lock(&self->lock);
    bool listed = search(self, ending->name, &index) && self->rooms.items[index] == ending;
    if (listed) {
        take_out(self, index);
        post(ending, &ending->ending);
    }
    uv_mutex_unlock(&self->lock);
    return listed;
}

// On success, `*index` is the new room's.
static bool add_locked(directory *self, room_plan plan, double max_load, size_t *index, fault *why) {
    char picked[32];
    if (self->sealed)
        return fault_set(why, PB_ERROR_CODE_SHUTTING_DOWN, "",
                         "the server is shutting down, and takes no new worlds");
    if (self->rooms.count >= self->context->options.max_worlds)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                         "the server already has %u worlds (--max-worlds)",
                         self->context->options.max_worlds);
    if (!plan.name[0]) {
        do
            snprintf(picked, sizeof picked, "world-%u", ++self->created);
        while (search(self, picked, index));
        plan.name = picked;
    }
    if (search(self, plan.name, index))
        return fault_set(why, PB_ERROR_CODE_NAME_TAKEN, "world", "there is already a world named \"%s\"",
                         plan.name);

    size_t serial = 0;
    worker *home = least_busy(self, load_busy_threshold(max_load), &serial);
    if (!home)
        home = least_busy(self, max_load, &serial);
    if (!home)
        return fault_set(why, PB_ERROR_CODE_OVERLOADED, "", "every worker is over %.0f%% busy (--max-load)",
                         100 * max_load);
    if (!sim_is_paused(plan.world))
        load_meter_promise(&home->load, SECONDS_PER_BODY * (double)sim_body_count(plan.world) *
                                            sim_settings_of(plan.world)->tick_rate);
    room *added = *ARRAY_INSERT(&self->rooms, *index) =
        room_create(&plan, self->context, home, (unsigned)serial);
    added->directory = self;
    added->retire = retire;
    added->serve_rules = room_requests_serve_rules;
    loop_post(&home->loop, &added->start);
    return true;
}

pb_world_info *directory_add(directory *self, room_plan plan, double max_load, arena *memory, fault *why) {
    size_t index = 0;
    pb_world_info doubts = PB_WORLD_INFO_INIT;
    if (plan.warns) // The world is still this thread's.
        sim_warn(plan.world, &doubts, memory);
    uv_mutex_lock(&self->lock);
    bool added = sim_check_name(plan.name, "world", why) && add_locked(self, plan, max_load, &index, why);
    pb_world_info *info = added ? room_describe(self->rooms.items[index], memory) : NULL;
    uv_mutex_unlock(&self->lock);
    if (added) {
        info->warnings = doubts.warnings;
        info->n_warnings = doubts.n_warnings;
    }
    for (size_t i = 0; added && i < info->n_warnings; i++)
        log_warning("world \"%s\": %s", info->name, info->warnings[i]);
    if (!added && plan.recording)
        replayer_close(plan.recording);
    if (!added)
        sim_destroy(plan.world);
    return info;
}

size_t directory_count(directory *self) {
    uv_mutex_lock(&self->lock);
    size_t count = self->rooms.count;
    uv_mutex_unlock(&self->lock);
    return count;
}

bool directory_seal_if_empty(directory *self) {
    uv_mutex_lock(&self->lock);
    bool empty = self->rooms.count == 0;
    if (empty)
        self->sealed = true;
    uv_mutex_unlock(&self->lock);
    return empty;
}

pb_world_list *directory_list(directory *self, const char *only, arena *memory) {
    pb_world_list *list = message_create(&pb_world_list_descriptor, memory);
    uv_mutex_lock(&self->lock);
    size_t first = 0;
    list->n_worlds = only[0] ? search(self, only, &first) : self->rooms.count;
    list->worlds = arena_alloc(memory, list->n_worlds * sizeof *list->worlds);
    for (size_t i = 0; i < list->n_worlds; i++)
        list->worlds[i] = room_describe(self->rooms.items[first + i], memory);
    uv_mutex_unlock(&self->lock);
    return list;
}

void directory_visit(directory *self, void (*visit)(void *context, const room *each), void *context) {
    uv_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->rooms.count; i++)
        visit(context, self->rooms.items[i]);
    uv_mutex_unlock(&self->lock);
}

worker *directory_find(directory *self, const char *name, const worker *asker, room **ready, fault *why) {
    size_t index;
    uv_mutex_lock(&self->lock);
    room *found = require(self, name, &index, why) ? self->rooms.items[index] : NULL;
    worker *home = found ? found->home : NULL;
    if (ready)
        *ready = found && home == asker && found->at_home ? found : NULL;
    uv_mutex_unlock(&self->lock);
    return home;
}

bool directory_post(directory *self, const char *name, room_task *work, bool last, fault *why) {
    size_t index;
    uv_mutex_lock(&self->lock);
    bool found = require(self, name, &index, why);
    if (found) {
        work->room = self->rooms.items[index];
        if (last)
            take_out(self, index);
        post(work->room, &work->task);
    }
    uv_mutex_unlock(&self->lock);
    return found;
}

bool directory_begin_move(directory *self, const char *name, worker *destination, room_task *departure) {
    size_t index;
    uv_mutex_lock(&self->lock);
    room *found = search(self, name, &index) ? self->rooms.items[index] : NULL;
    bool moves = found && !found->destination && found->home != destination;
    if (moves) {
        departure->room = found;
        post(found, &departure->task);
        found->destination = destination;
        found->moved_at = uv_hrtime() / 1000000;
    }
    uv_mutex_unlock(&self->lock);
    return moves;
}

// A task that was held may destroy the room as soon as it is posted.
void directory_end_move(directory *self, room_task *arrival) {
    room *moved = arrival->room;
    task_queue due = TAILQ_HEAD_INITIALIZER(due);
    uv_mutex_lock(&self->lock);
    worker *home = moved->home = moved->destination;
    moved->destination = NULL;
    moved->at_home = false;
    if (moved->checkpointer)
        checkpointer_move(moved->checkpointer, home);
    TAILQ_INSERT_TAIL(&due, &arrival->task, link);
    TAILQ_CONCAT(&due, &moved->held, link);
    for (task *next; (next = TAILQ_FIRST(&due));) {
        TAILQ_REMOVE(&due, next, link);
        loop_post(&home->loop, next);
    }
    uv_mutex_unlock(&self->lock);
}

void directory_init(directory *self, server_context *context, uv_async_t *emptied) {
    *self = (directory){.context = context, .emptied = emptied};
    if (uv_mutex_init(&self->lock) != 0)
        abort();
}

void directory_close(directory *self) {
    for (size_t i = 0; i < self->rooms.count; i++)
        room_destroy(self->rooms.items[i], (requester){0});
    free(self->rooms.items);
    uv_mutex_destroy(&self->lock);
}
