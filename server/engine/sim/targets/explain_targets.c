// Explains a body that the impulse controllers steer, or could.

#include "steering.h"

#include <stdio.h>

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

bool targets_explain_ended(const body *self, explanation *out) {
    bool angular = explain_ended(&steering_of(self)->angular.base, "angular", out);
    return explain_ended(&steering_of(self)->linear.base, "linear", out) || angular;
}

// A target as a sentence has it.
typedef struct {
    const target *goal;
    bool turning;
    const char *noun, *unit; // as in "angle" and "°"
    double scale;            // from the target's units to those
    target_error now;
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
        physics_body_obstruction(world_physics(world), self->handle,
                                 it.turning ? vec2_of(0, 0) : goal->intent, it.turning ? goal->intent.x : 0);
    bool strained = (it.turning ? found.torque : found.force) >= 0.999 * goal->limits.effort;
    bool plan_untried = goal->routine && behaviours_of(world)->rolled_back; // It is the failed step's.
    bool fell_short = !plan_untried && steer_fell_short(goal, &it.now);

    if (goal->at_stop || (fell_short && found.at_joint_limit && !found.obstacle)) {
        explain_say(out, PB_CAUSE_JOINT_LIMIT, "It is at a joint's limit, %s.", gap);
    } else if (found.obstacle && strained) {
        explain_say(out, PB_CAUSE_EFFORT_LIMIT, "It is at its %s against %s, %s.", limit,
                    explain_obstacle(world, out, found.obstacle).text, gap);
        explain_note(out, PB_CAUSE_OBSTACLE);
    } else if (found.obstacle && fell_short) {
        explain_say(out, PB_CAUSE_OBSTACLE, "It is pressed against %s, %s.",
                    explain_obstacle(world, out, found.obstacle).text, gap);
    } else if (strained) {
        explain_say(out, PB_CAUSE_EFFORT_LIMIT, "It is %s, and at its %s%s.", gap, limit,
                    fell_short ? ", most of which goes against its weight, load or damping" : "");
    } else if (fell_short && steering_of(self)->linear.held) {
        explain_say(out, PB_CAUSE_HELD_BACK, "Its joints or its load hold it %s.", gap);
    } else {
        explain_say(out, PB_CAUSE_UNDER_WAY, "It is on its way, %s.", gap);
    }
}

void targets_explain(sim *world, body *self, explanation *out) {
    const angular_target *turn = &steering_of(self)->angular;
    const linear_target *move = &steering_of(self)->linear;
    if (turn->base.active) {
        bool spin = turn->aim == AIM_SPIN;
        explain_target(world, self,
                       (subject){&turn->base, true, spin ? "spin" : "angle", spin ? "°/s" : "°", 1 / DEGREE,
                                 angular_error(world, self, turn)},
                       out);
    }
    if (move->base.active) {
        bool place = move->is_position;
        explain_target(world, self,
                       (subject){&move->base, false, place ? "position" : "velocity", place ? " m" : " m/s",
                                 1, linear_error(world, self, move)},
                       out);
    }
    if (!targets_explain_ended(self, out) && !turn->base.active && !move->base.active)
        explain_say(out, PB_CAUSE_NO_TARGET, "It has no target.");
    if (!explain_speed_cap(world, self, out) && !self->state->awake)
        explain_asleep(out);
}
