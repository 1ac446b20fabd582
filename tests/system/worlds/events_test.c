// One backend's subscriptions to many worlds.

#include "test_server.h"

#define BALL "'shapes': [{'circle': {'radius': 0.5}, 'restitution': 1}]"

enum { WORLDS = 4 };

// A ball passes through a sensor and strikes another, which breaks its tether and leaves the world. A slow
// pair touch meanwhile.
static void create(test_server *test, int index) {
    wire_ask(
        test->backend,
        "'world': 'w%d', 'createWorld': {'paused': true, 'scene': {'bounds': {'upper': {'x': 12, 'y': 99}}, "
        "'bodies': ["
        "{'velocity': {'x': 10}, " BALL "}, {'position': {'x': 6}, " BALL "},"
        "{'type': 'static', 'position': {'x': 2}, 'shapes': [{'circle': {'radius': 0.5}, 'sensor': true}]},"
        "{'position': {'y': 9}, 'velocity': {'x': 1.5}, " BALL "}, {'position': {'x': 1.1, 'y': 9}, " BALL
        "}],"
        "'joints': [{'name': 'tether', 'bodyA': 3, 'bodyB': 2, 'distance': {'limit': {'upper': 5}}, "
        "'breakForce': 1}]}}",
        index);
}

static void one_connection_hears_many_worlds_in_order_with_ticks(void **state) {
    static const pb_event_kind story[] = {PB_EVENT_KIND_SENSOR_ENTERED, PB_EVENT_KIND_SENSOR_EXITED,
                                          PB_EVENT_KIND_CONTACT,        PB_EVENT_KIND_CONTACT_ENDED,
                                          PB_EVENT_KIND_JOINT_BROKEN,   PB_EVENT_KIND_OUT_OF_BOUNDS};
    test_server *test = *state;
    for (int i = 0; i < WORLDS; i++) {
        create(test, i);
        wire_ask(test->backend, "'world': 'w%d', 'subscribe': {'minImpulse': 3}", i);
    }
    for (int i = 0; i < WORLDS; i++)
        wire_queue(test->backend, "'world': 'w%d', 'resume': {}", i);
    wire_send(test->backend, "'ping': {}");

    size_t heard[WORLDS] = {0};
    uint64_t ticks[WORLDS] = {0};
    for (size_t total = 0; total < WORLDS * COUNT_OF(story); total++) {
        const pb_event *event = wire_await(test->backend, "'event': {}")->event;
        int world = event->world[1] - '0';
        require(heard[world] < COUNT_OF(story), "too many events");
        assert_int_equal(event->kind_case, story[heard[world]++]);
        assert_true(event->tick > ticks[world]);
        ticks[world] = event->tick;
        if (event->kind_case == PB_EVENT_KIND_CONTACT)
            assert_near(event->contact->impulse, 10 * M_PI / 4, 0.01);
    }
}

static void each_subscriber_has_its_own_topics_and_threshold_until_it_unsubscribes(void **state) {
    test_server *test = *state;
    create(test, 0);
    wire *gentle = test_server_connect(test), *quitter = test_server_connect(test);
    wire_ask(gentle, "'world': 'w0', 'subscribe': {'topics': ['contacts']}");
    wire_ask(gentle, "'world': 'w0', 'join': {'interest': {'snapshotRate': 1}}");
    wire_ask(quitter, "'world': 'w0', 'subscribe': {}");
    wire_ask(quitter, "'world': 'w0', 'unsubscribe': {}");
    wire_ask(test->backend, "'world': 'w0', 'subscribe': {'topics': ['contacts'], 'minImpulse': 3}");
    wire_send(test->backend, "'world': 'w0', 'step': {'ticks': 50}");
    wire_expect(test->backend, "'event': {'contact': {'bodyA': 1, 'bodyB': 2}}");
    wire_expect(test->backend, "'event': {'contactEnded': {'bodyA': 1, 'bodyB': 2}}");
    wire_expect(test->backend, "'reply': {'tick': 50}");
    wire_expect(gentle, "'event': {'contact': {'bodyA': 4, 'bodyB': 5}}");
    wire_expect(gentle, "'event': {'contactEnded': {'bodyA': 4, 'bodyB': 5}}");
    wire_expect(gentle, "'event': {'contact': {'bodyA': 1, 'bodyB': 2}}");
    wire_expect(quitter, "'seq': %u", wire_send(quitter, "'world': 'w0', 'ping': {}"));
    wire_refused(quitter, "'world': 'w0', 'subscribe': {'minImpulse': -1}", "invalidArgument",
                 "subscribe.minImpulse");
}

static void clients_are_sent_a_body_that_has_been_updated(void **state) {
    test_server *test = *state;
    wire *watcher = test_server_join(test, "yard", "'compact': true");
    wire_ask(test->backend, "'world': 'yard', 'updateBody': {'body': 'box', 'friction': 0.75}");
    wire_expect(watcher, "'snapshot': {'addedBodies': [], 'updatedBodies': [{'id': 2, 'body': {'shapes': "
                         "[{'friction': 0.75}]}}]}");
    wire_ask(test->backend, "'world': 'yard', 'step': {}");
    wire_expect(watcher, "'snapshot': {'tick': 1, 'updatedBodies': []}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(one_connection_hears_many_worlds_in_order_with_ticks),
        SERVER_TEST(each_subscriber_has_its_own_topics_and_threshold_until_it_unsubscribes),
        SERVER_TEST(clients_are_sent_a_body_that_has_been_updated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
