#include "compact_decoder.h"

#include "alloc.h"

static void free_track(const void *item) {
    free(((const track *)item)->vehicle);
}

void decoder_init(decoder *self) {
    *self = (decoder){.tracks = {.item_size = sizeof(track), .release = free_track}};
}

bool decoder_start(decoder *self, const pb_snapshot *full) {
    const pb_precision *given = full->precision;
    self->active = given != NULL;
    return !given || compact_scale_init(&self->scale,
                                        (compact_steps){given->position_steps, given->angle_steps,
                                                        given->velocity_steps, given->angular_velocity_steps},
                                        full->tick_rate);
}

static void add_tracks(decoder *self, const pb_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->n_added_bodies; i++) {
        const pb_body_info *info = snapshot->added_bodies[i];
        *(track *)roster_add(&self->tracks) = (track){
            .id = info->id, .fresh = true, .vehicle = info->vehicle ? alloc(sizeof(compact_vehicle)) : NULL};
    }
    if (snapshot->n_added_bodies > 0)
        roster_sort(&self->tracks);
}

static void read_record(const compact_scale *scale, bit_reader *in, track *each, uint64_t tick) {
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

bool decoder_read(decoder *self, const pb_snapshot *snapshot,
                  void (*moved)(void *context, size_t index, const track *state), void *context) {
    add_tracks(self, snapshot);
    bit_reader in = bits_open(snapshot->compact.data, snapshot->compact.len);
    int64_t to_skip[2] = {-1, -1}; // by whether asleep; -1 until the next count has been read
    track *tracks = self->tracks.items;
    for (size_t i = 0; i < self->tracks.count && !in.failed; i++) {
        if (!tracks[i].fresh) {
            int64_t *left = &to_skip[tracks[i].body.asleep];
            if (*left < 0)
                *left = (int64_t)bits_get_code(&in, 0);
            if ((*left)-- > 0)
                continue;
        }
        read_record(&self->scale, &in, &tracks[i], snapshot->tick);
        moved(context, i, &tracks[i]);
    }
    return bits_ended(&in) && to_skip[false] <= 0 && to_skip[true] <= 0;
}
