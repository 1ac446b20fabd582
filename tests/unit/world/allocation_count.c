#include "allocation_count.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

static size_t allocations;

size_t allocation_count_take(void) {
    size_t count = allocations;
    allocations = 0;
    return count;
}

#pragma GCC visibility push(default)
// NOLINTBEGIN(clang-diagnostic-reserved-identifier)

#ifdef SANITIZER_HAS_THE_HEAP

void __sanitizer_malloc_hook(const volatile void *memory, size_t size);
void __sanitizer_malloc_hook(const volatile void *memory, size_t size) {
    (void)memory, (void)size;
    allocations++;
}

#else

// glibc lets a program replace its allocator, and then calls the replacement itself.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static void *counted(void *memory) {
    allocations++;
    return memory;
}

void *malloc(size_t size) {
    return counted(__libc_malloc(size));
}

void *calloc(size_t nmemb, size_t size) {
    return counted(__libc_calloc(nmemb, size));
}

void *realloc(void *ptr, size_t size) {
    return counted(__libc_realloc(ptr, size));
}

void *memalign(size_t alignment, size_t size) {
    return counted(__libc_memalign(alignment, size));
}

void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size) {
    *memptr = memalign(alignment, size);
    return *memptr ? 0 : ENOMEM;
}

#endif

// NOLINTEND(clang-diagnostic-reserved-identifier)
#pragma GCC visibility pop
