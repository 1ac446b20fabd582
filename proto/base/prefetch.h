// Asks for memory that will soon be needed. It reads nothing, so the address may be null or stale.

#pragma once

#include <stddef.h>

// Unless it is inlined, the compiler drops this for having no effect.
__attribute__((always_inline)) static inline void prefetch(const void *start, size_t size) {
    const size_t cache_line = 64;
    if (!start)
        return;
#pragma GCC unroll 16
    for (size_t offset = 0; offset < size; offset += cache_line)
        __builtin_prefetch((const char *)start + offset);
}
