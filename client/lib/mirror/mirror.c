#include "mirror.h"

#include "convert.h"

#include <math.h>
#include <string.h>

#define inconsistent(why, ...) fault_local(why, DETENT_ERROR_BAD_RESPONSE, "a snapshot " __VA_ARGS__)

static void free_decoded(const void *item) {
    free(((const decoded_body *)item)->vehicle);
}

void mirror_free_extras(const void *item) {
    const body_extras *extras = item;
    free(extras->shape_flags.items);
    free(extras->prefab);
}

static void free_gone(const void *item) {
    const gone_body *gone = item;
    convert_free_body(&gone->body);
    mirror_free_extras(&gone->extras);
}

void mirror_init(mirror *world) {
    *world = (mirror){.view = {.name = alloc_string(""), .resume_token = alloc_string("")},
                      .bodies = {.item_size = sizeof(detent_body), .release = convert_free_body},
                      .extras = {.item_size = sizeof(body_extras), .release = mirror_free_extras},
                      .joints = {.item_size = sizeof(detent_joint), .release = convert_free_joint},
                      .pendulums = {.item_size = sizeof(detent_pendulum)},
                      .gone = {.item_size = sizeof(gone_body), .release = free_gone},
                      .compact.bodies = {.item_size = sizeof(decoded_body), .release = free_decoded}};
    property_table_init(&world->properties);
    prefab_table_init(&world->prefabs);
}

static void forget(mirror *world) {
    id_table_clear(&world->bodies);
    id_table_clear(&world->extras);
    id_table_clear(&world->gone);
    id_table_clear(&world->joints);
    id_table_clear(&world->pendulums);
    id_table_clear(&world->compact.bodies);
}

void mirror_free(mirror *world) {
    forget(world);
    property_table_clear(&world->properties);
    prefab_table_free(&world->prefabs);
    arena_free(&world->compact.roster);
    free(world->appeared.items);
    free(world->left.items);
    free(world->destroyed.items);
    free(world->redefined.items);
    free(world->teleported.items);
    free(world->owned.items);
    free((void *)world->view.name);
    free((void *)world->view.resume_token);
}

const detent_body *mirror_find_by_name(const mirror *world, const char *name) {
    const detent_body *bodies = world->bodies.items;
    for (size_t i = 0; name[0] && i < world->bodies.count; i++) {
        if (strcmp(bodies[i].name, name) == 0)
            return &bodies[i];
    }
    return NULL;
}

detent_character *mirror_find_character(const mirror *world, uint32_t id) {
    body_extras *found = id_table_find(&world->extras, id);
    return found && found->character.size ? &found->character : NULL;
}

const body_extras *mirror_find_extras(const mirror *world, uint32_t id) {
    const gone_body *gone = id_table_find(&world->gone, id);
    return gone ? &gone->extras : id_table_find(&world->extras, id);
}

void mirror_follow_player(mirror *world, const pb_player *player) {
    if (player->id != world->view.player)
        return;
    world->owned.count = 0;
    for (size_t i = 0; i < player->n_bodies; i++)
        *ARRAY_PUSH(&world->owned) = player->bodies[i];
    world->view.owned = (detent_ids){world->owned.items, world->owned.count};
    world->view.seat = player->seat;
}

void mirror_join(mirror *world, const pb_joined *joined) {
    const pb_world_info *info = joined->world;
    const pb_player *player = joined->player ? joined->player : &(pb_player){.seat = joined->seat};
    detent_world *view = &world->view;
    free((void *)view->name);
    free((void *)view->resume_token);
    view->joined = true;
    view->name = alloc_string(info->name);
    view->tick_rate = info->tick_rate;
    view->snapshot_rate = info->snapshot_rate;
    view->gravity = convert_vec2(info->gravity);
    view->restores = info->restores;
    view->restored_tick = info->restored_tick;
    view->resume_token = alloc_string(joined->resume_token);
    view->player = player->id;
    mirror_follow_player(world, player);
}

// Leaves husks, which own nothing.
static void keep_gone(mirror *world, uint32_t id) {
    detent_body *body = id_table_find(&world->bodies, id);
    body_extras *extras = id_table_find(&world->extras, id);
    if (!body || !extras)
        return;
    *(gone_body *)id_table_add(&world->gone) = (gone_body){*body, *extras, world->view.tick};
    *body = (detent_body){.id = id};
    *extras = (body_extras){.id = id};
}

static bool is_long_gone_or_back(const void *item, const void *context) {
    const gone_body *gone = item;
    const mirror *world = context;
    return world->view.tick - gone->tick > world->view.tick_rate ||
           id_table_find(&world->bodies, gone->body.id);
}

static bool remove_bodies(mirror *world, uint32_t *ids, size_t count, id_array *record) {
    for (size_t i = 0; world->keeps_gone && i < count; i++)
        keep_gone(world, ids[i]);
    id_table_remove(&world->compact.bodies, ids, count);
    id_table_remove(&world->extras, ids, count);
    for (size_t i = 0; i < count; i++)
        *ARRAY_PUSH(record) = ids[i];
    return id_table_remove(&world->bodies, ids, count);
}

static bool apply_removals(mirror *world, pb_snapshot *snapshot, fault *why) {
    return (id_table_remove(&world->pendulums, snapshot->removed_pendulums, snapshot->n_removed_pendulums) &&
            id_table_remove(&world->joints, snapshot->removed_joints, snapshot->n_removed_joints) &&
            remove_bodies(world, snapshot->removed_bodies, snapshot->n_removed_bodies, &world->destroyed) &&
            remove_bodies(world, snapshot->left_bodies, snapshot->n_left_bodies, &world->left)) ||
           inconsistent(why, "removes a body, a joint or a pendulum that is not there");
}

static uint8_t flags_of(const pb_shape *shape) {
    return (PB_GET(shape, one_way, false) ? SHAPE_ONE_WAY : 0) |
           (PB_GET(shape, opaque, false) ? SHAPE_OPAQUE : 0);
}

static void define_extras(body_extras *extras, const pb_body_info *info) {
    const pb_body *body = info->body;
    extras->player_limits = convert_player_limits(info);
    extras->team = PB_GET(body, team, 0);
    extras->is_fragile = PB_GET(body, destroy_on_contact, false);
    free(extras->prefab);
    extras->prefab = info->has_prefab_case ? alloc_string(info->prefab) : NULL;
    size_t count = body->n_shapes;
    while (count > 0 && !flags_of(body->shapes[count - 1]))
        count--;
    extras->shape_flags.count = 0;
    for (size_t i = 0; i < count; i++)
        *ARRAY_PUSH(&extras->shape_flags) = flags_of(body->shapes[i]);
}

body_extras mirror_make_extras(const pb_body_info *info) {
    body_extras extras = {info->id, .character.size = info->body->character ? sizeof(detent_character) : 0};
    define_extras(&extras, info);
    return extras;
}

static bool corrupt(fault *why) {
    return inconsistent(why, "has compact state that is cut short or corrupt");
}

static bool read_roster(mirror *world, pb_snapshot *snapshot, bit_reader *in, fault *why) {
    arena_reset(&world->compact.roster);
    if (world->compact.version > 1)
        compact_roster_read(in, snapshot, world->view.tick, &world->compact.roster);
    return !in->failed || corrupt(why);
}

static bool expand_instances(mirror *world, pb_snapshot *snapshot, fault *why) {
    return prefab_table_expand(&world->prefabs, snapshot) ||
           inconsistent(why, "adds a body from a prefab that never came");
}

static bool add_bodies(mirror *world, const pb_snapshot *snapshot, fault *why) {
    for (size_t i = 0; i < snapshot->n_added_bodies; i++) {
        const pb_body_info *info = snapshot->added_bodies[i];
        if (!info->body || (info->vehicle && !info->vehicle->wheels))
            return inconsistent(why, "adds body %u without its definition", info->id);
        detent_body *body = id_table_add(&world->bodies);
        *body = convert_body(info);
        *(body_extras *)id_table_add(&world->extras) = mirror_make_extras(info);
        body->angle = NAN; // until the snapshot gives it a state
        *ARRAY_PUSH(&world->appeared) = body->id;
        if (world->compact.version)
            *(decoded_body *)id_table_add(&world->compact.bodies) =
                (decoded_body){.id = info->id,
                               .body.version = (uint16_t)world->compact.version,
                               .vehicle = info->vehicle ? alloc(sizeof(compact_vehicle)) : NULL};
    }
    return snapshot->n_added_bodies == 0 ||
           (id_table_sort(&world->bodies) && id_table_sort(&world->extras) &&
            id_table_sort(&world->compact.bodies)) ||
           inconsistent(why, "adds a body twice");
}

static bool redefine_bodies(mirror *world, const pb_snapshot *snapshot, fault *why) {
    for (size_t i = 0; i < snapshot->n_updated_bodies; i++) {
        const pb_body_info *info = snapshot->updated_bodies[i];
        detent_body *body = id_table_find(&world->bodies, info->id);
        if (!body || !info->body)
            return inconsistent(why, "updates body %u, which is unknown or has no definition", info->id);
        convert_update_body(body, info);
        define_extras(id_table_find(&world->extras, info->id), info);
        *ARRAY_PUSH(&world->redefined) = body->id;
    }
    return true;
}

static bool add_joints(mirror *world, const pb_snapshot *snapshot, fault *why) {
    for (size_t i = 0; i < snapshot->n_added_joints; i++) {
        const pb_joint_info *info = snapshot->added_joints[i];
        if (!info->joint)
            return inconsistent(why, "adds joint %u without its definition", info->id);
        *(detent_joint *)id_table_add(&world->joints) = convert_joint(info);
    }
    return snapshot->n_added_joints == 0 || id_table_sort(&world->joints) ||
           inconsistent(why, "adds a joint twice");
}

static bool add_pendulums(mirror *world, const pb_snapshot *snapshot, fault *why) {
    for (size_t i = 0; i < snapshot->n_added_pendulums; i++)
        *(detent_pendulum *)id_table_add(&world->pendulums) = convert_pendulum(snapshot->added_pendulums[i]);
    return snapshot->n_added_pendulums == 0 || id_table_sort(&world->pendulums) ||
           inconsistent(why, "adds a pendulum twice");
}

static bool apply_states(mirror *world, const pb_snapshot *snapshot, fault *why) {
    size_t count = snapshot->n_ids;
    if (snapshot->n_x != count || snapshot->n_y != count || snapshot->n_angle != count ||
        snapshot->n_velocity_x != count || snapshot->n_velocity_y != count ||
        snapshot->n_angular_velocity != count)
        return inconsistent(why, "has columns of different lengths");

    for (size_t i = 0; i < count; i++) {
        detent_body *body = id_table_find(&world->bodies, snapshot->ids[i]);
        if (!body || snapshot->ids[i] <= (i > 0 ? snapshot->ids[i - 1] : 0))
            return inconsistent(why, "moves body %u, which is unknown or out of order", snapshot->ids[i]);
        body->position = (detent_vec2){snapshot->x[i], snapshot->y[i]};
        body->angle = snapshot->angle[i];
        body->velocity = (detent_vec2){snapshot->velocity_x[i], snapshot->velocity_y[i]};
        body->angular_velocity = snapshot->angular_velocity[i];
        body->updated = snapshot->tick;
        body->asleep = false;
        // Finite floats cannot overflow a sum of doubles.
        if (!isfinite(body->position.x + body->position.y + body->angle + body->velocity.x +
                      body->velocity.y + body->angular_velocity))
            return inconsistent(why, "gives body %u a state that is not finite", body->id);
    }
    for (size_t i = 0; i < snapshot->n_asleep; i++) {
        detent_body *body = id_table_find(&world->bodies, snapshot->asleep[i]);
        if (!body)
            return inconsistent(why, "puts the unknown body %u to sleep", snapshot->asleep[i]);
        body->asleep = true;
    }
    return true;
}

static detent_vehicle *find_vehicle(const mirror *world, uint32_t id) {
    const detent_body *body = id_table_find(&world->bodies, id);
    return body ? (detent_vehicle *)body->vehicle : NULL;
}

static bool is_sound(const pb_vehicle_state *state) {
    double sum = state->engine_speed; // Finite floats cannot overflow it.
    for (size_t i = 0; i < state->n_wheels; i++) {
        const pb_wheel_pose *wheel = state->wheels[i];
        sum += (double)wheel->x + wheel->y + wheel->jounce + wheel->steer + wheel->roll;
    }
    return state->n_wheels == DETENT_WHEEL_COUNT && isfinite(sum);
}

static bool apply_vehicles(mirror *world, const pb_snapshot *snapshot, fault *why) {
    for (size_t i = 0; i < snapshot->n_vehicles; i++) {
        const pb_vehicle_state *state = snapshot->vehicles[i];
        detent_vehicle *vehicle = find_vehicle(world, state->body);
        if (!vehicle)
            return inconsistent(why, "drives body %u, which is not a vehicle", state->body);
        if (!is_sound(state))
            return inconsistent(why, "gives vehicle %u a state that is not finite, or not four wheels",
                                state->body);
        convert_vehicle_state(vehicle, state);
    }
    return true;
}

static bool apply_characters(mirror *world, const pb_snapshot *snapshot, fault *why) {
    for (size_t i = 0; i < snapshot->n_characters; i++) {
        const pb_character_state *state = snapshot->characters[i];
        detent_character *character = mirror_find_character(world, state->body);
        if (!character)
            return inconsistent(why, "has a character's state for body %u, which is not one", state->body);
        character->grounded = state->grounded;
        character->ground = state->ground;
    }
    return true;
}

static bool apply_game(mirror *world, const pb_snapshot *snapshot, fault *why) {
    for (size_t i = 0; i < snapshot->n_teleported; i++)
        *ARRAY_PUSH(&world->teleported) = snapshot->teleported[i];
    return property_table_apply(&world->properties, snapshot, &world->bodies) ||
           inconsistent(why, "has the properties of a body that is unknown or out of order");
}

static bool is_new(const detent_body *body) {
    return isnan(body->angle);
}

static void read_record(const compact_scale *scale, bit_reader *in, decoded_body *known, detent_body *body,
                        uint64_t tick) {
    bool whole = is_new(body);
    (whole ? compact_body_read_whole : compact_body_read_change)(in, scale, &known->body, tick);
    compact_sample sample = compact_body_expand(scale, &known->body);
    body->position = (detent_vec2){sample.pose[COMPACT_X], sample.pose[COMPACT_Y]};
    body->angle = sample.pose[COMPACT_ANGLE];
    body->velocity = (detent_vec2){sample.rate[COMPACT_X], sample.rate[COMPACT_Y]};
    body->angular_velocity = sample.rate[COMPACT_ANGLE];
    body->updated = tick;
    body->asleep = sample.asleep;
    if (!known->vehicle)
        return;

    (whole ? compact_vehicle_read_whole : compact_vehicle_read_change)(in, scale, known->vehicle);
    pb_wheel_pose wheels[COMPACT_WHEELS];
    pb_vehicle_state state = {.wheels = (pb_wheel_pose *[]){&wheels[0], &wheels[1], &wheels[2], &wheels[3]}};
    compact_vehicle_expand(scale, known->vehicle, &state);
    convert_vehicle_state((detent_vehicle *)body->vehicle, &state);
}

// The known bodies that are awake come in runs that are skipped and that have records, by turns. So do those
// that are asleep.
typedef struct {
    uint64_t count; // of bodies that are left in it
    bool skipped, endless;
} run;

static bool has_record(uint32_t version, bit_reader *in, run *left) {
    while (left->count == 0 && !left->endless) {
        left->skipped = !left->skipped;
        left->endless = version > 1 && bits_get(in, 1);
        if (!left->endless)
            left->count = (left->skipped || version > 1 ? bits_get_code(in, 0) : 0) + !left->skipped;
    }
    left->count -= !left->endless;
    return !left->skipped;
}

static bool apply_compact(mirror *world, bit_reader *in, uint64_t tick) {
    run left[2] = {0}; // by whether asleep
    detent_body *bodies = world->bodies.items;
    decoded_body *known = world->compact.bodies.items;
    for (size_t i = 0; i < world->bodies.count && !in->failed; i++) {
        if (is_new(&bodies[i]) || has_record(world->compact.version, in, &left[bodies[i].asleep]))
            read_record(&world->compact.scale, in, &known[i], &bodies[i], tick);
    }
    return bits_ended(in) && left[false].count + left[true].count == 0;
}

static bool apply_motion(mirror *world, const pb_snapshot *snapshot, bit_reader *in, fault *why) {
    if (world->compact.version)
        return apply_compact(world, in, snapshot->tick) || corrupt(why);
    return (snapshot->compact.len == 0 ||
            inconsistent(why, "is compact, though the last full one was not")) &&
           apply_states(world, snapshot, why) && apply_vehicles(world, snapshot, why);
}

static bool check_whole(const mirror *world, const pb_snapshot *snapshot, fault *why) {
    for (size_t i = 0; i < snapshot->n_added_bodies; i++) {
        const detent_body *body = id_table_find(&world->bodies, snapshot->added_bodies[i]->id);
        if (is_new(body) || (body->vehicle && isnan(body->vehicle->engine_speed)))
            return inconsistent(why, "adds body %u without its state", body->id);
    }
    if (snapshot->n_added_joints == 0 && snapshot->n_added_pendulums == 0 &&
        world->destroyed.count + world->left.count == 0)
        return true;
    const detent_joint *joints = world->joints.items;
    for (size_t i = 0; i < world->joints.count; i++) {
        if (!id_table_find(&world->bodies, joints[i].body_a) ||
            !id_table_find(&world->bodies, joints[i].body_b))
            return inconsistent(why, "leaves joint %u without one of its bodies", joints[i].id);
    }
    const detent_pendulum *pendulums = world->pendulums.items;
    for (size_t i = 0; i < world->pendulums.count; i++) {
        if (!id_table_find(&world->bodies, pendulums[i].body))
            return inconsistent(why, "leaves pendulum %u without its bob", pendulums[i].id);
    }
    return true;
}

// A full snapshot removes every body and adds every body. This starts by listing all as destroyed.
static bool start_over(mirror *world, const pb_snapshot *snapshot, fault *why) {
    for (size_t i = 0; world->view.joined && i < world->bodies.count; i++)
        *ARRAY_PUSH(&world->destroyed) = ((const detent_body *)world->bodies.items)[i].id;
    forget(world);
    if (!world->view.joined) // Otherwise they stay, so that only real changes are reported.
        property_table_clear(&world->properties);
    const pb_precision *given = snapshot->precision;
    world->compact.version = given ? PB_GET(snapshot, compact_version, 1) : 0;
    if (!given)
        return true;
    if (world->compact.version < 1 || world->compact.version > COMPACT_NEWEST)
        return inconsistent(why, "is in the unknown version %u of the compact format",
                            world->compact.version);
    compact_steps steps = {given->position_steps, given->angle_steps, given->velocity_steps,
                           given->angular_velocity_steps};
    return compact_scale_init(&world->compact.scale, steps, snapshot->tick_rate) ||
           inconsistent(why, "has an impossible precision");
}

static bool check_baseline(const mirror *world, fault *why) {
    return world->has_baseline || inconsistent(why, "of changes came before any full one");
}

static bool check_tick(const mirror *world, const pb_snapshot *snapshot, fault *why) {
    return snapshot->full || snapshot->tick >= world->view.tick ||
           inconsistent(why, "of changes goes back in time");
}

// Strikes the ids that are in both lists, which rise, off both.
static void cancel_out(id_array *a, id_array *b) {
    size_t i = 0, k = 0, a_kept = 0, b_kept = 0;
    while (i < a->count || k < b->count) {
        if (k == b->count || (i < a->count && a->items[i] < b->items[k]))
            a->items[a_kept++] = a->items[i++];
        else if (i == a->count || b->items[k] < a->items[i])
            b->items[b_kept++] = b->items[k++];
        else
            i++, k++;
    }
    a->count = a_kept;
    b->count = b_kept;
}

static void clear_lists(mirror *world) {
    world->appeared.count = world->left.count = world->destroyed.count = 0;
    world->redefined.count = world->teleported.count = 0;
}

bool mirror_apply(mirror *world, pb_snapshot *snapshot, fault *why) {
    detent_world *view = &world->view;
    clear_lists(world);
    bit_reader in = bits_open(snapshot->compact.data, snapshot->compact.len);
    bool sound = (snapshot->full ? start_over(world, snapshot, why) : check_baseline(world, why)) &&
                 read_roster(world, snapshot, &in, why) && check_tick(world, snapshot, why);
    view->tick = snapshot->tick;
    sound = sound && expand_instances(world, snapshot, why) && apply_removals(world, snapshot, why) &&
            add_bodies(world, snapshot, why) && redefine_bodies(world, snapshot, why) &&
            add_joints(world, snapshot, why) && add_pendulums(world, snapshot, why) &&
            apply_motion(world, snapshot, &in, why) && apply_characters(world, snapshot, why) &&
            apply_game(world, snapshot, why) && check_whole(world, snapshot, why);
    world->has_baseline = sound;
    if (!sound) {
        forget(world);
        property_table_clear(&world->properties);
        clear_lists(world);
    }
    id_table_remove_if(&world->gone, is_long_gone_or_back, world);
    id_table_sort(&world->gone);
    if (snapshot->full)
        cancel_out(&world->appeared, &world->destroyed);

    view->appeared = (detent_ids){world->appeared.items, world->appeared.count};
    view->left = (detent_ids){world->left.items, world->left.count};
    view->destroyed = (detent_ids){world->destroyed.items, world->destroyed.count};
    view->redefined = (detent_ids){world->redefined.items, world->redefined.count};
    view->paused = snapshot->paused;
    view->last_input = snapshot->last_input;
    view->bodies = world->bodies.items;
    view->body_count = world->bodies.count;
    view->awake_count = 0;
    for (size_t i = 0; i < view->body_count; i++)
        view->awake_count += !view->bodies[i].asleep;
    view->joints = world->joints.items;
    view->joint_count = world->joints.count;
    view->pendulums = world->pendulums.items;
    view->pendulum_count = world->pendulums.count;
    return sound;
}

bool mirror_read_state(mirror *world, const pb_snapshot *state, fault *why) {
    pb_snapshot rest = *state;
    rest.full = true;
    rest.n_properties = 0;
    if (!mirror_apply(world, &rest, why))
        return false;
    return property_table_apply(&world->properties, state, NULL) ||
           inconsistent(why, "has properties that are out of order");
}

bool mirror_apply_telemetry(mirror *world, const pb_telemetry *telemetry, fault *why) {
    if (telemetry->n_wheels != DETENT_WHEEL_COUNT)
        return fault_local(why, DETENT_ERROR_BAD_RESPONSE,
                           "the telemetry of body %u does not have four wheels", telemetry->body);
    detent_vehicle *vehicle = find_vehicle(world, telemetry->body);
    if (!vehicle)
        return true; // A slow reader may have missed the snapshot that added it.
    if (!vehicle->telemetry)
        vehicle->telemetry = alloc(sizeof *vehicle->telemetry);
    convert_telemetry((detent_telemetry *)vehicle->telemetry, telemetry);
    return true;
}
