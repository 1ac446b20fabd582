// Bots, each with a connection of its own, on one event loop.

#pragma once

#include "bot.h"

typedef struct {
    detent_client *control; // open; the pool keeps it alive
    char *const *worlds;
    size_t world_count;
    size_t players, spectators; // in each world
    detent_join_options player, spectator;
    behaviour_mix behaviours;
    uint64_t seed;
    double ramp, join_timeout; // s
} bot_pool_plan;

typedef struct bot_pool bot_pool;

// Holds SIGINT and SIGTERM back, except while a pool is running, so that the caller always gets to
// clean up.
void bot_pool_defer_signals(void);

// The plan must outlast the pool. Complains and returns NULL if there can be no event loop.
bot_pool *bot_pool_create(const bot_pool_plan *plan);
void bot_pool_destroy(bot_pool *pool);

// These two return early once no bot is left or one of those signals has come.
void bot_pool_join(bot_pool *pool); // until each bot has joined or failed to
void bot_pool_play(bot_pool *pool, const char *activity, double seconds);
bool bot_pool_was_interrupted(const bot_pool *pool);

// Empties the stats, and completes it.
void bot_pool_start_counting(bot_pool *pool);
void bot_pool_finish_counting(bot_pool *pool);

const bot_shared *bot_pool_shared(const bot_pool *pool);
