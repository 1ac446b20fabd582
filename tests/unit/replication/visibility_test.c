// Teams, visibility and audiences. Every snapshot here is also checked against the world by mirrored_world.c.

#include "mirrored_world.h"

#include "message.h"

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"

enum { RED = 1, PINK, BLUE, MINE, FIRST_SPAWNED };

typedef struct {
    mirrored_world mirrored;
    sim *world;
    viewer *red, *pink, *blue, *spectator, *backend;
} match;

static int setup(void **state) {
    match *self = *state = alloc(sizeof *self);
    self->world =
        test_world_create("{'prefabs': {'spark': {'lifetime': 1, " BALL "}}, 'bodies': ["
                          "{'name': 'red', 'seat': true, 'team': 1, " BALL "},"
                          "{'name': 'pink', 'seat': true, 'team': 1, 'position': {'x': 2}, " BALL "},"
                          "{'name': 'blue', 'seat': true, 'team': 2, 'position': {'x': 4}, " BALL "},"
                          "{'name': 'mine', 'team': 1, 'position': {'x': 6}, " BALL "}]}");
    mirrored_world_open(&self->mirrored, self->world);
    encoding how = {COMPACT_NEWEST, true};
    self->backend = mirrored_world_enter(&self->mirrored, how, PB_ROLE_BACKEND, 0);
    self->spectator = mirrored_world_enter(&self->mirrored, how, PB_ROLE_SPECTATOR, 0);
    self->red = mirrored_world_enter(&self->mirrored, how, PB_ROLE_PLAYER, RED);
    self->pink = mirrored_world_enter(&self->mirrored, how, PB_ROLE_PLAYER, PINK);
    self->blue = mirrored_world_enter(&self->mirrored, how, PB_ROLE_PLAYER, BLUE);
    mirrored_world_play(&self->mirrored, 1);
    return 0;
}

static int teardown(void **state) {
    mirrored_world_close(*state);
    free(*state);
    return 0;
}

static void give(sim *world, uint32_t id, const viewer *to) {
    pb_ref *body = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = id);
    sim_give_body(world, PB_NEW(give_body, .body = body, .player = to ? to->reader.profile.player->id : 0),
                  &(fault){0});
}

// A letter for each who has the body after one more snapshot.
static const char *who_sees(match *self, uint32_t id) {
    static char letters[6];
    char *next = letters;
    mirrored_world_play(&self->mirrored, 1);
    for (size_t i = 0; i < 5; i++) {
        if (viewer_body(&self->mirrored.viewers[i], id))
            *next++ = "BSrpb"[i];
    }
    *next = 0;
    return letters;
}

static void each_visibility_has_its_own_viewers(void **state) {
    match *self = *state;
    static const char *const cases[][2] = {
        {"team", "BSrp"}, {"owner", "BSp"}, {"nobody", "BS"}, {"everyone", "BSrpb"}};
    give(self->world, MINE, self->pink);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_world_do(self->world, "{'updateBody': {'body': 'mine', 'visibility': '%s'}}", cases[i][0]);
        assert_string_equal(who_sees(self, MINE), cases[i][1]);
        assert_int_equal(ids_contain(self->blue->mirror.view.left, MINE), i == 0);
    }
    assert_int_equal(self->blue->full_snapshots + self->pink->full_snapshots, 2);
}

static void the_view_follows_changes_of_team_and_owner(void **state) {
    match *self = *state;
    test_world_do(self->world, "{'updateBody': {'body': 'mine', 'visibility': 'team'}}");
    test_world_do(self->world, "{'updateBody': {'body': 'pink', 'team': 2}}");
    assert_string_equal(who_sees(self, MINE), "BSr");
    give(self->world, MINE, self->blue);
    assert_string_equal(who_sees(self, MINE), "BSrb");
    test_world_do(self->world, "{'updateBody': {'body': 'mine', 'team': 0}}");
    test_world_do(self->world, "{'updateBody': {'body': 'red', 'team': 0}}");
    assert_string_equal(who_sees(self, MINE), "BSb");
}

static void each_audience_has_its_own_readers(void **state) {
    match *self = *state;
    static const char *const audiences[] = {"everyone", "team", "owner", "backend"};
    for (size_t i = 0; i < COUNT_OF(audiences); i++)
        test_world_do(self->world,
                      "{'setProperties': {'body': 'red', 'values': {'%c': 1}, 'audience': '%s'}}",
                      audiences[i][0], audiences[i]);
    mirrored_world_play(&self->mirrored, 1);
    assert_string_equal(viewer_properties(self->backend, RED), "b=1 e=1 o=1 t=1");
    assert_string_equal(viewer_properties(self->spectator, RED), "e=1 o=1 t=1");
    assert_string_equal(viewer_properties(self->red, RED), "e=1 o=1 t=1");
    assert_string_equal(viewer_properties(self->pink, RED), "e=1 t=1");
    assert_string_equal(viewer_properties(self->blue, RED), "e=1");

    test_world_do(self->world, "{'setProperties': {'body': 'red', 'values': {'e': 1}, 'audience': 'team'}}");
    give(self->world, RED, NULL);
    mirrored_world_play(&self->mirrored, 1);
    assert_string_equal(viewer_properties(self->red, RED), "");
    assert_string_equal(viewer_properties(self->pink, RED), "e=1 t=1");
    assert_string_equal(viewer_properties(self->blue, RED), "");
}

static void a_change_that_is_hidden_sends_nothing(void **state) {
    match *self = *state;
    test_world_do(self->world, "{'updateBody': {'body': 'mine', 'visibility': 'team'}}");
    mirrored_world_publish(&self->mirrored, false);
    test_world_do(self->world,
                  "{'setProperties': {'body': 'red', 'values': {'ammo': 1}, 'audience': 'team'}}");
    test_world_do(self->world, "{'teleport': {'body': 'mine', 'position': {'y': 9}}}");
    test_world_do(self->world, "{'destroyBody': {'body': 'mine'}}");
    mirrored_world_publish(&self->mirrored, false);
    assert_true(self->pink->fresh && !self->blue->fresh);
}

static void a_body_that_is_destroyed_out_of_sight_has_only_left(void **state) {
    match *self = *state;
    test_world_do(self->world, "{'updateBody': {'body': 'mine', 'visibility': 'team'}}");
    test_world_do(self->world, "{'destroyBody': {'body': 'mine'}}");
    mirrored_world_play(&self->mirrored, 1);
    assert_true(ids_contain(self->red->mirror.view.destroyed, MINE));
    assert_true(ids_contain(self->blue->mirror.view.left, MINE));
    assert_true(reader_sees(&self->red->reader, MINE) && !reader_sees(&self->blue->reader, MINE));
}

static void not_reading_does_not_reveal_that(void **state) {
    match *self = *state;
    self->blue->stalled = true;
    test_world_do(self->world, "{'updateBody': {'body': 'mine', 'visibility': 'team'}}");
    mirrored_world_play(&self->mirrored, 1);
    test_world_do(self->world, "{'destroyBody': {'body': 'mine'}}");
    mirrored_world_play(&self->mirrored, 40);
    self->blue->stalled = false;
    mirrored_world_play(&self->mirrored, 1);
    assert_true(ids_contain(self->blue->mirror.view.left, MINE));
}

static void a_slow_reader_can_still_tell_leaving_from_being_destroyed(void **state) {
    match *self = *state;
    test_world_do(self->world, "{'updateBody': {'body': 'mine', 'visibility': 'team'}}");
    mirrored_world_play(&self->mirrored, 30);
    self->pink->stalled = true;
    test_world_do(self->world, "{'updateBody': {'body': 'mine', 'team': 2}}");
    test_world_do(self->world, "{'destroyBody': {'body': 'blue'}}");
    mirrored_world_play(&self->mirrored, 30);
    self->pink->stalled = false;
    mirrored_world_play(&self->mirrored, 1);
    assert_true(ids_contain(self->pink->mirror.view.left, MINE) &&
                ids_contain(self->pink->mirror.view.destroyed, BLUE));
}

static void the_first_secret_may_be_one_that_lived_between_two_snapshots(void **state) {
    match *self = *state;
    test_world_do(self->world,
                  "{'spawn': {'lifetime': 1, 'team': 2, 'visibility': 'team', 'position': {'y': 5}, " BALL
                  "}}");
    assert_string_equal(who_sees(self, FIRST_SPAWNED), "BSb");
}

static void a_hidden_body_does_not_say_where_it_began(void **state) {
    match *self = *state;
    test_world_do(self->world,
                  "{'spawn': {'visibility': 'team', 'position': {'y': 5}, 'velocity': {'x': 1}, " BALL "}}");
    const buffer *bytes = &sim_body_with_id(self->world, FIRST_SPAWNED)->description;
    arena memory = {0};
    const pb_body_info *info = message_decode(&pb_body_info_descriptor, bytes->data, bytes->size, &memory);
    assert_true(!info->body->position && !info->body->velocity);
    arena_free(&memory);
    sim *restored = test_world_restored(self->world);
    assert_near(sim_body_state(sim_body_with_id(restored, FIRST_SPAWNED)).y, 5, 0);
    assert_true(sim_limits_player_view(restored));
    sim_destroy(restored);
}

static void an_area_does_not_follow_a_body_that_has_been_hidden(void **state) {
    match *self = *state;
    mirrored_world_set_interest(&self->mirrored, self->blue,
                                "{'area': {'width': 3, 'height': 3, 'follow': 'mine'}}");
    assert_string_equal(who_sees(self, MINE), "BSrpb");
    mirrored_world_play(&self->mirrored, 1);
    test_world_do(self->world, "{'updateBody': {'body': 'mine', 'visibility': 'team'}}");
    test_world_do(self->world, "{'teleport': {'body': 'mine', 'position': {'x': -1.5}}}");
    assert_string_equal(who_sees(self, RED), "BSrp");
}

static void a_player_s_target_ends_when_the_other_body_can_be_hidden(void **state) {
    match *self = *state;
    const char *track = "{'input': {'targetAngle': {'track': 'mine'}}}";
    fault why, missing;
    assert_true(test_world_try_player(self->world, self->red->reader.profile.player, &why, "%s", track));
    assert_true(test_world_try_player(self->world, self->blue->reader.profile.player, &why, "%s", track));
    test_world_do(self->world, "{'updateBody': {'body': 'mine', 'visibility': 'lineOfSight'}}");
    test_world_do(self->world, "{'teleport': {'body': 'mine', 'position': {'y': 9}}}");
    test_world_step(self->world, 3);
    const pb_target_ended *ended =
        test_world_only_event(self->world, PB_EVENT_KIND_TARGET_ENDED)->target_ended;
    assert_true(ended->body == BLUE && ended->reason == PB_END_REASON_REFERENCE_DESTROYED);
    assert_true(test_world_body(self->world, "blue").angle == 0 &&
                test_world_body(self->world, "red").angle > 0);
    assert_false(test_world_try_player(self->world, self->blue->reader.profile.player, &why, "%s", track));
    assert_false(test_world_try_player(self->world, self->blue->reader.profile.player, &missing,
                                       "{'input': {'targetAngle': {'track': 'mind'}}}"));
    assert_string_equal(fault_describe(&why).text, fault_describe(&missing).text);
}

static void those_with_the_same_view_share_their_snapshots(void **state) {
    match *self = *state;
    assert_true(self->red->reader.source == self->backend->reader.source &&
                self->blue->reader.source == self->backend->reader.source);
    test_world_do(self->world, "{'updateBody': {'body': 'mine', 'visibility': 'team'}}");
    mirrored_world_play(&self->mirrored, 25);
    assert_true(self->red->reader.source == self->pink->reader.source &&
                self->red->reader.source != self->blue->reader.source);
    assert_ptr_equal(self->spectator->reader.source, self->backend->reader.source);
    assert_int_equal(self->mirrored.publisher.unusual_feeds, 0);
    test_world_do(self->world,
                  "{'setProperties': {'body': 'pink', 'values': {'ammo': 1}, 'audience': 'owner'}}");
    mirrored_world_play(&self->mirrored, 25);
    assert_ptr_not_equal(self->red->reader.source, self->pink->reader.source);
    test_world_do(self->world,
                  "{'setProperties': {'body': 'pink', 'values': {'ammo': 1}, 'audience': 'team'}}");
    mirrored_world_play(&self->mirrored, 25);
    assert_ptr_equal(self->red->reader.source, self->pink->reader.source);
}

static bool have_one_copy(const viewer *a, const viewer *b, uint32_t id) {
    return feed_find(a->reader.source, id)->sent == feed_find(b->reader.source, id)->sent;
}

static void those_with_views_of_their_own_share_what_they_were_sent(void **state) {
    match *self = *state;
    test_world_do(self->world, "{'updateBody': {'body': 'blue', 'visibility': 'lineOfSight'}}");
    test_world_do(self->world, "{'teleport': {'body': 'mine', 'velocity': {'x': 1}}}");
    mirrored_world_play(&self->mirrored, 5);
    assert_ptr_not_equal(self->red->reader.source, self->blue->reader.source);
    assert_true(have_one_copy(self->red, self->blue, MINE));
    self->blue->stalled = true;
    mirrored_world_play(&self->mirrored, 5);
    assert_false(have_one_copy(self->red, self->blue, MINE));
    self->blue->stalled = false;
    mirrored_world_play(&self->mirrored, 1);
    test_world_do(self->world, "{'teleport': {'body': 'mine', 'velocity': {'y': 5}}}"); // It voids any guess.
    mirrored_world_play(&self->mirrored, 5);
    assert_true(have_one_copy(self->red, self->blue, MINE));
}

static void change_something(match *self, uint64_t *random, bool with_sight) {
    static const char *const visibilities[] = {"everyone", "team", "owner", "nobody", "lineOfSight"};
    static const char *const audiences[] = {"everyone", "team", "owner", "backend"}, *const values[] = {
                                                                                         "null", "1", "2",
                                                                                         "true", "'x'"};
    static const char *const interests[] = {"", "", "'snapshotRate': 10", "'byteBudget': 1000",
                                            "'area': {'width': 9, 'height': 9, 'center': {}}"};
    sim *world = self->world;
    uint32_t id = sim_body_at(world, prng_below(random, (unsigned)sim_body_count(world)))->id;
    unsigned team = prng_below(random, 3), five = prng_below(random, 5);
    const char *visibility = visibilities[prng_below(random, 4 + with_sight)],
               *audience = audiences[prng_below(random, 4)];
    viewer *each = &self->mirrored.viewers[prng_below(random, 5)];
    switch (prng_below(random, 12)) {
    case 0:
        test_world_do(world, "{'updateBody': {'body': %u, 'team': %u}}", id, team);
        break;
    case 1:
        test_world_do(world, "{'updateBody': {'body': %u, 'visibility': '%s'}}", id, visibility);
        break;
    case 2:
        test_world_do(world, "{'setProperties': {'body': %u, 'values': {'p%u': %s}, 'audience': '%s'}}", id,
                      team, values[five], audience);
        break;
    case 3:
        test_world_do(world, "{'setProperties': {'values': {'p%u': %s}, 'audience': '%s'}}", team,
                      values[five], id % 2 ? "backend" : "everyone");
        break;
    case 4:
        give(world, id, each->reader.profile.player ? each : NULL);
        break;
    case 5:
        test_world_do(
            world,
            "{'spawn': {'team': %u, 'visibility': '%s', 'lifetime': %u, 'position': {'y': %g}, " BALL "}}",
            team, visibility, five * five, prng_uniform(random, -9, 9));
        break;
    case 6:
        test_world_do(world,
                      id > MINE ? "{'destroyBody': {'body': %u}}" : "{'teleport': {'body': %u, 'angle': 1}}",
                      id);
        break;
    case 7:
        test_world_do(world, "{'spawnPrefab': {'prefab': 'spark', 'relativeTo': %u, 'team': %u}}", id, team);
        break;
    case 8:
        each->stalled = five == 0;
        break;
    case 9:
        mirrored_world_set_interest(&self->mirrored, each, "{%s}", interests[five]);
        break;
    case 10:
        test_world_try(world, &(fault){0}, "{'createJoint': {'bodyA': %u, 'bodyB': %u, 'distance': {}}}", id,
                       1 + five % 4);
        break;
    default:
        assert_true(five > 0 || sim_rebuild(world, &(fault){0}));
    }
}

static void mirrors_stay_right_through_random_changes(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        void *made;
        setup(&made);
        match *self = made;
        uint64_t random = seed;
        for (int i = 0; i < 300; i++) {
            change_something(self, &random, seed % 2);
            if (prng_below(&random, 10) == 0)
                mirrored_world_publish(&self->mirrored, false);
            mirrored_world_play(&self->mirrored,
                                prng_below(&random, 20) == 0 ? 21 : (int)prng_below(&random, 2));
            sim_clear_events(self->world);
        }
        teardown(&made);
    }
}

#define MATCH_TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        MATCH_TEST(each_visibility_has_its_own_viewers),
        MATCH_TEST(the_view_follows_changes_of_team_and_owner),
        MATCH_TEST(each_audience_has_its_own_readers),
        MATCH_TEST(a_change_that_is_hidden_sends_nothing),
        MATCH_TEST(a_body_that_is_destroyed_out_of_sight_has_only_left),
        MATCH_TEST(not_reading_does_not_reveal_that),
        MATCH_TEST(a_slow_reader_can_still_tell_leaving_from_being_destroyed),
        MATCH_TEST(the_first_secret_may_be_one_that_lived_between_two_snapshots),
        MATCH_TEST(a_hidden_body_does_not_say_where_it_began),
        MATCH_TEST(an_area_does_not_follow_a_body_that_has_been_hidden),
        MATCH_TEST(a_player_s_target_ends_when_the_other_body_can_be_hidden),
        MATCH_TEST(those_with_the_same_view_share_their_snapshots),
        MATCH_TEST(those_with_views_of_their_own_share_what_they_were_sent),
        cmocka_unit_test(mirrors_stay_right_through_random_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
