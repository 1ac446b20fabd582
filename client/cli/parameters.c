#include "parameters.h"

#include <string.h>

#define VALUE(words_, reader, field) .words = (words_), .read = (reader), .offset = offsetof(arguments, field)

const parameter parameters[PARAMETER_COUNT] = {
    [ARG_WORLD] = {VALUE("WORLD", read_text, route.world), "the world's name"},
    [ARG_WORLDS] = {VALUE("WORLD...", read_name, names), "the names of one or more worlds", .repeats = true},
    [ARG_SCENE] = {VALUE("SCENE", read_text, source), "a scene file, or a built-in scene's name"},
    [ARG_FILE] = {VALUE("FILE", read_text, source), "a commands file, or - for standard input"},
    [ARG_DESTINATION] = {VALUE("FILE", read_text, destination),
                         "the file to write, or - for standard output"},
    [ARG_CHECKPOINT] = {VALUE("FILE", read_text, source), "a checkpoint file, or - for standard input"},
    [ARG_NEW_NAME] = {VALUE("WORLD", read_text, route.world),
                      "the world's name (default: the one that it had)"},
    [ARG_DEFINITION] = {VALUE("JSON", read_text, source), "as in a scene: the text, a file of it, or -"},
    [ARG_VEHICLE] = {VALUE("VEHICLE", read_text, source),
                     "a name; or as in a scene: the text, a file of it, or -"},
    [ARG_BODY] = {VALUE("BODY", read_ref, ref), "a body's name or id"},
    [ARG_JOINT] = {VALUE("JOINT", read_ref, ref), "a joint's name or id"},
    [ARG_OTHER] = {VALUE("OTHER", read_ref, other), "the name or id of the body to face"},
    [ARG_ANGLE] = {VALUE("ANGLE", read_angle, angle), "as in 90deg, 90° or 1.57rad; radians without a unit"},
    [ARG_SPIN] = {VALUE("ANGLE", read_angle, angular_velocity), "how far to turn each second, as in 90deg"},
    [ARG_AMPLITUDE] = {VALUE("ANGLE", read_angle, amplitude), "how far to swing to each side, as in 30deg"},
    [ARG_VELOCITY] = {VALUE("VX VY", read_number, velocity), "the velocity, in m/s"},
    [ARG_POSITION] = {VALUE("X Y", read_number, position), "the position, in m"},
    [ARG_POINT] = {VALUE("X Y", read_number, point), "the point to face, in m"},
    [ARG_ANCHOR] = {VALUE("X Y", read_number, point), "the point to hang it from, in m"},
    [ARG_IMPULSE] = {VALUE("X Y", read_number, impulse), "the impulse, in N·s"},
    [ARG_TICKS] = {VALUE("TICKS", read_count, ticks), "how many ticks", "1"},
    [ARG_TARGET] = {VALUE("TARGET", read_target, target), "angular or linear (default: both)"},
    [ARG_GEAR] = {VALUE("GEAR", read_gear, gear), "a number, or reverse (r, -1) or neutral (n, 0)"},
    [ARG_AUTOMATIC] = {VALUE("on|off", read_switch, automatic), "whether the gearbox shifts by itself"},
    [ARG_PLAYER] = {VALUE("PLAYER", read_player, player), "a player's id, from \"players\""},
    [ARG_OWNER] = {VALUE("PLAYER", read_uint64, player), "a player's id, from \"players\", or 0 for nobody"},
    [ARG_REASON] = {VALUE("REASON", read_text, text), "what the player is told"},
    [ARG_TEXT] = {VALUE("TEXT", read_text, text), "up to 1,024 bytes"},

    [OPT_PAUSED] = {"--paused", .help = "start paused"},
    [OPT_COUNT] = {"--count", VALUE("N", read_count, count), "stop after this many snapshots"},
    [OPT_EMPTY_TIMEOUT] = {"--empty-timeout", VALUE("DURATION", read_duration, empty_timeout),
                           "destroy it once it has had no players for this long, in s, m, h or d"},
    [OPT_RECORD] = {"--record", .help = "record for replay; the server needs --data-dir"},
    [OPT_NO_RECORD] = {"--no-record", .help = "do not record, even if the server has --record"},
    [OPT_EVENT_COUNT] = {"--count", VALUE("N", read_count, count), "stop after this many events"},
    [OPT_INTERVAL] = {"--interval", VALUE("S", read_seconds, interval), "seconds between readings", "1"},
    [OPT_READING_COUNT] = {"--count", VALUE("N", read_count, count), "stop after this many readings"},
    [OPT_TOPICS] = {"--topics", VALUE("LIST", read_topics, topics), "the topics, with commas (default: all)"},
    [OPT_CONTACTS] = {"--contacts", .help = "show contacts too"},
    [OPT_MIN_IMPULSE] = {"--min-impulse", VALUE("N", read_delay, min_impulse),
                         "leave out gentler contacts, in N·s"},
    [OPT_RECIPIENT] = {"--player", VALUE("PLAYER", read_player, player),
                       "tell only this player (default: everyone in the world)"},
    [OPT_TO] = {"--to", VALUE("X Y", read_number, point), "cast a ray to this point"},
    [OPT_RADIUS] = {"--radius", VALUE("N", read_limit, radius), "look in a circle of this radius, in m"},
    [OPT_BOX] = {"--box", VALUE("WxH", read_size, area), "look in a rectangle of this size, in m"},
    [OPT_SENSORS] = {"--sensors", .help = "find sensors too"},
    [OPT_QUERY_MASK] = {"--mask", VALUE("BITS", read_count, mask), "find only shapes in these categories"},
    [OPT_IGNORE] = {"--ignore", VALUE("BODY", read_ref, other), "pass over this body"},
    [OPT_MAX_HITS] = {"--max-hits", VALUE("N", read_count, count),
                      "the most to find (default: 1 for a ray, or else 1000)"},
    [OPT_TICK] = {"--tick", VALUE("TICK", read_number, tick),
                  "as things were at this tick, up to 500 ms ago"},
    [OPT_VIEWER] = {"--player", VALUE("PLAYER", read_player, player), "find only what this player sees"},
    [OPT_CSV] = {"--csv", .help = "print a header, then a row for each snapshot"},
    [OPT_SEAT] = {"--seat", VALUE("BODY", read_ref, ref), "the seat to take (default: the first free one)"},
    [OPT_PRESET] = {"--preset", VALUE("PRESET", read_preset, preset),
                    "sedan, reference, kart or truck (default: sedan)"},
    [OPT_VIEW] = {"--view", VALUE("top-down|side", read_view, view),
                  "how the game sees it (default: top-down)"},
    [OPT_THROTTLE] = {"--throttle", VALUE("N", read_number, throttle), "0 to 1", "0"},
    [OPT_BRAKE] = {"--brake", VALUE("N", read_number, brake), "0 to 1", "0"},
    [OPT_HANDBRAKE] = {"--handbrake", VALUE("N", read_number, handbrake), "0 to 1", "0"},
    [OPT_STEER] = {"--steer", VALUE("N", read_number, steer), "-1, full right, to 1, full left", "0"},
    [OPT_IMMEDIATE] = {"--immediate", .help = "skip the shift time"},
    [OPT_ANGLE] = {"--angle", VALUE("ANGLE", read_angle, angle), "the angle, as in 90deg or 1.57rad"},
    [OPT_VELOCITY] = {"--velocity", VALUE("VX VY", read_number, velocity), "the velocity, in m/s"},
    [OPT_ANGULAR_VELOCITY] = {"--angular-velocity", VALUE("ANGLE", read_angle, angular_velocity),
                              "the spin, per second"},
    [OPT_POINT] = {"--point", VALUE("X Y", read_number, point),
                   "where in the world to strike (default: the centre of mass)"},
    [OPT_ANGULAR_IMPULSE] = {"--angular-impulse", VALUE("N", read_number, angular_impulse),
                             "an angular impulse too, in N·m·s"},
    [OPT_MODE] = {"--mode", VALUE("sustained|driven", read_mode, mode), "nothing stops a driven one",
                  "sustained"},
    [OPT_AMPLITUDE] = {"--amplitude", VALUE("ANGLE", read_angle, amplitude),
                       "how far to swing to each side (default: as released)"},
    [OPT_G] = {"--g", VALUE("N", read_limit, g), "its own gravity, in m/s² (default: the world's)"},
    [OPT_DOWN] = {"--down", VALUE("X Y", read_number, down),
                  "the way that it hangs (default: along gravity, or 0 -1)", .is_direction = true},
    [OPT_PHASE] = {"--phase", VALUE("ANGLE", read_angle, phase),
                   "start at this point of a full swing; 360deg is one period"},
    [OPT_FORWARD] = {"--forward", VALUE("X Y", read_number, forward),
                     "the body's axis that does the facing (default: 1 0)", .is_direction = true},
    [OPT_ANGLE_METHOD] = {"--method", VALUE("METHOD", read_angle_method, method), "how to turn", "braking"},
    [OPT_LOOK_AHEAD] = {"--look-ahead", VALUE("S", read_limit, look_ahead),
                        "seconds, for the look-ahead methods (default: one tick)"},
    [OPT_CHANGE] = {"--change", VALUE("ANGLE", read_angular_limit, change),
                    "the most that look-ahead-impulse changes the speed in a tick"},
    [OPT_VELOCITY_METHOD] = {"--method", VALUE("METHOD", read_velocity_method, method),
                             "impulse, set or force", "impulse"},
    [OPT_LOCAL] = {"--local", .help = "along the body's own axes"},
    [OPT_RELATIVE_TO] = {"--relative-to", VALUE("BODY", read_ref, other), "on top of this body's velocity"},
    [OPT_AXES] = {"--axes", VALUE("x|y|both", read_axes, axes), "the components to control", "both"},
    [OPT_MAX_SPEED] = {"--max-speed", VALUE("N", read_limit, max_speed), "a limit, in m/s"},
    [OPT_MAX_ACCELERATION] = {"--max-acceleration", VALUE("N", read_limit, max_acceleration),
                              "a limit, in m/s²"},
    [OPT_MAX_FORCE] = {"--max-force", VALUE("N", read_limit, max_effort), "a limit, in newtons"},
    [OPT_MAX_ANGULAR_SPEED] = {"--max-speed", VALUE("ANGLE", read_angular_limit, max_speed),
                               "a limit, per second"},
    [OPT_MAX_ANGULAR_ACCELERATION] = {"--max-acceleration",
                                      VALUE("ANGLE", read_angular_limit, max_acceleration),
                                      "a limit, per second squared"},
    [OPT_MAX_TORQUE] = {"--max-torque", VALUE("N", read_limit, max_effort), "a limit, in N·m"},
    [OPT_OWN_ANGULAR_SPEED] = {"--max-angular-speed",
                               VALUE("ANGLE", read_angular_limit, limits.max_angular_speed),
                               "a limit, per second"},
    [OPT_OWN_ANGULAR_ACCELERATION] = {"--max-angular-acceleration",
                                      VALUE("ANGLE", read_angular_limit, limits.max_angular_acceleration),
                                      "a limit, per second squared"},
    [OPT_OWN_TORQUE] = {"--max-torque", VALUE("N", read_limit, limits.max_torque), "a limit, in N·m"},
    [OPT_NO_LIMITS] = {"--no-limits", .help = "remove the body's own limits"},
    [OPT_SHAPE] = {"--shape", VALUE("N", read_uint32, shape), "change only this shape, counted from 0"},
    [OPT_CATEGORY] = {"--category", VALUE("BITS", read_uint32, category),
                      "what it is, in the filter (default: 1)"},
    [OPT_MASK] = {"--mask", VALUE("BITS", read_uint32, mask), "what it collides with (default: 65535)"},
    [OPT_GROUP] = {"--group", VALUE("N", read_group, group), "the filter's group (default: 0)"},
    [OPT_FRICTION] = {"--friction", VALUE("N", read_number, friction), "the coefficient of friction"},
    [OPT_RESTITUTION] = {"--restitution", VALUE("N", read_number, restitution), "the bounce, 0 to 1"},
    [OPT_DENSITY] = {"--density", VALUE("N", read_number, density), "the density, in kg/m²"},
    [OPT_GRIP] = {"--grip", VALUE("N", read_number, grip), "multiplies the grip of tyres on it"},
    [OPT_EXPIRE_AFTER] = {"--expire-after", VALUE("TICKS", read_count, expire_after),
                          "let go after this many ticks"},
    [OPT_WAIT] = {"--wait", .help = "return once the target is reached; fail if it is blocked or ends"},
    [OPT_AT_TICK] = {"--at-tick", VALUE("TICK", read_uint64, route.at_tick),
                     "apply it just before the step that produces this tick"},
    [OPT_SECRET_FILE] = {"--secret-file", VALUE("FILE", read_text, secret_file), "the server's secret"},
    [OPT_ROLE] = {"--role", VALUE("ROLE", read_role, role), "backend, player or spectator"},
    [OPT_TOKEN_WORLD] = {"--world", VALUE("WORLD", read_text, route.world),
                         "the one world that a player or a spectator may join"},
    [OPT_SUBJECT] = {"--sub", VALUE("NAME", read_text, subject), "who it is for (default: a random name)"},
    [OPT_TTL] = {"--ttl", VALUE("DURATION", read_duration, ttl), "how long it lasts, in s, m, h or d", "1h"},
    [OPT_SCENE] = {"--scene", VALUE("SCENE", read_text, source), "a scene file or built-in scene", "arena"},
    [OPT_WORLD] = {"--world", VALUE("WORLD", read_text, route.world), "join this world and create none"},
    [OPT_WORLDS] = {"--worlds", VALUE("N", read_count, worlds), "how many worlds to create", "1"},
    [OPT_PLAYERS] = {"--players", VALUE("N", read_uint32, players), "bots with a seat, in each world", "16"},
    [OPT_SPECTATORS] = {"--spectators", VALUE("N", read_uint32, spectators),
                        "bots without one, in each world", "0"},
    [OPT_BEHAVIOUR] = {"--behaviour", VALUE("MIX", read_text, behaviour), "what the players do", "wander"},
    [OPT_SEED] = {"--seed", VALUE("N", read_uint64, seed), "decides the bots' choices", "1"},
    [OPT_RAMP] = {"--ramp", VALUE("S", read_delay, ramp), "spread the joins over this long", "0"},
    [OPT_WARMUP] = {"--warmup", VALUE("S", read_delay, warmup), "how long to play before measuring", "0"},
    [OPT_SECONDS] = {"--seconds", VALUE("S", read_seconds, seconds), "how long to measure", "10"},
    [OPT_AREA] = {"--area", VALUE("WxH", read_size, area), "see only a rectangle of this size, in m"},
    [OPT_CENTER] = {"--center", VALUE("X Y", read_number, center), "fix the area on this point"},
    [OPT_FOLLOW] = {"--follow", VALUE("BODY", read_ref, other), "keep the area on this body"},
    [OPT_SNAPSHOT_RATE] = {"--snapshot-rate", VALUE("HZ", read_count, snapshot_rate),
                           "get fewer snapshots than the world sends"},
    [OPT_BYTE_BUDGET] = {"--byte-budget", VALUE("BYTES", read_count, byte_budget),
                         "get at most this much each second"},
    [OPT_PLAIN] = {"--plain", .help = "get plain snapshots, not compact ones"},
    [OPT_MAX_ERRORS] = {"--max-errors", VALUE("N", read_uint32, max_errors), "fail with more errors", "0"},
    [OPT_MAX_SKIPPED] = {"--max-skipped", VALUE("N", read_uint32, max_skipped),
                         "fail if the server skips more ticks"},
    [OPT_MIN_TICK_HZ] = {"--min-tick-hz", VALUE("HZ", read_limit, min_tick_hz),
                         "fail with fewer ticks a second"},
    [OPT_MAX_LATENESS] = {"--max-lateness", VALUE("MS", read_limit, max_lateness),
                          "fail if the p99 of tick lateness is higher"},
    [OPT_MAX_LATENCY] = {"--max-latency", VALUE("MS", read_limit, max_latency),
                         "fail if the p99 of input latency is higher"},
    [OPT_MAX_GAP] = {"--max-gap", VALUE("MS", read_limit, max_gap),
                     "fail if the p99 of snapshot gaps is higher"},
    [OPT_FIND_CAPACITY] = {"--find-capacity", .help = "add worlds, or players to --world, until ticks slip"},
    [OPT_UP_TO] = {"--up-to", VALUE("N", read_count, up_to), "the most that --find-capacity tries", "1024"},

    [OPT_SERVER] = {"--server", VALUE("HOST:PORT", read_text, server), "the server", DETENT_DEFAULT_ADDRESS,
                    "DETENT_SERVER"},
    [OPT_TOKEN] = {"--token", VALUE("JWT", read_text, token), "for a server that has a secret",
                   .variable = "DETENT_TOKEN"},
    [OPT_TLS] = {"--tls", .help = "connect with TLS, as --server tls://HOST:PORT does",
                 .variable = "DETENT_TLS"},
    [OPT_TLS_CA] = {"--tls-ca", VALUE("FILE", read_text, tls_ca),
                    "connect with TLS, and trust these certificates, not the system's",
                    .variable = "DETENT_TLS_CA"},
    [OPT_TIMEOUT] = {"--timeout", VALUE("S", read_seconds, timeout), "seconds to wait for the server", "10",
                     "DETENT_TIMEOUT"},
    [OPT_JSON] = {"--json", .help = "print JSON, one object a line", .variable = "DETENT_JSON"},
    [OPT_HELP] = {"--help", .help = "print help, for the verb if there is one"},
    [OPT_VERSION] = {"--version", .help = "print the version"},
};

size_t parameter_word_count(const parameter *wanted) {
    return !wanted->words ? 0 : strchr(wanted->words, ' ') ? 2 : 1;
}

static bool check_direction(const detent_vec2 *direction, fault *why) {
    return direction->x != 0 || direction->y != 0 || fault_invalid(why, "", "must not be 0 0");
}

static bool read_words(const parameter *wanted, const char *const words[], void *value, fault *why) {
    for (size_t i = 0; i < parameter_word_count(wanted); i++) {
        if (!wanted->read(words[i], (char *)value + i * offsetof(detent_vec2, y), why))
            return false;
    }
    return !wanted->is_direction || check_direction(value, why);
}

bool parameter_read(const parameter *wanted, const char *const words[], arguments *args, fault *why) {
    return read_words(wanted, words, (char *)args + wanted->offset, why) ||
           fault_within(why, "%s", wanted->option ? wanted->option : wanted->words);
}

bool parameter_read_variable(parameter_id id, arguments *args, fault *why) {
    const parameter *wanted = &parameters[id];
    const char *word = wanted->variable ? getenv(wanted->variable) : NULL;
    if (args->given[id] || !word || !word[0])
        return true;
    args->given[id] = true;
    bool valid = wanted->words ? wanted->read(word, (char *)args + wanted->offset, why)
                               : read_truth(word, &args->given[id], why);
    return valid || fault_within(why, "%s", wanted->variable);
}

detent_target_velocity arguments_target_velocity(const arguments *args) {
    return (detent_target_velocity){.velocity = args->velocity,
                                    .axes = args->axes,
                                    .local = args->given[OPT_LOCAL],
                                    .relative_to = args->other,
                                    .max_speed = args->max_speed,
                                    .max_acceleration = args->max_acceleration,
                                    .max_force = args->max_effort,
                                    .method = args->method,
                                    .expire_after = args->expire_after};
}

detent_interest arguments_interest(const arguments *args) {
    return (detent_interest){.area = {.width = args->area.x,
                                      .height = args->area.y,
                                      .center = IF_GIVEN(args, OPT_CENTER, center),
                                      .follow = args->other},
                             .snapshot_rate = args->snapshot_rate,
                             .byte_budget = args->byte_budget};
}

bool arguments_check_interest(const arguments *args, fault *why) {
    bool fixed = args->given[OPT_CENTER], following = args->given[OPT_FOLLOW];
    if (fixed && following)
        return fault_invalid(why, "", "give --center or --follow, not both");
    return args->given[OPT_AREA] || !(fixed || following) ||
           fault_invalid(why, fixed ? "--center" : "--follow", "needs --area");
}
