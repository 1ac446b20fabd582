// The series of ids that a world gives out, taken together.

#include "ownership.h"
#include "pendulums.h"

sim_ids sim_last_ids(const sim *world, uint64_t client) {
    const players *all = players_of(world);
    uint64_t player = all->id_base + client;
    return (sim_ids){{[SIM_BODY_IDS] = bodies_of(world)->all.last_id,
                      [SIM_JOINT_IDS] = bodies_of(world)->joints.last_id,
                      [SIM_PENDULUM_IDS] = behaviour_list_of(world, &pendulum_behaviour)->last_id,
                      [SIM_PLAYER_IDS] = player > all->last_id ? player : all->last_id}};
}

bool sim_check_player_id(const sim *world, uint64_t client, fault *why) {
    return world_check_id(world, SIM_PLAYER_IDS, players_of(world)->id_base + client, why);
}
