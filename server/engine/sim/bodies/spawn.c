#include "spawn.h"

#include "capacity.h"
#include "joints.h"

bool spawn_check_state(const sim *world, const pb_vec2 *position, double angle, const pb_vec2 *velocity,
                       double angular_velocity, fault *why) {
    uint32_t tick_rate = sim_settings_of(world)->tick_rate;
    return check_vec2(position, MAX_COORDINATE, "position", why) && check_angle(angle, "angle", why) &&
           check_speed(vec2_length(vec2_from(velocity)), tick_rate, "velocity", why) &&
           check_angular_speed(angular_velocity, tick_rate, "angularVelocity", why);
}

bool spawn_check_can_move(physics_body_type type, bool fixed_rotation, const physics_state *state,
                          fault *why) {
    if (type == PHYSICS_STATIC && (state->velocity.x != 0 || state->velocity.y != 0))
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "velocity", "must be zero for a static body");
    if ((type == PHYSICS_STATIC || fixed_rotation) && state->angular_velocity != 0)
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "angularVelocity",
                         "must be zero for a body that cannot rotate");
    return true;
}

bool spawn_check_in_bounds(const sim *world, vec2 position, fault *why) {
    box2 box = world_config_of(world)->physics.bounds;
    return box2_contains(box, position) ||
           fault_invalid(why, "position",
                         "must be within the world's bounds, (%g, %g) to (%g, %g), got (%g, %g)", box.lower.x,
                         box.lower.y, box.upper.x, box.upper.y, position.x, position.y);
}

static bool check_mass(const physics_body_def *def, fault *why) {
    const physics_mass *mass = &def->mass;
    if (def->shape_count == 0)
        return fault_invalid(why, "shapes", "a dynamic body needs a shape, to give it mass");
    if (mass->mass == 0)
        return fault_invalid(why, "shapes[0].density",
                             "a dynamic body needs a shape whose density is above zero");
    // Box2D takes the centre's share off the inertia in single precision, and asserts that some is left.
    if (mass->mass * vec2_dot(mass->center, mass->center) > 1e6 * mass->inertia)
        return fault_invalid(why, "shapes",
                             "the centre of mass is too far from the body's origin for its size");
    return true;
}

static bool read_body(sim *world, const pb_body *source, physics_body_def *def, fault *why) {
    static const physics_body_type types[] = {[PB_BODY_TYPE_DYNAMIC] = PHYSICS_DYNAMIC,
                                              [PB_BODY_TYPE_STATIC] = PHYSICS_STATIC,
                                              [PB_BODY_TYPE_KINEMATIC] = PHYSICS_KINEMATIC};
    shape_list *shapes = &bodies_of(world)->shapes;
    if (!shapes_read(shapes, source, why))
        return false;
    *def = (physics_body_def){
        .type = types[source->type],
        .state = {vec2_from(source->position), source->angle, vec2_from(source->velocity),
                  source->angular_velocity, .awake = true},
        .linear_damping = source->linear_damping,
        .angular_damping = source->angular_damping,
        .gravity_scale = PB_GET(source, gravity_scale, 1),
        .fixed_rotation = source->fixed_rotation,
        .bullet = source->bullet,
        .allow_sleep = PB_GET(source, allow_sleep, true),
        .shapes = shapes->defs.items,
        .shape_count = shapes->defs.count,
        .points = shapes->points.items,
    };
    if (strlen(source->user_data) > MAX_USER_DATA)
        return fault_invalid(why, "userData", "must be at most %d bytes long, got %zu", MAX_USER_DATA,
                             strlen(source->user_data));
    if (source->seat && def->type == PHYSICS_STATIC)
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "seat", "a static body cannot be a seat");
    return sim_check_name(source->name, "name", why) &&
           spawn_check_state(world, source->position, source->angle, source->velocity,
                             source->angular_velocity, why) &&
           spawn_check_can_move(def->type, def->fixed_rotation, &def->state, why) &&
           check_range(def->linear_damping, 0, MAX_DAMPING, "linearDamping", why) &&
           check_range(def->angular_damping, 0, MAX_DAMPING, "angularDamping", why) &&
           check_range(def->gravity_scale, -MAX_GRAVITY_SCALE, MAX_GRAVITY_SCALE, "gravityScale", why);
}

bool spawn_read_def(sim *world, const pb_body *source, const physics_mass *mass, physics_body_def *def,
                    fault *why) {
    if (!read_body(world, source, def, why))
        return false;
    def->mass = mass ? *mass : physics_weigh(def);
    return def->type != PHYSICS_DYNAMIC || check_mass(def, why);
}

static vec2 core_of(const physics_body_def *def) {
    vec2 sum = {0};
    for (size_t i = 0; def->shape_count > 0 && i < def->shapes[0].point_count; i++)
        sum = vec2_add_scaled(sum, def->points[i], 1 / (double)def->shapes[0].point_count);
    return sum;
}

void spawn_set_description(sim *world, body *self, buffer description) {
    bodies_of(world)->totals.description_bytes += description.size - self->entity.description.size;
    buffer_free(&self->entity.description);
    self->entity.description = description;
}

buffer spawn_encode_description(uint32_t id, const pb_body *source, const physics_mass *mass,
                                pb_vehicle *vehicle, const prefab *model) {
    pb_body shown = *source;
    shown.n_properties = 0;
    if (PB_GET(source, visibility, PB_VISIBILITY_EVERYONE) !=
        PB_VISIBILITY_EVERYONE) { // It may have begun unseen.
        shown.position = shown.velocity = NULL;
        shown.angle = shown.angular_velocity = 0;
    }
    pb_body_info *info =
        PB_NEW(body_info, .id = id, .body = &shown, .mass = mass->mass, .inertia = mass->inertia,
               .center_of_mass = VEC2_MESSAGE(mass->center), .vehicle = vehicle);
    if (model)
        PB_SET(info, prefab, model->entity.name);
    buffer bytes = {0};
    message_encode(&bytes, &info->base);
    return bytes;
}

void spawn_describe(sim *world, body *self, const pb_body *source, pb_vehicle *vehicle) {
    spawn_set_description(
        world, self, spawn_encode_description(self->entity.id, source, self->mass, vehicle, self->prefab));
}

bool spawn_check_team(uint32_t team, fault *why) {
    return check_range(team, 0, UINT16_MAX, "team", why);
}

bool spawn_read_limits(const sim *world, const pb_limits *source, body_limits *limits, fault *why) {
    motion_limits *linear = &limits->linear, *angular = &limits->angular;
    pb_limit_axes which = source ? source->axes : PB_LIMIT_AXES_BOTH;
    *limits = (body_limits){.along = {which == PB_LIMIT_AXES_BOTH ? 2 : which != PB_LIMIT_AXES_NONE,
                                      {which == PB_LIMIT_AXES_X, which == PB_LIMIT_AXES_Y}},
                            .local = source && source->local,
                            .turn = !source || PB_GET(source, turn, true)};
    uint32_t tick_rate = sim_settings_of(world)->tick_rate;
    return !source ||
           (READ_LIMIT(source, max_speed, &linear->speed, "maxSpeed", why) &&
            READ_LIMIT(source, max_acceleration, &linear->acceleration, "maxAcceleration", why) &&
            READ_LIMIT(source, max_force, &linear->effort, "maxForce", why) &&
            READ_LIMIT(source, max_angular_speed, &angular->speed, "maxAngularSpeed", why) &&
            READ_LIMIT(source, max_angular_acceleration, &angular->acceleration, "maxAngularAcceleration",
                       why) &&
            READ_LIMIT(source, max_torque, &angular->effort, "maxTorque", why) &&
            check_speed(linear->speed, tick_rate, "maxSpeed", why) &&
            check_angular_speed(angular->speed, tick_rate, "maxAngularSpeed", why)) ||
           fault_within(why, "limits");
}

bool spawn_read(sim *world, body_draft *draft, fault *why) {
    if (!spawn_read_def(world, draft->source, draft->vehicle ? &draft->mass : NULL, &draft->def, why))
        return false;
    EACH_BEHAVIOUR_LIST (list, world) {
        if (list->type->read && !list->type->read(draft, why))
            return false;
    }
    draft->counted = false;
    if (draft->restored) {
        draft->def.state = draft->restored->pose;
        draft->def.parent = draft->restored->saved->parent;
        draft->prefab = prefab_named(world, PB_GET(draft->restored->info, prefab, ""));
    }
    return spawn_check_team(PB_GET(draft->source, team, 0), why) &&
           properties_check(PROPERTY_EDITS(draft->source, properties), MAX_BODY_PROPERTIES, "properties",
                            why) &&
           (draft->restored || spawn_check_in_bounds(world, draft->def.state.position, why)) &&
           spawn_read_limits(world, draft->source->limits, &draft->limits, why);
}

static body body_from(const sim *world, const body_draft *draft) {
    return (body){.type = draft->def.type,
                  .damping = {(float)draft->def.linear_damping, (float)draft->def.angular_damping},
                  .fixed_rotation = draft->def.fixed_rotation,
                  .seat = draft->source->seat,
                  .limits = draft->limits,
                  .team = PB_GET(draft->source, team, 0),
                  .visibility = PB_GET(draft->source, visibility, PB_VISIBILITY_EVERYONE),
                  .prefab = draft->prefab,
                  .is_instance = draft->prefab && !draft->restored,
                  .parent = draft->def.parent,
                  .parts = bodies_of(world)->shapes.parts,
                  .core = core_of(&draft->def)};
}

static size_t count_pairs(const sim *world, const body *self, body_draft *draft) {
    if (!draft->counted)
        draft->pairs = capacity_count_pairs(world, self, &draft->def, &draft->def.state);
    draft->counted = true;
    return draft->pairs;
}

bool spawn_check_room(const sim *world, body_draft *draft, fault *why) {
    bool trusted = draft->restored && draft->restored->trusted;
    body self = body_from(world, draft);
    return capacity_check_body(world, draft->source, trusted, why) &&
           properties_check_room(&bodies_of(world)->totals.properties, &self.properties,
                                 PROPERTY_EDITS(draft->source, properties), MAX_BODY_PROPERTIES, "properties",
                                 why) &&
           (trusted ||
            (capacity_check_pile(world, &self, &draft->def.state, draft->def.mass.center, "position", why) &&
             capacity_check_pairs(world, &self, count_pairs(world, &self, draft), "shapes", why)));
}

body *spawn_body(sim *world, body_draft *draft) {
    body *self = alloc(sizeof *self);
    *self = body_from(world, draft);
    capacity_charge_pairs(world, self, count_pairs(world, self, draft));
    registry_add(&bodies_of(world)->all, &self->entity, draft->source->name);
    draft->def.tag = self->properties.body = self->entity.id;
    properties_edit(&bodies_of(world)->totals.properties, &self->properties,
                    PROPERTY_EDITS(draft->source, properties), NULL);
    self->handle = physics_body_create(world_physics(world), &draft->def);
    self->state = physics_body_state(world_physics(world), self->handle);
    self->mass = physics_body_mass(world_physics(world), self->handle);
    spawn_describe(world, self, draft->source, draft->vehicle);
    capacity_count_spawn(world);
    bodies_count_visibility(world, self->visibility, 1);
    bodies_of(world)->totals.seats += self->seat;
    bodies_of(world)->totals.parts += self->parts;
    EACH_BEHAVIOUR_LIST (list, world) {
        if (list->type->spawn)
            list->type->spawn(world, self, draft);
    }
    return self;
}

void spawn_remove(sim *world, body *self) {
    bodies *part = bodies_of(world);
    if (part->removals.note)
        part->removals.note(part->removals.context, &self->entity);
    EACH_BEHAVIOUR_LIST (list, world) {
        if (list->type->destroy)
            list->type->destroy(world, self);
    }
    while (self->behaviours)
        behaviour_detach(world, self->behaviours);
    for (const joint_list *joints = body_joints(world, self); joints->count > 0;)
        joint_destroy(world, joints->items[joints->count - 1]);
    capacity_supersede(world, self);
    capacity_charge_pairs(world, self, 0);
    physics_body_destroy(world_physics(world), self->handle);

    bodies_count_visibility(world, self->visibility, -1);
    part->totals.seats -= self->seat;
    part->totals.parts -= self->parts;
    part->totals.description_bytes -= self->entity.description.size;
    if (self->owner)
        *ARRAY_PUSH(&part->stale_owners) = self->owner;
    free(self->joints.items);
    properties_free(&part->totals.properties, &self->properties);
    registry_remove(&part->all, &self->entity);
}
