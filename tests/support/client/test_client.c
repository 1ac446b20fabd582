#include "test_client.h"

#include "alloc.h"

static const char yard[] =
    "{\"bodies\": ["
    "  {\"name\": \"floor\", \"type\": \"static\", \"position\": {\"y\": -20},"
    "   \"shapes\": [{\"segment\": {\"a\": {\"x\": -30}, \"b\": {\"x\": 30}}}]},"
    "  {\"name\": \"box\", \"userData\": \"cargo\", \"shapes\": [{\"box\": {\"width\": 2, \"height\": "
    "0.5}}]},"
    "  {\"name\": \"ball\", \"position\": {\"y\": -15}, \"shapes\": [{\"circle\": {\"radius\": 0.5}}]},"
    "  {\"name\": \"red\", \"seat\": true, \"position\": {\"y\": 10}, \"shapes\": [{\"circle\": {\"radius\": "
    "1}}]},"
    "  {\"name\": \"blue\", \"seat\": true, \"position\": {\"y\": 20}, \"shapes\": [{\"circle\": "
    "{\"radius\": 1}}]}],"
    " \"joints\": [{\"name\": \"rod\", \"bodyA\": \"floor\", \"bodyB\": \"ball\", \"distance\": {}}]}";

detent_client *test_client_connect(const test_client *test) {
    return detent_connect(&(detent_options){.address = test->server.address});
}

void test_client_create_yard(detent_client *client) {
    reply_to(client, detent_create_world(client, "yard",
                                         &(detent_create_options){.scene_json = yard, .paused = true}));
}

int test_client_setup(void **state) {
    test_client *test = *state = alloc(sizeof *test);
    server_process_start(&test->server, NULL);
    detent_client *client = test->client = test_client_connect(test);
    test_client_create_yard(client);
    reply_to(client, detent_join(client, "yard", &(detent_join_options){.all_events = true, .plain = true}));
    return 0;
}

int test_client_setup_with_car(void **state) {
    static const char car[] =
        "{\"name\": \"car\", \"preset\": \"reference\", \"seat\": true, \"position\": {\"y\": 50}}";
    test_client_setup(state);
    const test_client *test = *state;
    assert_int_equal(reply_to(test->client, detent_spawn_vehicle(test->client, car, NULL))->body, CAR);
    return 0;
}

int test_client_setup_with_game(void **state) {
    static const char scene[] =
        "{\"properties\": {\"round\": 1},"
        " \"prefabs\": {\"bullet\": {\"lifetime\": 12, \"team\": 3, \"properties\": {\"damage\": 10},"
        "   \"shapes\": [{\"circle\": {\"radius\": 0.1}}]}},"
        " \"bodies\": ["
        "  {\"name\": \"red\", \"seat\": true, \"team\": 1, \"visibility\": \"lineOfSight\","
        "   \"properties\": {\"health\": 100}, \"shapes\": [{\"circle\": {\"radius\": 0.5}}]},"
        "  {\"name\": \"blue\", \"seat\": true, \"team\": 2, \"visibility\": \"lineOfSight\","
        "   \"position\": {\"y\": -10},"
        "   \"properties\": {\"health\": 100}, \"shapes\": [{\"circle\": {\"radius\": 0.5}}]},"
        "  {\"name\": \"wall\", \"type\": \"static\", \"position\": {\"y\": 10},"
        "   \"shapes\": [{\"box\": {\"width\": 40, \"height\": 1}, \"opaque\": true}]}]}";
    test_client_setup(state);
    detent_client *client = ((test_client *)*state)->client;
    reply_to(client, detent_leave(client));
    reply_to(client, detent_destroy_world(client, "yard"));
    reply_to(client, detent_create_world(client, "yard",
                                         &(detent_create_options){.scene_json = scene, .paused = true}));
    reply_to(client, detent_join(client, "yard", &(detent_join_options){.plain = true}));
    return 0;
}

int test_client_teardown(void **state) {
    test_client *test = *state;
    detent_close(test->client);
    server_process_stop(&test->server);
    free(test);
    return 0;
}

const detent_message *reply_to(detent_client *client, detent_request request) {
    const detent_message *reply = detent_wait(client, request, PATIENCE_MS);
    require(reply, "%s", detent_last_error(client)->text);
    return reply;
}

const detent_error *failure_of(const detent_client *client, const void *result, detent_error_code code) {
    const detent_error *error = detent_last_error(client);
    require(!result, "succeeded, but should have failed with code %d", code);
    require(error->code == code, "failed with code %d, not %d: %s", error->code, code, error->text);
    return error;
}

const detent_message *next_of_kind(detent_client *client, detent_message_kind kind) {
    for (;;) {
        const detent_message *message = detent_poll(client, PATIENCE_MS);
        require(message, "no message of kind %d: %s", kind, detent_last_error(client)->text);
        if (message->kind == kind)
            return message;
    }
}

const detent_body *test_client_step(const test_client *test, uint32_t ticks, uint32_t body) {
    reply_to(test->client, detent_step(test->client, "yard", ticks));
    return test_client_body(test, body);
}

const detent_body *test_client_body(const test_client *test, uint32_t body) {
    reply_to(test->client, detent_ping(test->client, "yard"));
    const detent_body *found = detent_body_by_id(test->client, body);
    require(found, "there is no body %u", body);
    return found;
}

void test_client_await_snapshot(const test_client *test) {
    uint64_t tick = next_of_kind(test->client, DETENT_MESSAGE_SNAPSHOT)->tick;
    assert_true(tick * 1000 / detent_world_of(test->client)->tick_rate < PATIENCE_MS);
}
