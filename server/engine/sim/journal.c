// Tells an observer what happens to a world, and does the same again to another.

#include "world.h"

#include "message.h"

uint64_t sim_changes(const sim *world) {
    return world->changes;
}

void sim_observe(sim *world, sim_observer observer) {
    world->observer = observer;
}

void journal_note_start(sim *world, const pb_scene *scene, const pb_saved_world *saved) {
    pb_recording_start start = PB_RECORDING_START_INIT;
    start.max_contacts = world->limits.contacts;
    start.source_case = scene ? PB_RECORDING_START_SOURCE_SCENE : PB_RECORDING_START_SOURCE_SAVED;
    if (scene)
        start.scene = (pb_scene *)scene;
    else
        start.saved = (pb_saved_world *)saved;
    world->start.size = 0;
    message_encode(&world->start, &start.base);
}

buffer sim_take_start(sim *world) {
    pb_recording_start rest = PB_RECORDING_START_INIT;
    rest.paused = world->paused;
    message_encode(&world->start, &rest.base);
    buffer start = world->start;
    world->start = (buffer){0};
    return start;
}

void journal_note(sim *world, pb_journal_entry *entry, sim_origin origin) {
    world->changes++;
    if (!world->observer.note)
        return;
    entry->client = origin.client;
    entry->seq = origin.seq;
    entry->owned = origin.owned;
    world->observer.note(world->observer.context, entry);
}

void journal_note_step(sim *world, bool stepped) {
    pb_journal_entry entry = PB_JOURNAL_ENTRY_INIT;
    if (stepped) {
        entry.kind_case = PB_JOURNAL_ENTRY_KIND_STEPPED;
        entry.stepped = world->observer.note ? physics_world_digest(world->physics) : 0;
    } else {
        entry.kind_case = PB_JOURNAL_ENTRY_KIND_FAULTED;
        entry.faulted = true;
    }
    journal_note(world, &entry, (sim_origin){0});
}

static bool replay_step(sim *world, uint32_t recorded, fault *why) {
    if (!sim_step(world))
        return fault_invalid(why, "", "the world faulted, which it did not when it was recorded");
    uint32_t digest = physics_world_digest(world->physics);
    return digest == recorded ||
           fault_invalid(why, "", "the state's digest is %08x, and was recorded as %08x", digest, recorded);
}

static bool replay_entry(sim *world, const pb_journal_entry *entry, fault *why) {
    sim_origin origin = {entry->client, entry->seq, entry->owned};
    pb_reply unsent = PB_REPLY_INIT;
    fault refusal;
    switch (entry->kind_case) {
    case PB_JOURNAL_ENTRY_KIND_STEPPED:
        return replay_step(world, entry->stepped, why);
    case PB_JOURNAL_ENTRY_KIND_FAULTED:
        return !sim_step(world) ||
               fault_invalid(why, "", "the world faulted when it was recorded, and did not now");
    case PB_JOURNAL_ENTRY_KIND_APPLIED:
        if (!sim_is_command(entry->applied))
            break;
        return command_run(world, entry->applied,
                           (command){.origin = origin, .unheard = entry->unheard, .reply = &unsent},
                           &refusal) ||
               fault_invalid(why, "", "a recorded command is refused: %s", fault_describe(&refusal).text);
    case PB_JOURNAL_ENTRY_KIND_FAILED:
        fault_from_error(&refusal, entry->failed);
        events_add_failure(world, origin, &refusal);
        return true;
    case PB_JOURNAL_ENTRY_KIND_VACATED:
        sim_vacate(world, entry->vacated, entry->client);
        return true;
    default:
        break;
    }
    return fault_invalid(why, "", "the recording has an entry that says nothing to do");
}

bool sim_replay(sim *world, const pb_journal_entry *entry, bool *was_paused, fault *why) {
    bool paused = world->paused;
    world->paused = *was_paused;
    bool same = replay_entry(world, entry, why);
    *was_paused = world->paused;
    world->paused = paused;
    return same;
}
