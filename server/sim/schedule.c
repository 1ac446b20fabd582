#include "schedule.h"

#include "bounds.h"
#include "message.h"

static size_t cost(size_t message_size) {
    return sizeof(scheduled) + message_size;
}

static bool precedes(const scheduled *a, const scheduled *b) {
    return a->tick != b->tick ? a->tick < b->tick : a->arrival < b->arrival;
}

static void heap_push(schedule *queue, scheduled entry) {
    ARRAY_RESERVE(&queue->heap, queue->heap.count + 1);
    scheduled *items = queue->heap.items;
    size_t hole = queue->heap.count++;
    for (; hole > 0 && precedes(&entry, &items[(hole - 1) / 2]); hole = (hole - 1) / 2)
        items[hole] = items[(hole - 1) / 2];
    items[hole] = entry;
    queue->bytes += cost(entry.message.size);
}

static scheduled heap_pop(schedule *queue) {
    scheduled *items = queue->heap.items;
    scheduled first = items[0], last = items[--queue->heap.count];
    size_t hole = 0;
    for (size_t child = 1; child < queue->heap.count; child = 2 * hole + 1) {
        child += child + 1 < queue->heap.count && precedes(&items[child + 1], &items[child]);
        if (!precedes(&items[child], &last))
            break;
        items[hole] = items[child];
        hole = child;
    }
    items[hole] = last;
    queue->bytes -= cost(first.message.size);
    return first;
}

bool schedule_add(schedule *queue, const pb_client_message *command, uint64_t client, fault *why) {
    if (queue->bytes + cost(protobuf_c_message_get_packed_size(&command->base)) > MAX_SCHEDULED_BYTES)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "atTick",
                         "the world already holds %d MiB of scheduled commands", MAX_SCHEDULED_BYTES >> 20);
    scheduled entry = {.tick = command->at_tick,
                       .arrival = queue->arrivals++,
                       .client = client,
                       .is_input = command->request_case == PB_CLIENT_MESSAGE_REQUEST_INPUT};
    message_encode(&entry.message, &command->base);
    heap_push(queue, entry);
    return true;
}

bool schedule_take(schedule *queue, uint64_t tick, scheduled *first) {
    if (queue->heap.count == 0 || queue->heap.items[0].tick > tick)
        return false;
    *first = heap_pop(queue);
    return true;
}

void schedule_drop_inputs(schedule *queue, uint64_t client) {
    // The heap is built again in place: it never grows past the entry that is being read.
    size_t count = queue->heap.count;
    queue->heap.count = queue->bytes = 0;
    for (size_t i = 0; i < count; i++) {
        scheduled entry = queue->heap.items[i];
        if (entry.is_input && entry.client == client)
            buffer_free(&entry.message);
        else
            heap_push(queue, entry);
    }
}

void schedule_free(schedule *queue) {
    for (size_t i = 0; i < queue->heap.count; i++)
        buffer_free(&queue->heap.items[i].message);
    free(queue->heap.items);
}
