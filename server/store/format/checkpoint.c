#include "checkpoint.h"

#include "records.h"

#include <stdlib.h>

void checkpoint_encode(buffer *out, const char *world, const pb_checkpoint *saved) {
    records_begin(out, &checkpoint_file, world);
    records_append_message(out, &saved->base);
}

pb_checkpoint *checkpoint_decode(const uint8_t *data, size_t size, const char **world, arena *memory,
                                 fault *why) {
    record_reader reader = {.stream = fmemopen(size > 0 ? (void *)data : "", size, "r")};
    if (!reader.stream)
        abort(); // out of memory
    const pb_file_header *header = records_open(&reader, &checkpoint_file, memory, why);
    void *saved = NULL;
    bool whole = header &&
                 records_next(&reader, &pb_checkpoint_descriptor, memory, &saved, why) == RECORD_READ &&
                 records_expect_end(&reader, why) &&
                 (((pb_checkpoint *)saved)->world || fault_invalid(why, "", "holds no world"));
    records_close(&reader);
    if (whole && world)
        *world = header->world;
    return whole ? saved : NULL;
}
