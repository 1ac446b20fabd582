#include "settings.h"

#include "options.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// How a value is written, and what it is kept in.
typedef enum {
    SWITCH,    // bool
    TEXT,      // const char *
    LIST,      // name_list; the flag may be repeated, and the variable has commas
    CHOICE,    // an enum
    COUNT,     // uint32_t
    SECONDS,   // uint32_t, in milliseconds
    MEBIBYTES, // uint64_t, in bytes
} kind;

typedef struct {
    const char *flag, *placeholder, *help;
    kind kind;
    uint32_t offset;
    uint32_t usual, lowest, highest; // of a number; without `usual`, the default is from set_defaults
    uint32_t given;                  // the offset of a bool that says so, or 0
    bool of_files;                   // for a list: a variable that names a file is one item, commas and all
    const char *const *choices;
    bool (*check)(const char *source, const char *text); // for text; says what is wrong
    const char *heading;                                 // of the group that this row starts
} setting;

enum { MAX_WORKERS = 256, MEBIBYTE = 1 << 20, FIRST_OPTION = 256 };

static bool check_origin(const char *source, const char *text) {
    const char *host = strstr(text, "://"), *path = host ? strchr(host + 3, '/') : NULL;
    return (host && host[3] && (!path || !path[1])) || strcmp(text, "*") == 0 || strcmp(text, "null") == 0 ||
           options_refuse("%s must be as in https://game.example or http://localhost:5173, got \"%s\"",
                          source, text);
}

static bool check_filled(const char *source, const char *text) {
    return text[0] || options_refuse("%s must not be empty", source);
}

#define AT(field) .offset = offsetof(settings, field)
#define NUMBER(field, normal, low, high)                                                                     \
    AT(server.field), .usual = (normal), .lowest = (low), .highest = (high)
#define OF_WORLD(field, low, high) NUMBER(world_limits.field, 0, low, high)

static const setting table[] = {
    {"--listen", "HOST:PORT", "where to listen; port 0 picks a free one", TEXT, AT(address)},
    {"--scene", "FILE|NAME", "start a world, named after the file's stem; may be repeated", LIST, AT(scenes)},
    {"--workers", "N", "threads that run worlds; by default, one per processor", COUNT,
     NUMBER(workers, 0, 1, MAX_WORKERS)},
    {"--drain-timeout", "S", "seconds that SIGTERM waits for matches to end", SECONDS,
     NUMBER(drain_timeout_ms, 0, 0, 86400000)},
    {"--log-level", "LEVEL", "debug, info, warning or error", CHOICE, AT(log_level),
     .choices = log_level_names},
    {"--log-format", "FORMAT", "text or json", CHOICE, AT(log_format), .choices = log_format_names},

    {"--data-dir", "DIR", "keep worlds in this folder, and restore them at start", TEXT, AT(server.data_dir),
     .check = check_filled, .heading = "Storage"},
    {"--checkpoint-interval", "S", "seconds between a changing world's checkpoints", SECONDS,
     NUMBER(checkpoint_interval_ms, 5000, 50, 3600000)},
    {"--record", "", "record every world for replay; needs --data-dir", SWITCH, AT(server.record)},
    {"--record-quota", "MIB", "mebibytes that recordings may take", MEBIBYTES,
     NUMBER(record_quota, 1024, 1, UINT32_MAX)},

    {"--secret-file", "FILE", "require tokens, signed with this file's text; may be repeated", LIST,
     AT(secret_paths), .of_files = true, .heading = "Security"},
    {"--audience", "NAME", "require tokens to have this in their \"aud\"", TEXT, AT(server.audience),
     .check = check_filled},
    {"--insecure", "", "with no secret, listen beyond loopback: anyone can control every world", SWITCH,
     AT(insecure)},
    {"--tls-cert", "FILE", "speak only TLS, with this certificate chain", TEXT, AT(server.certificate_path)},
    {"--tls-key", "FILE", "and this key; SIGHUP reads both, and the secrets, again", TEXT,
     AT(server.key_path)},
    {"--allow-origin", "ORIGIN", "let pages from there connect, as in http://localhost:5173", LIST,
     AT(server.origins), .check = check_origin},
    {"--allow-host", "NAME", "with no secret, answer HTTP for this name too", LIST, AT(server.hosts)},

    {"--handshake-timeout", "S", "seconds to say hello", SECONDS,
     NUMBER(handshake_timeout_ms, 5000, 100, 3600000), .heading = "Limits"},
    {"--frame-timeout", "S", "seconds to finish a frame", SECONDS,
     NUMBER(frame_timeout_ms, 30000, 100, 3600000)},
    {"--idle-timeout", "S", "seconds of silence from a client", SECONDS,
     NUMBER(idle_timeout_ms, 15000, 500, 86400000)},
    {"--grace", "S", "seconds that a dropped player's place waits", SECONDS,
     NUMBER(grace_ms, 15000, 0, 86400000)},
    {"--max-connections", "N", "connections", COUNT, NUMBER(max_connections, 65536, 1, 1 << 20)},
    {"--max-connections-per-sub", "N", "for one player or spectator; 0 for no limit", COUNT,
     NUMBER(max_per_subject, 4, 0, 1 << 20)},
    {"--max-connections-per-address", "N", "from a public address, or if given from any; 0 behind a proxy",
     COUNT, NUMBER(max_per_address, 256, 0, 1 << 20),
     .given = offsetof(settings, server.max_per_address_given)},
    {"--max-seat-changes", "N", "times a minute that a player may take another seat", COUNT,
     NUMBER(max_seat_changes, 6, 1, 1000000)},
    {"--max-frame", "N", "bytes in a backend's frame", COUNT,
     NUMBER(max_frame, FRAME_MAX_REQUEST, 1024, FRAME_MAX_LOAD)},
    {"--max-player-frame", "N", "bytes in a hello, or anyone else's frame", COUNT,
     NUMBER(max_player_frame, 8192, 256, 1 << 20)},
    {"--max-rate", "N", "messages a second from a backend", COUNT, NUMBER(max_rate, 1000000, 1, UINT32_MAX)},
    {"--max-player-rate", "N", "messages a second from anyone else", COUNT,
     NUMBER(max_player_rate, 1000, 50, UINT32_MAX)},
    {"--max-queued", "N", "bytes of unread replies and events", COUNT,
     NUMBER(max_queued, 4 << 20, 512 << 10, 1 << 30)},
    {"--max-worlds", "N", "worlds", COUNT, NUMBER(max_worlds, 4096, 1, 100000)},
    {"--max-load", "N", "% of a worker's time, to take another world", COUNT, NUMBER(max_load, 80, 1, 1000)},
    {"--max-step", "N", "ticks in a step request", COUNT, NUMBER(max_step, 1000000, 1, UINT32_MAX)},
    {"--max-bodies", "N", "bodies in a world", COUNT, OF_WORLD(bodies, 1, 100000)},
    {"--max-joints", "N", "joints in a world", COUNT, OF_WORLD(joints, 0, 100000)},
    {"--max-contacts", "N", "contacts in a world", COUNT, OF_WORLD(contacts, 1, 1000000)},
    {"--max-pairs", "N", "pairs of overlapping shapes in a world", COUNT, OF_WORLD(pairs, 1, 1000000000)},
    {"--max-spawns", "N", "spawns in one tick of a running world", COUNT,
     OF_WORLD(spawns_per_tick, 1, 100000)},
    {"--max-scheduled", "N", "scheduled commands in a world", COUNT, OF_WORLD(scheduled, 1, 10000000)},
    {"--max-query-work", "N", "shapes that a query may test", COUNT, OF_WORLD(query_work, 1, 10000000)},
};

#define FIELD(type, self, row) (*(type *)(void *)((char *)(self) + (row)->offset))

static void set_number(settings *self, const setting *row, uint64_t number) {
    if (row->kind == MEBIBYTES)
        FIELD(uint64_t, self, row) = number * MEBIBYTE;
    else
        FIELD(uint32_t, self, row) = (uint32_t)number;
}

static void set_defaults(settings *self) {
    unsigned processors = uv_available_parallelism();
    *self = (settings){.address = "127.0.0.1:7420",
                       .log_level = LOG_LEVEL_INFO,
                       .server.workers = processors < MAX_WORKERS ? processors : MAX_WORKERS,
                       .server.world_limits = sim_default_limits};
    for (const setting *row = table; row < table + COUNT_OF(table); row++) {
        if (row->usual)
            set_number(self, row, row->usual);
    }
}

// `source` is the flag or the variable that the text came from.
static bool set(settings *self, const setting *row, const char *source, const char *text) {
    static const char *const truths[] = {"false", "true", "0", "1", NULL};
    if (row->check && !row->check(source, text))
        return false;
    if (row->given)
        *((bool *)self + row->given) = true;
    uint64_t number = 0;
    bool valid = true;
    switch (row->kind) {
    case TEXT:
        FIELD(const char *, self, row) = text;
        return true;
    case LIST:
        *ARRAY_PUSH(&FIELD(name_list, self, row)) = text;
        return true;
    case SWITCH:
        valid = options_choice(source, text, truths, &number);
        FIELD(bool, self, row) = number % 2;
        return valid;
    case CHOICE:
        valid = options_choice(source, text, row->choices, &number);
        break;
    case SECONDS:
        valid = options_seconds(source, text, row->lowest, row->highest, &number);
        break;
    case COUNT:
    case MEBIBYTES:
        valid = options_whole_number(source, text, row->lowest, row->highest, &number);
        break;
    }
    set_number(self, row, number);
    return valid;
}

// An empty variable counts as absent, since that is what a template leaves of one that has no value.
static bool read_variable(settings *self, const setting *row) {
    char name[64];
    snprintf(name, sizeof name, "DETENT_%s", row->flag + 2);
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
    const char *text = getenv(name);
    if (!text || !text[0])
        return true;
    if (row->kind != LIST || (row->of_files && access(text, F_OK) == 0))
        return set(self, row, name, text);

    char *rest = alloc_string(text);
    *ARRAY_PUSH(&self->copies) = rest;
    for (const char *item; (item = strsep(&rest, ","));) {
        item += strspn(item, " ");
        if (item[0] && !set(self, row, name, item))
            return false;
    }
    return true;
}

bool settings_read(settings *self, int argc, char **argv) {
    struct option known[COUNT_OF(table) + 1] = {0};
    bool given[COUNT_OF(table)] = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        int argument = table[i].kind == SWITCH ? optional_argument : required_argument;
        known[i] = (struct option){table[i].flag + 2, argument, NULL, FIRST_OPTION + (int)i};
    }
    set_defaults(self);

    for (int option; (option = options_next(argc, argv, known)) != -1;) {
        if (option < FIRST_OPTION)
            return false;
        const setting *row = &table[option - FIRST_OPTION];
        given[row - table] = true;
        if (!set(self, row, row->flag, optarg ? optarg : "true"))
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (!given[i] && !read_variable(self, &table[i]))
            return false;
    }
    if (optind < argc && (strcmp(argv[optind], "simulate") == 0 || strcmp(argv[optind], "replay") == 0))
        return options_refuse("%s must come first, and takes only its own options", argv[optind]);
    if (optind < argc)
        return options_refuse("unexpected argument \"%s\"; a scene goes after --scene", argv[optind]);
    return !self->server.record || self->server.data_dir || options_refuse("--record needs --data-dir");
}

void settings_free(settings *self) {
    for (const setting *row = table; row < table + COUNT_OF(table); row++) {
        if (row->kind == LIST)
            free(FIELD(name_list, self, row).items);
    }
    for (size_t i = 0; i < self->copies.count; i++)
        free(self->copies.items[i]);
    free(self->copies.items);
    keyring_free(self->server.keys);
}

static void print_default(settings *usual, const setting *row) {
    if (row->kind == TEXT && FIELD(const char *, usual, row))
        printf(" (%s)", FIELD(const char *, usual, row));
    else if (row->kind == CHOICE)
        printf(" (%s)", row->choices[FIELD(uint32_t, usual, row)]);
    else if (row->kind == COUNT)
        printf(" (%u)", FIELD(uint32_t, usual, row));
    else if (row->kind == SECONDS)
        printf(" (%g)", row->usual / 1000.0);
    else if (row->kind == MEBIBYTES)
        printf(" (%u)", row->usual);
}

void settings_print_help(void) {
    settings usual;
    set_defaults(&usual);
    for (const setting *row = table; row < table + COUNT_OF(table); row++) {
        if (row->heading)
            printf("\n%s:\n\n", row->heading);
        int width = 22 - (int)strlen(row->flag);
        printf("  %s %-*s %s", row->flag, width > 0 ? width : 0, row->placeholder, row->help);
        print_default(&usual, row);
        putchar('\n');
    }
    printf("\n"
           "Each of these has an environment variable, as in DETENT_DATA_DIR for --data-dir; the flag\n"
           "wins. A switch is true or false, and a list has commas: DETENT_SCENE=arena,track.\n");
}
