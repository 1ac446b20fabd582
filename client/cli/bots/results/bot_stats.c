#include "bot_stats.h"

#include <string.h>

void bot_stats_record_time(histogram *times, double seconds) {
    histogram_record(times, seconds > 0 ? (uint64_t)(seconds * 1e6) : 0);
}

void bot_stats_merge(bot_stats *self, const bot_stats *other) {
    self->inputs += other->inputs;
    self->dropped_inputs += other->dropped_inputs;
    self->snapshots += other->snapshots;
    self->reconnects += other->reconnects;
    self->bodies += other->bodies;
    self->moving_bodies += other->moving_bodies;
    self->bytes_read += other->bytes_read;
    self->bytes_written += other->bytes_written;
    self->stamped_inputs += other->stamped_inputs;
    self->late_inputs += other->late_inputs;
    tick_meter_add(&self->ticks, &other->ticks);
    histogram_add(&self->latency, &other->latency);
    histogram_add(&self->effect, &other->effect);
    histogram_add(&self->gaps, &other->gaps);
    histogram_add(&self->own_lateness, &other->own_lateness);
    histogram_add(&self->prediction_errors, &other->prediction_errors);
    error_counts_merge(&self->failures, &other->failures);
}

void error_counts_add_quietly(error_counts *self, const char *kind, uint64_t count) {
    self->total += count;
    size_t i = 0;
    while (i < self->kind_count && strcmp(self->kinds[i].name.text, kind) != 0)
        i++;
    if (i == MAX_ERROR_KINDS)
        return;
    self->kinds[i].count += count;
    if (i == self->kind_count) {
        self->kind_count++;
        snprintf(self->kinds[i].name.text, sizeof self->kinds[i].name.text, "%s", kind);
    }
}

void error_counts_add(error_counts *self, const char *kind, const char *text) {
    size_t known = self->kind_count;
    error_counts_add_quietly(self, kind, 1);
    if (self->kind_count > known) {
        console_erase_progress();
        complain("a bot: %s", text);
    }
}

void error_counts_merge(error_counts *self, const error_counts *other) {
    for (size_t i = 0; i < other->kind_count; i++)
        error_counts_add_quietly(self, other->kinds[i].name.text, other->kinds[i].count);
}

json_t *error_counts_json(const error_counts *self) {
    json_t *json = json_object();
    for (size_t i = 0; i < self->kind_count; i++)
        json_object_set_new(json, self->kinds[i].name.text, json_integer((json_int_t)self->kinds[i].count));
    return json;
}

spelling error_counts_kind_of(const detent_error *error) {
    static const struct {
        detent_error_code code;
        spelling name;
    } local[] = {{DETENT_ERROR_QUEUE_FULL, {"queueFull"}},
                 {DETENT_ERROR_BAD_RESPONSE, {"badResponse"}},
                 {DETENT_ERROR_DISCONNECTED, {"disconnected"}},
                 {DETENT_ERROR_UNREACHABLE, {"unreachable"}},
                 {DETENT_ERROR_TLS, {"tls"}},
                 {DETENT_ERROR_WAIT_EXPIRED, {"noAnswer"}}};
    for (size_t i = 0; i < COUNT_OF(local); i++) {
        if (local[i].code == error->code)
            return local[i].name;
    }
    const ProtobufCEnumDescriptor *codes = &pb_error_code_descriptor;
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(codes, error->code);
    return value ? spelling_of_value(codes, value) : (spelling){"other"};
}

void tick_meter_record(tick_meter *reading, double time, uint64_t tick) {
    reading->count++;

    // Welford's method, which loses no precision to large times and ticks.
    double deviation = time - reading->mean_time;
    reading->mean_time += deviation / (double)reading->count;
    reading->mean_tick += ((double)tick - reading->mean_tick) / (double)reading->count;
    reading->time_squares += deviation * (time - reading->mean_time);
    reading->products += deviation * ((double)tick - reading->mean_tick);
}

void tick_meter_add(tick_meter *total, const tick_meter *reading) {
    total->time_squares += reading->time_squares;
    total->products += reading->products;
}

double tick_meter_rate(const tick_meter *reading) {
    return reading->time_squares > 0 ? reading->products / reading->time_squares : 0;
}
