#include "recorder.h"

#include "frame.h"
#include "log.h"
#include "message.h"
#include "records.h"

enum {
    FLUSH_AFTER_MS = 700,
    FLUSH_AFTER_BYTES = 256 << 10,
    MOST_WAITING = 256 << 20, // bytes, for all worlds; more than that and the disk is not keeping up
};

enum { SEQ_TAG = 1 << 3, ENTRIES_FIELD = 1 }; // of ClientMessage, and of Stretch

struct recorder {
    recording_dir *into;
    char *name;
    sim *world;
    buffer stretch; // an encoded Stretch, as far as it goes
    uint64_t flushed_at;
    atomic_bool stopped;
    open_recording recording; // the writer's
};

// One record on its way to the writer.
typedef struct {
    io_job work;
    recorder *source;
    buffer payload;
    bool first, last;
} delivery;

static void stop(recorder *self, const char *reason) {
    if (atomic_exchange(&self->stopped, true))
        return;
    self->into->errors++;
    log_error("the recording of world \"%s\" has stopped: %s", self->name, reason);
}

static void write_delivery(io_job *work) {
    delivery *job = CONTAINER_OF(work, delivery, work);
    recorder *self = job->source;
    if (!self->stopped) {
        buffer bytes = {0};
        fault why;
        if (job->first)
            records_begin(&bytes, &recording_file, self->name);
        records_append(&bytes, job->payload.data, job->payload.size);
        if (!recording_dir_append(self->into, &self->recording, self->name, &bytes, job->last, &why))
            stop(self, why.message);
        buffer_free(&bytes);
    }
    self->into->waiting -= job->payload.size;
    if (self->stopped || job->last)
        recording_dir_release(&self->recording);
    if (job->last) {
        free(self->name);
        free(self);
    }
    buffer_free(&job->payload);
    free(job);
}

static void deliver(recorder *self, buffer payload, bool first, bool last) {
    delivery *job = alloc(sizeof *job);
    *job = (delivery){{.run = write_delivery}, self, payload, first, last};
    if (atomic_fetch_add(&self->into->waiting, payload.size) > MOST_WAITING)
        stop(self, "the disk is not keeping up");
    io_thread_post(&self->into->writer, &job->work);
}

static void flush(recorder *self, bool last) {
    message_encode(&self->stretch, &PB_NEW(stretch, .end_tick = sim_tick(self->world), .last = last)->base);
    buffer full = self->stretch;
    self->stretch = (buffer){0};
    if (!last) // The next will be about as long.
        buffer_reserve(&self->stretch, full.size < FLUSH_AFTER_BYTES ? full.size : FLUSH_AFTER_BYTES);
    deliver(self, full, false, last);
}

// The envelopes are put together by hand, because protobuf-c would look at each of a ClientMessage's fifty
// fields, twice. They go straight into the stretch, as scratch buffers would be out of the cache.
static void append_command(buffer *out, const pb_journal_entry *entry) {
    const pb_client_message *command = entry->applied;
    const ProtobufCMessage *request = &command->input->base; // Every request is a pointer in the same union.
    pb_journal_entry rest = *entry;
    rest.kind_case = PB_JOURNAL_ENTRY_KIND_NOT_SET;
    size_t request_size = protobuf_c_message_get_packed_size(request);
    size_t rest_size = protobuf_c_message_get_packed_size(&rest.base);
    size_t command_size =
        1 + frame_varint_size(command->seq) + frame_field_size(command->request_case, request_size);

    frame_begin_field(out, ENTRIES_FIELD, frame_field_size(entry->kind_case, command_size) + rest_size);
    frame_begin_field(out, entry->kind_case, command_size);
    frame_append_varint(out, SEQ_TAG);
    frame_append_varint(out, command->seq);
    frame_begin_field(out, command->request_case, request_size);
    out->size += protobuf_c_message_pack(request, buffer_reserve(out, request_size));
    out->size += protobuf_c_message_pack(&rest.base, buffer_reserve(out, rest_size));
}

static void note(void *context, const pb_journal_entry *entry) {
    recorder *self = context;
    if (entry->kind_case == PB_JOURNAL_ENTRY_KIND_APPLIED) {
        append_command(&self->stretch, entry);
    } else {
        frame_begin_field(&self->stretch, ENTRIES_FIELD, protobuf_c_message_get_packed_size(&entry->base));
        message_encode(&self->stretch, &entry->base);
    }
    if (self->stretch.size >= FLUSH_AFTER_BYTES)
        flush(self, false);
}

recorder *recorder_start(recording_dir *into, const char *name, sim *world) {
    recorder *self = alloc(sizeof *self);
    self->into = into;
    self->name = alloc_string(name);
    self->world = world;
    deliver(self, sim_take_start(world), true, false);
    sim_observe(world, (sim_observer){note, self});
    return self;
}

void recorder_poll(recorder *self, uint64_t now) {
    if (self->stopped)
        sim_observe(self->world, (sim_observer){0});
    if (self->stretch.size > 0 && now >= self->flushed_at + FLUSH_AFTER_MS) {
        self->flushed_at = now;
        flush(self, false);
    }
}

bool recorder_is_running(const recorder *self) {
    return !self->stopped;
}

void recorder_finish(recorder *self) {
    sim_observe(self->world, (sim_observer){0});
    flush(self, true);
}
