#include "memory_recorder.h"

#include "message.h"
#include "records.h"

static void end_stretch(memory_recorder *self, bool last) {
    pb_stretch end = PB_STRETCH_INIT;
    end.end_tick = sim_tick(self->world);
    end.last = last;
    message_encode(&self->stretch, &end.base);
    records_append(&self->file, self->stretch.data, self->stretch.size);
    self->stretch.size = 0;
}

static void note(void *context, const pb_journal_entry *entry) {
    memory_recorder *self = context;
    pb_stretch one = PB_STRETCH_INIT;
    one.n_entries = 1;
    one.entries = (pb_journal_entry **)&entry;
    message_encode(&self->stretch, &one.base);
    if (entry->kind_case == PB_JOURNAL_ENTRY_KIND_STEPPED)
        end_stretch(self, false);
}

void memory_recorder_begin(memory_recorder *self, sim *world) {
    *self = (memory_recorder){.world = world};
    buffer start = sim_take_start(world);
    records_begin(&self->file, &recording_file, "test");
    records_append(&self->file, start.data, start.size);
    buffer_free(&start);
    sim_observe(world, (sim_observer){note, self});
}

buffer memory_recorder_end(memory_recorder *self) {
    sim_observe(self->world, (sim_observer){0});
    end_stretch(self, true);
    buffer_free(&self->stretch);
    return self->file;
}
