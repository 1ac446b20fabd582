#include "checkpoint.h"

#include "message.h"
#include "records.h"

#include <stdlib.h>

void checkpoint_encode(buffer *out, const char *world, const pb_checkpoint *saved) {
    buffer encoded = {0};
    message_encode(&encoded, &saved->base);
    records_begin(out, &checkpoint_file, world);
    records_append(out, encoded.data, encoded.size);
    buffer_free(&encoded);
}

static pb_checkpoint *read_all(record_reader *reader, const char **world, arena *memory, fault *why) {
    const pb_file_header *header = records_open(reader, &checkpoint_file, memory, why);
    void *message;
    if (!header || records_next(reader, &pb_checkpoint_descriptor, memory, &message, why) != RECORD_READ ||
        !records_expect_end(reader, why))
        return NULL;
    pb_checkpoint *saved = message;
    if (world)
        *world = header->world;
    if (saved->world)
        return saved;
    fault_invalid(why, "", "holds no world");
    return NULL;
}

pb_checkpoint *checkpoint_decode(const uint8_t *data, size_t size, const char **world, arena *memory,
                                 fault *why) {
    record_reader reader = {.stream = fmemopen(size > 0 ? (void *)data : "", size, "r")};
    if (!reader.stream)
        abort(); // out of memory
    pb_checkpoint *saved = read_all(&reader, world, memory, why);
    records_close(&reader);
    return saved;
}
