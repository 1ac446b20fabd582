// A count that one thread keeps and any may read.

#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef atomic_uint_least64_t counter;

// With one writer, there is no need to lock the bus.
static inline void counter_add(counter *self, uint64_t amount) {
    atomic_store_explicit(self, atomic_load_explicit(self, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}
