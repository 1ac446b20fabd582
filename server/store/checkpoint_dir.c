#include "checkpoint_dir.h"

#include "checkpoint.h"
#include "crash_check.h"
#include "log.h"
#include "sim.h"
#include "sorted.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#define LATEST ".detsave"
#define PREVIOUS ".detsave.old"
#define UNFINISHED ".detsave.new"

// A swap leaves no moment at which a backup would miss the latest.
static bool promote(const folder *files, const char *world, fault *why) {
    file_name unfinished = folder_name_for(world, UNFINISHED), latest = folder_name_for(world, LATEST),
              previous = folder_name_for(world, PREVIOUS);
    if (folder_swap(files, unfinished.text, latest.text))
        return folder_rename(files, unfinished.text, previous.text, why);
    return folder_rename(files, latest.text, previous.text, why) &&
           folder_rename(files, unfinished.text, latest.text, why);
}

bool checkpoint_dir_write(checkpoint_dir *self, const char *world, const pb_checkpoint *saved, fault *why) {
    const folder *files = &self->files;
    file_name unfinished = folder_name_for(world, UNFINISHED);
    buffer bytes = {0};
    checkpoint_encode(&bytes, world, saved);
    bool ok = folder_write(files, unfinished.text, O_CREAT | O_TRUNC, &bytes, true, why) &&
              promote(files, world, why) && folder_sync(files, why);
    buffer_free(&bytes);
    if (!ok)
        folder_remove(files, unfinished.text, &(fault){0});
    ++*(ok ? &self->written : &self->errors);
    return ok;
}

bool checkpoint_dir_erase(checkpoint_dir *self, const char *world, fault *why) {
    bool ok = folder_remove(&self->files, folder_name_for(world, PREVIOUS).text, why) &&
              folder_remove(&self->files, folder_name_for(world, LATEST).text, why) &&
              folder_sync(&self->files, why);
    self->errors += !ok;
    return ok;
}

static bool is_damage(const fault *why) {
    return why->code != PB_ERROR_CODE_UNSUPPORTED && why->code != PB_ERROR_CODE_LIMIT_EXCEEDED &&
           why->code != PB_ERROR_CODE_STORAGE_FAILED;
}

static file_name unused_name(const checkpoint_dir *self, const char *world, const char *kind) {
    file_name name;
    unsigned number = 0;
    do {
        char suffix[32];
        snprintf(suffix, sizeof suffix, ".%s-%u", kind, ++number);
        name = folder_name_for(world, suffix);
    } while (folder_has(&self->files, name.text));
    return name;
}

static bool set_aside_damaged(checkpoint_dir *self, const char *world, const char *file, const fault *damage,
                              fault *why) {
    file_name new_name = unused_name(self, world, "damaged");
    self->damaged++;
    log_error("%s/%s: %s; setting it aside as %s", self->files.path, file, fault_describe(damage).text,
              new_name.text);
    return folder_rename(&self->files, file, new_name.text, why);
}

// The previous goes too, as it would only run up to the same crash.
static bool set_aside_crashing(checkpoint_dir *self, const char *world, const char *file, const fault *crash,
                               fault *why) {
    file_name new_name = unused_name(self, world, "crashed");
    self->damaged++;
    log_error("world \"%s\" crashes the server when it is restored (%s); setting it aside as %s/%s", world,
              crash->message, self->files.path, new_name.text);
    return folder_rename(&self->files, file, new_name.text, why) &&
           folder_rename(&self->files, folder_name_for(world, PREVIOUS).text,
                         unused_name(self, world, "crashed").text, why);
}

static void skip_ids(pb_checkpoint *saved, uint32_t count) {
    uint32_t *lasts[] = {&saved->world->last_body, &saved->world->last_joint, &saved->world->last_pendulum};
    for (size_t i = 0; i < COUNT_OF(lasts); i++)
        *lasts[i] = *lasts[i] < UINT32_MAX - count ? *lasts[i] + count : UINT32_MAX;
    saved->last_player += saved->last_player < UINT64_MAX - count ? count : 0;
}

typedef struct {
    checkpoint_dir *from;
    checkpoint_visitor visitor;
    const char *world;
    pb_checkpoint *saved; // from the file that is being tried
    bool settled;         // The world has been restored, or set aside.
} search;

static void try_out(void *context) {
    const search *job = context;
    job->visitor.try_out(job->visitor.context, job->saved);
}

// Returns false if the search must end.
static bool try_file(search *job, const char *suffix, fault *why) {
    checkpoint_dir *self = job->from;
    file_name file = folder_name_for(job->world, suffix);
    buffer bytes = {0};
    arena memory = {0};
    bool missing, ok = folder_read(&self->files, file.text, &bytes, &missing, why);
    if (ok && !missing) {
        fault problem;
        // After the previous came the latest, with a reservation of its own.
        uint32_t lost = strcmp(suffix, PREVIOUS) == 0 ? 2 * RESERVED_IDS : self->complete ? 0 : RESERVED_IDS;
        if ((job->saved = checkpoint_decode(bytes.data, bytes.size, NULL, &memory, &problem)))
            skip_ids(job->saved, lost);
        bool crashes = job->saved && !crash_check(try_out, job, &problem);
        job->settled = crashes || (job->saved && job->visitor.restore(job->visitor.context, job->world,
                                                                      job->saved, lost > 0, &problem));
        if (crashes)
            ok = set_aside_crashing(self, job->world, file.text, &problem, why);
        else if (!job->settled && is_damage(&problem))
            ok = set_aside_damaged(self, job->world, file.text, &problem, why);
        else if (!job->settled)
            ok = fault_set(why, problem.code, "", "%s/%s: %s", self->files.path, file.text,
                           fault_describe(&problem).text);
    }
    arena_free(&memory);
    buffer_free(&bytes);
    return ok;
}

static bool restore_world(search *job, fault *why) {
    file_name latest = folder_name_for(job->world, LATEST);
    if (!folder_has(&job->from->files, latest.text))
        log_warning("%s/%s is missing, so the one before is tried", job->from->files.path, latest.text);
    if (!try_file(job, LATEST, why) || (!job->settled && !try_file(job, PREVIOUS, why)))
        return false;
    if (!job->settled)
        log_error("world \"%s\" has no checkpoint that can be used, and is not restored", job->world);
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const file_name *)a)->text, ((const file_name *)b)->text);
}

// Replaces each file's name with its world's, and sorts them.
static void name_worlds(const checkpoint_dir *self, file_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        file_name file = list->items[i], *world = &list->items[kept];
        if ((folder_world_of(file.text, LATEST, world) || folder_world_of(file.text, PREVIOUS, world)) &&
            sim_check_name(world->text, "", &(fault){0}))
            kept++;
        else
            log_warning("passing over %s/%s, which is not named as a world's checkpoint would be; use "
                        "\"detent load\" for it",
                        self->files.path, file.text);
    }
    list->count = kept;
    ARRAY_SORT(list, compare_names);
}

bool checkpoint_dir_restore(checkpoint_dir *self, checkpoint_visitor visitor, fault *why) {
    file_list unfinished = {0}, worlds = {0};
    bool ok = folder_list(&self->files, UNFINISHED, &unfinished, why) &&
              folder_list(&self->files, LATEST, &worlds, why) &&
              folder_list(&self->files, PREVIOUS, &worlds, why);
    for (size_t i = 0; ok && i < unfinished.count; i++)
        ok = folder_remove(&self->files, unfinished.items[i].text, why);
    name_worlds(self, &worlds);
    for (size_t i = 0; ok && i < worlds.count; i++) {
        if (i == 0 || compare_names(&worlds.items[i - 1], &worlds.items[i]) != 0)
            ok = restore_world(&(search){self, visitor, .world = worlds.items[i].text}, why);
    }
    free(unfinished.items);
    free(worlds.items);
    return ok;
}
