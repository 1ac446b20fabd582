// libdetent against servers that misbehave.

#include "alloc.h"
#include "frame.h"
#include "message.h"
#include "mock_server.h"
#include "test_client.h"

#include <signal.h>
#include <sys/socket.h>

typedef struct {
    mock_server mock;
    detent_client *client;
} pair;

static pair connect_pair(void) {
    pair both = {.mock = mock_server_reserve()};
    mock_server_listen(&both.mock);
    both.client = detent_connect(&(detent_options){.address = both.mock.address});
    mock_server_accept(&both.mock);
    return both;
}

static void close_pair(pair *both) {
    detent_close(both->client);
    mock_server_close(&both->mock);
}

// A full snapshot of a body, a vehicle and a joint, with everything that it points to.
typedef struct {
    pb_server_message message;
    pb_snapshot snapshot;
    pb_box box;
    pb_shape shape, *shapes[1];
    pb_body body;
    pb_body_info body_info[2], *bodies[2];
    pb_joint joint;
    pb_joint_info joint_info, *joints[2];
    pb_wheels wheels;
    pb_vehicle vehicle;
    pb_wheel_pose pose, *poses[DETENT_WHEEL_COUNT];
    pb_vehicle_state vehicle_state, *vehicle_states[1];
    uint32_t ids[2], stranger;
    float column[2];
} sample;

static void sample_init(sample *s) {
    *s = (sample){.message = PB_SERVER_MESSAGE_INIT,
                  .snapshot = PB_SNAPSHOT_INIT,
                  .box = PB_BOX_INIT,
                  .shape = PB_SHAPE_INIT,
                  .shapes = {&s->shape},
                  .body = PB_BODY_INIT,
                  .joint = PB_JOINT_INIT,
                  .joint_info = PB_JOINT_INFO_INIT,
                  .joints = {&s->joint_info, &s->joint_info},
                  .wheels = PB_WHEELS_INIT,
                  .vehicle = PB_VEHICLE_INIT,
                  .pose = PB_WHEEL_POSE_INIT,
                  .poses = {&s->pose, &s->pose, &s->pose, &s->pose},
                  .vehicle_state = PB_VEHICLE_STATE_INIT,
                  .vehicle_states = {&s->vehicle_state},
                  .ids = {1, 2},
                  .stranger = 9,
                  .column = {0.5F, 1.5F}};
    s->shape.geometry_case = PB_SHAPE_GEOMETRY_BOX;
    s->shape.box = &s->box;
    s->body.shapes = s->shapes;
    s->body.n_shapes = 1;
    for (size_t i = 0; i < COUNT_OF(s->bodies); i++) {
        s->body_info[i] = (pb_body_info)PB_BODY_INFO_INIT;
        s->body_info[i].id = s->ids[i];
        s->body_info[i].body = &s->body;
        s->bodies[i] = &s->body_info[i];
    }
    s->joint_info.joint = &s->joint;
    s->joint_info.id = s->joint_info.body_a = 1;
    s->joint_info.body_b = 2;
    s->vehicle.wheels = &s->wheels;
    s->body_info[0].vehicle = &s->vehicle;
    s->vehicle_state.body = 1;
    s->vehicle_state.wheels = s->poses;
    s->vehicle_state.n_wheels = DETENT_WHEEL_COUNT;

    pb_snapshot *p = s->message.snapshot = &s->snapshot;
    s->message.kind_case = PB_SERVER_MESSAGE_KIND_SNAPSHOT;
    p->full = true;
    p->added_bodies = s->bodies;
    p->added_joints = s->joints;
    p->vehicles = s->vehicle_states;
    p->n_added_joints = p->n_vehicles = 1;
    p->ids = s->ids;
    p->x = p->y = p->angle = p->velocity_x = p->velocity_y = p->angular_velocity = s->column;
    p->n_x = p->n_y = p->n_angle = p->n_velocity_x = p->n_velocity_y = p->n_angular_velocity = 2;
    p->n_ids = p->n_added_bodies = 2;
    p->asleep = p->removed_bodies = p->removed_joints = &s->stranger;
}

static void expect_rejection(pair *both, const char *part) {
    const void *result = detent_poll(both->client, PATIENCE_MS);
    assert_contains(failure_of(both->client, result, DETENT_ERROR_BAD_RESPONSE)->text, part);
    assert_false(detent_is_open(both->client));
    assert_int_equal(detent_world_of(both->client)->body_count, 0);
    close_pair(both);
}

// Sends the sample, then resets it.
static void expect_inconsistent(sample *s, const char *part) {
    pair both = connect_pair();
    mock_server_send(&both.mock, &s->message);
    expect_rejection(&both, part);
    sample_init(s);
}

static void an_inconsistent_snapshot_closes_the_client_and_empties_the_mirror(void **state) {
    (void)state;
    sample s;
    sample_init(&s);
    s.snapshot.full = false;
    expect_inconsistent(&s, "before any full one");
    s.snapshot.n_angle = 1;
    expect_inconsistent(&s, "different lengths");
    s.ids[1] = 9;
    expect_inconsistent(&s, "moves body 9");
    s.ids[1] = 1;
    expect_inconsistent(&s, "out of order");
    s.column[1] = NAN;
    expect_inconsistent(&s, "not finite");
    s.snapshot.n_asleep = 1;
    expect_inconsistent(&s, "unknown body 9");
    s.snapshot.n_removed_bodies = 1;
    expect_inconsistent(&s, "not there");
    s.snapshot.n_removed_joints = 1;
    expect_inconsistent(&s, "not there");
    s.snapshot.n_added_instances = 1;
    s.snapshot.added_instances = (pb_instance *[]){PB_NEW(instance, .id = 9, .prefab = 1)};
    expect_inconsistent(&s, "a prefab that never came");
    s.snapshot.n_properties = 1;
    s.snapshot.properties = (pb_property_changes *[]){PB_NEW(property_changes, .body = 9)};
    expect_inconsistent(&s, "the properties of a body that is unknown");
    s.body_info[1].id = 1;
    expect_inconsistent(&s, "a body twice");
    s.snapshot.n_added_joints = 2;
    expect_inconsistent(&s, "a joint twice");
    s.body_info[1].body = NULL;
    expect_inconsistent(&s, "body 2 without its definition");
    s.joint_info.joint = NULL;
    expect_inconsistent(&s, "joint 1 without its definition");
    s.joint_info.body_b = 9;
    expect_inconsistent(&s, "without one of its bodies");
    pb_snapshot *p = &s.snapshot;
    pb_pendulum_info bobless = PB_PENDULUM_INFO_INIT, *pendulums[] = {&bobless, &bobless};
    p->added_pendulums = pendulums;
    p->n_added_pendulums = 1;
    expect_inconsistent(&s, "without its bob");
    p->added_pendulums = pendulums;
    p->n_added_pendulums = 2;
    expect_inconsistent(&s, "a pendulum twice");
    pb_character_state standing = PB_CHARACTER_STATE_INIT, *characters[] = {&standing};
    standing.body = 2;
    p->characters = characters;
    p->n_characters = 1;
    expect_inconsistent(&s, "a character's state for body 2, which is not one");
    p->n_ids = p->n_x = p->n_y = p->n_angle = p->n_velocity_x = p->n_velocity_y = p->n_angular_velocity = 1;
    expect_inconsistent(&s, "body 2 without its state");
}

static void an_inconsistent_vehicle_closes_the_client_and_empties_the_mirror(void **state) {
    (void)state;
    sample s;
    sample_init(&s);
    s.vehicle.wheels = NULL;
    expect_inconsistent(&s, "body 1 without its definition");
    s.snapshot.n_vehicles = 0;
    expect_inconsistent(&s, "body 1 without its state");
    s.vehicle_state.body = 2;
    expect_inconsistent(&s, "body 2, which is not a vehicle");
    s.vehicle_state.body = 9;
    expect_inconsistent(&s, "body 9, which is not a vehicle");
    s.vehicle_state.n_wheels = 3;
    expect_inconsistent(&s, "not four wheels");
    s.pose.roll = INFINITY;
    expect_inconsistent(&s, "vehicle 1 a state that is not finite");
}

static void telemetry_needs_four_wheels_but_not_a_known_vehicle(void **state) {
    (void)state;
    pb_wheel_telemetry wheel = PB_WHEEL_TELEMETRY_INIT, *wheels[] = {&wheel, &wheel, &wheel, &wheel};
    pb_telemetry telemetry = PB_TELEMETRY_INIT;
    telemetry.body = 9;
    telemetry.wheels = wheels;
    telemetry.n_wheels = COUNT_OF(wheels);
    pb_server_message message = PB_SERVER_MESSAGE_INIT;
    message.kind_case = PB_SERVER_MESSAGE_KIND_TELEMETRY;
    message.telemetry = &telemetry;

    pair both = connect_pair();
    mock_server_send(&both.mock, &message);
    assert_int_equal(next_of_kind(both.client, DETENT_MESSAGE_TELEMETRY)->body, 9);
    telemetry.n_wheels--;
    mock_server_send(&both.mock, &message);
    expect_rejection(&both, "four wheels");
}

static void bodies_added_out_of_order_are_mirrored_by_rising_id(void **state) {
    (void)state;
    sample s;
    sample_init(&s);
    s.body_info[0].id = s.vehicle_state.body = 2;
    s.body_info[1].id = 1;
    pair both = connect_pair();
    mock_server_send(&both.mock, &s.message);
    next_of_kind(both.client, DETENT_MESSAGE_SNAPSHOT);
    assert_int_equal(detent_world_of(both.client)->bodies[0].id, 1);
    assert_near(detent_world_of(both.client)->bodies[1].position.x, 1.5, 0);
    close_pair(&both);
}

static buffer sample_frame(void) {
    sample s;
    sample_init(&s);
    buffer bytes = {0};
    frame_append(&bytes, &s.message.base);
    return bytes;
}

static void a_snapshot_that_arrives_a_byte_at_a_time_is_applied_once_whole(void **state) {
    (void)state;
    buffer bytes = sample_frame();
    pair both = connect_pair();
    for (size_t i = 0; i < bytes.size; i++) {
        assert_null(detent_poll(both.client, 0));
        mock_server_send_bytes(&both.mock, &bytes.data[i], 1);
    }
    next_of_kind(both.client, DETENT_MESSAGE_SNAPSHOT);
    assert_int_equal(detent_world_of(both.client)->body_count, 2);
    assert_int_equal(detent_session_of(both.client)->bytes_read, bytes.size);
    close_pair(&both);
    buffer_free(&bytes);
}

static void no_flipped_bit_crashes_the_client_or_leaves_its_mirror_unsound(void **state) {
    (void)state;
    buffer bytes = sample_frame();
    for (size_t bit = 0; bit < 8 * bytes.size; bit++) {
        pair both = connect_pair();
        bytes.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        mock_server_send_bytes(&both.mock, bytes.data, bytes.size);
        bytes.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        shutdown(both.mock.peer, SHUT_WR);
        while (detent_poll(both.client, PATIENCE_MS))
            assert_non_null(detent_message_json(both.client));

        assert_false(detent_is_open(both.client));
        const detent_world *world = detent_world_of(both.client);
        for (size_t i = 0; i < world->body_count; i++) {
            assert_ptr_equal(detent_body_by_id(both.client, world->bodies[i].id), &world->bodies[i]);
            assert_true(isfinite(world->bodies[i].angle));
        }
        close_pair(&both);
    }
    buffer_free(&bytes);
}

static void bytes_that_are_not_the_protocol_close_the_client(void **state) {
    (void)state;
    static const struct {
        const char *bytes, *complaint;
    } cases[] = {{"\xff\xff\xff\x7f", "impossible length"},
                 {"\xff\xff\xff\xff\xff\xff", "impossible length"},
                 {"\x02\x22\x7f", "not a Detent message"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pair both = connect_pair();
        mock_server_send_bytes(&both.mock, cases[i].bytes, strlen(cases[i].bytes));
        expect_rejection(&both, cases[i].complaint);
    }
}

static void messages_and_events_from_a_later_release_are_passed_over(void **state) {
    (void)state;
    static const uint8_t bytes[] = {
        2, 15 << 3 | 2, 0,                      // ServerMessage's field 15
        5, 5 << 3 | 2,  3, 0xc2,       0x3e, 0, // an event with its field 1000
        4, 1 << 3,      7, 2 << 3 | 2, 0,       // an empty reply to request 7
    };
    pair both = connect_pair();
    mock_server_send_bytes(&both.mock, bytes, sizeof bytes);
    const detent_message *first = detent_poll(both.client, PATIENCE_MS);
    require(first, "%s", detent_last_error(both.client)->text);
    assert_int_equal(first->request, 7);
    close_pair(&both);
}

static void a_wait_on_a_silent_server_expires_and_leaves_the_client_open(void **state) {
    (void)state;
    pair both = connect_pair();
    failure_of(both.client, detent_wait(both.client, DETENT_HELLO, 10), DETENT_ERROR_WAIT_EXPIRED);
    assert_true(detent_is_open(both.client));
    close_pair(&both);
}

static void writing_to_a_server_that_has_gone_raises_no_signal(void **state) {
    (void)state;
    signal(SIGPIPE, SIG_DFL);
    pair both = connect_pair();
    mock_server_hang_up(&both.mock);
    detent_request last = 0;
    for (int i = 0; i < 10; i++)
        last = detent_ping(both.client, NULL);
    failure_of(both.client, detent_wait(both.client, last, PATIENCE_MS), DETENT_ERROR_DISCONNECTED);
    close_pair(&both);
}

static void requests_that_are_too_large_or_too_many_to_hold_are_refused(void **state) {
    (void)state;
    pair both = connect_pair();
    char *world = memset(alloc(FRAME_MAX_REQUEST + 1), 'w', FRAME_MAX_REQUEST);
    assert_int_equal(detent_ping(both.client, world), 0);
    assert_int_equal(detent_last_error(both.client)->code, DETENT_ERROR_FRAME_TOO_LARGE);

    world[1 << 20] = '\0';
    for (int megabytes = 0; detent_ping(both.client, world); megabytes++)
        assert_true(megabytes < 64);
    assert_true(detent_last_error(both.client)->code == DETENT_ERROR_QUEUE_FULL);
    assert_true(detent_is_open(both.client) && detent_wants_write(both.client));
    free(world);
    close_pair(&both);
}

static void a_port_with_no_server_is_unreachable(void **state) {
    (void)state;
    mock_server mock = mock_server_reserve();
    detent_client *client = detent_connect(&(detent_options){.address = mock.address});
    const void *result = detent_wait(client, DETENT_HELLO, PATIENCE_MS);
    assert_contains(failure_of(client, result, DETENT_ERROR_UNREACHABLE)->text, mock.address);
    detent_close(client);
    mock_server_close(&mock);
}

static void a_malformed_address_gives_a_closed_client(void **state) {
    (void)state;
    static const char *const addresses[] = {
        "", "127.0.0.1", ":1", "127.0.0.1:0", "127.0.0.1:65536", "[::1]", "::1:1", "127.0.0.1:1x"};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        detent_client *client = detent_connect(&(detent_options){.address = addresses[i]});
        assert_false(detent_is_open(client));
        failure_of(client, detent_poll(client, -1), DETENT_ERROR_INVALID_ARGUMENT);
        detent_close(client);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inconsistent_snapshot_closes_the_client_and_empties_the_mirror),
        cmocka_unit_test(an_inconsistent_vehicle_closes_the_client_and_empties_the_mirror),
        cmocka_unit_test(telemetry_needs_four_wheels_but_not_a_known_vehicle),
        cmocka_unit_test(bodies_added_out_of_order_are_mirrored_by_rising_id),
        cmocka_unit_test(a_snapshot_that_arrives_a_byte_at_a_time_is_applied_once_whole),
        cmocka_unit_test(no_flipped_bit_crashes_the_client_or_leaves_its_mirror_unsound),
        cmocka_unit_test(bytes_that_are_not_the_protocol_close_the_client),
        cmocka_unit_test(messages_and_events_from_a_later_release_are_passed_over),
        cmocka_unit_test(a_wait_on_a_silent_server_expires_and_leaves_the_client_open),
        cmocka_unit_test(writing_to_a_server_that_has_gone_raises_no_signal),
        cmocka_unit_test(requests_that_are_too_large_or_too_many_to_hold_are_refused),
        cmocka_unit_test(a_port_with_no_server_is_unreachable),
        cmocka_unit_test(a_malformed_address_gives_a_closed_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
