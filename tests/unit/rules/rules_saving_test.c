// What outlasts a restart, and a change of rules.

#include "test_rules.h"

#include <stdio.h>

static void state_comes_back_with_every_kind_of_value_and_its_sharing(void **state) {
    (void)state;
    sim *world = test_rules_create(
        "function on.start()\n"
        "  state = {whole = math.mininteger, real = 2.0, best = math.huge, no = false, bytes = 'a\\0\\xff', "
        "[1.5] = 1,\n"
        "           list = {1, 2, 3}, lost = print, starts = (state.starts or 0) + 1}\n"
        "  state.same, state.self = state.list, state\n"
        "  for _ = 1, 50000 do state.deep = {state.deep} end\n"
        "  world.after(3, 'check', state.list) end\n"
        "function timers.check(list)\n"
        "  assert(state.whole == math.mininteger and math.type(state.real) == 'float' and state.best == "
        "math.huge)\n"
        "  assert(state.no == false and state.bytes == 'a\\0\\xff' and state[1.5] == 1 and state.lost == "
        "nil)\n"
        "  assert(list == state.list and list == state.same and #list == 3 and state.self == state)\n"
        "  local depth, at = 0, state.deep while at do depth, at = depth + 1, at[1] end\n"
        "  world.setProperties{values = {depth = depth, starts = state.starts, tick = world.tick()}} end");
    test_rules_step(world, 1);
    sim *copy = test_rules_restored(world);
    test_rules_step(copy, 5);
    test_rules_expect(copy, "{'depth':50000,'starts':1,'tick':3}");
    sim_destroy(copy);
    sim_destroy(world);
}

static void a_restart_at_any_tick_changes_nothing_that_the_rules_do(void **state) {
    (void)state;
    const char *source =
        "state.sum = 0\n"
        "local function add(n) state.sum = (state.sum * 31 + n) % 1000003\n"
        "  world.teleport{body = 'ship', position = {y = state.sum / 1e6}} end\n"
        "function on.start() add(1) world.every(3, 'again', 5) end\n"
        "function timers.again(n) add(n) world.input({body = 1, buttons = 1}, {atTick = world.tick() + 2})\n"
        "  world.input({body = 1, buttons = 0}, {atTick = world.tick() + 2})\n"
        "  world.spawn{type = 'kinematic', position = {x = 9999.9}, velocity = {x = 9}} end\n"
        "function on.buttonPressed(e) add(e.tick) end\n"
        "function on.outOfBounds(e) add(e.body) world.destroyBody{body = e.body} end\n"
        "function on.tick(tick) add(tick + world.random(1000)) end";
    sim *steady = test_rules_create(source), *restarted = test_rules_create(source);
    for (int tick = 0; tick < 20; tick++) {
        sim *copy = test_rules_restored(restarted);
        sim_destroy(restarted);
        restarted = copy;
        test_rules_step(restarted, 1);
        test_rules_step(steady, 1);
        assert_near(test_world_position(restarted, "ship").y, test_world_position(steady, "ship").y, 0);
        assert_int_equal(sim_body_count(restarted), sim_body_count(steady));
    }
    assert_true(test_world_count_events(steady, PB_EVENT_KIND_OUT_OF_BOUNDS) > 3);
    sim_destroy(steady);
    sim_destroy(restarted);
}

static void a_world_that_has_used_its_memory_can_still_be_restored(void **state) {
    (void)state;
    static const char *const fillings[] = {"1", "{}", "tostring(#state)", "long"};
    for (size_t i = 0; i < COUNT_OF(fillings); i++) {
        char source[200];
        snprintf(source, sizeof source,
                 "local long = ('x'):rep(999) function on.tick() for _ = 1, 20000 do state[#state + 1] = %s "
                 "end end",
                 fillings[i]);
        sim *world = test_rules_create(source);
        assert_contains(test_rules_await_fault(world), "memory");
        sim_destroy(test_rules_restored(world));
        sim_destroy(world);
    }
}

static void new_rules_keep_the_state_and_the_timers_and_bad_ones_change_nothing(void **state) {
    (void)state;
    sim *world =
        test_rules_create("function on.start() state.n = 0 world.after(5, 'a') world.every(1, 'b') end\n"
                          "function timers.a() end function timers.b() end\n"
                          "function on.tick() state.n = state.n + 1 end");
    test_rules_step(world, 2);
    fault why;
    assert_false(test_rules_replace(world, "state.n = 99 error('no')", &why));
    test_rules_step(world, 2);
    assert_true(test_rules_replace(world,
                                   "state.n, state.added = 0, true\n"
                                   "function on.start() error('again') end\n"
                                   "function timers.a() world.setProperties{values = state} end",
                                   &why));
    test_rules_step(world, 3);
    test_rules_expect(world, "{'added':true,'n':4}");
    sim_destroy(world);
}

static void new_rules_resume_only_a_world_that_the_old_ones_stopped(void **state) {
    (void)state;
    for (int paused = 0; paused < 2; paused++) {
        sim *world = test_rules_create("function on.start() error('slip') end");
        sim_set_paused(world, paused);
        test_rules_await_fault(world);
        assert_true(test_rules_replace(
            world, "function on.start() world.setProperties{values = {ok = 1}} end", &(fault){0}));
        assert_int_equal(sim_is_paused(world), paused);
        test_rules_step(world, 1);
        test_rules_expect(world, "{'ok':1}");
        sim_destroy(world);
    }
}

static void a_damaged_save_is_refused(void **state) {
    (void)state;
    sim *world = test_rules_create("state.a = 1");
    arena memory = {0};
    pb_checkpoint *saved = sim_save(world, &memory);
    saved->rules = rules_save(world, NULL, &memory);
    fault why;
    saved->rules->values[0] = UINT64_MAX; // As a float, that is not a number.
    for (pb_saved_kind kind = 0; kind <= PB_SAVED_KIND_TABLE; kind++) {
        saved->rules->kinds[0] = kind;
        if (kind == PB_SAVED_KIND_INTEGER || kind == PB_SAVED_KIND_BOOLEAN)
            continue;
        assert_null(rules_restore_world(saved, &sim_default_limits, false, &why));
        assert_contains(why.message, "have a key");
    }
    saved->rules->kinds[0] = PB_SAVED_KIND_INTEGER;
    saved->rules->table_sizes[0]++;
    assert_null(rules_restore_world(saved, &sim_default_limits, false, &why));
    assert_contains(why.message, "too few");
    saved->rules->table_sizes[0]--;
    saved->rules->n_events = 1;
    saved->rules->events = &(ProtobufCBinaryData){1, (uint8_t[]){0xff}};
    assert_null(rules_restore_world(saved, &sim_default_limits, false, &why));
    assert_string_equal(why.path, "rules.events[0]");
    arena_free(&memory);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(state_comes_back_with_every_kind_of_value_and_its_sharing),
        cmocka_unit_test(a_restart_at_any_tick_changes_nothing_that_the_rules_do),
        cmocka_unit_test(a_world_that_has_used_its_memory_can_still_be_restored),
        cmocka_unit_test(new_rules_keep_the_state_and_the_timers_and_bad_ones_change_nothing),
        cmocka_unit_test(new_rules_resume_only_a_world_that_the_old_ones_stopped),
        cmocka_unit_test(a_damaged_save_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
