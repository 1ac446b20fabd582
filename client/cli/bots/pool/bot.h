// One bot: its connection, from joining to leaving, and what it measures there.

#pragma once

#include "behaviour.h"
#include "bot_stats.h"
#include "context.h"
#include "input_timer.h"

#include <uv.h>

// What the bots of a pool share. Times are in seconds.
typedef struct {
    uv_loop_t loop;
    const context *ctx; // Its client created the worlds, and every bot's is like it.
    const char *relay;  // the address to go through, or NULL
    const char *run_id;
    size_t tokens_signed;
    size_t refused_by_address;
    size_t arriving;    // bots that have neither joined for the first time nor failed to
    size_t alive;       // bots that have not failed
    size_t joined;      // bots that have ever joined
    size_t playing;     // bots that are in their worlds now
    uint32_t tick_rate; // Hz, that the worlds are meant to keep
    double counted_from;
    bot_stats counts;
} bot_shared;

typedef struct {
    // The pool sets these, and leaves the rest at zero.
    bot_shared *shared;
    const char *world;
    const behaviour *behaviour;
    steering steering;
    double wake_at; // when it next connects, gives up joining, or starts or ends a disruption

    enum { BOT_OFFLINE, BOT_JOINING, BOT_PLAYING, BOT_NOT_READING, BOT_FAILED } state;
    bool has_joined;
    detent_client *client; // NULL while it is offline, and once it has failed
    uv_poll_t watcher;
    int events;                         // that the watcher is waiting for
    uint64_t bytes_read, bytes_written; // of this connection, when they were last counted
    double last_turn, last_snapshot;    // when the one was due and the other came
    double joined_at;
    input_timer timer;
    tick_meter ticks;
    struct {
        uint32_t errors, inputs, late_inputs;
    } predicted; // on this connection, when they were last counted
} bot;

void bot_connect(bot *self);
void bot_take_turn(bot *self, double due);

// Runs its prediction up to now, as a game does to draw a frame.
void bot_draw_frame(bot *self, double due);

// The medians so far, in seconds.
typedef struct {
    double latency, effect, gap;
} usual_waits;

usual_waits bot_usual_waits(const bot_stats *counts);

// Adds to the stats what the bot has measured but not yet counted. An input or a snapshot that is still
// awaited counts as if it came now, if it is already later than is usual.
void bot_finish_counting(bot *self, double now, usual_waits usual);

// For one that is playing. It comes back soon, as a new player.
void bot_leave_for_a_while(bot *self);

// The bot's memory must last until the loop has run again.
void bot_free(bot *self);
