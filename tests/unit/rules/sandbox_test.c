// What happens to rules that go wrong, and what keeps them the same from run to run.

#include "test_rules.h"

#include <stdio.h>

static void a_mistake_faults_the_world_with_its_line(void **state) {
    (void)state;
    static const struct {
        const char *statement, *message;
    } cases[] = {
        {"local _ = tick.x", "attempt to index a number"},
        {"error('boom')", "boom"},
        {"error('boom', 0)", "boom"},
        {"error({})", "raised with a table"},
        {"score = 1", "use a local, or state.score"},
        {"state = 1", "state must be a table"},
        {"on.tick = nil", "on.tick cannot be set"},
        {"while true do end", "budget"},
        {"while true do pcall(function() while true do end end) end", "budget"},
        {"while true do xpcall(function() while true do end end, function() while true do end end) end",
         "budget"},
        {"xpcall(error, function() while true do end end)", "budget"},
        {"local _ <close> = setmetatable({}, {__close = function() while true do end end})", "budget"},
        {"local function f() return f() end f()", "budget"},
        {"while true do world.body(1) end", "budget"},
        {"while true do world.query{point = {}} end", "budget"},
        {"local s = ('x'):rep(1 << 20) while true do local _ = s .. 'y' end", "budget"},
        {"local _ = (''):rep(1 << 50)", "budget"},
        {"table.move({}, 1, 1 << 50, 2)", "budget"},
        {"table.insert(setmetatable({}, {__len = function() return 1 << 50 end}), 1, 0)", "budget"},
        {"table.remove(setmetatable({}, {__len = function() return 1 << 50 end}), 1)", "budget"},
        {"table.concat(setmetatable({}, {__index = table.concat}), '', 1, 1 << 50)", "budget"},
        {"local _ = ('a'):rep(200):find(('a*'):rep(20) .. 'b')", "budget"},
        {"local _ = ('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40))", "budget"},
        {"local _ = ('a'):rep(9000):gsub('.-.-.-b', '')", "budget"},
        {"for _ in ('('):rep(1 << 20):gmatch('%b()') do end", "budget"},
        {"local _ = ('a'):rep(900):find('(a*)(a*)(a*)(a*)%1b')", "budget"},
        {"local p, s = {}, {} for i = 1, 2000 do p[i], s[i] = {}, {polygon = {vertices = p}} end "
         "world.spawn{shapes = s}",
         "budget"},
        {"local _ = ('x'):rep(1 << 30)", "16 MiB"},
        {"pcall(string.rep, 'x', 1 << 30)", "16 MiB"},
        {"local s = 'x' while true do s = s .. s end", "16 MiB"},
        {"state[tick] = ('x'):rep(1 << 20)", "16 MiB"},
        {"local function f() return 1 + f() end f()", "stack overflow"},
        {"local t = {} setmetatable(t, {__index = function(_, k) return t[k] end}) local _ = t.x",
         "stack overflow"},
        {"setmetatable({}, {__gc = print})", "__gc"},
        {"setmetatable({}, {__mode = 'k'})", "__mode"},
        {"for _ in pairs{[{}] = 1} do end", "has no order"},
        {"local _ = ('%5p'):format('x')", "addresses vary"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char source[512];
        snprintf(source, sizeof source, "function on.tick(tick)\n\n%s\nend", cases[i].statement);
        sim *world = test_rules_create(source);
        const char *message = test_rules_await_fault(world);
        require(strncmp(message, "test.lua:3: ", 12) == 0 && strstr(message, cases[i].message), "%s gave: %s",
                cases[i].statement, message);
        assert_true(sim_tick(world) == 0 || strstr(cases[i].statement, "state[tick]"));
        sim_destroy(world);
    }
}

static void handlers_that_feed_each_other_spend_the_budget(void **state) {
    (void)state;
    sim *world = test_rules_create("function on.buttonReleased() world.input{body = 1, buttons = 1} end\n"
                                   "function on.buttonPressed() world.input{body = 1, buttons = 0} end\n"
                                   "on.start = on.buttonReleased");
    assert_contains(test_rules_await_fault(world), "budget");
    sim_destroy(world);
}

static void a_file_that_cannot_load_is_refused_with_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"\nfunction on.tick( end", "test.lua:2: <name> or '...' expected"},
        {"\nerror('no')", "test.lua:2: no"},
        {"\nwhile true do end", "test.lua:2: the rules have spent"},
        {"\nworld.spawn{}", "test.lua:2: the world cannot be used"},
        {"\nfunction on.contct() end",
         "test.lua:2: there is no event named \"contct\"; did you mean \"contact\"?"},
        {"on.tick = 1", "test.lua: on.tick must be a function"},
        {"on = nil", "on must be a table"},
        {"state = nil", "state must be a table"},
        {"\033Lua", "attempt to load a binary chunk"},
        {"", "The server opens no path"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fault why;
        assert_null(test_rules_try_create(cases[i][0], &why));
        assert_contains(why.message, cases[i][1]);
    }
}

static void after_a_fault_the_rules_go_on_from_the_next_event(void **state) {
    (void)state;
    sim *world = test_rules_create("function on.buttonPressed(e) assert(e.button > 0)\n"
                                   "  world.setProperties{values = {button = e.button}} end");
    test_world_do(world, "{'input': {'body': 'ship', 'buttons': 3}}");
    test_rules_await_fault(world);
    test_rules_expect(world, "{}");
    test_rules_step(world, 1);
    test_rules_expect(world, "{'button':1}");
    sim_destroy(world);
}

static void nothing_reaches_outside_the_world(void **state) {
    (void)state;
    test_rules_check("for name in ('io os debug coroutine package require load loadfile dofile "
                     "collectgarbage warn'):gmatch('%a+') do\n"
                     "  assert(_G[name] == nil, name) end\n"
                     "assert(string.dump == nil and ('').dump == nil and math.randomseed == nil)\n"
                     "assert(tostring({}) == 'table' and ('%s %s'):format({}, print) == 'table function')\n"
                     "assert(tostring(setmetatable({}, {__tostring = function() return 'me' end})) == 'me')");
}

static void tables_are_walked_and_sorted_in_one_order(void **state) {
    (void)state;
    test_rules_check(
        "local t = {b = 1, ab = 1, a = 1, [2.5] = 1, [10] = 1, [-1] = 1, [true] = 1, [false] = 1}\n"
        "for _, walk in ipairs{pairs, function() return next, t end} do\n"
        "  local keys = {} for key in walk(t) do keys[#keys + 1] = tostring(key) end\n"
        "  assert(table.concat(keys, ' ') == 'false true -1 2.5 10 a ab b') end\n"
        "local seen = 0 for key in pairs(t) do t[key], t.b, seen = nil, nil, seen + 1 end\n"
        "assert(seen == 7 and next(t) == nil)\n"
        "local list = {} for i = 1, 1000 do list[i] = {rank = world.random(9), i = i} end\n"
        "table.sort(list, function(a, b) return a.rank < b.rank end)\n"
        "for i = 2, 1000 do local a, b = list[i - 1], list[i]\n"
        "  assert(a.rank < b.rank or a.rank == b.rank and a.i < b.i) end\n"
        "local words = {'c', 'a', 'b'} table.sort(words) assert(table.concat(words) == 'abc')");
}

static void the_library_works_as_luas_own_does(void **state) {
    (void)state;
    test_rules_check(
        "assert(select('#', pcall(math.modf, 1.5)) == 3 and select(2, pcall(error, 'x', 0)) == 'x')\n"
        "local ok, a, b = xpcall(function(x) return x, 2 end, error, 1) assert(ok and a + b == 3)\n"
        "ok, a = xpcall(error, function(e) return e.code end, {code = 7}) assert(not ok and a == 7)\n"
        "local long = ('word '):rep(200)\n"
        "assert(#('  ' .. long):match('^%s*(.-)%s*$') == 999 and long:match('(%w+) (%w+) (%w+)') == 'word')\n"
        "assert(select(2, long:gsub('%f[%a][^%s%d]+', '')) == 200 and long:find('d w', -9, true) == 994)\n"
        "assert(('say \"hi\" (a(b))'):match('([\"]).-%1 %b()') == '\"' and ('a]'):find('[]]') == 2)\n"
        "for _, bad in ipairs{'[a', '%', '%b', '%f', '%f[', '(', '[%', '[^'} do\n"
        "  assert(not pcall(string.match, 'a', bad), bad) end\n"
        "local t = {1, 3} table.insert(t, 2, 2) table.insert(t, 4) assert(table.remove(t, 1) == 1)\n"
        "assert(table.concat(table.move(t, 1, 3, 2), ',') == '2,2,3,4' and ('%5.1f%%'):format(1) == '  "
        "1.0%')\n"
        "for _, off in ipairs{math.sin(math.pi / 6) - 0.5, math.cos(math.pi / 3) - 0.5, math.tan(math.pi / "
        "4) - 1,\n"
        "    math.asin(0.5) - math.pi / 6, math.acos(-0.5) - 2 * math.pi / 3, math.atan(1) - math.pi / 4,\n"
        "    math.atan(1, -1) - 3 * math.pi / 4} do assert(math.abs(off) < 1e-14) end");
}

static void rules_start_in_under_100_kb_and_garbage_is_no_fault(void **state) {
    (void)state;
    sim *world = test_rules_create("function on.tick(tick) state.last = ('x'):rep(1 << 20) .. tick end");
    assert_in_range(rules_memory(world), 1, 100000);
    test_rules_step(world, 50);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_faults_the_world_with_its_line),
        cmocka_unit_test(handlers_that_feed_each_other_spend_the_budget),
        cmocka_unit_test(a_file_that_cannot_load_is_refused_with_its_line),
        cmocka_unit_test(after_a_fault_the_rules_go_on_from_the_next_event),
        cmocka_unit_test(nothing_reaches_outside_the_world),
        cmocka_unit_test(tables_are_walked_and_sorted_in_one_order),
        cmocka_unit_test(the_library_works_as_luas_own_does),
        cmocka_unit_test(rules_start_in_under_100_kb_and_garbage_is_no_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
