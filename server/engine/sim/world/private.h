// A world's insides.

#pragma once

#ifndef INSIDE_WORLD_FOLDER
#error "struct sim is private to world/; use world.h"
#endif

#include "config.h"
#include "schedule.h"

struct sim {
    uint64_t tick, changes;
    bool paused;
    physics_world *physics;
    world_parts parts;
    world_config config;
    double min_impulse;
    schedule scheduled;
    arena scratch;

    // events.c
    ARRAY(pb_event *) events;
    arena event_memory;

    // journal.c
    sim_observer observer;
    buffer start; // see sim_take_start
};
