// The C library's allocator, on top of Box2D's: two could not share one memory.

#include <errno.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

__attribute__((import_module("box2d"), import_name("malloc"))) void *box2d_malloc(size_t size);
__attribute__((import_module("box2d"), import_name("free"))) void box2d_free(void *block);

// That has no realloc, and aligns only to the size of this, which goes before each allocation.
typedef struct {
    void *block;
    size_t size;
} header;

void *aligned_alloc(size_t alignment, size_t size) {
    alignment = alignment > sizeof(header) ? alignment : sizeof(header);
    char *block = size <= SIZE_MAX - alignment ? box2d_malloc(size + alignment) : NULL;
    if (!block)
        return NULL;
    header *start = (header *)(block + alignment - (uintptr_t)block % alignment);
    start[-1] = (header){block, size};
    return start;
}

// For C++'s library, which would otherwise bring the C library's allocator with it.
int posix_memalign(void **memory, size_t alignment, size_t size) {
    *memory = aligned_alloc(alignment, size);
    return *memory ? 0 : ENOMEM;
}

void *malloc(size_t size) {
    return aligned_alloc(alignof(max_align_t), size);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

void free(void *memory) {
    if (memory)
        box2d_free(((header *)memory)[-1].block);
}

void *calloc(size_t count, size_t size) {
    size_t total;
    void *memory = __builtin_mul_overflow(count, size, &total) ? NULL : malloc(total);
    return memory ? memset(memory, 0, total) : NULL;
}

void *realloc(void *memory, size_t size) {
    void *moved = malloc(size);
    if (moved && memory) {
        size_t old_size = ((header *)memory)[-1].size;
        memcpy(moved, memory, old_size < size ? old_size : size);
        free(memory);
    }
    return moved;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
