#include "compact_decoder.h"

#include "alloc.h"

static void free_body(const void *item) {
    free(((const decoded_body *)item)->vehicle);
}

void compact_decoder_init(compact_decoder *self) {
    *self = (compact_decoder){.bodies = {.item_size = sizeof(decoded_body), .release = free_body}};
}

bool compact_decoder_start(compact_decoder *self, const pb_snapshot *full) {
    const pb_precision *given = full->precision;
    self->active = given != NULL;
    return !given || compact_scale_init(&self->scale,
                                        (compact_steps){given->position_steps, given->angle_steps,
                                                        given->velocity_steps, given->angular_velocity_steps},
                                        full->tick_rate);
}

static void add_bodies(compact_decoder *self, const pb_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->n_added_bodies; i++) {
        const pb_body_info *info = snapshot->added_bodies[i];
        *(decoded_body *)id_table_add(&self->bodies) = (decoded_body){
            .id = info->id, .fresh = true, .vehicle = info->vehicle ? alloc(sizeof(compact_vehicle)) : NULL};
    }
    if (snapshot->n_added_bodies > 0)
        id_table_sort(&self->bodies);
}

static void read_record(const compact_scale *scale, bit_reader *in, decoded_body *each, uint64_t tick) {
    if (each->fresh) {
        compact_body_read_whole(in, scale, &each->body, tick);
        if (each->vehicle)
            compact_vehicle_read_whole(in, scale, each->vehicle);
    } else {
        compact_body_read_change(in, scale, &each->body, tick);
        if (each->vehicle)
            compact_vehicle_read_change(in, scale, each->vehicle);
    }
    each->fresh = false;
}

bool compact_decoder_read(compact_decoder *self, const pb_snapshot *snapshot,
                          void (*moved)(void *context, size_t index, const decoded_body *state),
                          void *context) {
    add_bodies(self, snapshot);
    bit_reader in = bits_open(snapshot->compact.data, snapshot->compact.len);
    int64_t to_skip[2] = {-1, -1}; // by whether asleep; -1 until the next count has been read
    decoded_body *bodies = self->bodies.items;
    for (size_t i = 0; i < self->bodies.count && !in.failed; i++) {
        if (!bodies[i].fresh) {
            int64_t *left = &to_skip[bodies[i].body.asleep];
            if (*left < 0)
                *left = (int64_t)bits_get_code(&in, 0);
            if ((*left)-- > 0)
                continue;
        }
        read_record(&self->scale, &in, &bodies[i], snapshot->tick);
        moved(context, i, &bodies[i]);
    }
    return bits_ended(&in) && to_skip[false] <= 0 && to_skip[true] <= 0;
}
