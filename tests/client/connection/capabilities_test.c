// What libdetent says that a server can do: this one, the first release, and one to come.

#include "alloc.h"
#include "frame.h"
#include "message.h"
#include "mock_server.h"
#include "spelling.h"
#include "test_client.h"

#include <unistd.h>

// The requests of version 0.1.0.
static const char *const released[] = {"hello",
                                       "ping",
                                       "listWorlds",
                                       "createWorld",
                                       "destroyWorld",
                                       "join",
                                       "leave",
                                       "step",
                                       "subscribeTelemetry",
                                       "setInterest",
                                       "getLoad",
                                       "heartbeat",
                                       "subscribe",
                                       "unsubscribe",
                                       "query",
                                       "listPlayers",
                                       "giveBody",
                                       "kick",
                                       "tellPlayer",
                                       "tellBackend",
                                       "getTargets",
                                       "saveWorld",
                                       "input",
                                       "setTargetAngle",
                                       "setTargetVelocity",
                                       "setTargetPosition",
                                       "clearTargets",
                                       "applyImpulse",
                                       "teleport",
                                       "spawn",
                                       "destroyBody",
                                       "createJoint",
                                       "destroyJoint",
                                       "createPendulum",
                                       "setPendulumAmplitude",
                                       "destroyPendulum",
                                       "spawnVehicle",
                                       "drive",
                                       "shiftGear",
                                       "setAutomatic",
                                       "resetVehicle",
                                       "explain",
                                       "pause",
                                       "resume",
                                       "updateBody",
                                       "batch"};

static detent_client *welcome_with(mock_server *mock, char **capabilities, size_t count) {
    *mock = mock_server_reserve();
    mock_server_listen(mock);
    detent_client *client = detent_connect(&(detent_options){.address = mock->address});
    mock_server_accept(mock);
    assert_false(detent_has_capability(client, "ping"));
    pb_welcome *welcome = PB_NEW(welcome, .capabilities = capabilities, .n_capabilities = count);
    pb_reply *reply = PB_NEW(reply, .result_case = PB_REPLY_RESULT_WELCOME, .welcome = welcome);
    mock_server_send(mock, PB_NEW(server_message, .seq = DETENT_HELLO,
                                  .kind_case = PB_SERVER_MESSAGE_KIND_REPLY, .reply = reply));
    reply_to(client, DETENT_HELLO);
    return client;
}

static void expect_the_released_requests_and_no_mistakes(const detent_client *client) {
    static const char *const mistakes[] = {"",     "seq",     "world", "atTick", "set_target_angle",
                                           "Ping", "levitate"};
    for (size_t i = 0; i < COUNT_OF(released); i++)
        require(detent_has_capability(client, released[i]), "it lacks %s", released[i]);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        require(!detent_has_capability(client, mistakes[i]), "it has \"%s\"", mistakes[i]);
}

static void this_server_has_its_requests_and_its_features(void **state) {
    const test_client *test = *state;
    expect_the_released_requests_and_no_mistakes(test->client);
    assert_true(detent_has_capability(test->client, "capabilities"));
}

static void a_server_that_lists_nothing_has_just_the_released_requests(void **state) {
    (void)state;
    mock_server mock;
    detent_client *client = welcome_with(&mock, NULL, 0);
    expect_the_released_requests_and_no_mistakes(client);
    assert_false(detent_has_capability(client, "capabilities"));

    size_t known = 0;
    for (unsigned i = 0; i < pb_client_message_descriptor.n_fields; i++)
        known +=
            detent_has_capability(client, spelling_of_field(&pb_client_message_descriptor.fields[i]).text);
    assert_int_equal(known, COUNT_OF(released));
    detent_close(client);
    mock_server_close(&mock);
}

static void a_later_server_has_just_what_it_lists(void **state) {
    (void)state;
    mock_server mock;
    detent_client *client = welcome_with(&mock, (char *[]){"ping", "levitate"}, 2);
    assert_true(detent_has_capability(client, "ping"));
    assert_true(detent_has_capability(client, "levitate"));
    assert_false(detent_has_capability(client, "teleport"));
    detent_close(client);
    mock_server_close(&mock);
}

// The version of the compact format that a join asks of a server with this capability, or 0 for none.
// The join is detent_join's, unless it is given in JSON.
static uint32_t version_asked(char *capability, const char *json) {
    mock_server mock;
    detent_client *client = welcome_with(&mock, &capability, 1);
    assert_true(json ? detent_send_json(client, json, &(detent_route){.world = "yard"})
                     : detent_join(client, "yard", NULL));
    detent_poll(client, 0);
    buffer bytes = {0};
    arena memory = {0};
    const pb_client_message *request = NULL;
    while (!request || request->request_case != PB_CLIENT_MESSAGE_REQUEST_JOIN) {
        frame found;
        for (bytes.size = 0; bytes.size == 0 ||
                             frame_parse(bytes.data, bytes.size, FRAME_MAX_REQUEST, &found) != FRAME_COMPLETE;
             bytes.size++)
            assert_int_equal(read(mock.peer, buffer_reserve(&bytes, 1), 1), 1);
        request = message_decode(&pb_client_message_descriptor, found.payload, found.payload_size, &memory);
    }
    uint32_t version = PB_GET(request->join, compact_version, 0);
    arena_free(&memory);
    buffer_free(&bytes);
    detent_close(client);
    mock_server_close(&mock);
    return version;
}

static void a_join_asks_for_the_newest_compact_format_only_of_a_server_that_has_versions(void **state) {
    (void)state;
    assert_int_equal(version_asked("compactVersions", NULL), 2);
    assert_int_equal(version_asked("prefabs", NULL), 0);
}

// Its writer may decode the snapshots too, from detent_message_json.
static void a_join_in_json_asks_for_no_later_compact_format_than_it_names(void **state) {
    (void)state;
    assert_int_equal(version_asked("compactVersions", "{\"join\": {\"compact\": true}}"), 0);
    const char *later = "{\"join\": {\"compact\": true, \"compactVersion\": 99}}";
    assert_int_equal(version_asked("compactVersions", later), 2);
    assert_int_equal(version_asked("prefabs", later), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(this_server_has_its_requests_and_its_features),
        cmocka_unit_test(a_join_asks_for_the_newest_compact_format_only_of_a_server_that_has_versions),
        cmocka_unit_test(a_join_in_json_asks_for_no_later_compact_format_than_it_names),
        cmocka_unit_test(a_server_that_lists_nothing_has_just_the_released_requests),
        cmocka_unit_test(a_later_server_has_just_what_it_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
