#include "behaviours.h"

#include "characters.h"
#include "game.h"
#include "pendulums.h"
#include "radial_impulse.h"
#include "tables.h"
#include "targets.h"
#include "vehicles.h"

// The order is part of a world's course, so add to the end.
const behaviour_type *const behaviour_types[] = {
    &target_behaviour,
    &pendulum_behaviour,
    &vehicle_behaviour,
    &character_behaviour,
    &lifetime_behaviour,
    &button_behaviour,
    NULL,
};

const command_type *command_table_at(size_t index) {
    static const command_type *const core[] = {body_commands, update_commands, joint_commands,
                                               radial_impulse_commands, game_commands};
    if (index < COUNT_OF(core))
        return core[index];
    static const command_type none[] = {{0}};
    const behaviour_type *type = behaviour_types[index - COUNT_OF(core)];
    if (!type)
        return NULL;
    return type->commands ? type->commands : none;
}

const command_type *command_table_find(pb_request_kind kind) {
    const command_type *found = NULL;
    for (size_t i = 0; !found && command_table_at(i); i++)
        found = command_in(command_table_at(i), kind);
    return found;
}
