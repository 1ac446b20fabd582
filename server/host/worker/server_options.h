// How a server is set up. detentd/settings.c gives the flags and the defaults.

#pragma once

#include "alloc.h"
#include "endpoint.h"
#include "sim.h"

typedef ARRAY(const char *) name_list;

typedef struct {
    endpoint address;
    name_list origins, hosts; // that HTTP may come from, and be for, beyond the server's own
    unsigned workers;
    buffer secret;                           // empty for none
    const char *certificate_path, *key_path; // null for no TLS
    const char *data_dir;                    // null to keep worlds in memory only
    uint32_t checkpoint_interval_ms;
    bool record;               // every world that has no setting of its own
    uint64_t record_quota;     // bytes
    uint32_t drain_timeout_ms; // how long SIGTERM waits for matches to end
    uint32_t handshake_timeout_ms, frame_timeout_ms, idle_timeout_ms, grace_ms;
    uint32_t max_connections, max_worlds, max_step;
    uint32_t max_frame, max_player_frame, max_queued; // bytes
    uint32_t max_rate, max_player_rate;               // messages a second
    uint32_t max_load;                                // % of a worker's time
    sim_limits world_limits;
} server_options;
