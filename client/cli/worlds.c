// The verbs about whole worlds.

#include "worlds.h"

#include "build.h"
#include "monotonic.h"
#include "raw.h"
#include "table.h"
#include "verbs.h"
#include "view.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

const char *worlds_describe_recording(const pb_world_info *world) {
    return world->replay ? "replay" : world->recording ? "yes" : "no";
}

exit_status run_worlds(job *work) {
    if (!job_await(work, detent_list_worlds(work->client)))
        return EXIT_FAILED;
    const pb_reply *raw = raw_received(work->client)->reply;
    if (raw->result_case != PB_REPLY_RESULT_WORLD_LIST)
        return complain("the server's reply has no list of worlds");
    if (work->args.given[OPT_JSON]) {
        json_map_print(stdout, json_map_write(&raw->world_list->base));
        return EXIT_OK;
    }

    table grid =
        table_start("NAME,STATE,TICK,HZ,BODIES,SEATS,PLAYERS,CLIENTS,SKIPPED,WORKER,RESTORES,RECORDING");
    for (size_t i = 0; i < raw->world_list->n_worlds; i++) {
        const pb_world_info *world = raw->world_list->worlds[i];
        table_text(&grid, world->name);
        table_text(&grid, world->paused ? "paused" : "running");
        uint64_t numbers[] = {world->tick,          world->tick_rate, world->bodies,
                              world->seats,         world->players,   world->clients,
                              world->skipped_ticks, world->worker,    world->restores};
        for (size_t n = 0; n < COUNT_OF(numbers); n++)
            table_number(&grid, 0, (double)numbers[n]);
        table_text(&grid, worlds_describe_recording(world));
    }
    table_print(&grid);
    return EXIT_OK;
}

bool check_create(const arguments *args, fault *why) {
    return !args->given[OPT_RECORD] || !args->given[OPT_NO_RECORD] ||
           fault_invalid(why, "", "give --record or --no-record, not both");
}

bool check_load(const arguments *args, fault *why) {
    if (strcmp(args->source, "-") == 0 && isatty(STDIN_FILENO))
        return fault_invalid(why, "", "standard input is a terminal; name a file, or pipe a checkpoint in");
    return check_create(args, why);
}

const detent_message *worlds_create(job *work, const char *name, exit_status *status) {
    pb_client_message request = work->source.lines.items[0].message;
    request.create_world->paused = work->args.given[OPT_PAUSED];
    SET_IF_NONZERO(request.create_world, empty_timeout, work->args.empty_timeout);
    if (work->args.given[OPT_RECORD] || work->args.given[OPT_NO_RECORD]) {
        PB_SET(request.create_world, record, work->args.given[OPT_RECORD]);
    }
    const detent_message *reply = detent_wait(
        work->client, raw_send(work->client, &request, &(detent_route){.world = name}), work->timeout_ms);
    if (reply && reply->world_count == 1)
        return reply;

    const detent_error *error = detent_last_error(work->client);
    *status = EXIT_USAGE;
    if (reply)
        *status = complain("the server's reply names no world");
    else if (error->code == DETENT_ERROR_UNKNOWN_SCENE)
        complain("there is no file \"%s\", and %s", work->args.source, error->message);
    else if (error->code == DETENT_ERROR_OVERLOADED && work->args.given[OPT_FIND_CAPACITY])
        *status = EXIT_OK; // That is what the search is looking for.
    else if (script_is_at_fault(&work->source, error))
        complain("%s", script_describe(&work->source, 0, error).text);
    else
        *status = job_fail(work);
    return NULL;
}

exit_status run_create(job *work) {
    exit_status status = EXIT_OK;
    const detent_message *reply = worlds_create(work, work->args.route.world, &status);
    if (!reply)
        return status;
    const detent_world_info *world = reply->worlds;
    view_line deed = world->restores > 0
                         ? view_line_of("loaded %s at tick %" PRIu64, world->name, world->restored_tick)
                         : view_line_of("created %s", world->name);
    return job_print(work, job_received_json(work), "%s: %u %s, %u %s, %u Hz%s%s", deed.text, world->bodies,
                     world->bodies == 1 ? "body" : "bodies", world->seats,
                     world->seats == 1 ? "seat" : "seats", world->tick_rate, world->paused ? ", paused" : "",
                     world->recording ? ", recording" : "");
}

exit_status run_destroy(job *work) {
    const char *world = work->args.route.world;
    if (!job_await(work, detent_destroy_world(work->client, world)))
        return EXIT_FAILED;
    return job_print(work, job_received_json(work), "destroyed %s", world);
}

exit_status run_ping(job *work) {
    double start = monotonic_now();
    const detent_message *reply = job_await(work, detent_ping(work->client, work->args.route.world));
    if (!reply)
        return EXIT_FAILED;
    double round_trip_ms = round((monotonic_now() - start) * 1e6) / 1e3;

    const detent_session *session = detent_session_of(work->client);
    char tick[32] = "";
    if (work->args.route.world)
        snprintf(tick, sizeof tick, ", tick %" PRIu64, reply->tick);
    json_t *json =
        json_pack("{sf ss sI sI}", "roundTripMs", round_trip_ms, "serverVersion", session->server_version,
                  "serverTime", (json_int_t)reply->server_time, "tick", (json_int_t)reply->tick);
    return job_print(work, json, "detentd %s at %s: %.3f ms%s", session->server_version, session->address,
                     round_trip_ms, tick);
}

exit_status run_pause(job *work) {
    return job_finish_command(work, detent_pause(work->client, &work->args.route));
}

exit_status run_resume(job *work) {
    return job_finish_command(work, detent_resume(work->client, &work->args.route));
}

exit_status run_step(job *work) {
    job_be_patient(work);
    const detent_message *reply =
        job_await(work, detent_step(work->client, work->args.route.world, work->args.ticks));
    if (!reply)
        return EXIT_FAILED;
    return job_print(work, job_received_json(work), "tick %" PRIu64 ", state hash %s", reply->tick,
                     reply->state_hash ? reply->state_hash : "unknown");
}
