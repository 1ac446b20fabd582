#include "behaviour.h"

#include "splitmix.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WEIGHT = 1000000 };

double steering_random(steering *self, double least, double most) {
    return splitmix_uniform(&self->random, least, most);
}

steering steering_start(uint64_t seed, uint64_t bot_number) {
    return (steering){.random = splitmix_bits(&seed) + bot_number, .number = bot_number};
}

void steering_free(steering *self) {
    script_destroy(self->script);
    self->script = NULL;
}

bool steering_join(steering *self, const behaviour *kind, const arguments *args, detent_client *client,
                   fault *why) {
    if (kind->plays == PLAYS_NOTHING)
        return true;
    if (!self->script) {
        script_source source = kind->plays == PLAYS_USERS_SCRIPT && args->script_text
                                   ? (script_source){args->script, args->script_text}
                                   : script_builtin("behaviours");
        self->script =
            script_create(source, (script_identity){args->seed, self->number + 1, kind->name}, why);
    }
    return self->script && script_start(self->script, client, why);
}

static bool is_vehicle(const detent_client *client, const detent_body *seat) {
    (void)client;
    return seat->vehicle;
}

static bool is_character(const detent_client *client, const detent_body *seat) {
    return detent_character_of(client, seat->id);
}

static const behaviour behaviours[BEHAVIOUR_COUNT] = {
    {"wander", .plays = PLAYS_BUILTIN},
    {"chase", .plays = PLAYS_BUILTIN},
    {"drive", .plays = PLAYS_BUILTIN, .needs = &(const seat_kind){"vehicle", "notAVehicle", is_vehicle}},
    {"walk", .plays = PLAYS_BUILTIN, .needs = &(const seat_kind){"character", "notACharacter", is_character}},
    {"shoot", .plays = PLAYS_BUILTIN},
    {"idle", .plays = PLAYS_NOTHING},
    {"slow", .plays = PLAYS_USERS_SCRIPT, .disruption = DISRUPTION_STOP_READING},
    {"churn", .plays = PLAYS_USERS_SCRIPT, .disruption = DISRUPTION_DISCONNECT},
    {"script", .plays = PLAYS_USERS_SCRIPT},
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

static bool check_use_of_script(const arguments *args, fault *why) {
    behaviour_mix mix;
    if (!behaviour_mix_read(&mix, args->behaviour, why))
        return fault_within(why, "--behaviour");
    bool used = false;
    for (size_t i = 0; i < BEHAVIOUR_COUNT; i++) {
        if (mix.weights[i] == 0 || behaviours[i].plays != PLAYS_USERS_SCRIPT)
            continue;
        if (!args->given.script && behaviours[i].disruption == DISRUPTION_NONE)
            return fault_invalid(why, "--behaviour", "script needs --script");
        used = true;
    }
    return used || !args->given.script ||
           fault_invalid(why, "--behaviour", "must have script, slow or churn, or no bot would run --script");
}

bool behaviour_prepare(arguments *args, arena *memory, fault *why) {
    if (!args->given.behaviour && args->given.script)
        args->behaviour = "script";
    else if (!args->given.behaviour && strcmp(args->source, "shooter") == 0)
        args->behaviour = "shoot";
    if (!check_use_of_script(args, why))
        return false;
    if (!args->given.script)
        return true;
    script_source source;
    if (!script_read(&source, args->script, memory, why))
        return false;
    args->script = source.file;
    args->script_text = source.text;
    return true;
}
