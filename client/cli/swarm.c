#include "swarm.h"

#include "job.h"
#include "monotonic.h"
#include "wander.h"

#include <math.h>
#include <string.h>
#include <uv.h>

enum { MAX_COMPLAINTS = 10 };

static const int stop_signals[] = {SIGINT, SIGTERM};

typedef struct {
    struct swarm *owner;
    enum { BOT_JOINING, BOT_PLAYING, BOT_GONE } state;
    detent_client *client;
    uv_poll_t watcher;
    int events; // that the watcher is waiting for
    wanderer mind;
    uint64_t bytes_before; // read before the measurement began
    meter received;
} bot;

typedef struct swarm {
    const swarm_plan *plan;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    bot *bots;
    size_t count, joining, playing;
    double started, measured_from, deadline; // s; `measured_from` is 0 while any bot is joining
    uint64_t turn;                           // of the next input, counted across all the bots
    size_t complaints;
    fault_text last_complaint;
    swarm_result result;
} swarm;

static void count_error(swarm *all, const char *text) {
    all->result.errors++;
    if (all->complaints == MAX_COMPLAINTS || strcmp(text, all->last_complaint.text) == 0)
        return;
    all->complaints++;
    snprintf(all->last_complaint.text, sizeof all->last_complaint.text, "%s", text);
    complain("a bot: %s", text);
}

static void begin_measuring(swarm *all) {
    all->measured_from = monotonic_now();
    all->deadline = all->measured_from + all->plan->play_seconds;
    for (bot *each = all->bots; each < all->bots + all->count; each++)
        each->bytes_before = detent_session_of(each->client)->bytes_read;
}

static void finish_joining(bot *self) {
    if (--self->owner->joining == 0)
        begin_measuring(self->owner);
}

static void retire(bot *self, const char *reason) {
    count_error(self->owner, reason);
    if (self->state == BOT_JOINING)
        finish_joining(self);
    else
        self->owner->playing--;
    self->state = BOT_GONE;
    if (uv_is_active((uv_handle_t *)&self->watcher))
        uv_poll_stop(&self->watcher);
}

static void take_message(bot *self, const detent_message *message) {
    swarm *all = self->owner;
    const detent_world *world = detent_world_of(self->client);
    if (message->kind == DETENT_MESSAGE_SNAPSHOT && all->measured_from > 0) {
        meter_record(&self->received, monotonic_now(), world->tick, world->awake_count);
    } else if (message->kind == DETENT_MESSAGE_WORLD_DESTROYED) {
        retire(self, "its world was destroyed");
    } else if (message->error && self->state == BOT_JOINING) {
        retire(self, message->error->text);
    } else if (message->error) {
        count_error(all, message->error->text);
    } else if (self->state == BOT_JOINING && world->joined) {
        self->state = BOT_PLAYING;
        all->playing++;
        all->result.clients++;
        finish_joining(self);
    }
}

static void on_socket(uv_poll_t *watcher, int status, int events);

static void watch_socket(bot *self) {
    int events = detent_wants_write(self->client) ? UV_READABLE | UV_WRITABLE : UV_READABLE;
    if (!detent_is_open(self->client)) {
        retire(self, detent_last_error(self->client)->text);
    } else if (events != self->events || !uv_is_active((uv_handle_t *)&self->watcher)) {
        self->events = events;
        uv_poll_start(&self->watcher, events, on_socket);
    }
}

// On an error libuv has stopped the watcher, and the client's own read finds out why.
static void on_socket(uv_poll_t *watcher, int status, int events) {
    (void)status, (void)events;
    bot *self = CONTAINER_OF(watcher, bot, watcher);
    for (const detent_message *message; self->state != BOT_GONE && (message = detent_poll(self->client, 0));)
        take_message(self, message);
    if (self->state != BOT_GONE)
        watch_socket(self);
}

static void send_input(bot *self) {
    if (self->state != BOT_PLAYING)
        return;
    if (!wander_send_input(&self->mind, self->client)) {
        retire(self, detent_last_error(self->client)->text);
        return;
    }
    self->owner->result.inputs += self->owner->measured_from > 0;
    watch_socket(self);
}

// The bots take turns, evenly spread over the period. Each turn is due at a fixed time after the
// start, so lateness never adds up. Returns when the next one is due.
static double send_due_inputs(swarm *all, double now) {
    double turns_per_second = (double)all->count * WANDER_INPUT_RATE;
    uint64_t due = 1 + (uint64_t)((now - all->started) * turns_per_second);
    if (due > all->turn + all->count) // After a stall, one input each is enough.
        all->turn = due - all->count;
    for (; all->turn < due; all->turn++)
        send_input(&all->bots[all->turn % all->count]);
    return all->started + (double)all->turn / turns_per_second;
}

static void on_timer(uv_timer_t *timer) {
    swarm *all = CONTAINER_OF(timer, swarm, timer);
    double now = monotonic_now();
    for (size_t i = 0; all->joining > 0 && now >= all->deadline && i < all->count; i++) {
        if (all->bots[i].state == BOT_JOINING)
            retire(&all->bots[i], "timed out joining");
    }
    if (now >= all->deadline || all->joining + all->playing == 0) {
        uv_stop(&all->loop);
        return;
    }
    // A timer of 0 ms would run again at once, and starve the sockets.
    int timeout = monotonic_timeout(fmin(send_due_inputs(all, now), all->deadline));
    uv_timer_start(timer, on_timer, timeout > 1 ? (uint64_t)timeout : 1, 0);
}

static void on_signal(uv_signal_t *watcher, int signal_number) {
    (void)signal_number;
    uv_stop(watcher->loop);
}

static void mask_signals(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaddset(&set, stop_signals[i]);
    sigprocmask(how, &set, NULL);
}

void swarm_defer_signals(void) {
    mask_signals(SIG_BLOCK);
}

static void launch(swarm *all) {
    const swarm_plan *plan = all->plan;
    for (size_t i = 0; i < all->count; i++) {
        detent_client *client = detent_connect(&(detent_options){.address = plan->address});
        detent_join(client, plan->worlds[i % plan->world_count], &(detent_join_options){.take_seat = true});
        all->bots[i] = (bot){.owner = all, .client = client, .mind = wander_start(plan->seed, i)};
    }
    all->started = monotonic_now();
    all->deadline = all->started + plan->join_seconds;
    for (bot *each = all->bots; each < all->bots + all->count; each++) {
        int error = detent_is_open(each->client)
                        ? uv_poll_init(&all->loop, &each->watcher, detent_fd(each->client))
                        : 0;
        if (error)
            retire(each, uv_strerror(error));
        else
            watch_socket(each);
    }
}

static void close_handle(uv_handle_t *handle, void *context) {
    (void)context;
    uv_close(handle, NULL);
}

static void disband(swarm *all) {
    if (all->measured_from > 0)
        all->result.seconds = monotonic_now() - all->measured_from;
    uv_walk(&all->loop, close_handle, NULL);
    uv_run(&all->loop, UV_RUN_DEFAULT);
    uv_loop_close(&all->loop);
    for (bot *each = all->bots; each < all->bots + all->count; each++) {
        if (all->measured_from > 0)
            all->result.bytes += detent_session_of(each->client)->bytes_read - each->bytes_before;
        meter_add(&all->result.received, &each->received);
        detent_close(each->client);
    }
    free(all->bots);
}

swarm_result swarm_run(const swarm_plan *plan) {
    size_t count = plan->world_count * plan->players;
    swarm all = {.plan = plan, .count = count, .joining = count};
    int error = uv_loop_init(&all.loop);
    if (error) {
        count_error(&all, uv_strerror(error));
        return all.result;
    }
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&all.loop, &all.signals[i]);
        uv_signal_start(&all.signals[i], on_signal, stop_signals[i]);
    }
    uv_timer_init(&all.loop, &all.timer);
    uv_timer_start(&all.timer, on_timer, 0, 0);
    all.bots = alloc(count * sizeof *all.bots);
    launch(&all);

    mask_signals(SIG_UNBLOCK);
    uv_run(&all.loop, UV_RUN_DEFAULT);
    mask_signals(SIG_BLOCK);
    disband(&all);
    return all.result;
}
