// Explains a body that is not a vehicle, and answers the request.

#include "world.h"

#include "checks.h"
#include "steer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Adds a cause without a sentence of its own.
static void explain_note(explanation *out, pb_cause cause) {
    for (size_t i = 0; i < out->message.n_causes; i++) {
        if (out->causes[i] == cause)
            return;
    }
    if (out->message.n_causes < COUNT_OF(out->causes))
        out->causes[out->message.n_causes++] = cause;
}

void explain_say(explanation *out, pb_cause cause, const char *format, ...) {
    size_t length = strlen(out->text);
    if (length > 0 && length + 1 < sizeof out->text)
        out->text[length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text + length, sizeof out->text - length, format, arguments);
    va_end(arguments);
    explain_note(out, cause);
}

body_label explain_obstacle(const sim *world, explanation *out, uint32_t id) {
    if (out->discreet)
        return (body_label){"another body"};
    out->message.obstacle = id;
    const char *name = body_with_id(world, id)->entity.name;
    body_label label;
    if (name[0])
        snprintf(label.text, sizeof label.text, "\"%s\"", name);
    else
        snprintf(label.text, sizeof label.text, "body %u", id);
    return label;
}

bool explain_speed_cap(const sim *world, const body *self, explanation *out) {
    const double nearly = 0.999;
    double top_speed = PHYSICS_MAX_TRANSLATION / world->dt, top_spin = PHYSICS_MAX_ROTATION / world->dt;
    bool moving = vec2_length(self->state->velocity) >= nearly * top_speed;
    if (!moving && fabs(self->state->angular_velocity) < nearly * top_spin)
        return false;
    explain_say(out, PB_CAUSE_SPEED_CAP, "It is at %.0f %s, the most that %u ticks a second allow.",
                moving ? top_speed : top_spin, moving ? "m/s" : "rad/s", world->settings.tick_rate);
    return true;
}

void explain_asleep(explanation *out) {
    explain_say(out, PB_CAUSE_ASLEEP, "It is asleep, until a command or a touch wakes it.");
}

static bool explain_ended(const target *goal, const char *kind, explanation *out) {
    uintmax_t tick = goal->ended_at;
    if (!goal->active && goal->ended_by == PB_END_REASON_EXPIRED)
        explain_say(out, PB_CAUSE_TARGET_EXPIRED, "Its %s target expired at tick %ju.", kind, tick);
    else if (!goal->active && goal->ended_by == PB_END_REASON_REFERENCE_DESTROYED)
        explain_say(out, PB_CAUSE_REFERENCE_DESTROYED,
                    "Its %s target ended at tick %ju, when the body that it followed was destroyed.", kind,
                    tick);
    else
        return false;
    return true;
}

bool explain_ended_targets(const body *self, explanation *out) {
    bool angular = explain_ended(&self->angular.base, "angular", out);
    return explain_ended(&self->linear.base, "linear", out) || angular;
}

// A target as a sentence has it.
typedef struct {
    const target *goal;
    bool turning;
    const char *noun, *unit; // as in "angle" and "°"
    double scale;            // from the target's units to those
    standing now;
} subject;

static void explain_target(sim *world, const body *self, subject it, explanation *out) {
    const target *goal = it.goal;
    if (!goal->planned) {
        explain_say(out, PB_CAUSE_UNDER_WAY, "It will start for its target %s on the next tick.", it.noun);
        return;
    }
    if (it.now.remaining <= it.now.tolerance) {
        explain_say(out, PB_CAUSE_ON_TARGET, "It is at its target %s.", it.noun);
        return;
    }

    char gap[64], limit[64];
    snprintf(gap, sizeof gap, "%.3g%s from its target %s", it.now.remaining * it.scale, it.unit, it.noun);
    snprintf(limit, sizeof limit, it.turning ? "torque limit of %.4g N·m" : "force limit of %.4g N",
             goal->limits.effort);
    physics_obstruction found =
        physics_body_obstruction(world->physics, self->handle, it.turning ? vec2_of(0, 0) : goal->intent,
                                 it.turning ? goal->intent.x : 0);
    bool strained = (it.turning ? found.torque : found.force) >= 0.999 * goal->limits.effort;
    bool thwarted = steer_is_thwarted(goal, &it.now);

    if (goal->at_stop || (thwarted && found.at_joint_limit && !found.obstacle)) {
        explain_say(out, PB_CAUSE_JOINT_LIMIT, "It is at a joint's limit, %s.", gap);
    } else if (found.obstacle && strained) {
        explain_say(out, PB_CAUSE_EFFORT_LIMIT, "It is at its %s against %s, %s.", limit,
                    explain_obstacle(world, out, found.obstacle).text, gap);
        explain_note(out, PB_CAUSE_OBSTACLE);
    } else if (found.obstacle && thwarted) {
        explain_say(out, PB_CAUSE_OBSTACLE, "It is pressed against %s, %s.",
                    explain_obstacle(world, out, found.obstacle).text, gap);
    } else if (strained) {
        explain_say(out, PB_CAUSE_EFFORT_LIMIT, "It is %s, and at its %s%s.", gap, limit,
                    thwarted ? ", most of which goes against its weight, load or damping" : "");
    } else if (thwarted && self->held) {
        explain_say(out, PB_CAUSE_HELD_BACK, "Its joints or its load hold it %s.", gap);
    } else {
        explain_say(out, PB_CAUSE_UNDER_WAY, "It is on its way, %s.", gap);
    }
}

static void explain_targets(sim *world, const body *self, explanation *out) {
    if (self->angular.base.active) {
        bool spin = self->angular.aim == AIM_SPIN;
        explain_target(world, self,
                       (subject){&self->angular.base, true, spin ? "spin" : "angle", spin ? "°/s" : "°",
                                 1 / DEGREE, angular_standing(self, world->dt)},
                       out);
    }
    if (self->linear.base.active) {
        bool place = self->linear.is_position;
        explain_target(world, self,
                       (subject){&self->linear.base, false, place ? "position" : "velocity",
                                 place ? " m" : " m/s", 1, linear_standing(world, self)},
                       out);
    }
}

static void explain_body(sim *world, const body *self, explanation *out) {
    if (self->type == PHYSICS_STATIC) {
        explain_say(out, PB_CAUSE_STATIC, "It is static, so only a teleport moves it.");
        return;
    }
    if (self->pendulum) {
        bool driven = self->pendulum->mode == PB_PENDULUM_MODE_DRIVEN;
        explain_say(out, PB_CAUSE_PENDULUM, "It is the bob of a %s pendulum with an amplitude of %.3g°.",
                    driven ? "driven" : "sustained", self->pendulum->clock.amplitude / DEGREE);
        uint32_t obstacle = physics_body_obstruction(world->physics, self->handle, vec2_of(0, 0),
                                                     -self->pendulum->ideal.angle)
                                .obstacle;
        if (obstacle)
            explain_say(out, PB_CAUSE_OBSTACLE, "It has %s in its way.",
                        explain_obstacle(world, out, obstacle).text);
        return;
    }

    explain_targets(world, self, out);
    bool ended = explain_ended_targets(self, out);
    if (!ended && !self->angular.base.active && !self->linear.base.active)
        explain_say(out, PB_CAUSE_NO_TARGET, "It has no target.");
    if (!explain_speed_cap(world, self, out) && !self->state->awake)
        explain_asleep(out);
}

static pb_explanation *finish(explanation *out, const body *self) {
    out->message.body = self->entity.id;
    out->message.text = out->text;
    out->message.causes = out->causes;
    return &out->message;
}

bool explain_handle(sim *world, const command *order, fault *why) {
    const pb_explain *request = order->request;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    const body *self = command_body(world, order, request->body, why);
    if (!self)
        return false;

    explanation *out = &world->explanation;
    *out = (explanation){.message = PB_EXPLANATION_INIT,
                         .discreet = order->origin.owned && players_are_blinkered(world)};
    if (world->paused)
        explain_say(out, PB_CAUSE_WORLD_PAUSED, "The world is paused at tick %ju.", (uintmax_t)world->tick);
    if (self->state->stopped)
        explain_say(out, PB_CAUSE_HELD_BACK,
                    "It has left the world's bounds, and is stopped until it is moved back.");
    else if (self->car)
        explain_vehicle(world, self, out);
    else
        explain_body(world, self, out);

    if (order->unheard) {
        out = events_keep(world, out, sizeof *out);
        *(pb_explanation *)events_add(world, order->origin, PB_EVENT_KIND_EXPLANATION) = *finish(out, self);
    } else {
        order->reply->result_case = PB_REPLY_RESULT_EXPLANATION;
        order->reply->explanation = finish(out, self);
    }
    return true;
}
