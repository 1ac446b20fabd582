// Bots, each with a connection of its own, on one event loop.

#pragma once

#include "bot.h"

enum { STOP_SIGNAL_COUNT = 2 };

typedef ARRAY(char *) name_list;

// Zero is a closed one.
typedef struct {
    bot_shared shared;
    uv_timer_t timer;
    uv_signal_t signals[STOP_SIGNAL_COUNT];
    bool interrupted;
    bot *bots; // Neighbours are in different worlds, so that each world's turns are evenly spread.
    size_t count;
    double started, deadline; // s; there is no deadline while they join
    uint64_t turn;            // the next, counted across all the bots
    uint64_t frame;           // likewise
    struct progress {
        const char *activity;  // NULL if standard error is no terminal
        double started, shown; // s
        bot_stats before;      // as of the last line
    } progress;
} bot_pool;

// Holds SIGINT and SIGTERM back, except while a pool is running, so that the caller always gets to
// clean up.
void bot_pool_defer_signals(void);

// Makes that many players and --spectators for each world. The names must outlast the pool, which keeps the
// context's client alive. Complains and returns false if there can be no event loop.
bool bot_pool_open(bot_pool *pool, const context *ctx, const name_list *worlds, size_t players);
void bot_pool_close(bot_pool *pool);

// These two return early once no bot is left or one of those signals has come.
void bot_pool_warm_up(bot_pool *pool); // until each bot has joined or failed to, and then for --warmup
void bot_pool_measure(bot_pool *pool); // for --seconds, with the stats emptied first
