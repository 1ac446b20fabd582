// Takes a seat and steers it with lines from standard input.

#include "verb.h"

#include <string.h>
#include <unistd.h>

enum { MAX_LINE = 4096, MAX_WORDS = 3 };

typedef struct {
    context *ctx;
    char unread[MAX_LINE + 1];
    size_t size, line_number;
    bool input_ended;
    uint32_t buttons;         // held
    detent_request last_ping; // a ping behind the last input, whose answer shows that all were taken
    exit_status status;
} player;

static bool is_character(const detent_client *client) {
    return detent_character_of(client, detent_world_of(client)->seat);
}

static bool send_walk(player *self, char *const words[], size_t count, fault *why) {
    detent_walk_controls controls = {.size = sizeof controls};
    for (size_t i = 1; i < count; i++) {
        bool *button = strcmp(words[i], "jump") == 0   ? &controls.jump
                       : strcmp(words[i], "drop") == 0 ? &controls.drop
                                                       : NULL;
        if (!button || *button)
            return fault_invalid(why, "", "must be \"SPEED [jump] [drop]\", as the seat is a character");
        *button = true;
    }
    if (!parse_number(words[0], &controls.speed, why))
        return false;
    detent_send_walk(self->ctx->client, &controls, NULL);
    return true;
}

static bool send_targets(player *self, char *const words[], size_t count, fault *why) {
    if (count < 2 || count > MAX_WORDS)
        return fault_invalid(why, "", "must be \"VX VY\" or \"VX VY ANGLE\"");
    detent_target_velocity velocity = arguments_target_velocity(&self->ctx->args);
    detent_target_angle angle = {0};
    detent_input input = {.velocity = &velocity, .angle = count == MAX_WORDS ? &angle : NULL};
    if (!parse_number(words[0], &velocity.velocity.x, why) ||
        !parse_number(words[1], &velocity.velocity.y, why) ||
        (input.angle && !parse_angle(words[2], &angle.angle, why)))
        return false;
    detent_send_input(self->ctx->client, &input, NULL);
    return true;
}

static bool is_about_a_button(const char *word) {
    return strcmp(word, "press") == 0 || strcmp(word, "release") == 0 || strcmp(word, "tap") == 0;
}

static bool send_button(player *self, char *const words[], size_t count, fault *why) {
    uint32_t button;
    if (count != 2 || !parse_uint32(words[1], &button, why) || button >= sizeof self->buttons * CHAR_BIT)
        return fault_invalid(why, "", "must be \"%s BUTTON\", with a number from 0 to 31", words[0]);
    if (strcmp(words[0], "release") != 0)
        detent_send_buttons(self->ctx->client, self->buttons |= 1U << button, NULL);
    if (strcmp(words[0], "press") != 0)
        detent_send_buttons(self->ctx->client, self->buttons &= ~(1U << button), NULL);
    return true;
}

static bool send_line(player *self, char *const words[], size_t count, fault *why) {
    if (is_about_a_button(words[0]))
        return send_button(self, words, count, why);
    return (is_character(self->ctx->client) ? send_walk : send_targets)(self, words, count, why);
}

// A slip of the fingers is reported, and does not cost the player the seat.
static void take_line(player *self, char *line) {
    char *words[MAX_WORDS + 1];
    size_t count = 0;
    for (char *word; count < COUNT_OF(words) && (word = strsep(&line, " \t\r"));) {
        if (word[0])
            words[count++] = word;
    }
    self->line_number++;
    fault why;
    if (count > 0 && !send_line(self, words, count, &why)) {
        complain("standard input:%zu: %s", self->line_number, why.message);
        self->status = EXIT_USAGE;
    }
}

static void read_input(player *self) {
    ssize_t size = read(STDIN_FILENO, self->unread + self->size, MAX_LINE - self->size);
    self->size += size > 0 ? (size_t)size : 0;
    self->input_ended = size <= 0;
    if (self->input_ended || (self->size == MAX_LINE && !memchr(self->unread, '\n', self->size)))
        self->unread[self->size++] = '\n';

    char *line = self->unread, *limit = self->unread + self->size;
    for (char *end; (end = memchr(line, '\n', (size_t)(limit - line))); line = end + 1) {
        *end = '\0';
        take_line(self, line);
    }
    self->size = (size_t)(limit - line);
    memmove(self->unread, line, self->size);
}

// Returns whether there is more to do.
static bool take_message(player *self, const detent_message *message) {
    if (message->kind == DETENT_MESSAGE_REFUSAL)
        self->status = complain("%s", message->error->text);
    if (message->kind == DETENT_MESSAGE_WORLD_DESTROYED) {
        self->status = complain("the world was destroyed");
        return false;
    }
    if (message->kind == DETENT_MESSAGE_NOTE || message->kind == DETENT_MESSAGE_PLAYER_CHANGED) {
        context_print(self->ctx, context_received_json(self->ctx), "%s",
                      format_event(self->ctx->client, message).text);
        fflush(stdout);
    }
    return !self->input_ended || message->request != self->last_ping;
}

static exit_status steer(player *self) {
    context *ctx = self->ctx;
    while (!self->input_ended) {
        for (const detent_message *message; (message = detent_poll(ctx->client, 0));) {
            if (!take_message(self, message))
                return self->status;
        }
        if (!detent_is_open(ctx->client))
            return context_fail(ctx);
        // Input waits while the server is behind, so that the queue of unsent inputs stays short.
        int input = detent_wants_write(ctx->client) ? -1 : STDIN_FILENO;
        if (context_sleep(ctx, (struct pollfd){.fd = input, .events = POLLIN}))
            read_input(self);
    }
    self->last_ping = detent_ping(ctx->client, NULL);
    for (const detent_message *message; (message = context_receive(ctx));) {
        if (!take_message(self, message))
            return self->status;
    }
    return EXIT_FAILED;
}

static exit_status run_play(context *ctx) {
    detent_join_options options = {.take_seat = !ctx->args.given.seat, .seat = ctx->args.seat};
    if (!context_await(ctx, detent_join(ctx->client, ctx->args.world, &options)))
        return EXIT_FAILED;
    json_t *reply = context_received_json(ctx);
    json_object_del(json_object_get(reply, "joined"), "resumeToken"); // Output ends up in logs.
    context_print(ctx, reply, "playing as %s; type \"%s\", or Ctrl-D to leave",
                  format_body(ctx->client, detent_world_of(ctx->client)->seat).text,
                  is_character(ctx->client) ? "SPEED [jump] [drop]" : "VX VY [ANGLE]");
    fflush(stdout);
    return steer(&(player){.ctx = ctx});
}

VERB(play, "play", "Take a seat and steer it from standard input", .run = run_play,
     .uses = {WORLD, TAKES(seat), LINEAR_LIMITS},
     .details = "Each line is \"VX VY\" or \"VX VY ANGLE\", or for a character \"SPEED [jump] [drop]\".\n"
                "\"press N\", \"release N\" and \"tap N\" work button N, from 0 to 31.\n"
                "The end of the input gives up the seat.",
     .examples = "play arena\nplay arena --seat player3 --axes x");
