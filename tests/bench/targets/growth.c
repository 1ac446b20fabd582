// Whether ten times as much of something costs at most twelve times the instructions, to set up and to play.
//
// Each game has little but what grows, as a fixed cost would flatter the ratio. For that reason too, the life
// of a server with an empty world is taken off the setting up.

#include "alloc.h"
#include "benchmarks.h"
#include "child.h"
#include "counted_game.h"
#include "pattern.h"
#include "report.h"

#include <math.h>

enum { FACTOR = 10, TARGET = 12, BEATS = 10 };

// Bodies stand in a strip of a fixed width, so that each has as many neighbours at any size.
enum { ROWS = 4, PITCH = 3 }; // the second in m

enum { PROPERTY_HOLDERS = 50, TILES_PER_BALL = 20 };

#define BALL "'shapes': [{'circle': {'radius': 0.5}, 'restitution': 1}]"

static void write_strip(buffer *json, int count, const char *members, double speed) {
    for (int i = 0; i < count; i++) {
        buffer_print(json, "%s{%s 'position': {'x': %d, 'y': %d}, 'velocity': {'x': %f, 'y': %f}, " BALL "}",
                     i ? "," : "", members, i / ROWS * PITCH - count / ROWS * PITCH / 2, i % ROWS * PITCH,
                     speed * cos(2.4 * i), speed * sin(2.4 * i));
    }
}

// Takes JSON that lacks the end of its last list.
static char *finish_scene(buffer *json) {
    buffer_append(json, "]}", sizeof "]}");
    char *scene = pattern_requote((const char *)json->data);
    buffer_free(json);
    return scene;
}

static counted_game arenas(int count) {
    return (counted_game){.scene = counted_game_scene("arena"),
                          .worlds = count,
                          .players = 16,
                          .write_input = counted_game_wander};
}

static counted_game balls(int count) {
    buffer json = {0};
    buffer_append_text(&json, "{'bodies': [");
    write_strip(&json, count, "", 4);
    return (counted_game){.scene = finish_scene(&json), .worlds = 1, .spectators = 1};
}

// If each saw all the others, the bytes alone would grow with the square.
static counted_game players(int count) {
    buffer json = {0};
    buffer_append_text(&json, "{'playerArea': {'width': 12, 'height': 30}, 'bodies': [");
    write_strip(&json, count, "'seat': true,", 0);
    return (counted_game){
        .scene = finish_scene(&json), .worlds = 1, .players = count, .write_input = counted_game_wander};
}

// A floor of boxes, with balls that roll along it.
static counted_game tiles(int count) {
    buffer json = {0};
    buffer_append_text(&json, "{'gravity': {'y': -9.8}, 'bodies': [{'type': 'static', 'shapes': [");
    for (int i = 0; i < count; i++)
        buffer_print(&json, "%s{'box': {'width': 1, 'height': 1, 'center': {'x': %d}}}", i ? "," : "",
                     i - count / 2);
    buffer_append_text(&json, "]}");
    for (int i = 0; i < count; i += TILES_PER_BALL)
        buffer_print(&json, ",{'position': {'x': %d, 'y': 1}, 'velocity': {'x': 8}, " BALL "}",
                     i - count / 2);
    return (counted_game){.scene = finish_scene(&json), .worlds = 1, .spectators = 1};
}

static void write_values(buffer *json, int count, int value) {
    for (int i = 0; i < count; i++)
        buffer_print(json, "%s'property%d': %d", i ? "," : "", i, value + i);
}

static void change_properties(buffer *json, int each, int beat) {
    for (int body = 1; body <= PROPERTY_HOLDERS; body++) {
        buffer_print(json, "{'setProperties': {'body': %d, 'values': {", body);
        write_values(json, each, beat + 1);
        buffer_append_text(json, "}}},");
    }
    buffer_append_text(json, "{'setProperties': {'values': {");
    write_values(json, 16 * each, beat + 1);
    buffer_append_text(json, "}}}");
}

// Each body has `each`, and the world 16 times as many, which is the ratio of their limits. All change in
// each beat.
static counted_game properties(int each) {
    buffer json = {0};
    buffer_append_text(&json, "{'properties': {");
    write_values(&json, 16 * each, 0);
    buffer_append_text(&json, "}, 'bodies': [");
    for (int i = 0; i < PROPERTY_HOLDERS; i++) {
        buffer_print(&json, "%s{'type': 'static', 'properties': {", i ? "," : "");
        write_values(&json, each, 0);
        buffer_append_text(&json, "}}");
    }
    return (counted_game){.scene = finish_scene(&json),
                          .worlds = 1,
                          .spectators = 1,
                          .write_commands = change_properties,
                          .size = each};
}

static instruction_counts count(counted_game game) {
    instruction_counts counts = counted_game_play(&game, DETENTD_PATH, BEATS);
    free((void *)game.scene);
    return counts;
}

void bench_growth(void) {
    static const struct {
        const char *name;
        counted_game (*make)(int size);
        int small;
    } rows[] = {{"worlds", arenas, 2},
                {"bodies", balls, 500},
                {"players", players, 60},
                {"tiles", tiles, 1000},
                {"properties", properties, 6}};
    double empty =
        count((counted_game){.scene = alloc_string("{}"), .worlds = 1, .spectators = 1}).setting_up;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        instruction_counts small = count(rows[i].make(rows[i].small));
        instruction_counts large = count(rows[i].make(FACTOR * rows[i].small));
        report_at_most(LABEL("%s: to play", rows[i].name), large.playing / small.playing, TARGET);
        report_at_most(LABEL("%s: to set up", rows[i].name),
                       (large.setting_up - empty) / (small.setting_up - empty), TARGET);
    }
}
