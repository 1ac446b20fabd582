#include "sized_struct.h"

#include <string.h>

bool sized_struct_read(void *known, size_t known_size, const void *given, fault *why) {
    if (!given)
        return true;
    size_t size = *(const size_t *)given;
    if (size < sizeof size)
        return fault_invalid(why, "size", "must be the size of the struct, got %zu", size);
    for (size_t i = known_size; i < size; i++) {
        if (((const uint8_t *)given)[i] != 0)
            return fault_set(why, PB_ERROR_CODE_UNSUPPORTED, "", "an option needs a later libdetent than %s",
                             DETENT_VERSION);
    }
    memcpy(known, given, size < known_size ? size : known_size);
    return true;
}
