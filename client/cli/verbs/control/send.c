// Sends a file of commands, a window of them at a time.

#include "raw.h"
#include "verb.h"

enum { WINDOW = 1024 }; // lines in flight

typedef struct {
    size_t line;
    bool settles_line; // Its answer is the last that the line waits for.
    bool is_probe;     // It is not the user's.
} sent_request;

typedef struct {
    context *ctx;
    ARRAY(sent_request) requests;  // Their numbers count up from DETENT_HELLO + 1.
    size_t sent, pending, refused; // lines
} sender;

static bool record(sender *self, detent_request request, sent_request entry) {
    *ARRAY_PUSH(&self->requests) = entry;
    return request != 0;
}

static bool send_line(sender *self) {
    context *ctx = self->ctx;
    size_t line = self->sent++;
    self->pending++;
    pb_client_message *message = &ctx->source.lines.items[line].message;
    bool is_silent = message->request_case == PB_CLIENT_MESSAGE_REQUEST_INPUT ||
                     message->request_case == PB_CLIENT_MESSAGE_REQUEST_HEARTBEAT;
    if (!record(self, raw_send(ctx->client, message, &ctx->args.route),
                (sent_request){.line = line, .settles_line = !is_silent}))
        return false;
    // Those are answered only if refused. The answer to a ping behind one shows that it was not.
    return !is_silent || record(self, detent_ping(ctx->client, message->world),
                                (sent_request){.line = line, .settles_line = true, .is_probe = true});
}

static void take(sender *self, const detent_message *message) {
    size_t index = (size_t)message->request - (DETENT_HELLO + 1);
    if (index >= self->requests.count)
        return;
    sent_request *request = &self->requests.items[index];
    if (message->error && !request->is_probe) {
        request_file_complain(&self->ctx->source, request->line, message->error);
        self->refused++;
    }
    if (message->kind == DETENT_MESSAGE_REPLY || message->kind == DETENT_MESSAGE_REFUSAL) {
        self->pending -= request->settles_line;
        request->settles_line = false;
    }
}

static exit_status exchange(sender *self) {
    context *ctx = self->ctx;
    size_t total = ctx->source.lines.count;
    while (self->sent < total || self->pending > 0) {
        bool has_room = self->pending == 0 || (self->pending < WINDOW && !detent_wants_write(ctx->client));
        if (self->sent < total && has_room) {
            if (!send_line(self))
                return context_fail(ctx);
            continue;
        }
        const detent_message *message = context_receive(ctx);
        if (!message)
            return complain("%zu of %zu commands were answered", self->sent - self->pending, total);
        take(self, message);
    }
    context_print(ctx, json_pack("{sI sI}", "sent", (json_int_t)total, "refused", (json_int_t)self->refused),
                  "%zu sent, %zu refused", total, self->refused);
    return self->refused ? EXIT_FAILED : EXIT_OK;
}

static exit_status run_send(context *ctx) {
    context_lift_timeout(ctx);
    sender self = {.ctx = ctx};
    exit_status status = exchange(&self);
    free(self.requests.items);
    return status;
}

VERB(send, "send", "Send a file of commands", .run = run_send, .own_json = true,
     .uses = {WORLD, NEEDS(commands_file)},
     .details = "The file holds one ClientMessage a line, in JSON. If it has a mistake, nothing is sent.\n"
                "Waits for as long as the answers take, unless --timeout is given.",
     .examples = "send arena commands.jsonl", .load = request_file_load_commands);
