#include "arena.h"

#include "alloc.h"

#include <stdalign.h>
#include <string.h>

enum { BLOCK_SIZE = 16 * 1024 };

struct arena_block {
    struct arena_block *next;
    size_t size, used;
    alignas(max_align_t) char bytes[];
};

void *arena_alloc(arena *memory, size_t size) {
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (memory->limit && memory->used + size > memory->limit) {
        memory->exhausted = true;
        return NULL;
    }
    struct arena_block *block = memory->blocks;
    if (!block || block->size - block->used < size) {
        size_t block_size = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        block = alloc(sizeof *block + block_size);
        block->next = memory->blocks;
        block->size = block_size;
        memory->blocks = block;
    }
    memory->used += size;
    block->used += size;
    return block->bytes + block->used - size;
}

void *arena_copy(arena *memory, const void *data, size_t size) {
    void *copy = arena_alloc(memory, size);
    return size > 0 ? memcpy(copy, data, size) : copy;
}

static void free_newest(arena *memory) {
    struct arena_block *block = memory->blocks;
    memory->blocks = block->next;
    free(block);
}

void arena_reset(arena *memory) {
    while (memory->blocks && (memory->blocks->next || memory->blocks->size > BLOCK_SIZE))
        free_newest(memory);
    if (memory->blocks)
        memory->blocks->used = 0;
    memory->used = 0;
    memory->exhausted = false;
}

void arena_free(arena *memory) {
    while (memory->blocks)
        free_newest(memory);
    arena_reset(memory);
}
