// The character behaviour, and its state.

#include "characters.h"

#include "character.h"

#define SAVED(saved, name, ...)                                                                              \
    { STATE_SAVED(character, name, pb_saved_character, saved), __VA_ARGS__ }
#define ANY_ID INT32_MIN, INT32_MAX
#define TIMER 0, 60

static const state_field character_fields[] = {
    SAVED(speed, speed, STATE_SPEED),
    SAVED(jump, jump, STATE_FLAG),
    SAVED(drop, drop, STATE_FLAG),
    SAVED(ground, footing.ground, ANY_ID),
    SAVED(normal, footing.normal, -1, 1),
    SAVED(foot, footing.foot, STATE_PLACE),
    SAVED(corner, footing.corner, STATE_FLAG),
    SAVED(one_way, footing.one_way, STATE_FLAG),
    SAVED(bears, footing.bears, STATE_FLAG),
    SAVED(wedge, wedge, ANY_ID),
    SAVED(pace, pace, STATE_SPEED),
    SAVED(carried, carried, STATE_SPEED),
    SAVED(anchored, anchored, STATE_FLAG),
    SAVED(anchor, anchor, STATE_PLACE),
    SAVED(heel, heel, STATE_PLACE),
    SAVED(pressed, pressed, STATE_FLAG),
    SAVED(buffer_left, buffer_left, TIMER),
    SAVED(coyote_left, coyote_left, TIMER),
    SAVED(drop_left, drop_left, TIMER),
    SAVED(air_jumps_made, air_jumps_made, 0, INT32_MAX),
    SAVED(rising, rising, STATE_FLAG),
    SAVED(bumped, bumped, STATE_FLAG),
    SAVED(thrown, thrown, STATE_FLAG),
    SAVED(placed, placed, STATE_FLAG),
    SAVED(settled, settled, STATE_SPEED),
    {0},
};

static void let_go(character *self) {
    self->speed = 0;
    self->jump = self->drop = self->pressed = false;
}

// A player's controls end with its connection, so only a recording keeps them.
static void save(const behaviour *base, pb_saved_body *entry, pb_saved_world *out, arena *memory) {
    character self = *(const character *)base;
    if (self.player && !out->with_connections)
        let_go(&self);
    entry->character = message_create(&pb_saved_character_descriptor, memory);
    state_save(character_fields, &self, entry->character, memory);
    entry->character->client = out->with_connections ? self.player : 0;
}

static bool is_fit(const character *self, const footing *saved) {
    return fabs(vec2_length(saved->normal) - 1) < 1e-3 && is_walkable(self, saved->normal) &&
           saved->ground != self->base.entity.id;
}

static bool restore(sim *world, const pb_saved_world *saved, fault *why) {
    for (size_t i = 0; i < saved->n_bodies; i++) {
        const pb_saved_character *state = saved->bodies[i]->character;
        character *self = behaviour_find(body_at(world, i), &character_behaviour);
        if (!state && is_in_seed(saved->bodies[i]))
            continue;
        if (!state != !self) {
            fault_invalid(why, "character", "does not match the body's description");
            return fault_within(why, "bodies[%zu]", i);
        }
        if (!self)
            continue;
        state_restore(character_fields, self, state);
        self->player = saved->with_connections ? state->client : 0;
        if (!is_fit(self, &self->footing))
            self->footing = (footing){0};
        walking_set_gait(world, self);
    }
    return true;
}

static void guess(behaviour *base, const pb_saved_body *entry) {
    character *self = (character *)base;
    if (!entry->character)
        self->speed = vec2_dot(base->body->state->velocity, to_the_right(self->spec.up));
}

static void release(sim *world, behaviour *base, uint64_t client) {
    (void)world;
    if (((character *)base)->player == client)
        let_go((character *)base);
}

static void notice(sim *world, behaviour *base, body_change change) {
    characters_orient(world, (character *)base);
    if (change == BODY_MOVED || change == BODY_GIVEN_VELOCITY)
        ((character *)base)->placed = false;
}

const behaviour_type character_behaviour = {.size = sizeof(character),
                                            .fields = character_fields,
                                            .commands = character_commands,
                                            .driver_noun = "a character",
                                            .read = characters_read,
                                            .spawn = characters_spawn,
                                            .before_step = walking_before_step,
                                            .after_step = landing_after_step,
                                            .check_input = characters_check_input,
                                            .apply_input = characters_apply_input,
                                            .release = release,
                                            .notice = notice,
                                            .explain = explain_character,
                                            .save = save,
                                            .save_glimpse = save,
                                            .restore = restore,
                                            .guess = guess};

bool sim_body_is_character(const sim_entity *entity) {
    const behaviour *driver = ((const body *)entity)->driver;
    return driver && driver->type == &character_behaviour;
}

pb_character_state sim_character_state(const sim_entity *entity) {
    const character *self = character_of((const body *)entity);
    pb_character_state state = PB_CHARACTER_STATE_INIT;
    state.body = entity->id;
    state.ground = self->footing.ground ? self->footing.ground : self->wedge;
    state.grounded = state.ground != 0;
    return state;
}
