#include "bot_stats.h"

#include <string.h>

void bot_stats_record_time(histogram *times, double seconds) {
    histogram_record(times, seconds > 0 ? (uint64_t)(seconds * 1e6) : 0);
}

void error_counts_add(error_counts *self, const char *kind, const char *text) {
    self->total++;
    size_t i = 0;
    while (i < self->kind_count && strcmp(self->kinds[i].name.text, kind) != 0)
        i++;
    if (i == MAX_ERROR_KINDS)
        return;
    if (self->kinds[i].count++ == 0) {
        self->kind_count++;
        snprintf(self->kinds[i].name.text, sizeof self->kinds[i].name.text, "%s", kind);
        console_erase_progress();
        complain("a bot: %s", text);
    }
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
