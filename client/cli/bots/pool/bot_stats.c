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
    switch (error->code) {
    case DETENT_ERROR_QUEUE_FULL:
        return (spelling){"queueFull"};
    case DETENT_ERROR_BAD_RESPONSE:
        return (spelling){"badResponse"};
    case DETENT_ERROR_DISCONNECTED:
        return (spelling){"disconnected"};
    case DETENT_ERROR_UNREACHABLE:
        return (spelling){"unreachable"};
    case DETENT_ERROR_TLS:
        return (spelling){"tls"};
    case DETENT_ERROR_WAIT_EXPIRED:
        return (spelling){"noAnswer"};
    default:
        break;
    }
    const ProtobufCEnumDescriptor *codes = &pb_error_code_descriptor;
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(codes, error->code);
    return value ? spelling_of_value(codes, value) : (spelling){"other"};
}
