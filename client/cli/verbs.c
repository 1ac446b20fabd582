#include "verbs.h"

// Each X(id) has its VERB(id, ...) in a file of verbs/, bots/ or import/.
// clang-format off
#define VERBS(X) \
    X(worlds) X(top) X(create) X(save) X(load) X(reset_world) X(destroy) X(ping) X(pause) X(resume) X(step) \
    X(state) X(bodies) X(joints) X(pendulums) X(vehicles) X(characters) X(properties) \
    X(explain) X(query) X(cast) X(hidden) X(events) X(watch) X(telemetry) \
    X(turn) X(face) X(track) X(spin) X(move) X(move_to) X(clear) X(impulse) X(radial_impulse) \
    X(teleport) X(update) \
    X(spawn) X(remove) X(add_joint) X(remove_joint) X(add_pendulum) X(set_amplitude) X(remove_pendulum) \
    X(add_vehicle) X(drive) X(shift) X(automatic) X(reset) X(walk) \
    X(set) X(unset) X(spawn_prefab) X(cancel) \
    X(rules) X(players) X(give) X(kick) X(tell) \
    X(send) X(play) X(import) X(token) X(bots) X(report) X(relay)
// clang-format on

#define DECLARE(id) extern const verb verb_##id;
VERBS(DECLARE)

#define ADDRESS(id) &verb_##id,
const verb *const verbs[] = {VERBS(ADDRESS)};
const size_t verb_count = COUNT_OF(verbs);
