// Rules under detentd simulate, and the annotations for editors.

#include "buffer.h"
#include "check.h"
#include "child.h"
#include "scratch.h"

#include <stdio.h>

// The scene names the rules by their whole path.
static outcome simulate(const char *rules, const char *commands, const char *ticks) {
    scratch lua = scratch_create("rules.lua", rules);
    char text[512];
    snprintf(text, sizeof text,
             "{\"rules\": {\"file\": \"%s\", \"seed\": 7}, \"bodies\": [{\"seat\": true, \"shapes\": "
             "[{\"circle\": {\"radius\": 1}}]}]}",
             lua.path);
    scratch scene = scratch_create("scene.json", text), script = scratch_create("commands.jsonl", commands);
    outcome result = child_run(ARGS(DETENTD_PATH, "simulate", scene.path, "--commands", script.path,
                                    "--ticks", ticks, "--every", ticks),
                               NULL);
    scratch_remove(&lua);
    scratch_remove(&scene);
    scratch_remove(&script);
    return result;
}

static void expect_error(outcome result, int status, const char *part) {
    outcome_expect(&result, status);
    assert_contains(result.err, part);
    outcome_free(&result);
}

static void two_runs_give_the_same_result(void **state) {
    (void)state;
    const char *rules =
        "\xef\xbb\xbf"
        "function on.start()\r\n"
        "  local t, text = {}, tostring({}) for i = 1, 30 do t['k' .. world.random(99)] = i end\r\n"
        "  for key in pairs(t) do text = text .. key end\r\n"
        "  world.setProperties{values = {text = text}} end\r\n";
    outcome first = simulate(rules, "", "1"), second = simulate(rules, "", "1");
    assert_contains(first.out, "\"text\": \"tablek");
    assert_string_equal(first.out, second.out);
    outcome_free(&first);
    outcome_free(&second);
}

static void a_commands_file_stands_in_for_players_and_a_backend(void **state) {
    (void)state;
    outcome result =
        simulate("function on.playerJoined(p) print('seat', p.seat) end\n"
                 "function on.buttonPressed(e) print('by', e.player) end\n"
                 "function on.message(m) world.tellPlayer{player = m.player, data = m.data} end\n"
                 "function on.playerLeft(e) world.tellBackend{data = e.reason} end",
                 "{\"join\": {\"takeSeat\": true}} {\"input\": {\"body\": 1, \"buttons\": 1}}\n"
                 "{\"tellBackend\": {\"data\": \"aGk=\"}} {\"tellRules\": {\"data\": \"Ynll\"}}\n"
                 "{\"atTick\": 2, \"leave\": {}} {\"atTick\": 3, \"leave\": {}}",
                 "3");
    for (const char *const *part = ARGS("rules.lua:1: seat 1", "by 1", "to player 1: hi", "to everyone: bye",
                                        "to the backend: left");
         *part; part++)
        assert_contains(result.err, *part);
    expect_error(result, 2, "commands.jsonl:3:42: leave: is for a player");
}

// Each handler takes a twentieth of the budget, and all of these come in one tick.
static void a_flood_from_a_player_is_heard_in_order_over_several_ticks(void **state) {
    (void)state;
    const char *rules = "local function hear(kind) for _ = 1, 100000 do end\n"
                        "  state.heard = (state.heard or '') .. kind\n"
                        "  if #state.heard == 97 then print(state.heard) end end\n"
                        "function on.buttonPressed() hear('p') end\n"
                        "function on.buttonReleased() hear('r') end\n"
                        "function on.message() hear('m') end\n"
                        "function on.playerLeft() hear('l') end\n"
                        "function on.contact(e) print('late by', world.tick() - e.tick) end";
    buffer commands = {0};
    char heard[98] = {[96] = 'l'};
    buffer_print(&commands, "{\"join\": {\"takeSeat\": true}}\n"
                            "{\"input\": {\"body\": 1, \"buttons\": 4294967295}}\n"
                            "{\"input\": {\"body\": 1, \"buttons\": 0}}\n");
    for (int i = 0; i < 32; i++) {
        buffer_print(&commands, "{\"tellBackend\": {}}\n");
        heard[i] = 'p';
        heard[32 + i] = 'r';
        heard[64 + i] = 'm';
    }
    buffer_print(&commands, "{\"leave\": {}} {\"spawn\": {\"shapes\": [{\"circle\": {\"radius\": 1}}]}}");
    buffer_append(&commands, "", 1);
    outcome result = simulate(rules, (const char *)commands.data, "30");
    assert_contains(result.err, "late by 0\n");
    expect_error(result, 0, heard);
    buffer_free(&commands);
}

static void errors_name_the_file_and_the_line(void **state) {
    (void)state;
    expect_error(simulate("\nlocal = 1", "", "9"), 2, "rules.lua:2: <name> expected");
    expect_error(simulate("#!/usr/bin/env lua\nlocal = 1", "", "9"), 2, "rules.lua:2: <name> expected");
    expect_error(simulate("-- \xff", "", "9"), 2, "rules.lua: is not UTF-8");
    expect_error(simulate("function on.tick(tick)\nassert(tick < 4, 'late\\27') end", "", "9"), 1,
                 "rules.lua:2: late?");
    expect_error(simulate("function on.start() world.spawn{nmae = 'x'} end", "", "1"), 0,
                 "rules.lua:1: spawn.nmae: unknown");
    expect_error(simulate("state.guns = {{fire = print}}", "", "1"), 0,
                 "state.guns[1].fire holds a function");
    expect_error(simulate("state.hero = setmetatable({}, {})", "", "1"), 0, "state.hero has a metatable");
}

static void printing_is_limited_in_rate(void **state) {
    (void)state;
    outcome result = simulate("function on.tick() for _ = 1, 50 do print('a\\nb') end end", "", "600");
    size_t lines = 0;
    for (const char *at = result.err; (at = strchr(at, '\n')); at++)
        lines++;
    assert_in_range(lines, 195, 200);
    expect_error(result, 0, "a?b (299 earlier lines were left out)");
}

// The rules themselves list what `world` has.
static void the_annotations_have_all_of_world_and_the_events_fields(void **state) {
    (void)state;
    outcome types = child_run(ARGS(DETENTD_PATH, "annotations"), NULL),
            names = simulate("for name in pairs(world) do print('@field ' .. name .. ' ') end", "", "1");
    outcome_expect(&names, 0);
    size_t count = 0;
    for (char *line = strtok(names.err, "\n"); line; line = strtok(NULL, "\n"), count++)
        assert_contains(types.out, strchr(line, '@'));
    assert_true(count > 40);
    assert_contains(types.out,
                    "spawnPrefab fun(request?: detent.SpawnPrefabInit, later?: detent.Schedule): integer?");
    assert_contains(types.out, "---@field buttonPressed? fun(event: detent.on.buttonPressed)");
    assert_contains(types.out, "---@class detent.ButtonChange\n---@field body integer\n");
    assert_contains(types.out, "---@field values? table<string, detent.PropertyValue>");
    outcome_free(&types);
    outcome_free(&names);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_runs_give_the_same_result),
        cmocka_unit_test(a_commands_file_stands_in_for_players_and_a_backend),
        cmocka_unit_test(a_flood_from_a_player_is_heard_in_order_over_several_ticks),
        cmocka_unit_test(errors_name_the_file_and_the_line),
        cmocka_unit_test(printing_is_limited_in_rate),
        cmocka_unit_test(the_annotations_have_all_of_world_and_the_events_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
