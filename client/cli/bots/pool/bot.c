#include "bot.h"

#include "detent_predict.h"
#include "monotonic.h"
#include "raw.h"

#include <math.h>
#include <string.h>

enum { SLOW_READERS_BUFFER = 4096 }; // bytes: small, so that the server soon feels it

// A bot with a disruption alternates between that and playing. Each lasts from half to one and a half
// times as long as this, in seconds.
static const struct {
    double playing, disrupted;
} durations[] = {
    [DISRUPTION_STOP_READING] = {.playing = 0.5, .disrupted = 3},
    [DISRUPTION_DISCONNECT] = {.playing = 2, .disrupted = 0.5},
};

static void wake_in_about(bot *self, double seconds) {
    self->wake_at = monotonic_now() + seconds * steering_random(&self->steering, 0.5, 1.5);
}

static bool is_in_world(const bot *self) {
    return self->state == BOT_PLAYING || self->state == BOT_NOT_READING;
}

// The delays of a bot with a disruption are of its own making.
static bool is_timed(const bot *self) {
    return self->behaviour->disruption == DISRUPTION_NONE;
}

static bool predicts(const bot *self) {
    return self->shared->ctx->args.given.predict && self->behaviour != &behaviour_of_spectators;
}

static void count_bytes(bot *self) {
    const detent_session *session = detent_session_of(self->client);
    if (is_in_world(self)) {
        self->shared->counts.bytes_read += session->bytes_read - self->bytes_read;
        self->shared->counts.bytes_written += session->bytes_written - self->bytes_written;
    }
    self->bytes_read = session->bytes_read;
    self->bytes_written = session->bytes_written;
}

static void count_ticks(bot *self) {
    tick_meter_add(&self->shared->counts.ticks, &self->ticks);
    self->ticks = (tick_meter){0};
}

// Call after each poll, as the library keeps only the latest error.
static void count_prediction(bot *self) {
    const detent_prediction_stats *stats = detent_read_prediction(self->client);
    if (!stats || self->behaviour->disruption == DISRUPTION_STOP_READING)
        return;
    bot_stats *counts = &self->shared->counts;
    if (stats->errors != self->predicted.errors)
        histogram_record(&counts->prediction_errors, (uint64_t)fmin(round(stats->error * 1e6), UINT32_MAX));
    counts->stamped_inputs += stats->inputs - self->predicted.inputs;
    counts->late_inputs += stats->late_inputs - self->predicted.late_inputs;
    self->predicted.errors = stats->errors;
    self->predicted.inputs = stats->inputs;
    self->predicted.late_inputs = stats->late_inputs;
}

static void disconnect(bot *self) {
    count_ticks(self);
    if (self->watcher.loop && !uv_is_closing((uv_handle_t *)&self->watcher))
        uv_close((uv_handle_t *)&self->watcher, NULL);
    detent_close(self->client);
    self->client = NULL;
    input_timer_free(&self->timer);
    self->bytes_read = self->bytes_written = 0;
    memset(&self->predicted, 0, sizeof self->predicted);
    self->shared->playing -= is_in_world(self);
    self->state = BOT_OFFLINE;
}

static void fail(bot *self, const char *kind, const char *text) {
    error_counts_add(&self->shared->counts.failures, kind, text);
    disconnect(self);
    self->state = BOT_FAILED;
    self->wake_at = INFINITY;
    self->shared->arriving -= !self->has_joined;
    self->shared->alive--;
}

static void fail_with(bot *self, const detent_error *error) {
    self->shared->refused_by_address +=
        error->code == DETENT_ERROR_LIMIT_EXCEEDED && strstr(error->text, "--max-connections-per-address");
    fail(self, error_counts_kind_of(error).text, error->text);
}

static void fail_in_script(bot *self, const fault *why) {
    fail(self, "scriptError", why->message);
}

static void start_playing(bot *self) {
    self->state = BOT_PLAYING;
    if (self->behaviour->disruption == DISRUPTION_NONE)
        self->wake_at = INFINITY;
    else
        wake_in_about(self, durations[self->behaviour->disruption].playing);
}

static void start_disruption(bot *self) {
    if (self->behaviour->disruption == DISRUPTION_DISCONNECT)
        disconnect(self);
    else
        self->state = BOT_NOT_READING;
    wake_in_about(self, durations[self->behaviour->disruption].disrupted);
}

static void enter_world(bot *self, const detent_world *world) {
    const detent_body *seat = detent_body_by_id(self->client, world->seat);
    const seat_kind *needed = self->behaviour->needs;
    if (needed && !(seat && needed->matches(self->client, seat))) {
        fail(self, needed->error_kind,
             format_line("--behaviour %s needs a %s, and the seat \"%s\" (body %u) is not one",
                         self->behaviour->name, needed->name, seat ? seat->name : "", world->seat)
                 .text);
        return;
    }
    if (predicts(self) && !detent_predict(self->client)) {
        fail_with(self, detent_last_error(self->client));
        return;
    }
    bot_shared *shared = self->shared;
    fault why;
    if (!steering_join(&self->steering, self->behaviour, &shared->ctx->args, self->client, &why)) {
        fail_in_script(self, &why);
        return;
    }
    if (self->has_joined) {
        shared->counts.reconnects++;
    } else {
        shared->arriving--;
        shared->joined++;
    }
    shared->playing++;
    shared->tick_rate = world->tick_rate;
    self->has_joined = true;
    self->last_snapshot = 0;
    self->joined_at = monotonic_now();
    self->timer = (input_timer){.counts = &shared->counts, .counted_from = &shared->counted_from};
    start_playing(self);
}

static void count_snapshot(bot *self, const detent_world *world) {
    bot_stats *counts = &self->shared->counts;
    double now = monotonic_now();
    counts->snapshots++;
    counts->bodies += world->body_count;
    counts->moving_bodies += world->awake_count;
    if (self->behaviour->disruption != DISRUPTION_STOP_READING)
        tick_meter_record(&self->ticks, now, world->tick);
    if (is_timed(self) && self->last_snapshot > 0)
        bot_stats_record_time(&counts->gaps, now - self->last_snapshot);
    self->last_snapshot = now;
    input_timer_note_snapshot(&self->timer, world, now);
}

static void take_message(bot *self, const detent_message *message) {
    const detent_world *world = detent_world_of(self->client);
    fault why;
    if (message->kind == DETENT_MESSAGE_WORLD_DESTROYED)
        fail(self, "worldDestroyed", "its world was destroyed");
    else if (self->state == BOT_JOINING && message->error)
        fail_with(self, message->error);
    else if (self->state == BOT_JOINING && world->joined)
        enter_world(self, world);
    else if (message->error)
        error_counts_add(&self->shared->counts.failures, error_counts_kind_of(message->error).text,
                         message->error->text);
    else if (self->state == BOT_PLAYING && message->kind == DETENT_MESSAGE_SNAPSHOT)
        count_snapshot(self, world);
    else if (is_in_world(self) && self->steering.script && !script_hear(self->steering.script, &why))
        fail_in_script(self, &why);
}

static void on_socket(uv_poll_t *watcher, int status, int events);

static void watch_socket(bot *self) {
    if (!self->client)
        return;
    int events = detent_wants_write(self->client) ? UV_READABLE | UV_WRITABLE : UV_READABLE;
    if (!detent_is_open(self->client)) {
        fail_with(self, detent_last_error(self->client));
    } else if (self->state == BOT_NOT_READING) {
        if (uv_is_active((uv_handle_t *)&self->watcher))
            uv_poll_stop(&self->watcher);
    } else if (events != self->events || !uv_is_active((uv_handle_t *)&self->watcher)) {
        self->events = events;
        uv_poll_start(&self->watcher, events, on_socket);
    }
}

// On an error libuv has stopped the watcher, and the client's own read finds out why. A bot that is slower
// than its snapshots would never finish reading, so it leaves the rest for its next turn.
static void on_socket(uv_poll_t *watcher, int status, int events) {
    (void)status, (void)events;
    bot *self = CONTAINER_OF(watcher, bot, watcher);
    double deadline = monotonic_now() + 1.0 / TURN_RATE;
    while (self->client && (self->state != BOT_PLAYING || monotonic_now() < deadline)) {
        const detent_message *message = detent_poll(self->client, 0);
        count_bytes(self);
        count_prediction(self);
        if (!message)
            break;
        take_message(self, message);
    }
    watch_socket(self);
}

// Each visit has a `sub` of its own, and so the limits of a new player.
static char *sign_token(const bot *self, pb_role role) {
    bot_shared *shared = self->shared;
    text_line subject = format_line("bot-%s-%zu", shared->run_id, ++shared->tokens_signed);
    return context_sign(shared->ctx,
                        (token_claims){.role = role, .subject = subject.text, .world = self->world});
}

void bot_connect(bot *self) {
    const arguments *args = &self->shared->ctx->args;
    detent_join_options options = {.take_seat = self->behaviour != &behaviour_of_spectators,
                                   .plain = args->given.plain,
                                   .interest = arguments_interest(args)};
    // A spectator has no seat for its area to follow, and gets the default centre: the origin.
    if (!options.take_seat && args->given.area && !args->given.center && !args->given.follow)
        options.interest.area.center = &args->center;
    self->state = BOT_JOINING;
    self->wake_at = monotonic_now() + args->timeout;
    char *token =
        args->secret_file ? sign_token(self, options.take_seat ? PB_ROLE_PLAYER : PB_ROLE_SPECTATOR) : NULL;
    if (args->secret_file && !token) {
        fail(self, "other", "cannot sign a token");
        return;
    }
    self->client = raw_connect_like(
        self->shared->ctx->client,
        &(detent_options){.address = self->shared->relay, .token = token, .interpolate = predicts(self)});
    free(token);
    if (!raw_join(self->client, self->world, &options, args->compact_version)) {
        fail_with(self, detent_last_error(self->client));
        return;
    }
    int fd = detent_fd(self->client);
    if (self->behaviour->disruption == DISRUPTION_STOP_READING)
        setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){SLOW_READERS_BUFFER}, sizeof(int));
    int error = uv_poll_init(&self->shared->loop, &self->watcher, fd);
    if (error)
        fail(self, "unreachable", uv_strerror(error));
    watch_socket(self);
}

static void wake(bot *self) {
    if (self->state == BOT_OFFLINE)
        bot_connect(self);
    else if (self->state == BOT_JOINING)
        fail(self, "joinTimeout", "timed out joining");
    else if (self->state == BOT_PLAYING)
        start_disruption(self);
    else
        start_playing(self);
}

static void send_input(bot *self, double due, uint32_t dropped) {
    pb_input *input;
    fault why;
    if (!script_take_turn(self->steering.script, &input, &why))
        fail_in_script(self, &why);
    if (!input)
        return;
    detent_request request = raw_ask(self->client, NULL, input);
    if (!request) {
        fail_with(self, detent_last_error(self->client));
        return;
    }
    count_bytes(self);
    self->shared->counts.inputs++;
    self->shared->counts.dropped_inputs += dropped;
    if (is_timed(self))
        input_timer_note_input(&self->timer,
                               (timed_input){.request = request, .dropped = dropped, .due = due});
}

// Returns how many turns were missed before this one, in the time that is being counted.
static uint32_t count_lateness(bot *self, double due, double now) {
    double since = fmax(self->last_turn + 0.5 / TURN_RATE, self->shared->counted_from);
    uint32_t missed = (uint32_t)fmax(0, (due - since) * TURN_RATE);
    for (uint32_t earlier = 0; earlier <= missed; earlier++)
        bot_stats_record_time(&self->shared->counts.own_lateness, now - due + (double)earlier / TURN_RATE);
    self->last_turn = due;
    return missed;
}

void bot_take_turn(bot *self, double due) {
    double now = monotonic_now();
    uint32_t missed = count_lateness(self, due, now);
    if (now >= self->wake_at)
        wake(self);
    if (is_in_world(self) && self->steering.script)
        send_input(self, due, missed);
    if (self->state == BOT_PLAYING && detent_next_poll_ms(self->client) == 0)
        on_socket(&self->watcher, 0, 0);
    watch_socket(self);
}

void bot_draw_frame(bot *self, double due) {
    (void)due;
    if (is_in_world(self) && predicts(self))
        detent_render_tick(self->client);
}

usual_waits bot_usual_waits(const bot_stats *counts) {
    return (usual_waits){format_percentile_ms(&counts->latency, 0.5) / 1e3,
                         format_percentile_ms(&counts->effect, 0.5) / 1e3,
                         format_percentile_ms(&counts->gaps, 0.5) / 1e3};
}

void bot_finish_counting(bot *self, double now, usual_waits usual) {
    count_ticks(self);
    if (!is_in_world(self) || !is_timed(self))
        return;
    input_timer_finish(&self->timer, now, usual.latency, usual.effect);
    double gap = now - fmax(fmax(self->last_snapshot, self->joined_at), self->shared->counted_from);
    if (gap > usual.gap)
        bot_stats_record_time(&self->shared->counts.gaps, gap);
}

void bot_leave_for_a_while(bot *self) {
    bot_finish_counting(self, monotonic_now(), bot_usual_waits(&self->shared->counts));
    disconnect(self);
    wake_in_about(self, durations[DISRUPTION_DISCONNECT].disrupted);
}

void bot_free(bot *self) {
    disconnect(self);
    steering_free(&self->steering);
}
