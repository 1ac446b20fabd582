// Options that carry their size, from programs that were built for this release, an earlier one and a later
// one.

#include "test_client.h"

typedef struct {
    detent_extra_options known;
    uint64_t unknown;
} later_options;

static detent_client *connect_with(void **state, const detent_extra_options *extra) {
    const test_client *test = *state;
    return detent_connect_with(&(detent_options){.address = test->server.address}, extra);
}

// Whether a client that waits for only the last of 100 pings loses any of the others. Closes it.
static bool drops_answers(detent_client *client) {
    detent_request last = 0;
    for (int i = 0; i < 100; i++)
        last = detent_ping(client, NULL);
    reply_to(client, last);
    bool dropped = detent_session_of(client)->messages_dropped > 0;
    detent_close(client);
    return dropped;
}

static void expect_refusal(detent_client *client, detent_error_code code, const char *part) {
    assert_false(detent_is_open(client));
    assert_contains(failure_of(client, detent_poll(client, -1), code)->text, part);
    detent_close(client);
}

static void an_option_applies_and_zero_is_its_default(void **state) {
    detent_extra_options extra = {.size = sizeof extra};
    assert_false(drops_answers(connect_with(state, NULL)));
    assert_false(drops_answers(connect_with(state, &extra)));
    extra.max_kept_size = 1000;
    assert_true(drops_answers(connect_with(state, &extra)));
}

static void what_lies_beyond_an_earlier_programs_struct_is_not_read(void **state) {
    detent_extra_options extra = {.size = offsetof(detent_extra_options, max_kept_size),
                                  .max_kept_size = 1000};
    assert_false(drops_answers(connect_with(state, &extra)));
}

static void a_later_programs_struct_works_unless_it_sets_an_unknown_option(void **state) {
    later_options later = {.known = {.size = sizeof later, .max_kept_size = 1000}};
    assert_true(drops_answers(connect_with(state, &later.known)));
    later.unknown = 1;
    expect_refusal(connect_with(state, &later.known), DETENT_ERROR_UNSUPPORTED, "needs a later libdetent");
}

static void a_struct_without_its_size_is_refused(void **state) {
    detent_extra_options extra = {.max_kept_size = 1000};
    expect_refusal(connect_with(state, &extra), DETENT_ERROR_INVALID_ARGUMENT, "size: must be");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(an_option_applies_and_zero_is_its_default),
        CLIENT_TEST(what_lies_beyond_an_earlier_programs_struct_is_not_read),
        CLIENT_TEST(a_later_programs_struct_works_unless_it_sets_an_unknown_option),
        CLIENT_TEST(a_struct_without_its_size_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
