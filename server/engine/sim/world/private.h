// A world's insides.

#pragma once

#ifndef INSIDE_WORLD_FOLDER
#error "struct sim is private to world/; use world.h"
#endif

#include "config.h"
#include "schedule.h"

// What every command touches comes first.
struct sim {
    uint64_t tick, changes;
    bool paused;
    uint32_t rebuilds;
    physics_world *physics;
    world_parts parts;
    sim_observer observer;    // journal.c
    ARRAY(pb_event *) events; // events.c
    sim_listener listener;    // events.c
    size_t events_told;       // to the listener
    arena scratch;
    schedule scheduled;
    world_config config;
    sim_ids reserved_ids;
    double min_impulse;
    arena event_memory; // events.c
    buffer start;       // journal.c; see sim_take_start
    buffer scene;
};
