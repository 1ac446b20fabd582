// Makes characters, and takes their controls.

#include "character.h"

#include "characters.h"

#define STEEPEST 1.5   // rad
#define TALLEST 1000.0 // m, of a step or a jump
#define LONGEST 10.0   // s, of coyote time or a jump buffer

enum { MOST_AIR_JUMPS = 1000 };

static bool read_spec(const pb_character *source, character_spec *spec, fault *why) {
    *spec = (character_spec){.max_slope = PB_GET(source, max_slope, 0.87),
                             .step_height = PB_GET(source, step_height, 0.3),
                             .jump_height = PB_GET(source, jump_height, 2),
                             .air_control = PB_GET(source, air_control, 0.5),
                             .coyote_time = PB_GET(source, coyote_time, 0.1),
                             .jump_buffer = PB_GET(source, jump_buffer, 0.1),
                             .air_jumps = (int)source->air_jumps};
    return check_range(spec->max_slope, 0, STEEPEST, "maxSlope", why) &&
           check_range(spec->step_height, 0, TALLEST, "stepHeight", why) &&
           check_range(spec->jump_height, 0, TALLEST, "jumpHeight", why) &&
           check_range(spec->air_control, 0, 1, "airControl", why) &&
           check_range(spec->coyote_time, 0, LONGEST, "coyoteTime", why) &&
           check_range(spec->jump_buffer, 0, LONGEST, "jumpBuffer", why) &&
           check_range(source->air_jumps, 0, MOST_AIR_JUMPS, "airJumps", why);
}

bool characters_read(body_draft *draft, fault *why) {
    physics_body_def *def = &draft->def;
    if (!draft->source->character)
        return true;
    if (def->type != PHYSICS_DYNAMIC || draft->vehicle)
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "character", "is only for a dynamic body");
    def->fixed_rotation = true;
    return spawn_check_can_move(def->type, def->fixed_rotation, &def->state, why) &&
           (read_spec(draft->source->character, &(character_spec){0}, why) || fault_within(why, "character"));
}

void characters_orient(const sim *world, character *self) {
    if (self->spec.gravity <= MIN_LIMIT && world_has(world, FIX_WEIGHTLESS_UP))
        self->spec.up = vec2_rotate(vec2_of(0, 1), self->base.body->state->angle);
}

void characters_spawn(sim *world, body *owner, const body_draft *draft) {
    if (!draft->source->character)
        return;
    character *self = behaviour_attach(owner, &character_behaviour);
    behaviour_enlist(world, &self->base);
    character_spec *spec = &self->spec;
    read_spec(draft->source->character, spec, &(fault){0});
    trig_pair slope =
        trig_sincos(spec->max_slope + 1e-4); // A slope of just that angle is rounded either way.
    spec->least_level = slope.cos;
    spec->steepest = slope.sin / slope.cos;
    vec2 pull = vec2_scale(world_config_of(world)->physics.gravity, draft->def.gravity_scale);
    spec->gravity = vec2_length(pull);
    spec->up = spec->gravity > MIN_LIMIT ? vec2_scale(pull, -1 / spec->gravity)
                                         : vec2_rotate(vec2_of(0, 1), draft->source->angle);
    characters_orient(world, self);
    spec->damping = draft->def.linear_damping;
    walking_set_gait(world, self);
}

static bool check_is_character(const body *self, fault *why) {
    return sim_body_is_character(&self->entity) || body_refuse(self, "body", why, "is not a character");
}

static bool check_controls(const pb_walk *request, fault *why) {
    return check_range(request->speed, -FASTEST, FASTEST, "speed", why);
}

// What a player may not drive is dropped, as it is from targets.
static void set_controls(sim *world, body *owner, const pb_walk *request, bool restricted, uint64_t client) {
    character *self = character_of(owner);
    axes allowed = restricted ? owner->limits.along : (axes){.count = 2};
    if (owner->limits.local)
        allowed.direction = vec2_rotate(allowed.direction, owner->state->angle);
    bool may_walk = vec2_length(axes_project(allowed, to_the_right(self->spec.up))) > 0.5;
    bool jump = request->jump && allowed.count > 0, drop = request->drop && allowed.count > 0;
    self->speed = may_walk ? request->speed : 0;
    self->pressed |= jump && !self->jump;
    if (drop && self->footing.one_way) {
        const double clear = 0.05; // m of fall, after which the ledge cannot take hold again
        self->drop_left = world_dt(world) + sqrt(2 * clear / greater(self->spec.gravity, 1));
    }
    self->jump = jump;
    self->drop = drop;
    self->player = restricted ? client : 0;
}

static bool validate_walk(sim *world, const command *order, fault *why) {
    (void)world;
    return check_controls(order->request, why);
}

static bool check_walk(sim *world, const command *order, fault *why) {
    (void)world;
    return check_is_character(order->body, why);
}

static void walk(sim *world, const command *order) {
    set_controls(world, order->body, order->request, order->origin.owned, order->origin.client);
}

const command_type character_commands[] = {
    {COMMAND(WALK), validate_walk, check_walk, walk, {SIM_PLAYERS, 1}},
    {0},
};

bool characters_check_input(const body *self, const pb_input *input, fault *why) {
    const pb_walk *controls = input->walk;
    if (controls && self && !check_is_character(self, why))
        return false;
    return !controls || (check_fits_input(controls->body, why) && check_controls(controls, why)) ||
           fault_within(why, "walk");
}

void characters_apply_input(sim *world, const command *order) {
    const pb_input *input = order->request;
    if (input->walk)
        set_controls(world, order->body, input->walk, true, order->origin.client);
}
