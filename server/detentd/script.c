#include "script.h"

#include "message.h"
#include "rules.h"
#include "sim_players.h"
#include "sorted.h"

#include <stdio.h>

static bool complain(script *self, size_t start, const fault *why) {
    fprintf(stderr, "detentd: %s\n", document_describe(&self->file, start, why).text);
    self->failed = true;
    return false;
}

static int compare_lines(const void *left, const void *right) {
    const script_line *a = left, *b = right;
    return a->tick != b->tick ? ORDER_OF(a->tick, b->tick) : ORDER_OF(a->start, b->start);
}

static bool is_subscription(const pb_client_message *message) {
    return message->request_case == PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE ||
           message->request_case == PB_CLIENT_MESSAGE_REQUEST_UNSUBSCRIBE;
}

// Only contacts have to be asked for. Every other event is printed in any case.
static double least_impulse(const pb_client_message *message) {
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_UNSUBSCRIBE)
        return INFINITY;
    const pb_subscribe *request = message->subscribe;
    bool wanted = request->n_topics == 0;
    for (size_t i = 0; i < request->n_topics; i++)
        wanted |= request->topics[i] == PB_TOPIC_CONTACTS;
    return wanted ? request->min_impulse : INFINITY;
}

// These stand in for the players and the backend of a world that has rules.
static bool is_for_rules(const pb_client_message *message) {
    pb_request_kind kind = message->request_case;
    return kind == PB_CLIENT_MESSAGE_REQUEST_JOIN || kind == PB_CLIENT_MESSAGE_REQUEST_LEAVE ||
           kind == PB_CLIENT_MESSAGE_REQUEST_TELL_BACKEND || kind == PB_CLIENT_MESSAGE_REQUEST_TELL_RULES;
}

static bool tell_rules(sim *world, pb_message *told) {
    return rules_tell(world, PB_NEW(event, .tick = sim_tick(world) + 1, .kind_case = PB_EVENT_KIND_MESSAGE,
                                    .message = told));
}

// A player's request is from the one that joined last and has not left.
static bool stand_in(script *self, sim *world, const pb_client_message *message, fault *why) {
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_TELL_RULES)
        return tell_rules(world, PB_NEW(message, .data = message->tell_rules->data));
    uint32_t seat;
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_JOIN)
        return sim_choose_seat(world, message->join, &seat, why) &&
               sim_join(world, ++self->players, PB_ROLE_PLAYER, "", seat);
    if (sim_player_count(world) == 0)
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "is for a player, and none has joined");
    const sim_player *newest = sim_player_at(world, sim_player_count(world) - 1);
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_LEAVE) {
        sim_leave(world, newest, PB_LEAVE_REASON_LEFT);
        return true;
    }
    const pb_tell_backend *tell = message->tell_backend;
    return tell_rules(
        world, PB_NEW(message, .player = newest->id, .data = tell->data, .seen_tick = tell->seen_tick));
}

static bool check(sim *world, pb_client_message *message, fault *why) {
    if (!message_sanitize(&message->base, why))
        return false;
    if (sim_is_command(message))
        return sim_check(world, message, why);
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_NOT_SET)
        return fault_invalid(why, "", "the line holds no command");
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_STEP || is_subscription(message) ||
        (is_for_rules(message) && rules_exist(world)))
        return true;
    fault_invalid(why, "", "is a request for a server, not a command for a world");
    return message_blame_request(message, why);
}

bool script_open(script *self, const char *path, sim *world) {
    fault why;
    if (!document_open(&self->file, path, &why))
        return complain(self, 0, &why);

    uint64_t earliest = 1; // Live, the commands after a `step` wait for it.
    for (uint32_t number = 1; !document_at_end(&self->file); number++) {
        pb_client_message *message =
            document_read_next(&self->file, &pb_client_message_descriptor, &self->memory, &why);
        if (!message || !check(world, message, &why))
            return complain(self, self->file.start, &why);
        message->seq = message->seq ? message->seq : number;
        uint64_t tick = message->at_tick > earliest ? message->at_tick : earliest;
        if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_STEP)
            earliest += PB_GET(message->step, ticks, 1);
        else
            *ARRAY_PUSH(&self->lines) = (script_line){message, tick, self->file.start};
    }
    ARRAY_SORT(&self->lines, compare_lines);
    return true;
}

void script_close(script *self) {
    document_close(&self->file);
    arena_free(&self->memory);
    free(self->lines.items);
}

void script_play(script *self, sim *world) {
    for (; self->next < self->lines.count && self->lines.items[self->next].tick <= sim_tick(world) + 1;
         self->next++) {
        const script_line *line = &self->lines.items[self->next];
        fault why;
        if (is_subscription(line->message))
            sim_report_contacts(world, least_impulse(line->message));
        else if (is_for_rules(line->message) ? !stand_in(self, world, line->message, &why) &&
                                                   !message_blame_request(line->message, &why)
                                             : !sim_apply_with_no_reply(world, line->message, 0, &why))
            complain(self, line->start, &why);
    }
}
