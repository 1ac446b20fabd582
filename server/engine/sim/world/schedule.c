#include "schedule.h"

#include "bounds.h"
#include "message.h"
#include "sorted.h"

enum { MAX_TAG = 64 }; // bytes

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

static int compare_with_share(const void *client, const void *share) {
    return ORDER_OF(*(const uint64_t *)client, ((const schedule_share *)share)->client);
}

static bool take_share(schedule *queue, uint64_t client, size_t size, fault *why) {
    if (size > MAX_PLAYER_COMMAND)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "atTick",
                         "a player may schedule commands of at most %d bytes", MAX_PLAYER_COMMAND);
    size_t index;
    if (!ARRAY_SEARCH(&queue->shares, &client, compare_with_share, &index))
        *ARRAY_INSERT(&queue->shares, index) = (schedule_share){.client = client};
    if (queue->shares.items[index].count == MAX_PLAYER_SCHEDULED)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "atTick",
                         "a player may have at most %d scheduled commands", MAX_PLAYER_SCHEDULED);
    queue->shares.items[index].count++;
    return true;
}

static void return_share(schedule *queue, const scheduled *entry) {
    size_t index;
    if (entry->origin.owned &&
        ARRAY_SEARCH(&queue->shares, &entry->origin.client, compare_with_share, &index) &&
        --queue->shares.items[index].count == 0)
        ARRAY_REMOVE(&queue->shares, index);
}

bool schedule_add(schedule *queue, const pb_client_message *command, command_origin origin, size_t limit,
                  fault *why) {
    size_t size = protobuf_c_message_get_packed_size(&command->base);
    if (strlen(command->tag) > MAX_TAG)
        return fault_invalid(why, "tag", "must be at most %d bytes long, got %zu", MAX_TAG,
                             strlen(command->tag));
    if (queue->heap.count >= limit)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "atTick",
                         "a world holds at most %zu scheduled commands (--max-scheduled)", limit);
    if (queue->bytes + cost(size) > MAX_SCHEDULED_BYTES)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "atTick",
                         "the world already holds %d MiB of scheduled commands", MAX_SCHEDULED_BYTES >> 20);
    if (origin.owned && !take_share(queue, origin.client, size, why))
        return false;
    scheduled entry = {.tick = command->at_tick,
                       .arrival = queue->arrivals++,
                       .origin = origin,
                       .is_input = command->request_case == PB_CLIENT_MESSAGE_REQUEST_INPUT,
                       .tag = command->tag[0] ? alloc_string(command->tag) : NULL};
    message_encode(&entry.message, &command->base);
    heap_push(queue, entry);
    return true;
}

static void discard(schedule *queue, scheduled *entry) {
    return_share(queue, entry);
    buffer_free(&entry->message);
    free(entry->tag);
}

const pb_client_message *schedule_take(schedule *queue, uint64_t tick, command_origin *origin) {
    if (queue->heap.count == 0 || queue->heap.items[0].tick > tick)
        return NULL;
    scheduled first = heap_pop(queue);
    *origin = first.origin;
    arena_reset(&queue->taken);
    const pb_client_message *command =
        message_decode(&pb_client_message_descriptor, first.message.data, first.message.size, &queue->taken);
    discard(queue, &first);
    return command;
}

static int compare(const void *a, const void *b) {
    return precedes(b, a) - precedes(a, b);
}

scheduled *schedule_list(const schedule *queue) {
    scheduled *list = alloc(queue->heap.count * sizeof *list);
    for (size_t i = 0; i < queue->heap.count; i++)
        list[i] = queue->heap.items[i];
    qsort(list, queue->heap.count, sizeof *list, compare);
    return list;
}

// Which commands to drop.
typedef struct {
    uint64_t client;
    uint32_t owned;
    const char *tag;
    bool all_but_inputs;
} selection;

static bool is_selected(const scheduled *entry, selection which) {
    if (which.all_but_inputs)
        return !entry->is_input;
    bool own = entry->origin.client == which.client;
    if (which.tag)
        return entry->tag && (!which.client || (own && entry->origin.owned)) &&
               strcmp(entry->tag, which.tag) == 0;
    return own &&
           (entry->origin.owned ? !which.owned || entry->origin.owned == which.owned : entry->is_input);
}

// From the first that goes, the heap is built again in place: it never grows past the entry that is being
// read.
static size_t drop(schedule *queue, selection which) {
    size_t count = queue->heap.count, first = 0;
    while (first < count && !is_selected(&queue->heap.items[first], which))
        first++;
    queue->heap.count = first;
    for (size_t i = first; i < count; i++) {
        scheduled entry = queue->heap.items[i];
        queue->bytes -= cost(entry.message.size);
        if (is_selected(&entry, which))
            discard(queue, &entry);
        else
            heap_push(queue, entry);
    }
    return count - queue->heap.count;
}

void schedule_drop(schedule *queue, uint64_t client, uint32_t owned) {
    drop(queue, (selection){.client = client, .owned = owned});
}

void schedule_drop_all_but_inputs(schedule *queue) {
    drop(queue, (selection){.all_but_inputs = true});
}

size_t schedule_cancel(schedule *queue, const char *tag, uint64_t client) {
    return drop(queue, (selection){.client = client, .tag = tag});
}

// An entry only rises, so the heap is sound again once each has been pushed in its turn.
void schedule_hasten_inputs(schedule *queue, uint64_t client) {
    size_t count = queue->heap.count;
    queue->heap.count = queue->bytes = 0;
    for (size_t i = 0; i < count; i++) {
        scheduled entry = queue->heap.items[i];
        entry.tick = entry.is_input && entry.origin.client == client ? 0 : entry.tick;
        heap_push(queue, entry);
    }
}

void schedule_free(schedule *queue) {
    for (size_t i = 0; i < queue->heap.count; i++)
        discard(queue, &queue->heap.items[i]);
    free(queue->heap.items);
    free(queue->shares.items);
    arena_free(&queue->taken);
}
