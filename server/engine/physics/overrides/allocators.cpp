// Box2D gives each world 100 kB of scratch space, and 16 kB for each size of object that it holds. That is
// half of a small world's memory. These take the place of the shared library's definitions.

#include <box2d/b2_block_allocator.h>
#include <box2d/b2_stack_allocator.h>
#include <cstddef>
#include <cstdint>
#include <new>
#include <sys/mman.h>
#include <utility>

// Scratch space lasts only for a step, so a thread's worlds can share it, and then it stays in the cache.

namespace {

constexpr size_t alignment = alignof(std::max_align_t);

thread_local struct {
    alignas(alignment) char bytes[b2_stackSize];
    size_t used;
} stack;

#ifdef __x86_64__
constexpr size_t page = 4 << 10;
#else
constexpr size_t page = 64 << 10; // The others' sizes divide this.
#endif

void give_back_pages(char *start, size_t size) {
    size_t skipped = -reinterpret_cast<uintptr_t>(start) % page;
    madvise(start + skipped, (size - skipped) / page * page, MADV_DONTNEED);
}

} // namespace

void *b2StackAllocator::Allocate(int32 size) {
    if (std::exchange(m_maxAllocation, 1) == 0) // Not sooner, as a trial world never steps.
        give_back_pages(m_data, sizeof m_data);
    size_t start = stack.used, end = start + (size_t(size) + alignment - 1) / alignment * alignment;
    if (end >= sizeof stack.bytes)
        return operator new(size_t(size));
    stack.used = end;
    return stack.bytes + start;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void b2StackAllocator::Free(void *p) {
    size_t offset = reinterpret_cast<uintptr_t>(p) - reinterpret_cast<uintptr_t>(stack.bytes);
    if (offset < sizeof stack.bytes)
        stack.used = offset;
    else
        operator delete(p);
}

// Blocks of all sizes are cut from the same chunks, so a body also lies next to its shapes.

struct b2Block {
    b2Block *next; // while it is free
};

struct b2Chunk {
    b2Chunk *next;
    alignas(alignment) char bytes[16 << 10];
};

namespace {

constexpr int32 grain = 32, largest_block = grain * b2_blockSizeCount; // bytes

} // namespace

b2BlockAllocator::b2BlockAllocator() : m_chunks(nullptr), m_chunkCount(0), m_chunkSpace(0), m_freeLists{} {}

b2BlockAllocator::~b2BlockAllocator() {
    while (m_chunks)
        delete std::exchange(m_chunks, m_chunks->next);
}

void *b2BlockAllocator::Allocate(int32 size) {
    if (size == 0 || size > largest_block)
        return operator new(size_t(size));
    int32 kind = (size - 1) / grain, rounded = (kind + 1) * grain;
    if (b2Block *&free = m_freeLists[kind])
        return std::exchange(free, free->next);
    if (m_chunkSpace < rounded) {
        auto *chunk = new b2Chunk;
        chunk->next = std::exchange(m_chunks, chunk);
        m_chunkSpace = sizeof chunk->bytes;
    }
    return m_chunks->bytes + sizeof m_chunks->bytes - std::exchange(m_chunkSpace, m_chunkSpace - rounded);
}

void b2BlockAllocator::Free(void *p, int32 size) {
    if (size == 0 || size > largest_block)
        return operator delete(p);
    b2Block *&free = m_freeLists[(size - 1) / grain];
    free = new (p) b2Block{free};
}
