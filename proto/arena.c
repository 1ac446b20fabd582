#include "arena.h"

#include "alloc.h"

#include <stdalign.h>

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

void arena_reset(arena *memory) {
    struct arena_block *block = memory->blocks;
    while (block && (block->next || block->size > BLOCK_SIZE)) {
        struct arena_block *next = block->next;
        free(block);
        block = next;
    }
    if (block)
        block->used = 0;
    *memory = (arena){.limit = memory->limit, .blocks = block};
}

void arena_free(arena *memory) {
    arena_reset(memory);
    free(memory->blocks);
    memory->blocks = NULL;
}
