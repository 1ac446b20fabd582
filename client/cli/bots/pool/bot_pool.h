// Bots, each with a connection of its own, on one event loop.

#pragma once

#include "bad_network.h"
#include "bot.h"
#include "run_record.h"
#include "sampler.h"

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
    run_phase phase;
    struct {
        double next; // when a bot is next to leave; zero until all have joined
        uint64_t random;
    } churn;
    relay *network; // NULL unless it is to be bad
    sampler sampler;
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
// context's client alive and fills in the record's timeline. `load` is the server's, as of now. Complains and
// returns false if there can be no event loop or no relay.
bool bot_pool_open(bot_pool *pool, const context *ctx, const name_list *worlds, size_t players,
                   run_record *record, const server_load *load);
void bot_pool_close(bot_pool *pool);

// These two return early once no bot is left or one of those signals has come.
void bot_pool_warm_up(bot_pool *pool); // until each bot has joined or failed to, and then for --warmup
void bot_pool_measure(bot_pool *pool); // for --seconds, with the stats emptied first
