// The order in which a worker answers. Each test stops the worker, so that all its requests are waiting when
// the worker goes on.

#include "freeze.h"
#include "test_server.h"

#include <stdio.h>

// It tests every body in the yard. Its one hit is the box, for as long as there is a box.
#define QUERY "'query': {'circle': {'radius': 9999}, 'maxHits': 1}"
#define DESTROY_BOX "'world': 'yard', 'destroyBody': {'body': {'name': 'box'}}"

enum { BOX = 2, CRATES = 1000, QUERIES = 1000 };

static void fill_yard(test_server *test) {
    for (int i = 0; i < CRATES; i++)
        wire_queue(test->backend,
                   "'world': 'yard', 'spawn': {'position': {'x': %d}, 'shapes': [{'circle': {'radius': 1}}]}",
                   10 + 3 * i);
    wire_ask(test->backend, "'world': 'yard', 'ping': {}");
}

static pid_t stop_worker(test_server *test) {
    return freeze_thread(&test->server.process, "worker-0");
}

// The lobby answers this itself, once it has passed on all that came before.
static void await_passed_on(wire *sender) {
    wire_ask(sender, "'listWorlds': {}");
}

// Returns the seq of the first.
static uint32_t queue_queries(wire *sender, int count) {
    for (int i = 0; i < count; i++)
        wire_queue(sender, "'world': 'yard', " QUERY);
    return sender->seq + 1 - (uint32_t)count;
}

// Reading the replies by their seq also shows that they come in order.
static int count_sightings(wire *sender, uint32_t first, int count) {
    int sightings = 0;
    for (int i = 0; i < count; i++)
        sightings += wire_reply(sender, first + (uint32_t)i)->hits->hits[0]->body == BOX;
    return sightings;
}

static void a_backend_overtakes_the_queries_of_a_spectator_that_has_not_joined(void **state) {
    test_server *test = *state;
    fill_yard(test);
    wire *spectator = test_server_connect_as(test, "spectator", "pest", "yard");
    assert_int_equal(wire_ask(spectator, "'world': 'yard', " QUERY)->hits->hits[0]->body, BOX);
    pid_t worker = stop_worker(test);
    uint32_t first = queue_queries(spectator, QUERIES);
    await_passed_on(spectator);
    wire_queue(test->backend, DESTROY_BOX);
    await_passed_on(test->backend);
    freeze_end(worker);
    assert_in_range(count_sightings(spectator, first, QUERIES), 0, QUERIES / 20);
}

static void a_backend_overtakes_the_queries_of_many_members(void **state) {
    test_server *test = *state;
    fill_yard(test);
    wire *spectators[30], *backend = test_server_join(test, "yard", "");
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        char subject[16];
        snprintf(subject, sizeof subject, "pest-%zu", i);
        spectators[i] = test_server_connect_as(test, "spectator", subject, "yard");
        wire_ask(spectators[i], "'join': {}");
    }
    pid_t worker = stop_worker(test);
    for (size_t i = 0; i < COUNT_OF(spectators); i++)
        wire_send(spectators[i], QUERY);
    wire_send(backend, DESTROY_BOX);
    freeze_end(worker);
    int sightings = 0;
    for (size_t i = 0; i < COUNT_OF(spectators); i++)
        sightings += count_sightings(spectators[i], spectators[i]->seq, 1);
    assert_in_range(sightings, 0, COUNT_OF(spectators) / 2);
}

static void one_world_does_not_wait_for_the_requests_of_another(void **state) {
    test_server *test = *state;
    fill_yard(test);
    test_server_create(test, "next");
    pid_t worker = stop_worker(test);
    queue_queries(test->backend, QUERIES);
    uint32_t ping = wire_queue(test->backend, "'world': 'next', 'ping': {}");
    await_passed_on(test->backend);
    freeze_end(worker);
    int ahead = 0;
    while (wire_next(test->backend)->seq != ping)
        ahead++;
    assert_in_range(ahead, 0, QUERIES / 20);
}

static void destroying_a_world_answers_all_that_wait_for_it(void **state) {
    test_server *test = *state;
    fill_yard(test);
    wire *outside = test_server_connect_as(test, "spectator", "outside", "yard");
    wire *inside = test_server_play(test, "inside", "yard", "'takeSeat': true");
    pid_t worker = stop_worker(test);
    queue_queries(outside, QUERIES);
    uint32_t last_outside = outside->seq;
    await_passed_on(outside);
    queue_queries(inside, QUERIES);
    wire_send(inside, QUERY);
    uint32_t own = queue_queries(test->backend, 3);
    wire_send(test->backend, "'world': 'yard', 'destroyWorld': {}");
    for (wire *other = test_server_connect(test); wire_ask(other, "'listWorlds': {}")->world_list->n_worlds;)
        ;
    freeze_end(worker);
    assert_int_equal(count_sightings(test->backend, own, 3), 3);
    wire_reply(test->backend, test->backend->seq);
    assert_matches(wire_answer(outside, last_outside), "'error': {'code': 'unknownWorld'}");
    assert_matches(wire_answer(inside, inside->seq), "'error': {}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST_WITH(a_backend_overtakes_the_queries_of_a_spectator_that_has_not_joined, "--workers",
                         "1"),
        SECURE_TEST_WITH(a_backend_overtakes_the_queries_of_many_members, "--workers", "1"),
        SECURE_TEST_WITH(one_world_does_not_wait_for_the_requests_of_another, "--workers", "1"),
        SECURE_TEST_WITH(destroying_a_world_answers_all_that_wait_for_it, "--workers", "1"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
