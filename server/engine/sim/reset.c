// Replaces a live world's insides with ones that are built from its scene. Its tick, its players and its
// series of ids go on.

#include "create.h"
#include "journal.h"
#include "pendulums.h"
#include "players.h"
#include "saving.h"

pb_scene *sim_scene(const sim *world, arena *memory, fault *why) {
    const buffer *scene = world_scene(world);
    if (scene->size == 0) {
        fault_set(
            why, PB_ERROR_CODE_WRONG_STATE, "",
            "the world came from a checkpoint of an older server, which has no scene in it; destroy the "
            "world and create it again");
        return NULL;
    }
    pb_scene *read =
        state_unpack(&pb_scene_descriptor, (ProtobufCBinaryData){scene->size, scene->data}, memory, why);
    if (!read)
        fault_within(why, "scene");
    return read;
}

static void go_on_from(uint32_t *last, uint32_t earlier) {
    *last = earlier > *last ? earlier : *last;
}

static void carry_over(sim *fresh, const sim *world) {
    go_on_from(&bodies_of(fresh)->all.last_id, bodies_of(world)->all.last_id);
    go_on_from(&bodies_of(fresh)->joints.last_id, bodies_of(world)->joints.last_id);
    go_on_from(&behaviour_list_of(fresh, &pendulum_behaviour)->last_id,
               behaviour_list_of(world, &pendulum_behaviour)->last_id);
    bodies_of(fresh)->removals = bodies_of(world)->removals;
    for (size_t i = 0; i < sim_body_count(world); i++) {
        const body *old = body_at(world, i);
        body *self = body_with_id(fresh, old->entity.id);
        if (self) {
            self->owner = old->owner;
            self->last_input = old->last_input;
        }
    }
}

bool sim_reset(sim *world, const pb_scene *scene, fault *why) {
    sim *fresh = create_successor(world, scene, why);
    if (!fresh)
        return fault_within(why, "scene");
    sim_abandon_targets(world);
    schedule_drop_all_but_inputs(world_schedule(world)); // A player that predicts has more on their way.
    carry_over(fresh, world);
    world_swap_bodies(world, fresh);
    sim_destroy(fresh);
    events_add(world, (command_origin){0}, PB_EVENT_KIND_WORLD_RESET);
    players_forget_missing(world);
    JOURNAL_NOTE(world, RESET, .reset = (pb_scene *)scene);
    return true;
}
