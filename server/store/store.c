#include "store.h"

#include <fcntl.h>

#define CLEAN_STOP "stopped-cleanly" // an empty file

static void release(store *self) {
    folder_close(&self->recordings.files);
    folder_close(&self->checkpoints.files);
    folder_close(&self->top);
    free(self);
}

store *store_open(const char *path, uint64_t record_quota, fault *why) {
    store *self = alloc(sizeof *self);
    self->recordings.quota = record_quota;
    if (!folder_open(&self->top, path, why) || !folder_lock(&self->top, why) ||
        !folder_open_within(&self->checkpoints.files, &self->top, "worlds", why) ||
        !folder_open_within(&self->recordings.files, &self->top, "recordings", why) ||
        !recording_dir_survey(&self->recordings, why)) {
        release(self);
        return NULL;
    }
    self->checkpoints.complete = folder_has(&self->top, CLEAN_STOP);
    io_thread_start(&self->checkpoints.writer, "checkpoints");
    io_thread_start(&self->recordings.writer, "recordings");
    return self;
}

bool store_begin(store *self, fault *why) {
    return folder_remove(&self->top, CLEAN_STOP, why) && folder_sync(&self->top, why);
}

void store_close(store *self, bool saved) {
    io_thread_stop(&self->recordings.writer);
    io_thread_stop(&self->checkpoints.writer);
    if (saved) // If this fails, the next start merely takes more care than it needs to.
        folder_write(&self->top, CLEAN_STOP, O_CREAT, &(buffer){0}, false, &(fault){0});
    release(self);
}
