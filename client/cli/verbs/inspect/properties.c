// Shows a world's properties and its bodies', without joining it.

#include "raw.h"
#include "verb.h"

// As on a line of `watch --json`, but with only the bodies that have properties, and nothing else of them.
static json_t *write_all(const detent_client *client, const detent_world *state) {
    json_t *bodies = json_array();
    for (size_t i = 0; i < state->body_count; i++) {
        const detent_body *body = &state->bodies[i];
        json_t *properties = format_properties_json(detent_message_properties(client, body->id));
        if (properties)
            json_array_append_new(bodies, json_pack("{sI ss so}", "id", (json_int_t)body->id, "name",
                                                    body->name, "properties", properties));
    }
    return json_pack("{sI so so*}", "tick", (json_int_t)state->tick, "bodies", bodies, "properties",
                     format_properties_json(detent_message_properties(client, 0)));
}

static void add_rows(table *grid, const char *holder, detent_properties properties) {
    for (size_t i = 0; i < properties.count; i++)
        table_add(grid, "%s %s %s", holder, properties.items[i].name,
                  format_value(properties.items[i].value).text);
}

static table tabulate(const context *ctx, const detent_world *state) {
    table grid = table_start("BODY,NAME,VALUE");
    if (!ctx->args.given.body)
        add_rows(&grid, "(world)", detent_message_properties(ctx->client, 0));
    for (size_t i = 0; i < state->body_count; i++) {
        const detent_body *body = &state->bodies[i];
        add_rows(&grid, body->name[0] ? body->name : format_line("body %u", body->id).text,
                 detent_message_properties(ctx->client, body->id));
    }
    return grid;
}

static exit_status run_properties(context *ctx) {
    detent_state_options options = {sizeof options, &ctx->args.body, .body_count = ctx->args.given.body};
    if (!context_await(ctx, detent_get_state(ctx->client, ctx->args.world, &options)))
        return EXIT_FAILED;
    const detent_world *state = detent_message_state(ctx->client);
    if (!state)
        return complain("the server's reply has no state");
    if (ctx->args.given.canonical_json)
        return context_print_json(ctx, context_json_of(ctx, &raw_received(ctx->client)->reply->state->base));
    if (ctx->args.given.json)
        return context_print_json(ctx, write_all(ctx->client, state));
    table_print(tabulate(ctx, state));
    return EXIT_OK;
}

VERB(properties, "properties", "Show the properties of a world and its bodies", .run = run_properties,
     .uses = {WORLD, TAKES(body)}, .details = "It needs a backend's token, and does not join the world.",
     .examples = "properties arena\nproperties arena player1 --json");
