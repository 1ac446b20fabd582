// What rules hear, and what they can do.

#include "body_json.h"
#include "memory_recorder.h"
#include "replayer.h"
#include "test_rules.h"

#define NOTE                                                                                                 \
    "local function note(text) state.log = (state.log or '') .. text .. ' '\n"                               \
    "  world.setProperties{values = {log = state.log}} end\n"

#define FIRE "world.spawnPrefab{prefab = 'bullet', relativeTo = 'ship', velocity = {x = 30}}"

static void handlers_run_before_each_step_in_the_order_that_the_manual_gives(void **state) {
    (void)state;
    sim *world = test_rules_create(
        NOTE "function on.start() note('start') world.after(1, 'ring', 'bell') end\n"
             "function timers.ring(value) note(value) end\n"
             "function on.tick(tick) note('tick' .. tick) assert(tick == world.tick() + 1) end\n"
             "function on.buttonPressed(e) note('down' .. e.button .. '@' .. e.tick) end\n"
             "function on.buttonReleased(e) note('up' .. e.button) end");
    test_rules_step(world, 1);
    test_world_do(world, "{'input': {'body': 'ship', 'buttons': 4}}");
    test_world_do(world, "{'input': {'body': 'ship', 'buttons': 0}}");
    test_world_do(world, "{'atTick': 3, 'input': {'body': 'ship', 'buttons': 1}}");
    sim_clear_events(world);
    assert_true(rules_run(world, NULL));
    test_rules_step(world, 2);
    test_rules_expect(world, "{'log':'start tick1 down2@2 up2 bell tick2 down0@3 tick3 '}");
    sim_destroy(world);
}

static void a_command_takes_effect_in_the_step_that_follows_its_event(void **state) {
    (void)state;
    sim *world = test_rules_create(
        "function on.buttonPressed(e) world.teleport{body = e.body, velocity = {y = 6}} end");
    test_world_do(world, "{'input': {'body': 'ship', 'buttons': 1}}");
    test_rules_step(world, 1);
    assert_near(test_world_position(world, "ship").y, 0.1, 1e-6);
    sim_destroy(world);
}

static void rules_hear_contacts_that_nobody_else_asked_for_and_can_read_the_bullet(void **state) {
    (void)state;
    for (int reported = 0; reported < 2; reported++) {
        sim *world =
            test_rules_create(NOTE "function on.start() " FIRE " end\n"
                                   "function on.contact(e)\n"
                                   "  assert(e.impulse > 0 and e.normal.x < -0.9 and e.shapeA == 0)\n"
                                   "  note(world.body(e.bodyA).name .. world.body(e.bodyB).id) end\n"
                                   "function on.contactEnded(e) note(tostring(world.body(e.bodyB))) end");
        sim_report_contacts(world, reported ? 0 : INFINITY);
        test_rules_step(world, 10);
        test_rules_expect(world, "{'log':'rock3 nil '}");
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_CONTACT), reported);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_CONTACT_ENDED), reported);
        sim_destroy(world);
    }
}

static void rules_seat_players_and_hear_what_their_own_commands_cause(void **state) {
    (void)state;
    sim *world =
        test_rules_create(NOTE "function on.playerJoined(p)\n"
                               "  assert(not world.owner('rock'))\n"
                               "  assert(world.giveBody{body = 'rock', player = p.id})\n"
                               "  assert(world.owner('rock') == p.id) note(p.subject) end\n"
                               "function on.playerChanged(p) note(world.listPlayers().players[1].bodies[1])\n"
                               "  world.kick{player = p.id} end\n"
                               "function on.playerLeft(e) note(e.reason) end");
    sim_join(world, 9, PB_ROLE_PLAYER, "ann", 0);
    test_rules_step(world, 1);
    test_rules_expect(world, "{'log':'ann 2 kicked '}");
    sim_destroy(world);
}

static void a_request_gives_its_result(void **state) {
    (void)state;
    test_rules_check(
        "local id = world.spawn{name = 'n', type = 'static', position = {y = 0.1}, properties = {a = 1, b = "
        "'x'}}\n"
        "assert(math.type(id) == 'integer' and id == 3)\n"
        "local body = world.body('n')\n"
        "assert(body.id == 3 and body.position.y == 0.1 and body.asleep and body.properties.b == 'x')\n"
        "assert(math.type(body.properties.a) == 'integer' and world.body('ship').properties == nil)\n"
        "assert(world.body('x') == nil and world.body(99) == nil and world.body(nil) == nil)\n"
        "assert(world.team('ship') == 2 and world.team(2) == 0 and world.team(99) == nil)\n"
        "assert(table.concat(world.bodies(), ',') == '1,2,3' and world.tickRate == 60)\n"
        "assert(world.setProperties{values = {w = false}} == true and world.properties().w == false)\n"
        "assert(world.setProperties{remove = {'w'}} and next(world.properties()) == nil)\n"
        "local hits = world.query{ray = {from = {}, to = {x = 9}}, ignore = {'ship'}}.hits\n"
        "assert(#hits == 1 and hits[1].name == 'rock' and math.abs(hits[1].distance - 2) < 1e-5)\n"
        "assert(world.batch{commands = {{spawn = {type = 'static'}}, {destroyBody = {body = id}}}}.ids[1] == "
        "4)\n"
        "assert(world.destroyBody({body = 'ship'}, {atTick = 9, tag = 't'}) and world.body('ship'))\n"
        "assert(world.cancelScheduled{tag = 't'} == 1)");
}

// The rules set a property for each value in the body's table, as in "position.x".
static size_t compare_with_properties(json_t *properties, json_t *object, const char *prefix) {
    size_t count = 0;
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        char path[64];
        snprintf(path, sizeof path, "%s.%s", prefix, key);
        json_t *found = json_object_get(properties, path);
        count += json_is_object(value) ? compare_with_properties(properties, value, path) : 1;
        require(json_is_object(value) || json_equal(found, value) ||
                    (json_is_number(found) && json_is_number(value) &&
                     json_number_value(found) == json_number_value(value)),
                "%s differs", path);
    }
    return count;
}

static void a_body_is_just_as_simulate_prints_it(void **state) {
    (void)state;
    for (int character = 0; character < 2; character++) {
        sim *world = test_rules_create(
            "local function show(path, value)\n"
            "  if type(value) ~= 'table' then return world.setProperties{values = {[path] = value}} end\n"
            "  for key, part in pairs(value) do show(path .. '.' .. key, part) end end\n"
            "function on.start() show('', world.body('b')) end");
        test_world_do(
            world,
            "{'spawn': {'name': 'b', 'position': {'x': 0.1, 'y': 7.3}, 'velocity': {'x': 1e-9, 'y': -2.7},"
            " 'properties': {'hat': 'cone'}, %s, " SQUARE "}}",
            character ? "'character': {}" : "'angle': 0.3, 'angularVelocity': 1.1");
        assert_true(rules_start(world, NULL));
        json_t *printed = body_json_write(world, test_world_entity(world, "b"), false),
               *properties = body_json_write_properties(sim_world_properties(world));
        assert_int_equal(compare_with_properties(properties, printed, ""), json_object_size(properties));
        json_decref(printed);
        json_decref(properties);
        sim_destroy(world);
    }
}

static void a_query_can_look_into_the_past(void **state) {
    (void)state;
    sim *world =
        test_rules_create(NOTE "function on.start() world.teleport{body = 'rock', velocity = {y = 60}} end\n"
                               "function on.buttonPressed(e)\n"
                               "  note(#world.query{point = {x = 3, y = 2}}.hits)\n"
                               "  note(#world.query{point = {x = 3, y = 2}, tick = e.seenTick}.hits) end");
    test_rules_step(world, 9);
    test_world_do(world, "{'input': {'body': 'ship', 'buttons': 1, 'seenTick': 2}}");
    test_rules_step(world, 1);
    test_rules_expect(world, "{'log':'0 1 '}");
    sim_destroy(world);
}

static void a_refusal_gives_nil_and_names_the_field(void **state) {
    (void)state;
    test_rules_check("local function refused(part, result, message)\n"
                     "  assert(result == nil and message:find(part, 1, true), message) end\n"
                     "local loop = {} loop.position = loop loop.x = loop\n"
                     "refused('destroyBody.body', world.destroyBody{body = 'nobody'})\n"
                     "refused('did you mean \"body\"', world.teleport{bodi = 1})\n"
                     "refused('position.x: must be a finite', world.spawn{position = {x = 0/0}})\n"
                     "refused('as in {x = 1, y = 2}', world.spawn{position = {1, 2}})\n"
                     "refused('shapes: must be a list', world.spawn{shapes = {circle = {}}})\n"
                     "refused('shapes[1]: cannot be a function', world.spawn{shapes = {{}, print}})\n"
                     "refused('name: must be UTF-8', world.spawn{name = '\\xff'})\n"
                     "refused('name: must be UTF-8', world.spawn{name = 'a\\0b'})\n"
                     "refused('give a name or an id', world.teleport{body = world.body(1)})\n"
                     "refused('cannot be a table', world.spawn{position = loop})\n"
                     "refused('values.a: cannot be a table', world.setProperties{values = {a = {}}})\n"
                     "refused('data: must be a string', world.tellBackend{data = 1})\n"
                     "refused('spawn: must be an object', world.spawn(7))\n"
                     "refused('second argument', world.spawn({}, {pause = {}}))\n"
                     "refused('only for commands', world.listPlayers({}, {atTick = 5}))\n"
                     "assert(#world.bodies() == 2 and world.destroyWorld == nil and world.setRules == nil)");
}

static void timers_fire_in_order_repeat_and_can_be_cancelled(void **state) {
    (void)state;
    sim *world = test_rules_create(
        NOTE "function timers.say(text) note(text .. world.tick()) end\n"
             "function timers.stop(id) assert(world.cancel(id) and not world.cancel(id)) end\n"
             "function on.start()\n"
             "  world.after(3, 'say', 'b') world.after(3, 'say', 'c') world.after(0.5 + 1, 'say', 'a')\n"
             "  world.after(9, 'stop', world.every(4, 'say', 'e'))\n"
             "  world.cancel(world.after(1, 'say', 'never'))\n"
             "  assert(not pcall(world.after, 0, 'say') and not pcall(world.after, 1, 'sey'))\n"
             "  assert(not pcall(world.after, 1, print)) end");
    test_rules_step(world, 20);
    test_rules_expect(world, "{'log':'a2 b3 c3 e4 e8 '}");
    sim_destroy(world);
}

static void random_numbers_cover_their_range(void **state) {
    (void)state;
    test_rules_check(
        "local counts, sum = {0, 0, 0}, 0\n"
        "for _ = 1, 3000 do\n"
        "  local face, share = math.random(3), world.random()\n"
        "  assert(share >= 0 and share < 1 and world.random(-2, -2) == -2)\n"
        "  counts[face], sum = counts[face] + 1, sum + share end\n"
        "assert(math.abs(sum - 1500) < 60 and math.min(table.unpack(counts)) > 900)\n"
        "assert(world.random(math.mininteger, math.maxinteger) and not pcall(world.random, 2, 1))");
}

static void a_recording_replays_without_lua_through_a_fault_and_a_rebuild(void **state) {
    (void)state;
    sim *world =
        test_rules_create("function on.tick(tick)\n"
                          "  state.n = (state.n or 0) + 1 " FIRE "\n"
                          "  world.applyImpulse{body = 'ship', impulse = {y = world.random() - 0.5}}\n"
                          "  assert(tick ~= 20) end\n"
                          "function on.contact() world.setProperties{values = {hit = state.n > 30}} end");
    test_rules_step(world, 5);
    assert_true(sim_rebuild(world, &(fault){0}));
    memory_recorder recorder;
    memory_recorder_begin(&recorder, world);
    test_rules_await_fault(world);
    test_world_do(world, "{'resume': {}}");
    test_rules_step(world, 20);
    buffer file = memory_recorder_end(&recorder);

    sim *again;
    fault why;
    replayer *playing = replayer_open(fmemopen(file.data, file.size, "rb"), &again, &why);
    require(playing, "%s", why.message);
    replay_status status;
    while ((status = replayer_step(playing, &why)) == REPLAY_STEPPED) {
    }
    require(status == REPLAY_ENDED, "%s", why.message);
    assert_false(rules_exist(again));
    assert_string_equal(sim_state_hash(again).text, sim_state_hash(world).text);
    assert_contains(test_world_only_event(again, PB_EVENT_KIND_WORLD_FAULTED)->world_faulted->message,
                    "test.lua:4:");
    test_rules_expect(again, "{'hit':true}");
    replayer_close(playing);
    buffer_free(&file);
    sim_destroy(again);
    sim_destroy(world);
}

static void each_kind_of_event_fits_the_mask_of_handlers(void **state) {
    (void)state;
    assert_true(pb_event_descriptor.fields[pb_event_descriptor.n_fields - 1].id < 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handlers_run_before_each_step_in_the_order_that_the_manual_gives),
        cmocka_unit_test(a_command_takes_effect_in_the_step_that_follows_its_event),
        cmocka_unit_test(rules_hear_contacts_that_nobody_else_asked_for_and_can_read_the_bullet),
        cmocka_unit_test(rules_seat_players_and_hear_what_their_own_commands_cause),
        cmocka_unit_test(a_request_gives_its_result),
        cmocka_unit_test(a_body_is_just_as_simulate_prints_it),
        cmocka_unit_test(a_query_can_look_into_the_past),
        cmocka_unit_test(a_refusal_gives_nil_and_names_the_field),
        cmocka_unit_test(timers_fire_in_order_repeat_and_can_be_cancelled),
        cmocka_unit_test(random_numbers_cover_their_range),
        cmocka_unit_test(a_recording_replays_without_lua_through_a_fault_and_a_rebuild),
        cmocka_unit_test(each_kind_of_event_fits_the_mask_of_handlers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
