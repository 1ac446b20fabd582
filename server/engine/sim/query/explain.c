#include "explain.h"

#include <stdarg.h>
#include <stdio.h>

void explain_note(explanation *out, pb_cause cause) {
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
    const body *obstacle = body_with_id(world, id);
    if (out->discreet || !obstacle)
        return (body_label){"another body"};
    out->message.obstacle = id;
    const char *name = obstacle->entity.name;
    body_label label;
    if (name[0])
        snprintf(label.text, sizeof label.text, "\"%s\"", name);
    else
        snprintf(label.text, sizeof label.text, "body %u", id);
    return label;
}

bool explain_speed_cap(const sim *world, const body *self, explanation *out) {
    const double nearly = 0.999;
    double top_speed = PHYSICS_MAX_TRANSLATION / world_dt(world),
           top_spin = PHYSICS_MAX_ROTATION / world_dt(world);
    bool moving = vec2_length(self->state->velocity) >= nearly * top_speed;
    if (!moving && fabs(self->state->angular_velocity) < nearly * top_spin)
        return false;
    explain_say(out, PB_CAUSE_SPEED_CAP, "It is at %.0f %s, the most that %u ticks a second allow.",
                moving ? top_speed : top_spin, moving ? "m/s" : "rad/s", sim_settings_of(world)->tick_rate);
    return true;
}

void explain_asleep(explanation *out) {
    explain_say(out, PB_CAUSE_ASLEEP, "It is asleep, until a command or a touch wakes it.");
}

static void explain_motion(sim *world, body *self, explanation *out) {
    if (self->state->stopped) {
        explain_say(out, PB_CAUSE_HELD_BACK,
                    "It has left the world's bounds, and is stopped until it is moved back.");
    } else if (self->type == PHYSICS_STATIC) {
        explain_say(out, PB_CAUSE_STATIC, "It is static, so only a teleport moves it.");
    } else {
        EACH_BEHAVIOUR_LIST (list, world) {
            if (list->type->explain &&
                (self->driver ? list->type == self->driver->type : !list->type->driver_noun))
                list->type->explain(world, self, out);
        }
    }
}

static void explain(sim *world, const command *order) {
    explanation *out =
        arena_alloc(order->no_reply ? events_memory(world) : world_scratch(world), sizeof *out);
    *out = (explanation){.message = PB_EXPLANATION_INIT,
                         .discreet = order->origin.owned && sim_limits_player_view(world)};
    out->message.body = order->body->entity.id;
    out->message.text = out->text;
    out->message.causes = out->causes;
    if (sim_is_paused(world))
        explain_say(out, PB_CAUSE_WORLD_PAUSED, "The world is paused at tick %ju.",
                    (uintmax_t)sim_tick(world));
    explain_motion(world, order->body, out);

    if (order->no_reply) {
        *(pb_explanation *)events_add(world, order->origin, PB_EVENT_KIND_EXPLANATION) = out->message;
    } else {
        order->reply->result_case = PB_REPLY_RESULT_EXPLANATION;
        order->reply->explanation = &out->message;
    }
}

const command_type explain_commands[] = {
    {COMMAND(EXPLAIN), .apply = explain, {SIM_PLAYERS | SIM_SPECTATORS, 5}, .read_only = true},
    {0},
};
