#include "run_record.h"

#include "text.h"

#include <errno.h>
#include <string.h>

enum { FORMAT = 1, MAX_HALVINGS = 32 };
static const char format_key[] = "detentBotsRun";
static const double max_count = 0x1p53;
#define MAX_TIME 1e11 // s

// One table of fields for each struct drives both the writing and the reading.
typedef struct field field;

typedef struct {
    json_t *(*write)(const void *value, const field *about);
    bool (*read)(json_t *json, void *value, const field *about, fault *why);
} field_type;

struct field {
    const char *key; // NULL ends a table
    size_t offset;
    const field_type *type;
    double most;        // of a number, or of a list's length
    const field *parts; // of an object, or of each in a list
    size_t item_size;   // in a list
};

typedef ARRAY(char) any_list;

static json_t *write_count(const void *value, const field *about) {
    (void)about;
    return json_integer((json_int_t) * (const uint64_t *)value);
}

static bool read_whole(json_t *json, uint64_t *value, double most, fault *why) {
    json_int_t whole = json_integer_value(json);
    *value = (uint64_t)whole;
    return (json_is_integer(json) && whole >= 0 && (double)whole <= most) ||
           fault_invalid(why, "", "must be a whole number from 0 to %.0f", most);
}

static bool read_count(json_t *json, void *value, const field *about, fault *why) {
    return read_whole(json, value, about->most > 0 ? about->most : max_count, why);
}

static json_t *write_phase(const void *value, const field *about) {
    (void)about;
    return json_string(phase_names[*(const run_phase *)value]);
}

static bool read_phase(json_t *json, void *value, const field *about, fault *why) {
    (void)about;
    for (run_phase phase = 0; json_is_string(json) && phase < PHASE_COUNT; phase++) {
        *(run_phase *)value = phase;
        if (strcmp(json_string_value(json), phase_names[phase]) == 0)
            return true;
    }
    return fault_invalid(why, "", "must be joining, warming up or measuring");
}

static json_t *write_real(const void *value, const field *about) {
    (void)about;
    return json_real(*(const double *)value);
}

// One that has a limit is a time or a duration.
static bool read_real(json_t *json, void *value, const field *about, fault *why) {
    double number = *(double *)value = json_number_value(json);
    if (!json_is_number(json))
        return fault_invalid(why, "", "must be a number");
    return about->most == 0 || (number >= 0 && number <= about->most) ||
           fault_invalid(why, "", "must be 0 to %g, got %g", about->most, number);
}

static json_t *write_flag(const void *value, const field *about) {
    (void)about;
    return json_boolean(*(const bool *)value);
}

static bool read_flag(json_t *json, void *value, const field *about, fault *why) {
    (void)about;
    *(bool *)value = json_is_true(json);
    return json_is_boolean(json) || fault_invalid(why, "", "must be true or false");
}

static json_t *write_text(const void *value, const field *about) {
    (void)about;
    return json_string(((const text_line *)value)->text);
}

static bool read_text(json_t *json, void *value, const field *about, fault *why) {
    (void)about;
    if (!json_is_string(json))
        return fault_invalid(why, "", "must be text");
    *(text_line *)value = format_line("%s", json_string_value(json));
    return true;
}

// As pairs of a bucket's highest value and its count.
static json_t *write_histogram(const void *value, const field *about) {
    (void)about;
    const uint64_t *counts = ((const histogram *)value)->counts;
    json_t *json = json_array();
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        if (counts[i] > 0)
            json_array_append_new(json,
                                  json_pack("[II]", (json_int_t)histogram_bound(i), (json_int_t)counts[i]));
    }
    return json;
}

static bool read_histogram(json_t *json, void *value, const field *about, fault *why) {
    (void)about;
    for (size_t i = 0; i < json_array_size(json); i++) {
        json_t *pair = json_array_get(json, i);
        uint64_t bound, count;
        if (!read_whole(json_array_get(pair, 0), &bound, UINT32_MAX, why))
            return fault_within(why, "[%zu][0]", i);
        if (!read_whole(json_array_get(pair, 1), &count, max_count, why))
            return fault_within(why, "[%zu][1]", i);
        ((histogram *)value)->counts[histogram_bucket(bound)] += count;
    }
    return json_is_array(json) || fault_invalid(why, "", "must be a list");
}

static json_t *write_errors(const void *value, const field *about) {
    (void)about;
    return error_counts_json(value);
}

static bool read_errors(json_t *json, void *value, const field *about, fault *why) {
    (void)about;
    if (!json_is_object(json) || json_object_size(json) > MAX_ERROR_KINDS)
        return fault_invalid(why, "", "must be an object with at most %d keys", MAX_ERROR_KINDS);
    const char *kind;
    json_t *each;
    json_object_foreach (json, kind, each) {
        uint64_t count;
        if (strlen(kind) >= sizeof(spelling) || !text_is_displayable(kind))
            return fault_invalid(why, "", "\"%s\" is no kind of error", kind);
        if (!read_whole(each, &count, max_count, why))
            return fault_within(why, "%s", kind);
        error_counts_add_quietly(value, kind, count);
    }
    return true;
}

static json_t *write_object(const void *value, const field *about) {
    json_t *json = json_object();
    for (const field *part = about->parts; part->key; part++)
        json_object_set_new(json, part->key, part->type->write((const char *)value + part->offset, part));
    return json;
}

static bool read_object(json_t *json, void *value, const field *about, fault *why) {
    if (!json_is_object(json))
        return fault_invalid(why, "", "must be an object");
    for (const field *part = about->parts; part->key; part++) {
        json_t *given = json_object_get(json, part->key);
        if (!given)
            return fault_invalid(why, part->key, "is missing");
        if (!part->type->read(given, (char *)value + part->offset, part, why))
            return fault_within(why, "%s", part->key);
    }
    return true;
}

static json_t *write_list(const void *value, const field *about) {
    any_list list;
    memcpy(&list, value, sizeof list);
    json_t *json = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(json, write_object(list.items + i * about->item_size, about));
    return json;
}

static bool read_list(json_t *json, void *value, const field *about, fault *why) {
    size_t count = json_array_size(json);
    if (count == 0 || (double)count > about->most)
        return fault_invalid(why, "", "must be a list of 1 to %.0f", about->most);
    any_list list = {alloc(count * about->item_size), count, count};
    memcpy(value, &list, sizeof list);
    for (size_t i = 0; i < count; i++) {
        if (!read_object(json_array_get(json, i), list.items + i * about->item_size, about, why))
            return fault_within(why, "[%zu]", i);
    }
    return true;
}

static const field_type as_count = {write_count, read_count}, as_phase = {write_phase, read_phase},
                        as_real = {write_real, read_real}, as_flag = {write_flag, read_flag},
                        as_text = {write_text, read_text}, as_histogram = {write_histogram, read_histogram},
                        as_errors = {write_errors, read_errors}, as_object = {write_object, read_object},
                        as_list = {write_list, read_list};

#define AT(owner, member, kind) .offset = offsetof(owner, member), .type = &as_##kind

static const field load_fields[] = {
    {"elapsed", AT(server_load, elapsed, count)},
    {"cpuTime", AT(server_load, cpu_time, count)},
    {"skippedTicks", AT(server_load, skipped_ticks, count)},
    {"lateness", AT(server_load, lateness, histogram)},
    {"tickTime", AT(server_load, tick_time, histogram)},
    {0},
};

static const field slice_fields[] = {
    {"phase", AT(slice, phase, phase)},
    {"from", AT(slice, from, real), .most = MAX_TIME},
    {"to", AT(slice, to, real), .most = MAX_TIME},
    {"botSeconds", AT(slice, bot_seconds, real), .most = MAX_TIME},
    {"cpuTime", AT(slice, cpu_time, real), .most = MAX_TIME},
    {"relayCpuTime", AT(slice, relay_cpu_time, real), .most = MAX_TIME},
    {"inputs", AT(slice, inputs, count)},
    {"snapshots", AT(slice, snapshots, count)},
    {"bytesRead", AT(slice, bytes_read, count)},
    {"errors", AT(slice, errors, count)},
    {"latency", AT(slice, latency, histogram)},
    {"effect", AT(slice, effect, histogram)},
    {"gaps", AT(slice, gaps, histogram)},
    {"lateness", AT(slice, own_lateness, histogram)},
    {"server", AT(slice, server, object), .parts = load_fields},
    {0},
};

static const field stats_fields[] = {
    {"inputs", AT(bot_stats, inputs, count)},
    {"droppedInputs", AT(bot_stats, dropped_inputs, count)},
    {"snapshots", AT(bot_stats, snapshots, count)},
    {"reconnects", AT(bot_stats, reconnects, count)},
    {"bodies", AT(bot_stats, bodies, count)},
    {"movingBodies", AT(bot_stats, moving_bodies, count)},
    {"bytesRead", AT(bot_stats, bytes_read, count)},
    {"bytesWritten", AT(bot_stats, bytes_written, count)},
    {"tickTimeSquares", AT(bot_stats, ticks.time_squares, real)},
    {"tickProducts", AT(bot_stats, ticks.products, real)},
    {"latency", AT(bot_stats, latency, histogram)},
    {"effect", AT(bot_stats, effect, histogram)},
    {"gaps", AT(bot_stats, gaps, histogram)},
    {"lateness", AT(bot_stats, own_lateness, histogram)},
    {"predictionErrors", AT(bot_stats, prediction_errors, histogram)},
    {"stampedInputs", AT(bot_stats, stamped_inputs, count)},
    {"lateInputs", AT(bot_stats, late_inputs, count)},
    {"errors", AT(bot_stats, failures, errors)},
    {0},
};

static const field world_fields[] = {
    {"name", AT(world_record, name, text)},
    {"skippedBefore", AT(world_record, skipped_before, count)},
    {"skippedAfter", AT(world_record, skipped_after, count)},
    {0},
};

static const field run_fields[] = {
    {"id", AT(run_record, id, text)},
    {"machine", AT(run_record, machine, text)},
    {"subject", AT(run_record, subject, text)},
    {"seed", AT(run_record, seed, text)},
    {"server", AT(run_record, server, text)},
    {"serverStartEarliest", AT(run_record, server_start.earliest, count)},
    {"serverStartLatest", AT(run_record, server_start.latest, count)},
    {"madeWorlds", AT(run_record, made_worlds, flag)},
    {"predicts", AT(run_record, predicts, flag)},
    {"interrupted", AT(run_record, interrupted, flag)},
    {"worlds", AT(run_record, worlds, list), MAX_BOTS, world_fields, sizeof(world_record)},
    {"tickRate", AT(run_record, tick_rate, count)},
    {"clients", AT(run_record, clients, count), .most = MAX_BOTS},
    {"refusedByAddress", AT(run_record, refused_by_address, count)},
    {"setupErrors", AT(run_record, setup_failures, errors)},
    {"measuredFrom", AT(run_record, measured_from, real), .most = MAX_TIME},
    {"seconds", AT(run_record, seconds, real), .most = MAX_TIME},
    {"counts", AT(run_record, counts, object), .parts = stats_fields},
    {"firstLoad", AT(run_record, first_load, object), .parts = load_fields},
    {"lastLoad", AT(run_record, last_load, object), .parts = load_fields},
    {"halvings", AT(run_record, timeline.halvings, count), .most = MAX_HALVINGS},
    {"slices", AT(run_record, timeline.slices, list), MAX_SLICES, slice_fields, sizeof(slice)},
    {0},
};

void run_record_free(run_record *self) {
    free(self->worlds.items);
    free(self->timeline.slices.items);
}

void run_record_write(const run_record *self, FILE *out) {
    json_t *json = json_pack("{si}", format_key, FORMAT);
    json_object_update_new(json, write_object(self, &(field){.parts = run_fields}));
    json_dumpf(json, out, JSON_COMPACT | JSON_ENSURE_ASCII);
    fputc('\n', out);
    json_decref(json);
}

static bool check_format(json_t *json, fault *why) {
    json_t *format = json_object_get(json, format_key);
    if (!format && json_object_get(json, "latencyMs"))
        return fault_invalid(
            why, "",
            "this is what --json prints, and percentiles cannot be merged; run the bots with --save FILE");
    if (!format)
        return fault_invalid(why, "", "this is not from \"detent bots --save\"");
    return json_integer_value(format) == FORMAT ||
           fault_invalid(why, "", "this run is from another release of detent; this one reads format %d",
                         FORMAT);
}

static bool check_order(const timeline *line, fault *why) {
    const slice *slices = line->slices.items;
    for (size_t i = 0; i < line->slices.count; i++) {
        if (slices[i].to < slices[i].from || (i > 0 && slices[i].from < slices[i - 1].to))
            return fault_invalid(why, format_line("slices[%zu]", i).text, "goes back in time");
    }
    return true;
}

static bool check_match(const run_record *run, const run_record *other, fault *why) {
    if (strcmp(run->id.text, other->id.text) == 0)
        return fault_invalid(why, "", "this run, from %s, has already been given", run->machine.text);
    return run->tick_rate == other->tick_rate || run->tick_rate == 0 || other->tick_rate == 0 ||
           fault_invalid(why, "", "its worlds tick at %ju Hz, and those of the run from %s at %ju Hz",
                         (uintmax_t)run->tick_rate, other->machine.text, (uintmax_t)other->tick_rate);
}

static bool read_line(run_list *runs, const char *line, size_t size, fault *why) {
    json_error_t error;
    json_t *json = json_loadb(line, size, JSON_REJECT_DUPLICATES, &error);
    if (!json)
        return fault_invalid(why, "", "this is not a whole line from \"detent bots --save\": %s", error.text);
    run_record *run = memset(ARRAY_PUSH(runs), 0, sizeof *run);
    bool valid = check_format(json, why) && read_object(json, run, &(field){.parts = run_fields}, why) &&
                 check_order(&run->timeline, why);
    for (const run_record *other = runs->items; valid && other < run; other++)
        valid = check_match(run, other, why);
    json_decref(json);
    return valid;
}

static exit_status read_lines(run_list *runs, FILE *in, const char *name) {
    size_t known = runs->count, room = 0, number = 0;
    char *line = NULL;
    fault why;
    bool valid = true;
    for (ssize_t size; valid && (size = getline(&line, &room, in)) >= 0; number++)
        valid = strspn(line, " \r\n") == (size_t)size || read_line(runs, line, (size_t)size, &why);
    int error = errno;
    free(line);
    if (!valid)
        return complain("%s:%zu: %s", name, number, fault_describe(&why).text);
    if (ferror(in))
        return complain("cannot read %s: %s", name, strerror(error));
    return runs->count > known ? EXIT_OK : complain("%s: there is no run in it", name);
}

bool run_list_read(run_list *runs, const char *path) {
    if (strcmp(path, "-") == 0)
        return read_lines(runs, stdin, "standard input") == EXIT_OK;
    FILE *in = fopen(path, "r");
    exit_status status =
        in ? read_lines(runs, in, path) : complain("cannot read %s: %s", path, strerror(errno));
    if (in)
        fclose(in);
    return status == EXIT_OK;
}

void run_list_free(run_list *runs) {
    for (size_t i = 0; i < runs->count; i++)
        run_record_free(&runs->items[i]);
    free(runs->items);
}
