#include "behaviour.h"

#include "splitmix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WEIGHT = 1000000 };
enum {
    SPEED = 6,                     // m/s
    MAX_ACCELERATION = 30,         // m/s²
    MAX_ANGULAR_SPEED = 10,        // rad/s
    MAX_ANGULAR_ACCELERATION = 60, // rad/s²
    CRUISING_SPEED = 12,           // m/s, of a driver
    STUCK_TURNS = 2 * TURN_RATE,   // turns
    TURNS_TO_A_SHOT = TURN_RATE / 4,
};
enum {
    FULL_JUMP_TURNS = TURN_RATE * 3 / 4,  // The default jump rises for 0.64 s.
    TURNS_BEFORE_JUMPING = TURN_RATE / 5, // for a character that gets no further
    TURNS_BEFORE_TURNING = TURNS_BEFORE_JUMPING + TURN_RATE,
};

double steering_random(steering *self, double least, double most) {
    return splitmix_uniform(&self->random, least, most);
}

static void pick_heading(steering *self) {
    self->heading = steering_random(self, -1, 1) * M_PI;
}

static bool about_every(steering *self, double seconds) {
    return steering_random(self, 0, seconds) < 1.0 / TURN_RATE;
}

static void change_heading_about_every(steering *self, double seconds) {
    if (about_every(self, seconds))
        pick_heading(self);
}

steering steering_start(uint64_t seed, uint64_t bot_number) {
    steering self = {.random = splitmix_bits(&seed) + bot_number,
                     .reloading = (int)(bot_number % TURNS_TO_A_SHOT)};
    pick_heading(&self);
    return self;
}

// NULL once it has been destroyed.
static const detent_body *own_body(const detent_client *client) {
    return detent_body_by_id(client, detent_world_of(client)->seat);
}

static double speed_of(const detent_body *body) {
    return hypot(body->velocity.x, body->velocity.y);
}

// A car cannot turn on the spot, so one that has run into something has to back away from it.
static bool is_backing_off(steering *self, const detent_body *own) {
    if (!own || !own->vehicle)
        return false;
    if (self->backing > 0)
        return self->backing--;
    self->stuck = speed_of(own) < SPEED / 10.0 ? self->stuck + 1 : 0;
    if (self->stuck == STUCK_TURNS) {
        self->stuck = 0;
        self->backing = STUCK_TURNS + STUCK_TURNS / 2;
    }
    return false;
}

static detent_request run_facing(steering *self, detent_client *client, double aim,
                                 const detent_buttons *buttons) {
    const detent_body *own = own_body(client);
    detent_target_velocity velocity = {.velocity = {SPEED * cos(self->heading), SPEED * sin(self->heading)},
                                       .max_acceleration = MAX_ACCELERATION};
    if (is_backing_off(self, own))
        velocity = (detent_target_velocity){.velocity = {-SPEED, 0}, .local = true};
    detent_target_angle angle = {
        .angle = aim, .max_speed = MAX_ANGULAR_SPEED, .max_acceleration = MAX_ANGULAR_ACCELERATION};
    detent_input input = {.velocity = &velocity, .angle = own && own->fixed_rotation ? NULL : &angle};
    return detent_send_input_with(client, &input, buttons, NULL);
}

static detent_request run_ahead(steering *self, detent_client *client) {
    return run_facing(self, client, self->heading, NULL);
}

static bool is_vehicle(const detent_client *client, const detent_body *seat) {
    (void)client;
    return seat->vehicle;
}

static bool is_character(const detent_client *client, const detent_body *seat) {
    return detent_character_of(client, seat->id);
}

// As a character has it: x is along the ground, and y against gravity.
static detent_vec2 upright_position(const detent_client *client, const detent_body *body) {
    detent_vec2 gravity = detent_world_of(client)->gravity, at = body->position;
    double strength = hypot(gravity.x, gravity.y);
    if (strength == 0)
        return at;
    detent_vec2 up = {-gravity.x / strength, -gravity.y / strength};
    return (detent_vec2){at.x * up.y - at.y * up.x, at.x * up.x + at.y * up.y};
}

// By position and not by speed, since a character that slides back down a steep slope is never still.
static void note_progress(steering *self, int way, double x) {
    const double least = 0.05; // m
    self->stuck++;
    if (way != self->progress.way || (x - self->progress.mark) * way > least) {
        self->progress.way = way;
        self->progress.mark = x;
        self->stuck = 0;
    }
}

// Walks left or right, as the heading has it. Jumps at what is in the way, and turns round if that is no use.
static detent_request walk_ahead(steering *self, detent_client *client, const detent_body *own, bool jump,
                                 bool drop) {
    int way = cos(self->heading) < 0 ? -1 : 1;
    note_progress(self, way, upright_position(client, own).x);
    if (self->stuck >= TURNS_BEFORE_TURNING)
        self->heading += M_PI;
    if (self->jumping > 0)
        self->jumping--;
    else if (detent_character_of(client, own->id)->grounded && (jump || self->stuck >= TURNS_BEFORE_JUMPING))
        self->jumping = FULL_JUMP_TURNS;
    detent_walk_controls controls = {sizeof controls, .speed = way * SPEED, .jump = self->jumping > 0,
                                     .drop = drop};
    return detent_send_walk(client, &controls, NULL);
}

static detent_request walk(steering *self, detent_client *client) {
    const detent_body *own = own_body(client);
    if (!own || !is_character(client, own))
        return detent_send_walk(client, NULL, NULL); // for the server to say what is wrong
    change_heading_about_every(self, 4);
    bool jump = about_every(self, 2), drop = about_every(self, 4);
    return walk_ahead(self, client, own, jump, drop);
}

// The arena workload: full speed ahead, on a new heading about once a second.
static detent_request wander(steering *self, detent_client *client) {
    if (detent_character_of(client, detent_world_of(client)->seat))
        return walk(self, client);
    change_heading_about_every(self, 1);
    return run_ahead(self, client);
}

static const detent_body *find_nearest_mover(const detent_world *world, const detent_body *own, bool seat) {
    const detent_body *nearest = NULL;
    double least = INFINITY; // m²
    for (size_t i = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        double x = body->position.x - own->position.x, y = body->position.y - own->position.y;
        if (body != own && !body->asleep && body->seat == seat && x * x + y * y < least) {
            nearest = body;
            least = x * x + y * y;
        }
    }
    return nearest;
}

static const detent_body *find_target(const detent_world *world, const detent_body *own) {
    const detent_body *player = find_nearest_mover(world, own, true);
    return player ? player : find_nearest_mover(world, own, false);
}

static detent_request walk_after(steering *self, detent_client *client, const detent_body *own,
                                 const detent_body *target) {
    const double near = 1; // m
    detent_vec2 from = upright_position(client, own), to = upright_position(client, target);
    if (fabs(to.x - from.x) > near)
        self->heading = to.x < from.x ? M_PI : 0;
    return walk_ahead(self, client, own, to.y > from.y + near, to.y < from.y - near);
}

static double bearing(const detent_body *from, const detent_body *to) {
    return atan2(to->position.y - from->position.y, to->position.x - from->position.x);
}

// The same, heading for the nearest player that moves, or else any body that does.
static detent_request chase(steering *self, detent_client *client) {
    const detent_body *own = own_body(client);
    const detent_body *target = own ? find_target(detent_world_of(client), own) : NULL;
    if (!target)
        return wander(self, client);
    if (is_character(client, own))
        return walk_after(self, client, own, target);
    self->heading = bearing(own, target);
    return run_ahead(self, client);
}

// The nearest seat in sight that is not of its team.
static const detent_body *find_enemy(const detent_client *client, const detent_body *own) {
    const detent_world *world = detent_world_of(client);
    uint32_t team = detent_team_of(client, own->id);
    const detent_body *nearest = NULL;
    double least = INFINITY; // m
    for (size_t i = 0; i < world->body_count; i++) {
        const detent_body *body = &world->bodies[i];
        if (!body->seat || body == own || (team != 0 && detent_team_of(client, body->id) == team))
            continue;
        double distance = hypot(body->position.x - own->position.x, body->position.y - own->position.y);
        if (distance < least) {
            nearest = body;
            least = distance;
        }
    }
    return nearest;
}

// The shooter workload: it wanders, faces an enemy if it sees one, and taps button 0 four times a second.
static detent_request shoot(steering *self, detent_client *client) {
    detent_buttons buttons = {sizeof buttons, .held = self->reloading == 0};
    self->reloading = (buttons.held ? TURNS_TO_A_SHOT : self->reloading) - 1;
    const detent_body *own = own_body(client);
    if (own && is_character(client, own))
        return detent_send_buttons(client, buttons.held, NULL) ? walk(self, client) : 0;
    const detent_body *enemy = own ? find_enemy(client, own) : NULL;
    change_heading_about_every(self, 1);
    return run_facing(self, client, enemy ? bearing(own, enemy) : self->heading, &buttons);
}

// With pedals, gears and steering, on a new heading every few seconds.
static detent_request drive(steering *self, detent_client *client) {
    detent_controls controls = {0};
    detent_input input = {.drive = &controls};
    const detent_body *car = own_body(client);
    if (!car || !car->vehicle)
        return detent_send_input(client, &input, NULL); // for the server to say what is wrong

    change_heading_about_every(self, 3);
    int way = is_backing_off(self, car) ? -1 : 1; // which is also the gear to start off in
    double speed = way * (car->velocity.x * cos(car->angle) + car->velocity.y * sin(car->angle));
    if (speed < -1)
        controls.brake = 1;
    else
        controls.throttle = fmax(0, 1 - pow(speed / CRUISING_SPEED, 2));
    if (car->vehicle->view == DETENT_VIEW_TOP_DOWN)
        controls.steer = way * fmax(-1, fmin(remainder(self->heading - car->angle, 2 * M_PI), 1));

    detent_shift shift = {.gear = way};
    if (controls.brake == 0 && car->vehicle->target_gear * way <= 0)
        input.shift = &shift;
    return detent_send_input(client, &input, NULL);
}

static const behaviour behaviours[BEHAVIOUR_COUNT] = {
    {"wander", .step = wander},
    {"chase", .step = chase},
    {"drive", .step = drive, .needs = &(const seat_kind){"vehicle", "notAVehicle", is_vehicle}},
    {"walk", .step = walk, .needs = &(const seat_kind){"character", "notACharacter", is_character}},
    {"shoot", .step = shoot},
    {"idle", .step = NULL},
    {"slow", .step = wander, .disruption = DISRUPTION_STOP_READING},
    {"churn", .step = wander, .disruption = DISRUPTION_DISCONNECT},
};

const behaviour behaviour_of_spectators = {.name = "spectate"};

static bool read_weight(const char *text, double *weight, fault *why) {
    int length = (int)strcspn(text, ",");
    char *end;
    *weight = strtod(text, &end);
    return (end == text + length && *weight > 0 && *weight <= MAX_WEIGHT) ||
           fault_invalid(why, "", "a weight must be above zero and at most %d, got \"%.*s\"", MAX_WEIGHT,
                         length, text);
}

static bool read_part(behaviour_mix *self, const char *text, fault *why) {
    size_t length = strcspn(text, "=,");
    for (size_t i = 0; i < BEHAVIOUR_COUNT; i++) {
        if (strncmp(behaviours[i].name, text, length) != 0 || behaviours[i].name[length])
            continue;
        if (self->weights[i] > 0)
            return fault_invalid(why, "", "names %s twice", behaviours[i].name);
        return read_weight(text[length] == '=' ? text + length + 1 : "1", &self->weights[i], why);
    }
    return fault_invalid(why, "",
                         "must be wander, chase, drive, walk, shoot, idle, slow or churn, got \"%.*s\"",
                         (int)length, text);
}

bool behaviour_mix_read(behaviour_mix *self, const char *text, fault *why) {
    *self = (behaviour_mix){0};
    do {
        if (!read_part(self, text, why))
            return false;
        text += strcspn(text, ",");
    } while (*text++);
    return true;
}

// Smooth weighted round robin: each earns its weight, and the one that is owed most pays for all.
const behaviour *behaviour_mix_next(behaviour_mix *self) {
    size_t chosen = 0;
    double total = 0;
    for (size_t i = 0; i < BEHAVIOUR_COUNT; i++) {
        total += self->weights[i];
        self->owed[i] += self->weights[i];
        if (self->owed[i] > self->owed[chosen])
            chosen = i;
    }
    self->owed[chosen] -= total;
    return &behaviours[chosen];
}
