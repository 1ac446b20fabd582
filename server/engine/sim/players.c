#include "players.h"

#include "world.h"

#define RIDE_GRACE 0.25 // s for which a rider may be off its carrier, as over a bump

static bool refuse_shortcut(const char *path, fault *why) {
    return fault_set(why, PB_ERROR_CODE_PERMISSION_DENIED, path,
                     "would get round the body's limits, so it is not for players or inputs");
}

bool players_are_blinkered(const sim *world) {
    return world->settings.player_area.kind != SIM_AREA_NONE;
}

bool players_check_angular(const sim *world, const angular_target *next, fault *why) {
    if (!next->base.restricted)
        return true;
    if (next->aim == AIM_BODY && players_are_blinkered(world))
        return fault_set(why, PB_ERROR_CODE_PERMISSION_DENIED, "track",
                         "could follow a body out of the player's area; face a point instead");
    return next->method != PB_ANGLE_METHOD_TELEPORT || refuse_shortcut("method", why);
}

bool players_check_linear(const linear_target *next, fault *why) {
    return !next->base.restricted || next->method != PB_VELOCITY_METHOD_SET || refuse_shortcut("method", why);
}

bool players_check_shift(const pb_shift_gear *request, fault *why) {
    return !request->immediate || refuse_shortcut("immediate", why);
}

ride players_ride(sim *world, body *self) {
    const body *carrier = self->linear.base.reference;
    if (!physics_body_touches(world->physics, self->handle, carrier->handle)) {
        bool lately = self->ridden == carrier->entity.id &&
                      (double)(world->tick - self->ridden_at) * world->dt <= RIDE_GRACE;
        return lately ? RIDE_COASTING : RIDE_NONE;
    }
    self->ridden = carrier->entity.id;
    self->ridden_at = world->tick;
    // A rider that does not push off from a dynamic carrier could shove it along, and then outrun it.
    bool pushes_off = self->type == PHYSICS_DYNAMIC && self->linear.method == PB_VELOCITY_METHOD_IMPULSE;
    return carrier->type != PHYSICS_DYNAMIC || pushes_off ? RIDE_CARRIED : RIDE_COASTING;
}

void players_limit_speed(body *self, const physics_load *load) {
    linear_target *goal = &self->linear;
    double most = self->own_linear.speed;
    if (goal->driven.count != 1 || most == 0)
        return;
    // A jump or a fall does not slow a run.
    vec2 across = vec2_left(goal->driven.direction);
    if (!goal->local && vec2_dot(across, load->gravity) != 0)
        return;
    vec2 velocity = vec2_sub(load->velocity, goal->carrier_velocity);
    double aside = vec2_dot(across, velocity), along = vec2_dot(goal->driven.direction, velocity);
    double room = greater(sqrt(greater(most * most - aside * aside, 0)), fabs(along));
    goal->wanted = vec2_add(goal->carried, vec2_limit(vec2_sub(goal->wanted, goal->carried), room));
}

void sim_vacate(sim *world, uint32_t seat, uint64_t client) {
    pb_journal_entry entry = PB_JOURNAL_ENTRY_INIT;
    entry.kind_case = PB_JOURNAL_ENTRY_KIND_VACATED;
    entry.vacated = seat;
    journal_note(world, &entry, (sim_origin){.client = client});
    schedule_drop(&world->scheduled, client, seat);
    body *self = body_with_id(world, seat);
    if (!self)
        return;
    target *goals[] = {&self->angular.base, &self->linear.base};
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        if (goals[i]->restricted && goals[i]->origin.client == client)
            target_end(world, self, goals[i], PB_END_REASON_CLEARED);
    }
    if (self->car && self->car->player == client)
        self->car->pedals = (vehicle_controls){0};
    self->last_input = 0;
}
