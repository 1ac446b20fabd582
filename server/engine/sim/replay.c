// Does to a world what another's journal says.

#include "dispatch.h"
#include "players.h"
#include "saving.h"

static bool replay_step(sim *world, uint32_t recorded, fault *why) {
    if (!sim_step(world))
        return fault_invalid(why, "", "the world faulted, which it did not when it was recorded");
    uint32_t digest = hash_step_digest(world);
    return digest == recorded ||
           fault_invalid(why, "", "the state's digest is %08x, and was recorded as %08x", digest, recorded);
}

static bool replay_entry(sim *world, const pb_journal_entry *entry, fault *why) {
    command order = {.origin = {entry->client, entry->seq, entry->owned},
                     .no_reply = entry->unheard,
                     .reply = &(pb_reply)PB_REPLY_INIT};
    fault refusal;
    switch (entry->kind_case) {
    case PB_JOURNAL_ENTRY_KIND_STEPPED:
        return replay_step(world, entry->stepped, why);
    case PB_JOURNAL_ENTRY_KIND_FAULTED:
        return !sim_step(world) ||
               fault_invalid(why, "", "the world faulted when it was recorded, and did not now");
    case PB_JOURNAL_ENTRY_KIND_APPLIED:
        if (!sim_is_command(entry->applied))
            return fault_invalid(why, "", "the recording has an entry that says nothing to do");
        return dispatch_apply(world, entry->applied, order, &refusal) ||
               fault_invalid(why, "", "a recorded command is refused: %s", fault_describe(&refusal).text);
    case PB_JOURNAL_ENTRY_KIND_FAILED:
        fault_from_error(&refusal, entry->failed);
        events_add_failure(world, order.origin, &refusal);
        return true;
    case PB_JOURNAL_ENTRY_KIND_HALTED:
        sim_halt(world, entry->halted);
        return true;
    case PB_JOURNAL_ENTRY_KIND_RESET:
        return sim_reset(world, entry->reset, why);
    default:
        return players_replay(world, entry, why);
    }
}

bool sim_replay(sim *world, const pb_journal_entry *entry, bool *was_paused, fault *why) {
    bool paused = sim_is_paused(world);
    sim_set_paused(world, *was_paused);
    bool same = replay_entry(world, entry, why);
    *was_paused = sim_is_paused(world);
    sim_set_paused(world, paused);
    return same;
}
