// The buttons that inputs hold down on a body. They do nothing but raise events.

#include "game.h"

#include "sim_players.h"

typedef struct {
    behaviour base;
    unsigned held;   // a mask
    uint64_t client; // that holds them
} buttons;

static const state_field button_fields[] = {
    {STATE_SAVED(buttons, held, pb_saved_buttons, held), INT32_MIN, INT32_MAX},
    {0},
};

// A query can look so far back both now and after the next step.
static double bound_seen_tick(const sim *world, double claimed) {
    double now = (double)sim_tick(world);
    return clamp(claimed, greater(now - greater(world_config_of(world)->physics.history - 1.0, 0), 0), now);
}

static void hold(sim *world, buttons *self, unsigned mask, double seen_tick) {
    const body *owner = self->base.body;
    for (uint32_t bit = 0; bit < 32 && (self->held ^ mask) >> bit; bit++) {
        if (!((self->held ^ mask) >> bit & 1))
            continue;
        pb_button_change *event =
            events_add(world, (command_origin){0},
                       mask >> bit & 1 ? PB_EVENT_KIND_BUTTON_PRESSED : PB_EVENT_KIND_BUTTON_RELEASED);
        event->body = owner->entity.id;
        event->player = owner->owner ? owner->owner->id : 0;
        event->button = bit;
        event->seen_tick = bound_seen_tick(world, seen_tick);
    }
    self->held = mask;
    if (mask)
        behaviour_enlist(world, &self->base);
}

static void apply_input(sim *world, const command *order) {
    const pb_input *input = order->request;
    if (!PB_HAS(input, buttons))
        return;
    buttons *self = behaviour_find(order->body, &button_behaviour);
    self = self ? self : behaviour_attach(order->body, &button_behaviour);
    self->client = order->origin.client;
    hold(world, self, input->buttons, PB_GET(input, seen_tick, INFINITY));
}

static void release(sim *world, behaviour *base, uint64_t client) {
    if (((buttons *)base)->client == client)
        hold(world, (buttons *)base, 0, INFINITY);
}

static bool is_idle(const behaviour *base) {
    return ((const buttons *)base)->held == 0;
}

static void save(const behaviour *base, pb_saved_body *entry, pb_saved_world *out, arena *memory) {
    if (is_idle(base))
        return;
    entry->buttons = message_create(&pb_saved_buttons_descriptor, memory);
    state_save(button_fields, base, entry->buttons, memory);
    entry->buttons->client = out->with_connections ? ((const buttons *)base)->client : 0;
}

static bool restore(sim *world, const pb_saved_world *saved, fault *why) {
    (void)why;
    for (size_t i = 0; i < saved->n_bodies; i++) {
        if (!saved->bodies[i]->buttons)
            continue;
        buttons *self = behaviour_attach(body_at(world, i), &button_behaviour);
        state_restore(button_fields, self, saved->bodies[i]->buttons);
        self->client = saved->bodies[i]->buttons->client;
        behaviour_enlist(world, &self->base);
    }
    return true;
}

void buttons_release_all(sim *world) {
    const behaviour_list *list = behaviour_list_of(world, &button_behaviour);
    for (size_t i = 0; i < list->listed.count; i++)
        hold(world, (buttons *)list->listed.items[i], 0, INFINITY);
}

const behaviour_type button_behaviour = {.size = sizeof(buttons),
                                         .fields = button_fields,
                                         .is_idle = is_idle,
                                         .apply_input = apply_input,
                                         .release = release,
                                         .save = save,
                                         .restore = restore};
