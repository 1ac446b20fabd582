// What `detent` can do.

#pragma once

#include "job.h"

typedef exit_status verb_runner(job *work);

typedef enum { USE_NONE, USE_OPTIONAL, USE_REQUIRED } parameter_use;

typedef struct {
    const char *name;
    verb_runner *run;
    parameter_use uses[FIRST_COMMON_OPTION];
    bool offline; // It needs no server.
    const char *summary;
    const char *details;  // may be NULL
    const char *examples; // lines of what follows "detent "

    // These may be NULL. Both run before connecting, and what they refuse is bad usage or a bad file.
    bool (*check)(const arguments *args, fault *why);
    script_loader *load;
} verb;

extern const verb verbs[];
extern const size_t verb_count;

verb_runner run_worlds, run_create, run_destroy, run_ping, run_pause, run_resume, run_step; // worlds.c
verb_runner run_state, run_bodies, run_joints, run_pendulums, run_vehicles;                 // inspect.c
verb_runner run_turn, run_move, run_move_to, run_clear;                                     // steer.c
verb_runner run_impulse, run_teleport, run_definition, run_remove, run_remove_joint;        // commands.c
verb_runner run_add_pendulum, run_set_amplitude, run_remove_pendulum, run_explain;
verb_runner run_add_vehicle, run_drive, run_shift, run_automatic, run_reset; // vehicles.c
verb_runner run_players, run_give, run_kick, run_tell;                       // players.c
verb_runner run_save, run_query, run_update, run_events, run_watch, run_top, run_telemetry, run_send,
    run_play, run_token, run_bots;

bool check_create(const arguments *args, fault *why);
bool check_save(const arguments *args, fault *why);
bool check_load(const arguments *args, fault *why);
bool check_teleport(const arguments *args, fault *why);
bool check_query(const arguments *args, fault *why);
bool check_update(const arguments *args, fault *why);
bool check_watch(const arguments *args, fault *why);
bool check_telemetry(const arguments *args, fault *why);
bool check_token(const arguments *args, fault *why);
bool check_bots(const arguments *args, fault *why);
