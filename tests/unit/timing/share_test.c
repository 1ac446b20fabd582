// The order in which a worker gives turns, with costs that the test chooses.

#include "alloc.h"
#include "check.h"
#include "share.h"

enum { LIGHT = 1000, HEAVY = 100 * LIGHT };

// It always has more to ask.
typedef struct {
    share turn;
    share_group *world;
    bool backend;
    uint64_t cost;
    unsigned served;
} asker;

typedef struct {
    share root;
    share_group worlds[2];
    asker askers[100];
    size_t count;
} rig;

static int set_up(void **state) {
    rig *self = *state = alloc(sizeof *self);
    share_init_root(&self->root);
    for (size_t i = 0; i < COUNT_OF(self->worlds); i++)
        share_init_group(&self->worlds[i], &self->root);
    return 0;
}

static int tear_down(void **state) {
    free(*state);
    return 0;
}

static asker *add(rig *self, size_t world, bool backend, uint64_t cost) {
    asker *added = &self->askers[self->count++];
    *added = (asker){.world = &self->worlds[world], .backend = backend, .cost = cost};
    share_wait(&added->turn, added->world, backend);
    return added;
}

static asker *serve(rig *self, unsigned turns) {
    asker *last = NULL;
    while (turns-- > 0) {
        last = CONTAINER_OF(share_next(&self->root), asker, turn);
        last->served++;
        share_wait(&last->turn, last->world, last->backend);
        share_charge(&self->root, last->cost);
    }
    return last;
}

static void a_costly_request_makes_its_sender_wait(void **state) {
    asker *heavy = add(*state, 0, false, HEAVY), *light = add(*state, 0, false, LIGHT);
    serve(*state, 1010);
    assert_in_range(heavy->served, 9, 11);
    assert_in_range(light->served, 999, 1001);
}

static void a_world_gets_no_more_for_having_more_connections(void **state) {
    for (int i = 0; i < 99; i++)
        add(*state, 0, true, LIGHT);
    asker *alone = add(*state, 1, false, LIGHT);
    serve(*state, 1000);
    assert_in_range(alone->served, 499, 501);
}

static void a_backend_goes_ahead_of_all_that_wait_in_its_world(void **state) {
    for (int i = 0; i < 99; i++)
        add(*state, 0, false, HEAVY);
    asker *backend = add(*state, 0, true, LIGHT);
    assert_ptr_equal(serve(*state, 1), backend);
    serve(*state, 1000);
    assert_int_equal(backend->served, 1000);
}

static void a_busy_backend_does_not_shut_its_players_out(void **state) {
    add(*state, 0, true, HEAVY);
    asker *player = add(*state, 0, false, HEAVY);
    serve(*state, 170);
    assert_in_range(player->served, 9, 11);
}

static void an_idle_world_goes_next_but_has_saved_nothing_up(void **state) {
    asker *busy = add(*state, 0, true, HEAVY);
    serve(*state, 1000);
    asker *newcomer = add(*state, 1, false, HEAVY);
    assert_ptr_equal(serve(*state, 1), newcomer);
    serve(*state, 10);
    assert_in_range(busy->served, 1004, 1006);
}

static void connections_that_come_and_go_cannot_hold_another_back(void **state) {
    rig *test = *state;
    asker *steady = add(test, 0, false, HEAVY);
    serve(test, 1);
    share *next;
    int turns = 0;
    do {
        asker *visitor = add(test, 0, false, HEAVY);
        next = share_next(&test->root);
        share_leave(&visitor->turn);
        share_charge(&test->root, HEAVY);
    } while (next != &steady->turn && ++turns < 50);
    assert_in_range(turns, 1, 3);
}

static void a_backend_is_not_expected_to_cost_what_its_players_do(void **state) {
    rig *test = *state;
    add(test, 0, false, HEAVY);
    serve(test, 1);
    assert_int_equal(share_expected_cost(&test->root), HEAVY);
    add(test, 0, true, LIGHT);
    serve(test, 1);
    assert_int_equal(share_expected_cost(&test->root), LIGHT);
}

static void a_world_may_end_in_its_own_turn(void **state) {
    rig *test = *state;
    asker *destroyer = add(test, 0, true, LIGHT), *player = add(test, 0, false, LIGHT);
    assert_ptr_equal(share_next(&test->root), &destroyer->turn);
    share_leave(&destroyer->turn);
    share_leave(&player->turn);
    share_leave(&test->worlds[0].whole);
    memset(&test->worlds[0], 0xff, sizeof test->worlds[0]);
    share_charge(&test->root, LIGHT);
    assert_null(share_next(&test->root));
}

static void a_world_takes_those_that_wait_to_another_root_but_not_its_debt(void **state) {
    rig *test = *state;
    asker *mover = add(test, 0, false, HEAVY), *stayer = add(test, 1, false, HEAVY);
    serve(test, 100);
    assert_int_equal(test->worlds[0].whole.spent, 50 * HEAVY);
    rig *other;
    set_up((void **)&other);
    asker *host = add(other, 0, false, HEAVY);
    share_detach_group(&test->worlds[0]);
    share_attach_group(&test->worlds[0], &other->root);
    serve(test, 10);
    serve(other, 10);
    assert_int_equal(stayer->served, 60);
    assert_int_equal(mover->served, 55);
    assert_int_equal(host->served, 5);
    free(other);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_costly_request_makes_its_sender_wait),
        TEST(a_world_gets_no_more_for_having_more_connections),
        TEST(a_backend_goes_ahead_of_all_that_wait_in_its_world),
        TEST(a_busy_backend_does_not_shut_its_players_out),
        TEST(an_idle_world_goes_next_but_has_saved_nothing_up),
        TEST(connections_that_come_and_go_cannot_hold_another_back),
        TEST(a_backend_is_not_expected_to_cost_what_its_players_do),
        TEST(a_world_may_end_in_its_own_turn),
        TEST(a_world_takes_those_that_wait_to_another_root_but_not_its_debt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
