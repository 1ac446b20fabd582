#include "create.h"

#include "behaviours.h"
#include "game.h"
#include "journal.h"
#include "players.h"
#include "saving.h"
#include "spelling.h"

sim *sim_create_empty(const world_config *config) {
    return world_create(config, (world_parts){bodies_create(&config->limits),
                                              behaviours_create(behaviour_types), alloc(sizeof(players))});
}

void sim_destroy(sim *world) {
    players_free(players_of(world));
    behaviours_free(world);
    bodies_free(bodies_of(world));
    world_destroy(world);
}

static sim *keep_if(bool sound, sim *world) {
    if (!sound)
        sim_destroy(world);
    return sound ? world : NULL;
}

// Applies the scene's list of the messages that a command takes.
static bool apply_list(sim *world, const pb_scene *scene, const command_type *type, fault *why) {
    const void *message =
        protobuf_c_message_descriptor_get_field(&pb_client_message_descriptor, type->kind)->descriptor;
    const ProtobufCFieldDescriptor *field = pb_scene_descriptor.fields;
    while (field->descriptor != message)
        field++;
    field_values list = field_values_of(&scene->base, field);
    for (size_t i = 0; i < list.count; i++) {
        command order = {.request = ((void **)list.first)[i], .reply = &(pb_reply)PB_REPLY_INIT};
        if (!command_run(world, type, order, why))
            return fault_within(why, "%s[%zu]", spelling_of_field(field).text, i);
    }
    return true;
}

// Each thing in a scene is made by the command that would make it in a live world.
static bool populate(sim *world, const pb_scene *scene, fault *why) {
    sim_set_paused(world, true); // The limit on spawns is for a running world.
    for (scene_stage stage = SCENE_BODIES; stage <= SCENE_TARGETS; stage++) {
        for (size_t i = 0; command_table_at(i); i++) {
            for (const command_type *type = command_table_at(i); type->apply; type++) {
                if (type->scene == stage && !apply_list(world, scene, type, why))
                    return false;
            }
        }
    }
    sim_set_paused(world, false);
    sim_area area;
    if (!sim_read_area(world, scene->player_area, &area, why))
        return fault_within(why, "playerArea");
    world_set_player_area(world, area);
    return true;
}

static sim *fill(sim *world, const pb_scene *scene, fault *why) {
    return keep_if(game_read_scene(world, scene, why) && populate(world, scene, why), world);
}

static sim *from_scene(const pb_scene *scene, const sim_limits *limits, uint32_t revision, fault *why) {
    world_config config;
    return config_read(&config, scene, limits, revision, why) ? fill(sim_create_empty(&config), scene, why)
                                                              : NULL;
}

sim *create_successor(const sim *world, const pb_scene *scene, fault *why) {
    sim *fresh = sim_create_empty(world_config_of(world));
    world_set_tick(fresh, sim_tick(world));
    physics_world_resume(world_physics(fresh), sim_tick(world), NULL, 0);
    return fill(fresh, scene, why);
}

// The rules keep their own source, which may be replaced.
static void keep_scene(sim *world, pb_scene scene) {
    scene.rules = PB_NEW(rules, .seed = scene.rules ? scene.rules->seed : 0);
    message_encode(world_scene(world), &scene.base);
}

static bool restore_scheduled(sim *world, const pb_saved_world *saved, fault *why) {
    for (size_t i = 0; i < saved->n_scheduled; i++) {
        arena_reset(world_scratch(world));
        const pb_client_message *message =
            state_unpack(&pb_client_message_descriptor, saved->scheduled[i], world_scratch(world), why);
        if (!message || !(sim_is_command(message) || fault_invalid(why, "", "is not a command")) ||
            !schedule_add(world_schedule(world), message, (command_origin){0},
                          world_config_of(world)->limits.scheduled, why))
            return fault_within(why, "scheduled[%zu]", i);
    }
    return true;
}

sim *create_from_checkpoint(const pb_checkpoint *saved, const sim_limits *limits, uint32_t revision,
                            bool trusted, fault *why) {
    sim *world = NULL;
    if (!saved->world || !saved->world->settings)
        fault_invalid(why, "", "is required");
    else
        world = from_scene(saved->world->settings, limits, revision, why);
    if (!world) {
        fault_within(why, "world.settings");
        return NULL;
    }
    bool filled = (sim_body_count(world) == 0 || fault_invalid(why, "settings", "must hold no bodies")) &&
                  restore_world(world, saved->world, trusted, why) &&
                  restore_scheduled(world, saved->world, why);
    filled = filled ? players_restore(world, saved, why) : fault_within(why, "world");
    if (filled && !saved->world->with_connections)
        buttons_release_all(world);
    return keep_if(filled, world);
}

sim *sim_create(const pb_scene *scene, const sim_limits *limits, fault *why) {
    sim *world = from_scene(scene, limits, ENGINE_REVISION, why);
    if (!world)
        return NULL;
    keep_scene(world, *scene);
    journal_begin(world, PB_NEW(recording_start, .source_case = PB_RECORDING_START_SOURCE_SCENE,
                                .scene = (pb_scene *)scene));
    return world;
}

sim *sim_restore(const pb_checkpoint *saved, const sim_limits *limits, bool trusted, fault *why) {
    if (saved->world && saved->world->with_connections) {
        fault_invalid(why, "world.withConnections", "is only for the start of a recording");
        return NULL;
    }
    sim *world = create_from_checkpoint(saved, limits, ENGINE_REVISION, trusted, why);
    if (!world)
        return NULL;
    restore_scene(world, saved);
    pb_checkpoint *without_secrets = PB_NEW(checkpoint, .world = saved->world);
    players_save(world, without_secrets, world_scratch(world));
    journal_begin(world, PB_NEW(recording_start, .source_case = PB_RECORDING_START_SOURCE_CHECKPOINT,
                                .checkpoint = without_secrets));
    return world;
}

sim *sim_create_replay(pb_recording_start *start, fault *why) {
    uint32_t revision = start->engine_revision ? start->engine_revision : 1;
    if (revision > ENGINE_REVISION) {
        fault_set(why, PB_ERROR_CODE_UNSUPPORTED, "",
                  "was recorded by revision %u of the engine, and this release has only up to %d; upgrade it",
                  revision, ENGINE_REVISION);
        return NULL;
    }
    // What was recorded was within the limits of its server, whatever they were.
    sim_limits limits = sim_default_limits;
    limits.bodies = limits.joints = limits.spawns_per_tick = UINT32_MAX;
    limits.contacts = start->max_contacts;
    limits.pairs = start->max_pairs;
    if (start->source_case == PB_RECORDING_START_SOURCE_SCENE)
        return from_scene(start->scene, &limits, revision, why);

    pb_saved_world *first_format =
        start->source_case == PB_RECORDING_START_SOURCE_SAVED ? start->saved : NULL;
    pb_checkpoint *saved = start->source_case == PB_RECORDING_START_SOURCE_CHECKPOINT
                               ? start->checkpoint
                               : PB_NEW(checkpoint, .world = first_format);
    if (!saved->world) {
        fault_invalid(why, "", "has no starting state");
        return NULL;
    }
    saved->world->n_scheduled = 0; // They are in the journal, as they were applied.
    return create_from_checkpoint(saved, &limits, revision, true, why);
}
