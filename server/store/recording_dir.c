#include "recording_dir.h"

#include "log.h"
#include "sorted.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define SUFFIX ".detrec"
#define UNNAMED "next" SUFFIX ".new"

typedef struct {
    file_name file;
    struct timespec written;
    uint64_t size;
} finished;

typedef ARRAY(finished) finished_list;

static bool is_running(const recording_dir *self, const char *file) {
    const open_recording *each;
    LIST_FOREACH (each, &self->running, link) {
        if (strcmp(each->file.text, file) == 0)
            return true;
    }
    return false;
}

// People move recordings away, so the folder is looked at afresh before any is removed.
static bool scan(recording_dir *self, finished_list *removable, fault *why) {
    file_list files = {0};
    if (!folder_list(&self->files, SUFFIX, &files, why))
        return false;
    uint64_t total = 0;
    for (size_t i = 0; i < files.count; i++) {
        struct stat status;
        if (fstatat(self->files.fd, files.items[i].text, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        total += (uint64_t)status.st_size;
        if (removable && !is_running(self, files.items[i].text))
            *ARRAY_PUSH(removable) = (finished){files.items[i], status.st_mtim, (uint64_t)status.st_size};
    }
    self->bytes = total;
    free(files.items);
    return true;
}

bool recording_dir_survey(recording_dir *self, fault *why) {
    return folder_remove(&self->files, UNNAMED, why) && scan(self, NULL, why);
}

static int compare_ages(const void *left, const void *right) {
    struct timespec a = ((const finished *)left)->written, b = ((const finished *)right)->written;
    return a.tv_sec != b.tv_sec ? ORDER_OF(a.tv_sec, b.tv_sec) : ORDER_OF(a.tv_nsec, b.tv_nsec);
}

// Removes nothing unless that will be enough.
static bool remove_oldest(recording_dir *self, finished_list *removable, uint64_t wanted, fault *why) {
    uint64_t unfinished = self->bytes;
    for (size_t i = 0; i < removable->count; i++)
        unfinished -= removable->items[i].size;
    if (unfinished + wanted > self->quota)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                         "the recordings of running worlds fill all %ju MiB (--record-quota)",
                         (uintmax_t)self->quota >> 20);
    ARRAY_SORT(removable, compare_ages);
    for (size_t i = 0; i < removable->count && self->bytes + wanted > self->quota; i++) {
        const finished *oldest = &removable->items[i];
        if (!folder_remove(&self->files, oldest->file.text, why))
            return false;
        self->bytes -= oldest->size;
        log_info("removed %s/%s to stay within --record-quota", self->files.path, oldest->file.text);
    }
    return true;
}

static bool make_room(recording_dir *self, uint64_t wanted, fault *why) {
    finished_list removable = {0};
    bool ok = self->bytes + wanted <= self->quota ||
              (scan(self, &removable, why) && remove_oldest(self, &removable, wanted, why));
    free(removable.items);
    return ok;
}

// A recording gets its name once it has its start, so that neither a crash nor a full disk can leave one that
// does not open.
static bool begin(recording_dir *self, open_recording *recording, const char *world, const buffer *start,
                  fault *why) {
    char moment[32], suffix[64];
    strftime(moment, sizeof moment, "%Y%m%dT%H%M%SZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    unsigned number = 0;
    do {
        snprintf(suffix, sizeof suffix, number == 0 ? "-%s" SUFFIX : "-%s_%u" SUFFIX, moment, number);
        recording->file = folder_name_for(world, suffix);
        number++;
    } while (folder_has(&self->files, recording->file.text));
    if (!folder_write(&self->files, UNNAMED, O_CREAT | O_TRUNC, start, false, why) ||
        !folder_rename(&self->files, UNNAMED, recording->file.text, why))
        return false;
    LIST_INSERT_HEAD(&self->running, recording, link);
    log_info("recording world \"%s\" in %s/%s", world, self->files.path, recording->file.text);
    return true;
}

// The file is opened each time, so that a thousand worlds do not hold a thousand descriptors.
bool recording_dir_append(recording_dir *self, open_recording *recording, const char *world,
                          const buffer *bytes, bool last, fault *why) {
    if (!make_room(self, bytes->size, why))
        return false;
    bool written = recording->file.text[0]
                       ? folder_write(&self->files, recording->file.text, O_APPEND, bytes, last, why)
                       : begin(self, recording, world, bytes, why);
    if (written)
        self->bytes += bytes->size;
    else
        recording_dir_survey(self, &(fault){0}); // Some of it may have been.
    return written;
}

bool recording_dir_probe(recording_dir *self, open_recording *kept, size_t size) {
    buffer zeros = {0};
    zeros.data = alloc(zeros.size = size);
    fault why;
    LIST_INSERT_HEAD(&self->running, kept, link);
    bool ok = make_room(self, size, &why) &&
              folder_write(&self->files, UNNAMED, O_CREAT | O_TRUNC, &zeros, true, &why);
    recording_dir_release(kept);
    buffer_free(&zeros);
    return folder_remove(&self->files, UNNAMED, &why) && ok;
}

void recording_dir_release(open_recording *recording) {
    if (recording->link.le_prev)
        LIST_REMOVE(recording, link);
    recording->link.le_prev = NULL;
}
