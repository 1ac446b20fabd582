#include "housekeeping.h"

#include "balancer.h"
#include "checkpointer.h"
#include "log.h"
#include "room_lifecycle.h"
#include "session_limits.h"

static void log_stall(worker *watched) {
    bool stalled = worker_is_stalled(watched);
    if (stalled && !watched->logged_as_stalled)
        log_error("worker %u has not ticked for %d s", watched->index, WORKER_STALL_MS / 1000);
    else if (!stalled && watched->logged_as_stalled)
        log_info("worker %u is ticking again", watched->index);
    watched->logged_as_stalled = stalled;
}

static void on_deadlines(uv_timer_t *timer) {
    directory *worlds = timer->data;
    server_context *context = worlds->context;
    worker *home = CONTAINER_OF(timer, worker, housekeeping);
    session *client;
    LIST_FOREACH (client, &home->sessions, link) {
        session_limits_enforce(client);
    }
    room *each;
    LIST_FOREACH (each, &home->rooms, link) {
        room_expire(each, uv_now(timer->loop));
    }
    home->alive_at = uv_hrtime() / 1000000;
    load_meter_update(&home->load, home->ticker.busy);
    balancer_measure(home);
    if (home != &context->lobby)
        return;
    for (unsigned i = 0; i < context->options.workers; i++)
        log_stall(&context->workers[i]);
    balancer_act(worlds);
}

static void on_storage(uv_timer_t *timer) {
    worker *home = CONTAINER_OF(timer, worker, storage);
    const uint64_t most_resuming =
        2000000; // ns. One failure stops every recording, and each must rebuild its world.
    uint64_t longest = 0, resuming = 0;
    room *each;
    LIST_FOREACH (each, &home->rooms, link) {
        uint64_t waited = room_store(each, uv_now(timer->loop));
        if (resuming < most_resuming)
            resuming += room_resume_recording(each, uv_now(timer->loop));
        longest = waited > longest ? waited : longest;
    }
    home->unsaved_ms = longest;
}

void housekeeping_start(directory *worlds, worker *home) {
    const server_context *context = worlds->context;
    uint32_t period = checkpointer_poll_period(context->options.checkpoint_interval_ms);
    uv_timer_init(&home->loop.uv, &home->housekeeping);
    uv_timer_init(&home->loop.uv, &home->storage);
    home->housekeeping.data = worlds;
    uv_timer_start(&home->housekeeping, on_deadlines, HOUSEKEEPING_MS, HOUSEKEEPING_MS);
    if (context->store && home != &context->lobby)
        uv_timer_start(&home->storage, on_storage, period, period);
}
