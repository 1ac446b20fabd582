// The instructions that a second of each built-in game takes, outside the kernel. They show a change that is
// too small to time, but not one in cache misses or system calls.

#include "alloc.h"
#include "benchmarks.h"
#include "counted_game.h"
#include "report.h"
#include "settings.h"
#include "trial.h"

#include <math.h>

enum { BEATS = 6 * INPUT_RATE };

// Four taps a second.
static void shoot(buffer *json, int player, int beat) {
    counted_game_wander(json, player, beat);
    buffer_print(json, ", 'buttons': %d", (beat + player) % (INPUT_RATE / 4) == 0);
}

static void walk(buffer *json, int player, int beat) {
    buffer_print(json, "'walk': {'speed': %d, 'jump': %s}", (beat + 10 * player) / 60 % 2 ? -6 : 6,
                 (beat + 3 * player) % 30 < 5 ? "true" : "false");
}

static void drive(buffer *json, int player, int beat) {
    buffer_print(json, "'drive': {'throttle': 0.5, 'steer': %f}", 0.3 * sin(player + beat / 10.0));
}

static series count(const counted_game *game, const char *server) {
    double millions = server ? counted_game_play(game, server, BEATS).playing / game->worlds / 1e6 : NAN;
    return isnan(millions) ? (series){0} : (series){{millions}, 1};
}

// The scenes are this commit's for both servers.
void bench_instructions(void) {
    static const counted_game games[] = {
        {.scene = "arena", .worlds = 2, .players = 16, .write_input = counted_game_wander},
        {.scene = "shooter", .worlds = 2, .players = 16, .write_input = shoot},
        {.scene = "platformer", .worlds = 2, .players = 8, .write_input = walk},
        {.scene = "track", .worlds = 2, .players = 16, .write_input = drive},
    };
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        counted_game game = games[i];
        game.scene = counted_game_scene(games[i].scene);
        series ours = count(&game, DETENTD_PATH);
        report_figure(LABEL("%s: millions per world-second", games[i].scene), series_mean(ours));
        report_change(games[i].scene, ours, count(&game, settings.other_server), MARGIN_OF_COUNT);
        free((void *)game.scene);
    }
}
