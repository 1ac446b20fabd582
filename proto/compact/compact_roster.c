#include "compact.h"

#include "message.h"

#include <string.h>

enum { TICK_ORDER = 2, FIRST_ID_ORDER = 12, STEP_ORDER = 2, TEAM_ORDER = 1 };

// As a step from the one before, since the bodies that come and go are mostly the newest.
static void write_id(bit_writer *out, uint32_t *last, uint32_t id) {
    bits_put_signed(out, (int64_t)id - *last, *last ? STEP_ORDER : FIRST_ID_ORDER);
    *last = id;
}

static void write_ids(bit_writer *out, uint32_t *last, const uint32_t *ids, size_t count) {
    bits_put_code(out, count, 0);
    for (size_t i = 0; i < count; i++)
        write_id(out, last, ids[i]);
}

void compact_roster_write(bit_writer *out, pb_snapshot *snapshot, uint64_t last_tick,
                          const pb_instance *instances, size_t count) {
    if (!snapshot->full) {
        bits_put_code(out, snapshot->tick - last_tick, TICK_ORDER);
        snapshot->tick = 0;
    }
    uint32_t last = 0;
    bool any = snapshot->n_removed_bodies + snapshot->n_left_bodies + count > 0;
    bits_put(out, any, 1);
    if (!any)
        return;
    write_ids(out, &last, snapshot->removed_bodies, snapshot->n_removed_bodies);
    write_ids(out, &last, snapshot->left_bodies, snapshot->n_left_bodies);
    snapshot->n_removed_bodies = snapshot->n_left_bodies = 0;
    bits_put_code(out, count, 0);
    for (size_t i = 0; i < count; i++) {
        write_id(out, &last, instances[i].id);
        bits_put_code(out, instances[i].prefab - 1, 0);
        bits_put_code(out, instances[i].has_team_case ? (uint64_t)instances[i].team + 1 : 0, TEAM_ORDER);
    }
}

static uint32_t accept(bit_reader *in, int64_t value, int64_t least) {
    in->failed |= value < least;
    return (uint32_t)bits_bounded(in, value, UINT32_MAX);
}

static uint32_t read_id(bit_reader *in, uint32_t *last) {
    return *last = accept(in, *last + bits_get_signed(in, *last ? STEP_ORDER : FIRST_ID_ORDER), 1);
}

// An id takes at least three bits, so a short stream cannot ask for much memory.
static size_t read_count(bit_reader *in) {
    int64_t count = (int64_t)bits_get_code(in, 0);
    return (size_t)bits_bounded(in, count, (8 * (in->end - in->next) + in->held) / (STEP_ORDER + 1));
}

// Returns a copy of a list, with room for more.
static void *extend(arena *memory, void *items, size_t count, size_t more, size_t item_size) {
    if (more == 0)
        return items;
    void *longer = arena_alloc(memory, (count + more) * item_size);
    return count > 0 ? memcpy(longer, items, count * item_size) : longer;
}

static void read_ids(bit_reader *in, uint32_t *last, uint32_t **ids, size_t *count, arena *memory) {
    size_t more = read_count(in);
    *ids = extend(memory, *ids, *count, more, sizeof **ids);
    for (; more > 0 && !in->failed; more--)
        (*ids)[(*count)++] = read_id(in, last);
}

void compact_roster_read(bit_reader *in, pb_snapshot *snapshot, uint64_t last_tick, arena *memory) {
    if (!snapshot->full)
        snapshot->tick = last_tick + bits_get_code(in, TICK_ORDER);
    uint32_t last = 0;
    if (!bits_get(in, 1))
        return;
    read_ids(in, &last, &snapshot->removed_bodies, &snapshot->n_removed_bodies, memory);
    read_ids(in, &last, &snapshot->left_bodies, &snapshot->n_left_bodies, memory);
    size_t more = read_count(in);
    snapshot->added_instances = (pb_instance **)extend(
        memory, (void *)snapshot->added_instances, snapshot->n_added_instances, more, sizeof(pb_instance *));
    for (; more > 0 && !in->failed; more--) {
        pb_instance *each =
            arena_copy(memory, PB_NEW(instance, .id = read_id(in, &last), .name = ""), sizeof *each);
        each->prefab = accept(in, (int64_t)bits_get_code(in, 0) + 1, 1);
        int64_t team = (int64_t)bits_get_code(in, TEAM_ORDER) - 1;
        if (team >= 0)
            PB_SET(each, team, accept(in, team, 0));
        snapshot->added_instances[snapshot->n_added_instances++] = each;
    }
}
