#include "permissions.h"

#include "alloc.h"
#include "message.h"

#include <string.h>

enum {
    ANYONE = SIM_PLAYERS | SIM_SPECTATORS,
    FROM_OUTSIDE = 1 << 8, // A player may send it before it has joined.
};

// A backend may do everything, and what is not listed is for backends alone. A command has its permission
// in its own row, in the engine.
static const sim_permission rules[] = {
    [PB_CLIENT_MESSAGE_REQUEST_HELLO] = {ANYONE | FROM_OUTSIDE, 1},
    [PB_CLIENT_MESSAGE_REQUEST_HEARTBEAT] = {ANYONE | FROM_OUTSIDE, 1},
    [PB_CLIENT_MESSAGE_REQUEST_PING] = {ANYONE | FROM_OUTSIDE, 1},
    [PB_CLIENT_MESSAGE_REQUEST_LIST_WORLDS] = {ANYONE | FROM_OUTSIDE, 10},
    [PB_CLIENT_MESSAGE_REQUEST_JOIN] = {ANYONE | FROM_OUTSIDE, 250},
    [PB_CLIENT_MESSAGE_REQUEST_LEAVE] = {ANYONE | FROM_OUTSIDE, 1},
    [PB_CLIENT_MESSAGE_REQUEST_SET_INTEREST] = {ANYONE, 5},
    [PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE] = {ANYONE, 10},
    [PB_CLIENT_MESSAGE_REQUEST_UNSUBSCRIBE] = {ANYONE, 10},
    [PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE_TELEMETRY] = {ANYONE, 10},
    [PB_CLIENT_MESSAGE_REQUEST_QUERY] = {ANYONE, 5},
    [PB_CLIENT_MESSAGE_REQUEST_GET_TARGETS] = {SIM_SPECTATORS, 20},
    [PB_CLIENT_MESSAGE_REQUEST_TELL_BACKEND] = {SIM_PLAYERS, 5},
};

static sim_permission rule_for(const pb_client_message *message) {
    const sim_permission *command = sim_command_permission(message);
    if (command)
        return *command;
    return message->request_case < COUNT_OF(rules) ? rules[message->request_case] : (sim_permission){0};
}

static bool check_join(pb_role role, const pb_join *join, fault *why) {
    const char *field = auth_playing_field(join);
    return role == PB_ROLE_PLAYER || !field || fault_deny(why, field, "a spectator may not play");
}

static bool check_fields(pb_role role, const pb_client_message *message, fault *why) {
    switch (message->request_case) {
    case PB_CLIENT_MESSAGE_REQUEST_JOIN:
        return check_join(role, message->join, why);
    case PB_CLIENT_MESSAGE_REQUEST_QUERY:
        return (!PB_HAS(message->query, tick) || fault_deny(why, "tick", "is for backends")) &&
               (message->query->player == 0 || fault_deny(why, "player", "is for backends"));
    case PB_CLIENT_MESSAGE_REQUEST_SUBSCRIBE:
        for (size_t i = 0; i < message->subscribe->n_topics; i++) {
            pb_topic topic = message->subscribe->topics[i];
            if (topic == PB_TOPIC_PLAYERS || topic == PB_TOPIC_MESSAGES)
                return fault_deny(why, "topics", "players and messages are for backends");
        }
        return true;
    default:
        return true;
    }
}

static bool check_request(pb_role role, bool joined, const pb_client_message *message, fault *why) {
    sim_permission rule = rule_for(message);
    if (!(rule.roles & 1U << role))
        return fault_deny(why, "", "a %s may not do this", auth_role_name(role));
    if (role == PB_ROLE_PLAYER && !joined && !(rule.roles & FROM_OUTSIDE))
        return fault_deny(why, "", "a player may do this only once it has joined its world");
    return check_fields(role, message, why);
}

bool permissions_check(const identity *who, bool joined, const pb_client_message *message, fault *why) {
    if (who->role == PB_ROLE_BACKEND)
        return true;
    if (message->world[0] && strcmp(message->world, who->world) != 0)
        return fault_deny(why, "world", "this %s's token is for world \"%s\"", auth_role_name(who->role),
                          who->world);
    if (!check_request(who->role, joined, message, why))
        return message_blame_request(message, why);
    return who->role == PB_ROLE_PLAYER || message->at_tick == 0 ||
           fault_deny(why, "atTick", "a spectator may not schedule anything");
}

unsigned permissions_cost(const identity *who, const pb_client_message *message) {
    unsigned cost = who->role == PB_ROLE_BACKEND ? 0 : rule_for(message).cost;
    return cost ? cost : 1;
}
