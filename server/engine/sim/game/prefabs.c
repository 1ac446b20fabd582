// Bodies that a scene defines once, to be spawned by name.

#include "game.h"

#include "capacity.h"
#include "spawn.h"
#include "spelling.h"

enum { MAX_PREFABS = 256 };

// It is checked as if it stood in the middle of the world, as its own position may be relative to a body.
static bool read_anywhere(sim *world, pb_body *source, body_draft *draft, fault *why) {
    box2 bounds = world_config_of(world)->physics.bounds;
    pb_vec2 *position = source->position;
    source->position = VEC2_MESSAGE(vec2_scale(vec2_add(bounds.lower, bounds.upper), 0.5));
    *draft = (body_draft){.source = source};
    bool sound = check_vec2(position, MAX_COORDINATE, "position", why) && spawn_read(world, draft, why);
    source->position = position;
    return sound;
}

static bool read_prefab(sim *world, const pb_body_entry *entry, fault *why) {
    pb_body source = entry->value ? *entry->value : (pb_body)PB_BODY_INIT;
    body_draft draft;
    if (!entry->key[0])
        return fault_invalid(why, "", "needs a name");
    if (!sim_check_name(entry->key, "", why))
        return false;
    if (source.name[0])
        return fault_invalid(why, "name", "is for each spawnPrefab to give, as no two bodies can share one");
    if (prefab_named(world, entry->key))
        return fault_invalid(why, "", "is given twice");
    size_t size = protobuf_c_message_get_packed_size(&source.base);
    if (!read_anywhere(world, &source, &draft, why) || !capacity_check_description(world, size, why))
        return false;
    bodies *part = bodies_of(world);
    part->totals.description_bytes += size;
    prefab *self = ARRAY_PUSH(&part->prefabs);
    *self = (prefab){.entity = {.id = (uint32_t)part->prefabs.count, .name = alloc_string(entry->key)}};
    message_encode(&self->source, &source.base);
    self->team = PB_GET(&source, team, 0);
    self->visibility = PB_GET(&source, visibility, PB_VISIBILITY_EVERYONE);
    bodies_count_visibility(world, self->visibility, 1);

    physics_mass mass = draft.def.type == PHYSICS_DYNAMIC ? draft.def.mass : (physics_mass){0};
    mass.inertia *= !draft.def.fixed_rotation;
    self->entity.description = spawn_encode_description(self->entity.id, &source, &mass, NULL, self);
    return true;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp((*(pb_body_entry *const *)a)->key, (*(pb_body_entry *const *)b)->key);
}

// They are numbered by name, as a map has no order.
bool prefabs_read(sim *world, const pb_scene *scene, fault *why) {
    const pb_body_entry *sorted[MAX_PREFABS];
    if (scene->n_prefabs > MAX_PREFABS)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "prefabs", "must be at most %d, got %zu",
                         MAX_PREFABS, scene->n_prefabs);
    for (size_t i = 0; i < scene->n_prefabs; i++)
        sorted[i] = scene->prefabs[i];
    qsort(sorted, scene->n_prefabs, sizeof(void *), compare_entries);
    for (size_t i = 0; i < scene->n_prefabs; i++) {
        if (!read_prefab(world, sorted[i], why))
            return fault_within(why, "prefabs.%s", sorted[i]->key);
    }
    return true;
}

static pb_body *source_of(const prefab *self, arena *memory) {
    return message_decode(&pb_body_descriptor, self->source.data, self->source.size, memory);
}

void prefabs_describe(const sim *world, pb_scene *scene, arena *memory) {
    scene->n_prefabs = sim_prefab_count(world);
    scene->prefabs = arena_alloc(memory, scene->n_prefabs * sizeof *scene->prefabs);
    for (size_t i = 0; i < scene->n_prefabs; i++) {
        const prefab *self = (const prefab *)sim_prefab_at(world, i);
        scene->prefabs[i] = message_create(&pb_body_entry_descriptor, memory);
        scene->prefabs[i]->key = arena_copy(memory, self->entity.name, strlen(self->entity.name) + 1);
        scene->prefabs[i]->value = source_of(self, memory);
    }
}

static bool refuse_name(const sim *world, const char *name, fault *why) {
    spelling_guess guess = {.typed = name};
    for (size_t i = 0; i < sim_prefab_count(world); i++)
        spelling_consider(&guess, sim_prefab_at(world, i)->name);
    return spelling_refuse(&guess, PB_ERROR_CODE_INVALID_ARGUMENT, "prefab", "prefab", why);
}

static void add_properties(pb_body *source, const pb_spawn_prefab *request, arena *memory) {
    pb_property_value_entry **all =
        arena_alloc(memory, (source->n_properties + request->n_properties) * sizeof *all);
    size_t count = 0;
    for (; count < request->n_properties; count++)
        all[count] = request->properties[count];
    for (size_t i = 0; i < source->n_properties; i++) {
        size_t given = 0;
        while (given < request->n_properties && strcmp(all[given]->key, source->properties[i]->key) != 0)
            given++;
        if (given == request->n_properties)
            all[count++] = source->properties[i];
    }
    source->properties = all;
    source->n_properties = count;
}

typedef struct {
    body_draft body;
    pb_body *source;
    physics_state given; // in the frame of `relative_to`, if there is one
} instance_draft;

COMMAND_DRAFT_FITS(instance_draft);

bool prefabs_validate_spawn(sim *world, const command *order, fault *why) {
    const pb_spawn_prefab *request = order->request;
    const prefab *model = prefab_named(world, request->prefab);
    if (!model)
        return refuse_name(world, request->prefab, why);
    if (!properties_check(PROPERTY_EDITS(request, properties), MAX_BODY_PROPERTIES, "properties", why) ||
        (request->relative_to && !check_ref(request->relative_to, "relativeTo", why)))
        return false;
    instance_draft *draft = order->draft;
    pb_body *source = draft->source = source_of(model, world_scratch(world));
    source->name = request->name;
    source->position = request->position ? request->position : source->position;
    source->velocity = request->velocity ? request->velocity : source->velocity;
    source->angle = PB_GET(request, angle, source->angle);
    source->angular_velocity = PB_GET(request, angular_velocity, source->angular_velocity);
    if (PB_HAS(request, team))
        PB_SET(source, team, request->team);
    add_properties(source, request, world_scratch(world));
    if (!read_anywhere(world, source, &draft->body, why))
        return false;
    draft->body.prefab = model;
    draft->given = draft->body.def.state;
    draft->given.position = vec2_from(source->position);
    return true;
}

static void place(sim *world, instance_draft *draft, const body *parent) {
    physics_state *state = &draft->body.def.state;
    *state = draft->given;
    if (parent) {
        state->position = body_to_world(parent, state->position);
        state->angle = angle_wrap(state->angle + parent->state->angle);
        if (draft->body.def.type != PHYSICS_STATIC)
            state->velocity =
                vec2_add(vec2_rotate(state->velocity, parent->state->angle), parent->state->velocity);
        draft->body.def.parent = parent->entity.id;
    }
    draft->source->position = vec2_in(world_scratch(world), state->position);
    draft->source->velocity = vec2_in(world_scratch(world), state->velocity);
    draft->source->angle = state->angle;
}

bool prefabs_check_spawn(sim *world, const command *order, fault *why) {
    const pb_ref *relative_to = ((const pb_spawn_prefab *)order->request)->relative_to;
    const body *parent = relative_to ? body_find(world, relative_to, "relativeTo", why) : NULL;
    if (relative_to && !parent)
        return false;
    instance_draft *draft = order->draft;
    place(world, draft, parent);
    const physics_state *state = &draft->body.def.state;
    return spawn_check_in_bounds(world, state->position, why) &&
           check_speed(vec2_length(state->velocity), sim_settings_of(world)->tick_rate, "velocity", why) &&
           spawn_check_room(world, &draft->body, why);
}

void prefabs_spawn(sim *world, const command *order) {
    const pb_ref *relative_to = ((const pb_spawn_prefab *)order->request)->relative_to;
    instance_draft *draft = order->draft;
    place(world, draft, relative_to ? body_get(world, relative_to) : NULL);
    command_reply_body(order, spawn_body(world, &draft->body));
}
