// The verbs about whole worlds.

#include "monotonic.h"
#include "raw.h"
#include "verb.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define CREATE_OPTIONS TAKES(paused), TAKES(empty_timeout), TAKES(record), TAKES(no_record)

static exit_status run_worlds(context *ctx) {
    if (!context_await(ctx, detent_list_worlds(ctx->client)))
        return EXIT_FAILED;
    const pb_reply *raw = raw_received(ctx->client)->reply;
    if (raw->result_case != PB_REPLY_RESULT_WORLD_LIST)
        return complain("the server's reply has no list of worlds");
    if (ctx->args.given.json)
        return context_print_json(ctx, context_json_of(ctx, &raw->world_list->base));

    table grid =
        table_start("NAME,STATE,TICK,HZ,BODIES,SEATS,PLAYERS,CLIENTS,SKIPPED,WORKER,RESTORES,RECORDING");
    for (size_t i = 0; i < raw->world_list->n_worlds; i++) {
        const pb_world_info *world = raw->world_list->worlds[i];
        table_add(&grid, "%s %s %.0f %u %u %u %u %u %.0f %u %u %s", world->name,
                  world->paused ? "paused" : "running", (double)world->tick, world->tick_rate, world->bodies,
                  world->seats, world->players, world->clients, (double)world->skipped_ticks, world->worker,
                  world->restores, format_recording(world));
    }
    table_print(grid);
    return EXIT_OK;
}

VERB(worlds, "worlds", "List the server's worlds", .run = run_worlds, .examples = "worlds --json");

static bool check_load(const arguments *args, fault *why) {
    if (strcmp(args->source, "-") == 0 && isatty(STDIN_FILENO))
        return fault_invalid(why, "", "standard input is a terminal; name a file, or pipe a checkpoint in");
    return arguments_check_recording(args, why);
}

static exit_status run_create(context *ctx) {
    exit_status status = EXIT_OK;
    const detent_message *reply =
        context_create_world(ctx, ctx->args.given.new_name ? ctx->args.new_name : ctx->args.world, &status);
    if (!reply)
        return status;
    for (size_t i = 0; detent_message_warning(ctx->client, i); i++)
        complain("warning: %s", detent_message_warning(ctx->client, i));
    const detent_world_info *world = reply->worlds;
    text_line action = world->restores > 0
                           ? format_line("loaded %s at tick %" PRIu64, world->name, world->restored_tick)
                           : format_line("created %s", world->name);
    return context_print(ctx, context_received_json(ctx), "%s: %u %s, %u %s, %u Hz%s%s", action.text,
                         world->bodies, world->bodies == 1 ? "body" : "bodies", world->seats,
                         world->seats == 1 ? "seat" : "seats", world->tick_rate,
                         world->paused ? ", paused" : "", world->recording ? ", recording" : "");
}

VERB(create, "create", "Create a world from a scene", .run = run_create,
     .uses = {WORLD, NEEDS(scene), CREATE_OPTIONS},
     .examples = "create pit arena --empty-timeout 5m\ncreate test level1.json --paused",
     .check = arguments_check_recording, .load = request_file_load_scene);

VERB(load, "load", "Create a world from a checkpoint", .run = run_create,
     .uses = {NEEDS(checkpoint), TAKES(new_name), CREATE_OPTIONS},
     .details = "What the options leave out is as it was saved. To copy a world to another server:\n"
                "detent save arena - | detent --server HOST:PORT load -",
     .examples = "load arena.detsave\nload arena.detsave copy --paused", .check = check_load,
     .load = request_file_load_checkpoint);

static exit_status run_reset_world(context *ctx) {
    const char *world = ctx->args.world;
    const detent_message *reply = context_await(ctx, detent_reset_world(ctx->client, world));
    if (!reply)
        return EXIT_FAILED;
    return context_print(ctx, context_received_json(ctx), "reset %s at tick %" PRIu64, world, reply->tick);
}

VERB(reset_world, "reset-world", "Put a world back as its scene made it", .run = run_reset_world,
     .uses = {WORLD},
     .details = "Its rules start afresh. Clients stay, players keep their seats, and the tick goes on.",
     .examples = "reset-world arena");

static exit_status run_destroy(context *ctx) {
    const char *world = ctx->args.world;
    if (!context_await(ctx, detent_destroy_world(ctx->client, world)))
        return EXIT_FAILED;
    return context_print(ctx, context_received_json(ctx), "destroyed %s", world);
}

VERB(destroy, "destroy", "Destroy a world", .run = run_destroy, .uses = {WORLD}, .examples = "destroy pit");

static exit_status run_ping(context *ctx) {
    double start = monotonic_now();
    const detent_message *reply = context_await(ctx, detent_ping(ctx->client, ctx->args.world));
    if (!reply)
        return EXIT_FAILED;
    if (ctx->args.given.canonical_json)
        return context_print_json(ctx, context_received_json(ctx));
    double round_trip_ms = round((monotonic_now() - start) * 1e6) / 1e3;

    const detent_session *session = detent_session_of(ctx->client);
    text_line tick = ctx->args.world ? format_line(", tick %" PRIu64, reply->tick) : (text_line){0};
    json_t *json =
        json_pack("{sf ss sI sI}", "roundTripMs", round_trip_ms, "serverVersion", session->server_version,
                  "serverTime", (json_int_t)reply->server_time, "tick", (json_int_t)reply->tick);
    json_t *welcome = json_map_write(&raw_welcome(ctx->client)->base);
    json_object_set(json, "capabilities", json_object_get(welcome, "capabilities"));
    json_decref(welcome);
    return context_print(ctx, json, "detentd %s at %s: %.3f ms%s", session->server_version, session->address,
                         round_trip_ms, tick.text);
}

VERB(ping, "ping", "Measure the round trip to the server or to a world", .run = run_ping,
     .uses = {TAKES(world)}, .examples = "ping\nping arena");

static detent_request send_pause(detent_client *client, const arguments *args) {
    return detent_pause(client, &args->route);
}

VERB(pause, "pause", "Stop a world's clock", .send = send_pause, .uses = {WORLD, AT_TICK},
     .examples = "pause arena\npause arena --at-tick 601");

static detent_request send_resume(detent_client *client, const arguments *args) {
    return detent_resume(client, &args->route);
}

VERB(resume, "resume", "Start a paused world's clock again", .send = send_resume, .uses = {WORLD, AT_TICK},
     .examples = "resume arena");

static exit_status print_step(context *ctx, const char *prefix, const detent_message *reply) {
    return context_print(ctx, context_received_json(ctx), "%stick %" PRIu64 ", state hash %s", prefix,
                         reply->tick, reply->state_hash ? reply->state_hash : "unknown");
}

static exit_status step_side_by_side(context *ctx) {
    const name_set *others = &ctx->args.other_worlds;
    size_t count = 1 + others->count;
    const char **worlds = (const char **)alloc(count * sizeof *worlds);
    detent_request *requests = alloc(count * sizeof *requests);
    for (size_t i = 0; i < count; i++)
        worlds[i] = i == 0 ? ctx->args.world : others->items[i - 1];
    bool sent = detent_step_worlds(ctx->client, worlds, count, ctx->args.ticks, requests);
    exit_status status = sent ? EXIT_OK : context_fail(ctx);
    for (size_t i = 0; sent && i < count; i++) {
        const detent_message *reply = detent_wait(ctx->client, requests[i], ctx->timeout_ms);
        if (reply)
            print_step(ctx, format_line("%s: ", worlds[i]).text, reply);
        else
            status = complain("%s: %s", worlds[i], detent_last_error(ctx->client)->text);
    }
    free((void *)worlds);
    free(requests);
    return status;
}

static exit_status run_step(context *ctx) {
    context_lift_timeout(ctx);
    if (ctx->args.other_worlds.count > 0)
        return step_side_by_side(ctx);
    const detent_message *reply =
        context_await(ctx, detent_step(ctx->client, ctx->args.world, ctx->args.ticks));
    return reply ? print_step(ctx, "", reply) : EXIT_FAILED;
}

VERB(step, "step", "Advance a paused world and print its state hash", .run = run_step,
     .uses = {WORLD, TAKES(ticks), TAKES(other_worlds)},
     .details = "Waits for as long as the steps take, unless --timeout is given. Each tick waits for any\n"
                "backend that is in lockstep with the world.",
     .examples = "step arena\nstep arena 600\nstep arena 600 --with track --with hills");
