// A checkpoint file: either it is refused, with a message fit for a log, or its world runs and can be saved
// and restored again.

#include "checkpoint.h"
#include "fuzz.h"
#include "invariants.h"
#include "players.h"
#include "text.h"

enum { TICKS = 6 };

static void seat_players(const pb_checkpoint *saved, const sim *world, arena *memory) {
    players roll;
    players_init(&roll, world);
    players_restore(&roll, saved, "world");
    pb_checkpoint again = PB_CHECKPOINT_INIT;
    players_save(&roll, &again, memory);
    insist(again.n_players == saved->n_players && players_check_saved(&again, &(fault){0}));
    players_free(&roll);
}

static void run(sim *world, arena *memory) {
    sim_report_contacts(world, 0);
    invariants_check_world(world);
    invariants_check_survey(world);
    for (int i = 0; i < TICKS; i++) {
        sim_step(world);
        invariants_check_world(world);
    }
    pb_saved_world *saved = sim_save(world, memory);
    invariants_check_message(&saved->base);
    fault why;
    sim *again = sim_restore(saved, &invariants_limits, true, &why);
    if (!again)
        fprintf(stderr, "%s\n", fault_describe(&why).text);
    insist(again && sim_body_count(again) == sim_body_count(world));
    sim_destroy(again);
    sim_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena memory = {0};
    fault why;
    const pb_checkpoint *saved = checkpoint_decode(data, size, NULL, &memory, &why);
    sim *world = saved && players_check_saved(saved, &why)
                     ? sim_restore(saved->world, &invariants_limits, false, &why)
                     : NULL;
    if (world) {
        seat_players(saved, world, &memory);
        arena_reset(&memory); // The world must have kept none of it.
        run(world, &memory);
    } else {
        insist(why.message[0] && text_is_printable(fault_describe(&why).text));
    }
    arena_free(&memory);
    return 0;
}
