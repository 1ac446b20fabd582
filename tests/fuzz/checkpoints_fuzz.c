// A checkpoint file: either it is refused, with a message fit for a log, or its world runs and can be saved
// and restored again.

#include "checkpoint.h"
#include "fuzz.h"
#include "invariants.h"
#include "rules.h"
#include "sim_players.h"
#include "text.h"

enum { TICKS = 6 };

static void run(sim *world, arena *memory) {
    sim_report_contacts(world, 0);
    invariants_check_world(world);
    invariants_check_survey(world);
    for (int i = 0; i < TICKS; i++) {
        if (rules_run(world, NULL))
            sim_step(world);
        invariants_check_world(world);
    }
    pb_checkpoint *saved = sim_save(world, memory);
    saved->rules = rules_save(world, NULL, memory);
    invariants_check_message(&saved->base);
    fault why;
    sim *again = rules_restore_world(saved, &invariants_limits, true, &why);
    if (!again)
        fprintf(stderr, "%s\n", fault_describe(&why).text);
    insist(again && sim_body_count(again) == sim_body_count(world) &&
           sim_player_count(again) == sim_player_count(world));
    sim_destroy(again);
    sim_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena memory = {0};
    fault why;
    const pb_checkpoint *saved = checkpoint_decode(data, size, NULL, &memory, &why);
    sim *world = saved ? rules_restore_world(saved, &invariants_limits, false, &why) : NULL;
    if (world) {
        insist(sim_player_count(world) == saved->n_players);
        arena_reset(&memory); // The world must have kept none of it.
        run(world, &memory);
    } else {
        insist(why.message[0] && text_is_printable(fault_describe(&why).text));
    }
    arena_free(&memory);
    return 0;
}
