#include "remains.h"

#include "characters.h"
#include "sim.h"
#include "sorted.h"
#include "vehicles.h"

enum { MAX_REMAINS = 1024, MAX_DESCRIPTION = 8 << 10 }; // bytes for the second

static void keep_since(remains_list *self, uint64_t tick, uint64_t serial) {
    size_t kept = 0;
    for (size_t i = 0; i < self->list.count; i++) {
        remains each = self->list.items[i];
        if (each.tick >= tick && each.serial >= serial) {
            self->list.items[kept++] = each;
        } else {
            self->observer.note(self->observer.context, &each);
            sim_body_free_copy(each.body);
        }
    }
    self->list.count = kept;
}

static void forget_if_rebuilt(remains_list *self, const sim *world) {
    if (self->rebuilds != sim_rebuilds(world))
        keep_since(self, UINT64_MAX, 0);
    self->rebuilds = sim_rebuilds(world);
}

static int compare_with_id(const void *id, const void *item) {
    return ORDER_OF(*(const uint32_t *)id, ((const remains *)item)->id);
}

void remains_add(remains_list *self, const sim *world, const sim_entity *doomed, bool secrets) {
    bool showable = sim_body_is_brief(doomed) && doomed->description.size <= MAX_DESCRIPTION &&
                    !sim_body_is_vehicle(doomed) && !sim_body_is_character(doomed);
    if (!showable && !secrets)
        return;
    forget_if_rebuilt(self, world);
    if (self->list.count == MAX_REMAINS)
        keep_since(self, 0, self->serial - MAX_REMAINS / 2);
    size_t place;
    ARRAY_SEARCH(&self->list, &doomed->id, compare_with_id, &place);
    *ARRAY_INSERT(&self->list, place) = (remains){sim_body_copy(world, doomed, showable), ++self->serial,
                                                  sim_tick(world), doomed->id, showable};
}

void remains_expire(remains_list *self, const sim *world) {
    if (self->list.count == 0)
        return;
    uint64_t now = sim_tick(world), second = sim_settings_of(world)->tick_rate;
    forget_if_rebuilt(self, world);
    keep_since(self, now > second ? now - second : 0, 0);
}

void remains_free(remains_list *self) {
    keep_since(self, UINT64_MAX, 0);
    free(self->list.items);
}

const sim_entity *remains_find(const remains_list *self, const sim *world, uint32_t id) {
    size_t place;
    if (self->rebuilds != sim_rebuilds(world))
        return NULL;
    return ARRAY_SEARCH(&self->list, &id, compare_with_id, &place) ? self->list.items[place].body : NULL;
}
