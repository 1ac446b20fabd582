// The verbs about a world's players.

#include "raw.h"
#include "verb.h"

#include <inttypes.h>
#include <string.h>

static void add_ids(table *grid, detent_ids bodies) {
    char text[128] = ""; // more than a cell shows
    for (size_t i = 0, used = 0; i < bodies.count && used < sizeof text; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, i ? ",%u" : "%u", bodies.ids[i]);
    table_text(grid, text);
}

static exit_status run_players(context *ctx) {
    const detent_message *reply = context_await(ctx, detent_list_players(ctx->client, ctx->args.world));
    if (!reply)
        return EXIT_FAILED;
    const pb_reply *raw = raw_received(ctx->client)->reply;
    if (raw->result_case != PB_REPLY_RESULT_PLAYER_LIST)
        return complain("the server's reply has no list of players");
    if (ctx->args.given.json)
        return context_print_json(ctx, context_json_of(ctx, &raw->player_list->base));

    table grid = table_start("ID,SUBJECT,STATE,SEAT,LATE INPUTS,BODIES");
    for (size_t i = 0; i < reply->player_count; i++) {
        const detent_player *player = &reply->players[i];
        table_add(&grid, "%s %s %s %u %.0f", format_line("%" PRIu64, player->id).text, player->subject,
                  player->connected ? "connected" : "dropped", player->seat, (double)player->late_inputs);
        add_ids(&grid, player->bodies);
    }
    table_print(grid);
    return EXIT_OK;
}

VERB(players, "players", "List a world's players and the bodies that they own", .run = run_players,
     .uses = {WORLD}, .examples = "players arena");

static exit_status run_give(context *ctx) {
    const arguments *args = &ctx->args;
    detent_request request = args->given.fix_seat
                                 ? detent_fix_seat(ctx->client, args->world, args->body, args->owner)
                                 : detent_give_body(ctx->client, args->world, args->body, args->owner);
    return context_finish_command(ctx, request, args->owner ? "given" : "taken back");
}

VERB(give, "give", "Give a body to a player, or take it back", .run = run_give,
     .uses = {WORLD, BODY, NEEDS(owner), TAKES(fix_seat)},
     .examples = "give arena crate1 7\ngive arena crate1 0");

static exit_status run_kick(context *ctx) {
    const arguments *args = &ctx->args;
    return context_finish_command(ctx, detent_kick(ctx->client, args->world, args->player, args->reason),
                                  "kicked");
}

VERB(kick, "kick", "Remove a player and close its connection", .run = run_kick,
     .uses = {WORLD, NEEDS(player), TAKES(reason)}, .examples = "kick arena 7 'away for too long'");

static exit_status run_tell(context *ctx) {
    const arguments *args = &ctx->args;
    size_t size = strlen(args->text);
    detent_request request =
        args->given.to_rules
            ? detent_tell_rules(ctx->client, args->world, args->text, size)
            : detent_tell_player(ctx->client, args->world, args->recipient, args->text, size);
    return context_finish_command(ctx, request, "told");
}

static bool check_tell(const arguments *args, fault *why) {
    return !args->given.to_rules || !args->given.recipient ||
           fault_invalid(why, "", "--rules and --player cannot be given together");
}

VERB(tell, "tell", "Send a message to a player, to everyone in a world, or to its rules", .run = run_tell,
     .uses = {WORLD, NEEDS(text), TAKES(recipient), TAKES(to_rules)}, .check = check_tell,
     .examples = "tell arena 'one minute left'\ntell arena welcome --player 7\ntell shooter restart --rules");
