#include "tunables.h"

#include <stdio.h>

typedef enum { COUNT, SECONDS } unit; // Seconds are kept as milliseconds.

#define AT(field) offsetof(server_options, field)
#define OF_WORLD(field) offsetof(server_options, world_limits.field), 0

static const struct {
    const char *flag;
    unit unit;
    uint32_t offset;
    uint32_t usual, lowest, highest; // A world's limits have their usual values from the simulation.
    const char *help;
} tunables[] = {
    {"--handshake-timeout", SECONDS, AT(handshake_timeout_ms), 5000, 100, 3600000, "to say hello"},
    {"--frame-timeout", SECONDS, AT(frame_timeout_ms), 30000, 100, 3600000, "to finish a frame"},
    {"--idle-timeout", SECONDS, AT(idle_timeout_ms), 15000, 500, 86400000, "of silence from a client"},
    {"--grace", SECONDS, AT(grace_ms), 15000, 0, 86400000, "that a dropped player's place waits"},
    {"--max-connections", COUNT, AT(max_connections), 65536, 1, 1 << 20, "connections"},
    {"--max-frame", COUNT, AT(max_frame), FRAME_MAX_REQUEST, 1024, 64 << 20, "bytes in a backend's frame"},
    {"--max-player-frame", COUNT, AT(max_player_frame), 8192, 256, 1 << 20,
     "bytes in a hello, or anyone else's frame"},
    {"--max-rate", COUNT, AT(max_rate), 1000000, 1, UINT32_MAX, "messages a second from a backend"},
    {"--max-player-rate", COUNT, AT(max_player_rate), 1000, 50, UINT32_MAX,
     "messages a second from anyone else"},
    {"--max-queued", COUNT, AT(max_queued), 4 << 20, 512 << 10, 1 << 30,
     "bytes of unread replies and events"},
    {"--max-worlds", COUNT, AT(max_worlds), 4096, 1, 100000, "worlds"},
    {"--max-load", COUNT, AT(max_load), 80, 1, 1000, "% of a worker's time, to take another world"},
    {"--max-step", COUNT, AT(max_step), 1000000, 1, UINT32_MAX, "ticks in a step request"},
    {"--max-bodies", COUNT, OF_WORLD(bodies), 1, 100000, "bodies in a world"},
    {"--max-joints", COUNT, OF_WORLD(joints), 0, 100000, "joints in a world"},
    {"--max-contacts", COUNT, OF_WORLD(contacts), 1, 1000000, "contacts in a world"},
    {"--max-spawns", COUNT, OF_WORLD(spawns_per_tick), 1, 100000, "spawns in one tick of a running world"},
    {"--max-scheduled", COUNT, OF_WORLD(scheduled), 1, 10000000, "scheduled commands in a world"},
    {"--max-query-work", COUNT, OF_WORLD(query_work), 1, 10000000, "shapes that a query may test"},
};

_Static_assert(COUNT_OF(tunables) == TUNABLES_COUNT, "the header has the count");

static uint32_t *field(server_options *options, size_t index) {
    return (uint32_t *)(void *)((char *)options + tunables[index].offset);
}

void tunables_set_defaults(server_options *options) {
    for (size_t i = 0; i < TUNABLES_COUNT; i++)
        *field(options, i) = tunables[i].usual;
    options->world_limits = sim_default_limits;
}

void tunables_list_options(struct option known[TUNABLES_COUNT]) {
    for (int i = 0; i < TUNABLES_COUNT; i++)
        known[i] = (struct option){tunables[i].flag + 2, required_argument, NULL, TUNABLES_FIRST_OPTION + i};
}

bool tunables_read(int option, server_options *options) {
    size_t i = (size_t)(option - TUNABLES_FIRST_OPTION);
    uint64_t value = 0;
    bool valid = (tunables[i].unit == SECONDS ? options_seconds : options_whole_number)(
        tunables[i].flag, tunables[i].lowest, tunables[i].highest, &value);
    *field(options, i) = (uint32_t)value;
    return valid;
}

void tunables_print_help(void) {
    server_options usual;
    tunables_set_defaults(&usual);
    for (size_t i = 0; i < TUNABLES_COUNT; i++) {
        bool timed = tunables[i].unit == SECONDS;
        char form[32];
        snprintf(form, sizeof form, "%s %s", tunables[i].flag, timed ? "S" : "N");
        printf("  %-23s %s%s (%u)\n", form, timed ? "seconds " : "", tunables[i].help,
               *field(&usual, i) / (timed ? 1000 : 1));
    }
}
