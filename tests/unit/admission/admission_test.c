// The counts of connections and the accounts, with addresses and times that a test on loopback cannot have.

#include "admission.h"
#include "alloc.h"
#include "check.h"

typedef struct {
    admission door;
    ticket tickets[32];
    size_t count;
    uint64_t now;
    fault why;
} fixture;

static int set_up(void **state) {
    *state = alloc(sizeof(fixture));
    return 0;
}

static int tear_down(void **state) {
    fixture *test = *state;
    for (size_t i = 0; i < test->count; i++)
        admission_release(&test->door, &test->tickets[i], test->now);
    assert_null(test->door.addresses);
    assert_int_equal(test->door.admitted, 0);
    admission_free(&test->door);
    free(test);
    return 0;
}

static ticket *arrive(fixture *test, const char *address) {
    endpoint peer;
    assert_true(endpoint_resolve(address, &peer, &test->why));
    ticket *added = &test->tickets[test->count++];
    ticket_init(added, &peer);
    admission_offer(&test->door, added);
    return added;
}

// Returns NULL if it is refused.
static ticket *greet(fixture *test, const char *address, applicant who) {
    ticket *added = arrive(test, address);
    return admission_admit(&test->door, added, who, test->now, &test->why) ? added : NULL;
}

#define PLAYER(subject) ((applicant){PB_ROLE_PLAYER, "yard", subject})
#define BACKEND(subject) ((applicant){PB_ROLE_BACKEND, "", subject})
#define SOMEWHERE "192.0.2.1:1"

static void an_address_is_an_ipv4_one_however_it_is_written_or_an_ipv6_prefix(void **state) {
    fixture *test = *state;
    admission_init(&test->door, (admission_limits){.connections = 99, .per_address = 1});
    assert_non_null(greet(test, "192.0.2.1:1", PLAYER("a")));
    assert_null(greet(test, "[::ffff:192.0.2.1]:2", PLAYER("b")));
    assert_contains(test->why.message, "--max-connections-per-address");
    assert_non_null(greet(test, "[::ffff:192.0.2.2]:2", PLAYER("c")));
    assert_non_null(greet(test, "[2001:db8:0:2::1]:1", PLAYER("d")));
    assert_null(greet(test, "[2001:db8:0:2:8000::9]:1", PLAYER("e")));
    assert_non_null(greet(test, "[2001:db8:0:3::1]:1", PLAYER("f")));
}

static void by_default_private_addresses_and_backends_have_no_limit_by_address(void **state) {
    fixture *test = *state;
    admission_init(&test->door, (admission_limits){.connections = 99, .per_address = 1, .per_subject = 1});
    for (int i = 0; i < 2; i++) {
        assert_non_null(greet(test, "127.0.0.1:1", PLAYER(i ? "a" : "b")));
        assert_non_null(greet(test, "[::1]:1", PLAYER(i ? "c" : "d")));
        assert_non_null(greet(test, "[::ffff:127.0.0.1]:1", PLAYER(i ? "e" : "f")));
        assert_non_null(greet(test, "10.1.2.3:1", PLAYER(i ? "h" : "i")));
        assert_non_null(greet(test, "172.31.0.1:1", PLAYER(i ? "j" : "k")));
        assert_non_null(greet(test, "192.168.0.1:1", PLAYER(i ? "l" : "m")));
        assert_non_null(greet(test, "[fd00::1]:1", PLAYER(i ? "n" : "o")));
        assert_int_equal(greet(test, "172.32.0.1:1", PLAYER(i ? "p" : "q")) == NULL, i);
        assert_non_null(greet(test, SOMEWHERE, BACKEND("bots")));
        assert_non_null(greet(test, SOMEWHERE, BACKEND("")));
    }
    assert_non_null(greet(test, SOMEWHERE, PLAYER("g")));
}

static void a_full_server_still_takes_a_returning_player_and_a_few_backends(void **state) {
    fixture *test = *state;
    admission_init(&test->door, (admission_limits){.connections = 1, .for_backends = 1});
    ticket *dead = greet(test, SOMEWHERE, PLAYER("ann"));
    assert_null(greet(test, SOMEWHERE, PLAYER("bob")));
    assert_null(greet(test, SOMEWHERE, BACKEND("")));
    assert_non_null(greet(test, SOMEWHERE, BACKEND("rules")));
    assert_null(greet(test, SOMEWHERE, BACKEND("rules")));
    assert_non_null(greet(test, "192.0.2.2:1", PLAYER("ann")));
    assert_contains(dead->replaced_by, "--max-connections");
}

static void a_player_cannot_pile_up_replaced_connections(void **state) {
    fixture *test = *state;
    admission_init(&test->door, (admission_limits){.connections = 99, .per_subject = 1});
    for (int i = 0; i < 5; i++)
        assert_non_null(greet(test, SOMEWHERE, PLAYER("ann")));
    assert_null(greet(test, SOMEWHERE, PLAYER("ann")));
    admission_release(&test->door, &test->tickets[0], 0);
    assert_non_null(greet(test, SOMEWHERE, PLAYER("ann")));
}

static void a_flood_from_one_address_evicts_only_its_own(void **state) {
    fixture *test = *state;
    admission_init(&test->door, (admission_limits){.connections = 99});
    ticket *real = arrive(test, "192.0.2.2:1"), *first = arrive(test, SOMEWHERE), *last = first;
    for (int i = 0; i < 8; i++)
        last = arrive(test, SOMEWHERE);
    assert_ptr_equal(admission_choose_eviction(&test->door, last), first);
    assert_true(admission_admit(&test->door, real, BACKEND("rules"), 0, &test->why));
    assert_ptr_equal(admission_choose_eviction(&test->door, arrive(test, "192.0.2.3:1")), first);
}

static void an_account_outlasts_its_connections_until_it_has_refilled(void **state) {
    enum { RATE = 100, CHANGES = 2 };
    fixture *test = *state;
    admission_init(&test->door, (admission_limits){.connections = 99});
    ticket *ann = greet(test, SOMEWHERE, PLAYER("ann"));
    assert_true(account_charge_messages(ann->account, 10 * RATE, RATE, 0));
    for (uint32_t seat = 1; seat <= 1 + CHANGES; seat++)
        assert_true(account_charge_seat(ann->account, seat, CHANGES, 0));
    admission_release(&test->door, ann, 0);

    ann = greet(test, "192.0.2.2:1", PLAYER("ann"));
    assert_false(account_charge_messages(ann->account, 1, RATE, 0));
    assert_false(account_charge_messages(ann->account, RATE + 1, RATE, 1000));
    assert_true(account_charge_messages(ann->account, RATE, RATE, 1000));
    assert_false(account_charge_seat(ann->account, 1, CHANGES, 29999));
    assert_true(account_charge_seat(ann->account, 1, CHANGES, 30001));
    ticket *namesake = greet(test, SOMEWHERE, (applicant){PB_ROLE_PLAYER, "elsewhere", "ann"});
    assert_true(account_charge_messages(namesake->account, 10 * RATE, RATE, 1000));

    admission_release(&test->door, ann, 30001);
    test->now = 30001 + ACCOUNT_MEMORY_MS;
    greet(test, SOMEWHERE, PLAYER("bob"));
    assert_true(TAILQ_EMPTY(&test->door.idle_users));
}

static void a_player_that_has_sent_its_share_can_still_come_back(void **state) {
    (void)state;
    account ann = ACCOUNT_INIT;
    assert_true(account_charge_events(&ann, PB_TOPIC_MESSAGES, 4096, 0));
    assert_false(account_charge_events(&ann, PB_TOPIC_MESSAGES, 1, 0));
    assert_true(account_charge_events(&ann, PB_TOPIC_PLAYERS, 4096, 0));
    assert_false(account_charge_events(&ann, PB_TOPIC_MESSAGES, 2049, 1000));
    assert_true(account_charge_events(&ann, PB_TOPIC_MESSAGES, 2048, 1000));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_address_is_an_ipv4_one_however_it_is_written_or_an_ipv6_prefix),
        TEST(by_default_private_addresses_and_backends_have_no_limit_by_address),
        TEST(a_full_server_still_takes_a_returning_player_and_a_few_backends),
        TEST(a_player_cannot_pile_up_replaced_connections),
        TEST(a_flood_from_one_address_evicts_only_its_own),
        TEST(an_account_outlasts_its_connections_until_it_has_refilled),
        cmocka_unit_test(a_player_that_has_sent_its_share_can_still_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
