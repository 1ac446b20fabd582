#include "replayer.h"

#include "alloc.h"

struct replayer {
    record_reader reader;
    char *name;
    sim *world;
    arena memory;
    const pb_stretch *stretch; // lives in `memory`; null before the first
    size_t next;               // of its entries
    bool was_paused;
    replay_status status;
    fault ending;
};

replayer *replayer_open(FILE *stream, sim **world, fault *why) {
    replayer *self = alloc(sizeof *self);
    self->reader.stream = stream;
    const pb_file_header *header = records_open(&self->reader, &recording_file, &self->memory, why);
    void *start;
    if (header && sim_check_name(header->world, "world", why) &&
        records_next(&self->reader, &pb_recording_start_descriptor, &self->memory, &start, why) ==
            RECORD_READ &&
        (*world = self->world = sim_create_replay(start, why))) {
        self->name = alloc_string(header->world);
        self->was_paused = ((pb_recording_start *)start)->paused;
        return self;
    }
    replayer_close(self);
    return NULL;
}

void replayer_close(replayer *self) {
    records_close(&self->reader);
    arena_free(&self->memory);
    free(self->name);
    free(self);
}

const char *replayer_world_name(const replayer *self) {
    return self->name;
}

static replay_status read_stretch(replayer *self, fault *why) {
    uintmax_t tick = sim_tick(self->world);
    if (self->stretch && self->stretch->end_tick != tick) {
        fault_invalid(why, "", "is damaged: a record that ends at tick %ju comes after tick %ju",
                      (uintmax_t)self->stretch->end_tick, tick);
        return REPLAY_DAMAGED;
    }
    if (self->stretch && self->stretch->last) {
        fault_invalid(why, "", "ends at tick %ju", tick);
        return records_expect_end(&self->reader, why) ? REPLAY_ENDED : REPLAY_DAMAGED;
    }
    arena_reset(&self->memory);
    void *stretch = NULL;
    record_status found = records_next(&self->reader, &pb_stretch_descriptor, &self->memory, &stretch, why);
    self->stretch = stretch;
    self->next = 0;
    if (found == RECORD_READ || found == RECORD_BAD)
        return found == RECORD_READ ? REPLAY_STEPPED : REPLAY_DAMAGED;
    fault_invalid(why, "",
                  "is unfinished, as after a crash or while it is being written; its last whole record ends "
                  "at tick %ju",
                  tick);
    return REPLAY_CUT_SHORT;
}

static replay_status play(replayer *self, fault *why) {
    uint64_t tick = sim_tick(self->world);
    replay_status status = REPLAY_STEPPED;
    while (status == REPLAY_STEPPED && sim_tick(self->world) == tick) {
        fault how;
        if (!self->stretch || self->next == self->stretch->n_entries) {
            status = read_stretch(self, why);
        } else if (!sim_replay(self->world, self->stretch->entries[self->next++], &self->was_paused, &how)) {
            fault_invalid(why, "", "differs at tick %ju: %s", (uintmax_t)tick + 1, how.message);
            status = REPLAY_DIFFERS;
        }
    }
    return status;
}

replay_status replayer_step(replayer *self, fault *why) {
    if (self->status == REPLAY_STEPPED)
        self->status = play(self, &self->ending);
    if (self->status != REPLAY_STEPPED)
        *why = self->ending;
    return self->status;
}
