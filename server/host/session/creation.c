#include "creation.h"

#include "checkpoint.h"
#include "log.h"
#include "scenes.h"

static bool load(room_plan *plan, ProtobufCBinaryData bytes, const sim_limits *limits, arena *memory,
                 fault *why) {
    const char *saved_as;
    const pb_checkpoint *saved = checkpoint_decode(bytes.data, bytes.len, &saved_as, memory, why);
    if (saved && !plan->name[0])
        plan->name = saved_as;
    return saved && room_plan_restore(plan, saved, limits, false, why);
}

static bool build(room_plan *plan, const pb_create_world *request, const sim_limits *limits, arena *memory,
                  fault *why) {
    switch (request->source_case) {
    case PB_CREATE_WORLD_SOURCE_SCENE:
        plan->warns = true;
        return (plan->world = rules_create_world(request->scene, limits, why)) || fault_within(why, "scene");
    case PB_CREATE_WORLD_SOURCE_BUILTIN_SCENE:
        return (plan->world = scenes_build(request->builtin_scene, limits, why)) ||
               fault_within(why, "builtinScene");
    case PB_CREATE_WORLD_SOURCE_CHECKPOINT:
        return load(plan, request->checkpoint, limits, memory, why) || fault_within(why, "checkpoint");
    default:
        return fault_invalid(why, "", "needs a scene, a builtinScene or a checkpoint");
    }
}

// What the request says goes before what a checkpoint does.
static bool make_plan(room_plan *plan, const server_context *context, const pb_create_world *request,
                      arena *memory, fault *why) {
    uint64_t empty_timeout_ms = 0;
    if (PB_GET(request, record, false) && !context->store)
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "record", "needs a server that has --data-dir");
    if ((PB_HAS(request, empty_timeout) &&
         !room_read_empty_timeout(request->empty_timeout, "emptyTimeout", &empty_timeout_ms, why)) ||
        !build(plan, request, &context->options.world_limits, memory, why))
        return false;
    if (empty_timeout_ms)
        plan->empty_timeout_ms = empty_timeout_ms;
    if (PB_HAS(request, record))
        plan->record = request->record ? RECORD_ALWAYS : RECORD_NEVER;
    if (request->paused)
        sim_set_paused(plan->world, true);
    return true;
}

bool creation_handle(directory *worlds, const char *name, const pb_create_world *request, requester *from,
                     arena *memory, fault *why) {
    const server_context *context = worlds->context;
    room_plan plan = {.name = name};
    if (!make_plan(&plan, context, request, memory, why))
        return fault_within(why, "createWorld");
    if (context->store)
        plan.creator = *from = requester_put_on_hold(*from, REQUESTER_MAX_WEIGHT);
    pb_world_info *info = directory_add(worlds, plan, context->options.max_load / 100.0, memory, why);
    if (!info)
        return false;
    log_info("world \"%s\" %s", info->name, plan.restored ? "loaded from a checkpoint" : "created");
    if (!context->store)
        requester_reply(*from, REPLY(CREATED, .created = info));
    return true;
}

static void try_out(void *context, const pb_checkpoint *saved) {
    const int first_steps = 30;
    const directory *worlds = context;
    sim *world = rules_restore_world(saved, &worlds->context->options.world_limits, true, &(fault){0});
    for (int i = 0; world && i < first_steps && !sim_is_paused(world); i++) {
        if (rules_run(world, NULL))
            sim_step(world);
        sim_clear_events(world);
    }
}

static bool restore(void *context, const char *name, const pb_checkpoint *saved, bool ids_skipped,
                    fault *why) {
    directory *worlds = context;
    room_plan plan = {.name = name, .ids_skipped = ids_skipped};
    arena memory = {0};
    bool restored = room_plan_restore(&plan, saved, &worlds->context->options.world_limits, true, why);
    const pb_world_info *info = restored ? directory_add(worlds, plan, INFINITY, &memory, why) : NULL;
    if (info)
        log_info("world \"%s\" restored at tick %ju", name, (uintmax_t)info->restored_tick);
    arena_free(&memory);
    return info != NULL;
}

bool creation_restore_all(directory *worlds, fault *why) {
    store *files = worlds->context->store;
    return !files ||
           checkpoint_dir_restore(&files->checkpoints, (checkpoint_visitor){try_out, restore, worlds}, why);
}
