#include "metrics.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

// A power of two is always the edge of one of a histogram's buckets, so these need no estimate.
enum { LEAST_BOUND_US = 1 << 5, GREATEST_BOUND_US = 1 << 20 };

// Times in µs, which go out in seconds.
typedef struct {
    histogram counts;
    uint64_t sum;
} time_totals;

// Sums over the threads and the worlds.
typedef struct {
    time_totals tick_time, lateness;
    double skipped_ticks, received, sent;
    double running, paused, bodies, players, clients;
    double unsaved; // s, the longest
} totals;

// A row has one of `value`, `times` and `write`. One with no help is another sample of the row before.
typedef struct {
    const char *name, *type, *help;
    const char *labels; // as in {state="paused"}, or null
    double value;
    const time_totals *times;
    void (*write)(const server_context *context, const char *name, buffer *out);
} metric;

static void add_times(time_totals *sum, const tick_times *more) {
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        sum->counts.counts[i] += more->counts[i];
    sum->sum += more->sum / 1000;
}

static void add_worker(totals *sum, const worker *each) {
    add_times(&sum->tick_time, &each->ticker.tick_time);
    add_times(&sum->lateness, &each->ticker.lateness);
    sum->skipped_ticks += (double)each->ticker.skipped_ticks;
    sum->received += (double)each->loop.received;
    sum->sent += (double)each->loop.sent;
    sum->unsaved = greater(sum->unsaved, (double)each->unsaved_ms / 1e3);
}

static void add_worlds(totals *sum, directory *worlds) {
    arena memory = {0};
    const pb_world_list *list = directory_list(worlds, "", &memory);
    for (size_t i = 0; i < list->n_worlds; i++) {
        const pb_world_info *world = list->worlds[i];
        *(world->paused ? &sum->paused : &sum->running) += 1;
        sum->bodies += world->bodies;
        sum->players += world->players;
        sum->clients += world->clients;
    }
    arena_free(&memory);
}

static void write_times(buffer *out, const char *name, const time_totals *times) {
    uintmax_t below = 0, total = histogram_total(&times->counts);
    size_t bucket = 0;
    for (uint64_t bound = LEAST_BOUND_US; bound <= GREATEST_BOUND_US; bound *= 2) {
        for (; histogram_bound(bucket) < bound; bucket++)
            below += times->counts.counts[bucket];
        buffer_print(out, "%s_bucket{le=\"%.6f\"} %ju\n", name, (double)bound / 1e6, below);
    }
    buffer_print(out, "%s_bucket{le=\"+Inf\"} %ju\n", name, total);
    buffer_print(out, "%s_sum %.6f\n", name, (double)times->sum / 1e6);
    buffer_print(out, "%s_count %ju\n", name, total);
}

static void write_loads(const server_context *context, const char *name, buffer *out) {
    for (unsigned i = 0; i < context->options.workers; i++)
        buffer_print(out, "%s{worker=\"%u\"} %.16g\n", name, i, load_meter_share(&context->workers[i].load));
}

static void write_stalls(const server_context *context, const char *name, buffer *out) {
    for (unsigned i = 0; i < context->options.workers; i++)
        buffer_print(out, "%s{worker=\"%u\"} %d\n", name, i, worker_is_stalled(&context->workers[i]));
}

#define CODE(name) (UINT64_C(1) << PB_ERROR_CODE_##name)
#define CODES_OF_EITHER (CODE(LIMIT_EXCEEDED) | CODE(SHUTTING_DOWN))
#define CODES_OF_GOODBYES                                                                                    \
    (CODE(HANDSHAKE_REQUIRED) | CODE(UNSUPPORTED_VERSION) | CODE(MALFORMED_FRAME) | CODE(FRAME_TOO_LARGE) |  \
     CODE(TIMEOUT) | CODE(TOO_SLOW) | CODE(UNAUTHENTICATED) | CODE(TLS_REQUIRED) | CODE(RATE_LIMITED) |      \
     CODE(KICKED) | CODE(REPLACED))

// The expected codes are there from the start, as Prometheus sees no increase in a series' first sample.
static void write_reasons(buffer *out, const char *name, const atomic_uint_least64_t *counts,
                          uint64_t expected) {
    for (unsigned i = 0; i < pb_error_code_descriptor.n_values; i++) {
        const ProtobufCEnumValue *code = &pb_error_code_descriptor.values[i];
        char reason[64];
        snprintf(reason, sizeof reason, "%s", code->name + strlen("ERROR_CODE_"));
        for (char *letter = reason; *letter; letter++)
            *letter = (char)tolower(*letter);
        size_t index = error_counts_index((pb_error_code)code->value);
        if (counts[index] > 0 || expected >> index & 1)
            buffer_print(out, "%s{reason=\"%s\"} %ju\n", name, reason, (uintmax_t)counts[index]);
    }
}

static void write_refusals(const server_context *context, const char *name, buffer *out) {
    write_reasons(out, name, context->errors.refusals, ~(CODES_OF_GOODBYES | CODE(UNSPECIFIED)));
}

static void write_disconnects(const server_context *context, const char *name, buffer *out) {
    buffer_print(out, "%s{reason=\"client_closed\"} %ju\n", name, (uintmax_t)context->errors.departures);
    write_reasons(out, name, context->errors.goodbyes, CODES_OF_GOODBYES | CODES_OF_EITHER);
}

static void write_limit_hits(const server_context *context, const char *name, buffer *out) {
    static const char *const labels[LIMIT_COUNT] = {
        [LIMIT_CONNECTIONS] = "connections",         [LIMIT_PER_ADDRESS] = "connections_per_address",
        [LIMIT_PER_SUBJECT] = "connections_per_sub", [LIMIT_SOCKETS] = "sockets",
        [LIMIT_SEAT_CHANGES] = "seat_changes",       [LIMIT_BACKEND_BEHIND] = "backend_behind",
    };
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        buffer_print(out, "%s{limit=\"%s\"} %ju\n", name, labels[i], (uintmax_t)context->admission.hits[i]);
}

static double resident_bytes(void) {
    size_t size;
    return uv_resident_set_memory(&size) == 0 ? (double)size : NAN;
}

static double open_descriptors(void) {
    DIR *listing = opendir("/proc/self/fd");
    if (!listing)
        return NAN;
    double count = -1; // for the listing's own
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += entry->d_name[0] != '.';
    closedir(listing);
    return count;
}

static double descriptor_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? (double)limit.rlim_cur : NAN;
}

static void write_row(const server_context *context, const metric *row, buffer *out) {
    if (row->help)
        buffer_print(out, "# HELP %s %s\n# TYPE %s %s\n", row->name, row->help, row->name, row->type);
    if (row->write)
        row->write(context, row->name, out);
    else if (row->times)
        write_times(out, row->name, row->times);
    else
        buffer_print(out, "%s%s %.16g\n", row->name, row->labels ? row->labels : "", row->value);
}

void metrics_write(directory *worlds, buffer *out) {
    const server_context *context = worlds->context;
    totals sum = {0};
    add_worker(&sum, &context->lobby);
    for (unsigned i = 0; i < context->options.workers; i++)
        add_worker(&sum, &context->workers[i]);
    add_worlds(&sum, worlds);
    static const store none;
    const store *files = context->store ? context->store : &none;

    // docs/monitoring.md lists these. No label may take its value from a client or a world, so none needs
    // escaping.
    const metric table[] = {
        {"detent_build_info", "gauge", "The server's version.", "{version=\"" DETENT_VERSION "\"}",
         .value = 1},

        {"detent_tick_duration_seconds", "histogram", "The time that each tick of a running world took.",
         .times = &sum.tick_time},
        {"detent_tick_lateness_seconds", "histogram", "The time from when each tick was due until it began.",
         .times = &sum.lateness},
        {"detent_skipped_ticks_total", "counter", "Ticks given up by worlds that fell too far behind.",
         .value = sum.skipped_ticks},
        {"detent_worker_load_ratio", "gauge",
         "The share of its time that a worker has lately spent on ticks.", .write = write_loads},
        {"detent_max_load_ratio", "gauge", "The load at which a worker takes no new world.",
         .value = context->options.max_load / 100.0},
        {"detent_worker_stalled", "gauge", "Whether a worker has stopped ticking.", .write = write_stalls},
        {"detent_world_moves_total", "counter", "Times that a world was moved to a less busy worker.",
         .value = (double)context->world_moves},

        {"detent_worlds", "gauge", "Worlds.", "{state=\"running\"}", .value = sum.running},
        {"detent_worlds", .labels = "{state=\"paused\"}", .value = sum.paused},
        {"detent_max_worlds", "gauge", "The limit on worlds.", .value = context->options.max_worlds},
        {"detent_world_faults_total", "counter", "Times that a world was rolled back and paused.",
         .value = (double)context->errors.world_faults},
        {"detent_bodies", "gauge", "Bodies in all worlds.", .value = sum.bodies},
        {"detent_players", "gauge", "Players, with those whose place is waiting.", .value = sum.players},
        {"detent_clients", "gauge", "Clients that are in a world.", .value = sum.clients},

        {"detent_connections", "gauge", "Open connections of every kind.",
         .value = (double)context->connections},
        {"detent_max_connections", "gauge", "The limit on connections.",
         .value = (double)context->admission.limits.connections},
        {"detent_accepted_connections_total", "counter", "Connections of every kind that were accepted.",
         .value = (double)context->clients_seen},
        {"detent_received_bytes_total", "counter", "Bytes read from sockets.", .value = sum.received},
        {"detent_sent_bytes_total", "counter", "Bytes written to sockets.", .value = sum.sent},
        {"detent_refusals_total", "counter", "Requests that were answered with an error.",
         .write = write_refusals},
        {"detent_limit_hits_total", "counter",
         "Times that a limit refused a client or closed its connection.", .write = write_limit_hits},
        {"detent_disconnects_total", "counter", "Clients whose connections ended.",
         .write = write_disconnects},

        {"detent_checkpoint_age_seconds", "gauge", "The age of the oldest change that is not on the disk.",
         .value = sum.unsaved},
        {"detent_checkpoints_total", "counter", "Checkpoints written.",
         .value = (double)files->checkpoints.written},
        {"detent_damaged_checkpoints_total", "counter", "Damaged files that were set aside.",
         .value = (double)files->checkpoints.damaged},
        {"detent_storage_errors_total", "counter", "Writes that failed.", "{kind=\"checkpoint\"}",
         .value = (double)files->checkpoints.errors},
        {"detent_storage_errors_total", .labels = "{kind=\"recording\"}",
         .value = (double)files->recordings.errors},
        {"detent_recording_bytes", "gauge", "The size of all recordings.",
         .value = (double)files->recordings.bytes},

        {"process_start_time_seconds", "gauge", "When the server started, since 1970.",
         .value = (double)(context->clock_offset + context->started) / 1e6},
        {"process_cpu_seconds_total", "counter", "Processor time, in the server and in the kernel for it.",
         .value = (double)load_read_clock(CLOCK_PROCESS_CPUTIME_ID) / 1e6},
        {"process_resident_memory_bytes", "gauge", "Resident memory.", .value = resident_bytes()},
        {"process_open_fds", "gauge", "Open descriptors.", .value = open_descriptors()},
        {"process_max_fds", "gauge", "The limit on descriptors.", .value = descriptor_limit()},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        write_row(context, &table[i], out);
}
