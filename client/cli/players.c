// The verbs about a world's players.

#include "raw.h"
#include "table.h"
#include "verbs.h"

#include <inttypes.h>
#include <string.h>

static void add_ids(table *grid, detent_ids bodies) {
    char text[128] = ""; // more than a cell shows
    for (size_t i = 0, used = 0; i < bodies.count && used < sizeof text; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, i ? ",%u" : "%u", bodies.ids[i]);
    table_text(grid, text);
}

exit_status run_players(job *work) {
    const detent_message *reply = job_await(work, detent_list_players(work->client, work->args.route.world));
    if (!reply)
        return EXIT_FAILED;
    const pb_reply *raw = raw_received(work->client)->reply;
    if (raw->result_case != PB_REPLY_RESULT_PLAYER_LIST)
        return complain("the server's reply has no list of players");
    if (work->args.given[OPT_JSON]) {
        json_map_print(stdout, json_map_write(&raw->player_list->base));
        return EXIT_OK;
    }

    table grid = table_start("ID,SUBJECT,STATE,SEAT,LATE INPUTS,BODIES");
    for (size_t i = 0; i < reply->player_count; i++) {
        const detent_player *player = &reply->players[i];
        char id[24];
        snprintf(id, sizeof id, "%" PRIu64, player->id);
        table_text(&grid, id);
        table_text(&grid, player->subject);
        table_text(&grid, player->connected ? "connected" : "dropped");
        table_number(&grid, 0, player->seat);
        table_number(&grid, 0, (double)player->late_inputs);
        add_ids(&grid, player->bodies);
    }
    table_print(&grid);
    return EXIT_OK;
}

static exit_status finish(job *work, detent_request request, const char *done) {
    const detent_message *reply = job_await(work, request);
    return reply ? job_print(work, job_received_json(work), "%s at tick %" PRIu64, done, reply->tick)
                 : EXIT_FAILED;
}

exit_status run_give(job *work) {
    const arguments *args = &work->args;
    return finish(work, detent_give_body(work->client, args->route.world, args->ref, args->player),
                  args->player ? "given" : "taken back");
}

exit_status run_kick(job *work) {
    const arguments *args = &work->args;
    return finish(work, detent_kick(work->client, args->route.world, args->player, args->text), "kicked");
}

exit_status run_tell(job *work) {
    const arguments *args = &work->args;
    return finish(
        work,
        detent_tell_player(work->client, args->route.world, args->player, args->text, strlen(args->text)),
        "told");
}
