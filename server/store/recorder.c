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

// A recording that stops waits before it probes the disk. That doubles each time that the next stops soon
// too, so that a disk which passes the probe and fails again does not have the world rebuilt over and over.
enum { PROBE_EVERY_MS = 1000, LONGEST_BACKOFF_MS = 300000 };

typedef enum { PROBE_NONE, PROBE_UNDER_WAY, PROBE_PASSED } probe_state;

enum { SEQ_TAG = 1 << 3, ENTRIES_FIELD = 1 }; // of ClientMessage, and of Stretch

struct recorder {
    recording_dir *into;
    char *name;
    sim *world;
    buffer stretch; // an encoded Stretch, as far as it goes
    uint64_t flushed_at;
    atomic_bool stopped;

    uint64_t resumed_at, backoff, probe_due; // ms; the last is 0 until it is seen to have stopped
    io_job probe;
    _Atomic probe_state probed;

    // The writer's.
    open_recording recording;
    size_t largest; // of the records, written or not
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
    self->largest = job->payload.size > self->largest ? job->payload.size : self->largest;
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

// It waits behind all that was posted before, so a disk that fell behind has caught up by now.
static void probe_disk(io_job *work) {
    recorder *self = CONTAINER_OF(work, recorder, probe);
    recording_dir_release(&self->recording);
    bool passed = self->into->waiting < MOST_WAITING / 2 &&
                  recording_dir_probe(self->into, &self->recording, self->largest + FLUSH_AFTER_BYTES);
    self->probed = passed ? PROBE_PASSED : PROBE_NONE;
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
    self->probe.run = probe_disk;
    deliver(self, sim_take_start(world), true, false);
    sim_observe(world, (sim_observer){note, self});
    return self;
}

static void back_off(recorder *self, uint64_t now) {
    uint64_t doubled = 2 * self->backoff < LONGEST_BACKOFF_MS ? 2 * self->backoff : LONGEST_BACKOFF_MS;
    self->backoff = self->backoff && now < self->resumed_at + LONGEST_BACKOFF_MS ? doubled : PROBE_EVERY_MS;
    self->probe_due = now + self->backoff;
}

static void await_disk(recorder *self, uint64_t now) {
    if (!self->probe_due) {
        sim_observe(self->world, (sim_observer){0});
        back_off(self, now);
    } else if (now >= self->probe_due && self->probed == PROBE_NONE) {
        self->probe_due = now + PROBE_EVERY_MS;
        self->probed = PROBE_UNDER_WAY;
        io_thread_post(&self->into->writer, &self->probe);
    }
}

void recorder_poll(recorder *self, uint64_t now) {
    if (self->stopped)
        await_disk(self, now);
    if (self->stretch.size > 0 && now >= self->flushed_at + FLUSH_AFTER_MS) {
        self->flushed_at = now;
        flush(self, false);
    }
}

bool recorder_is_running(const recorder *self) {
    return !self->stopped;
}

bool recorder_can_resume(const recorder *self) {
    return self->probed == PROBE_PASSED;
}

recorder *recorder_resume(recorder *self, uint64_t now) {
    fault why;
    self->resumed_at = now;
    if (!sim_rebuild(self->world, &why)) {
        log_error("the recording of world \"%s\" cannot resume yet: %s", self->name,
                  fault_describe(&why).text);
        self->probed = PROBE_NONE;
        back_off(self, now);
        return self;
    }
    log_info("the recording of world \"%s\" resumes at tick %ju", self->name,
             (uintmax_t)sim_tick(self->world));
    recorder *next = recorder_start(self->into, self->name, self->world);
    next->resumed_at = now;
    next->backoff = self->backoff;
    flush(self, true);
    return next;
}

void recorder_finish(recorder *self) {
    sim_observe(self->world, (sim_observer){0});
    flush(self, true);
}
