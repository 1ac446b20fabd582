// Counts the instructions that a real server spends on a game, from its sockets to its snapshots.
//
// The worlds are paused, and the game goes in beats: each player sends an input, and then a backend steps
// each world up to its next snapshot. So it takes the same course on any machine, and with any commit's
// server.

#pragma once

#include "buffer.h"

// JSON is as in pattern.h.
typedef struct {
    const char *scene; // the text of a scene file
    int worlds;
    int players, spectators; // in each world
    int size;                // for write_commands

    // These write the members of an input, and the commands of a backend's batch. Either may be NULL.
    void (*write_input)(buffer *json, int player, int beat);
    void (*write_commands)(buffer *json, int size, int beat);
} counted_game;

typedef struct {
    double setting_up; // the whole life of a server that makes the worlds, lets the clients join, and stops
    double playing;    // what the beats add to that, for each second that they last
} instruction_counts;

// Both are NaN if that server refuses the scene.
instruction_counts counted_game_play(const counted_game *game, const char *server, int beats);

// Returns the text of a scene that is built into this commit. Free it.
char *counted_game_scene(const char *name);

// An input as the bots' `wander` gives them: a new heading each second.
void counted_game_wander(buffer *json, int player, int beat);
