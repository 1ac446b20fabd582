#include "journal.h"

#include "private.h"

uint64_t sim_changes(const sim *world) {
    return world->changes;
}

void sim_observe(sim *world, sim_observer observer) {
    world->observer = observer;
}

void sim_count_change(sim *world) {
    world->changes++;
}

bool journal_is_observed(const sim *world) {
    return world->observer.note != NULL;
}

void journal_begin(sim *world, pb_recording_start *start) {
    world->start.size = 0;
    start->max_contacts = world->config.limits.contacts;
    start->max_pairs = world->config.limits.pairs;
    start->engine_revision = world->config.revision;
    message_encode(&world->start, &start->base);
}

buffer sim_take_start(sim *world) {
    message_encode(&world->start, &PB_NEW(recording_start, .paused = world->paused)->base);
    buffer start = world->start;
    world->start = (buffer){0};
    return start;
}

void journal_note(sim *world, const pb_journal_entry *entry) {
    world->changes++;
    if (world->observer.note)
        world->observer.note(world->observer.context, entry);
}
