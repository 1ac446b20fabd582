// What one client does, the others see: libdetent's mirror against the server's own state.

#include "test_client.h"
#include "test_server.h"

#include <inttypes.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

enum { SLOTS = 40, VIEWERS = 6, ROUNDS = 20, CHANGES_PER_ROUND = 150 };
enum { PLAIN, COMPACT, ROVING }; // kinds of viewer

static detent_client *connect_to(const test_server *test) {
    detent_client *client = detent_connect(&(detent_options){.address = test->server.address});
    reply_to(client, DETENT_HELLO);
    return client;
}

static void one_client_turns_and_moves_a_body_and_another_sees_it(void **state) {
    detent_client *driver = connect_to(*state), *watcher = connect_to(*state);
    reply_to(watcher, detent_join(watcher, "yard", NULL));
    reply_to(driver, detent_join(driver, "yard", NULL));
    reply_to(driver, detent_resume(driver, NULL));

    detent_ref box = {.name = "box"};
    const detent_request targets[] = {
        detent_set_target_angle(driver, &(detent_target_angle){.body = box, .angle = M_PI_2}, NULL),
        detent_set_target_velocity(driver, &(detent_target_velocity){.body = box, .velocity.x = 3}, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        assert_non_null(detent_wait_reached(driver, targets[i], PATIENCE_MS));

    uint64_t now = reply_to(driver, detent_ping(driver, NULL))->tick;
    assert_non_null(detent_wait_tick(watcher, now + 20, PATIENCE_MS));
    const detent_body *seen = detent_body_by_name(watcher, "box");
    assert_near(seen->angle, M_PI_2, 0.1 * M_PI / 180);
    assert_near(seen->velocity.x, 3, 0.003);
    assert_true(seen->position.x > 1);
    detent_close(driver);
    detent_close(watcher);
}

// FNV-1a over the word's bytes, lowest first.
static uint64_t hash_word(uint64_t hash, uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8)
        hash = (hash ^ (word >> shift & 0xff)) * 0x100000001b3;
    return hash;
}

static uint64_t hash_mirror(const detent_world *world) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const detent_body *b = world->bodies; b < world->bodies + world->body_count; b++) {
        const float values[] = {(float)b->position.x, (float)b->position.y, (float)b->angle,
                                (float)b->velocity.x, (float)b->velocity.y, (float)b->angular_velocity};
        uint32_t words[COUNT_OF(values)];
        memcpy(words, values, sizeof words);
        hash = hash_word(hash, b->id);
        for (size_t i = 0; i < COUNT_OF(words); i++)
            hash = hash_word(hash, words[i]);
        hash = hash_word(hash, b->asleep);
    }
    return hash;
}

// A world that is changed at random, and the record of what should be in it.
typedef struct {
    unsigned short seed[3];
    wire *backend;
    struct {
        uint32_t body, joint; // ids, or 0
    } slots[SLOTS];
    detent_client *witness; // has plain snapshots of everything
    unsigned recoveries;    // times that a viewer was skipped and then caught up
} random_run;

static int below(random_run *self, int limit) {
    return (int)(nrand48(self->seed) % limit);
}

// Bodies are bulky, so that a viewer that stalls soon has a full socket.
static void change_something(random_run *self) {
    wire *backend = self->backend;
    int slot = below(self, SLOTS), choice = below(self, 6), x = below(self, 21) - 10,
        y = below(self, 21) - 10;
    uint32_t *body = &self->slots[slot].body, *joint = &self->slots[slot].joint;
    if (!*body) {
        *body =
            wire_ask(backend,
                     "'spawn': {'position': {'x': %d, 'y': %d}, 'linearDamping': 3, 'userData': '%04096d',"
                     " 'shapes': [{'box': {'width': 1, 'height': 2}}]}",
                     x, y, slot)
                ->body_id;
    } else if (choice < 2) {
        wire_ask(backend, "'destroyBody': {'body': %u}", *body);
        *body = *joint = 0;
    } else if (choice == 2) {
        wire_ask(backend, "'teleport': {'body': %u, 'position': {'x': %d}, 'velocity': {'y': %d}}", *body, x,
                 y);
    } else if (choice == 3 && *joint) {
        wire_ask(backend, "'destroyJoint': {'joint': %u}", *joint);
        *joint = 0;
    } else if (choice == 3) {
        *joint = wire_ask(backend, "'createJoint': {'bodyA': 'floor', 'bodyB': %u, 'revolute': {}}", *body)
                     ->joint_id;
    } else {
        wire_ask(backend, "'step': {'ticks': %d}", 1 + slot / 4);
    }
}

static void check_joints(const random_run *self, const detent_world *world) {
    size_t expected = 0, found = 0;
    for (size_t i = 0; i < SLOTS; i++) {
        expected += self->slots[i].joint != 0;
        for (size_t k = 0; k < world->joint_count; k++)
            found +=
                world->joints[k].id == self->slots[i].joint && world->joints[k].body_b == self->slots[i].body;
    }
    assert_int_equal(found, expected);
    assert_int_equal(world->joint_count, expected);
}

static void check_within_half_a_step(const detent_client *witness, const detent_world *world) {
    for (const detent_body *seen = world->bodies; seen < world->bodies + world->body_count; seen++) {
        const detent_body *truth = detent_body_by_id(witness, seen->id);
        require(truth, "body %u is gone", seen->id);
        assert_near(seen->position.x, truth->position.x, 0.5 / 512);
        assert_near(seen->position.y, truth->position.y, 0.5 / 512);
        assert_near(remainder(seen->angle - truth->angle, 2 * M_PI), 0, M_PI / 4096 + 1e-12);
        assert_near(seen->velocity.x, truth->velocity.x, 0.5 / 64);
        assert_near(seen->velocity.y, truth->velocity.y, 0.5 / 64);
        assert_near(seen->angular_velocity, truth->angular_velocity, 0.5 / 64);
        assert_int_equal(seen->asleep, truth->asleep);
    }
}

static void catch_up_and_check(random_run *self, detent_client *viewer, size_t index) {
    const detent_world *world = detent_world_of(viewer);
    detent_request step = detent_step(viewer, NULL, 1);
    const detent_message *message;
    do {
        uint64_t before = world->tick;
        require(message = detent_poll(viewer, PATIENCE_MS), "%s", detent_last_error(viewer)->text);
        self->recoveries += world->tick > before + world->tick_rate / world->snapshot_rate;
    } while (message->request != step);

    assert_int_equal(message->kind, DETENT_MESSAGE_REPLY);
    uint64_t hash = strtoumax(message->state_hash, NULL, 16);
    reply_to(self->witness, detent_join(self->witness, "yard", &(detent_join_options){.plain = true}));
    const detent_world *truth = detent_world_of(self->witness);
    assert_int_equal(hash_mirror(truth), hash);
    check_within_half_a_step(self->witness, world);
    if (index % 3 == PLAIN)
        assert_int_equal(hash_mirror(world), hash);
    if (index % 3 != ROVING) {
        assert_int_equal(world->body_count, truth->body_count);
        check_joints(self, world);
    }
    reply_to(self->witness, detent_leave(self->witness));
}

static void check_all(random_run *self, detent_client *const viewers[VIEWERS]) {
    for (size_t i = 0; i < VIEWERS; i++) {
        if (detent_world_of(viewers[i])->joined)
            catch_up_and_check(self, viewers[i], i);
    }
}

// A viewer that does nothing in a round has not read its socket either.
static void act(random_run *self, detent_client *viewer, size_t index) {
    int choice = below(self, 4);
    detent_interest wanted = {
        .area = {.width = 12, .height = 30, .center = &(detent_vec2){below(self, 21) - 10, 0}},
        .byte_budget = 1000000 * (uint32_t)below(self, 2)};
    if (!detent_world_of(viewer)->joined)
        reply_to(viewer, detent_join(viewer, "yard", &(detent_join_options){.plain = index % 3 == PLAIN}));
    else if (choice == 0)
        reply_to(viewer, detent_leave(viewer));
    else if (choice == 1)
        catch_up_and_check(self, viewer, index);
    else if (choice == 2 && index % 3 == ROVING)
        detent_set_interest(viewer, below(self, 3) ? &wanted : NULL);
}

static void mirrors_match_the_server_through_random_changes_joins_and_stalls(void **state) {
    random_run run = {
        .seed = {7, 4, 20}, .backend = test_server_join(*state, "yard", ""), .witness = connect_to(*state)};
    detent_client *viewers[VIEWERS];
    for (size_t i = 0; i < VIEWERS; i++) {
        viewers[i] = connect_to(*state);
        // Left alone, the kernel would grow the window until no stall could fill it. The buffer is larger, or
        // it would drop small packets, and their sender would back off for longer the slower the machine is.
        setsockopt(detent_fd(viewers[i]), SOL_SOCKET, SO_RCVBUF, &(int){1 << 20}, sizeof(int));
        setsockopt(detent_fd(viewers[i]), IPPROTO_TCP, TCP_WINDOW_CLAMP, &(int){64 << 10}, sizeof(int));
    }

    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < CHANGES_PER_ROUND; i++)
            change_something(&run);
        for (size_t i = 0; i < VIEWERS; i++)
            act(&run, viewers[i], i);
    }
    check_all(&run, viewers);
    // How much a socket holds is up to the kernel, so all stall for longer and longer until one is skipped.
    for (int rounds = 16; run.recoveries == 0; rounds *= 2) {
        require(rounds <= 64, "no viewer's socket fills up");
        for (int i = 0; i < rounds * CHANGES_PER_ROUND; i++)
            change_something(&run);
        check_all(&run, viewers);
    }
    for (size_t i = 0; i < VIEWERS; i++)
        detent_close(viewers[i]);
    detent_close(run.witness);
}

static void a_client_changes_its_interest_and_is_told_what_leaves(void **state) {
    detent_client *client = connect_to(*state);
    reply_to(client, detent_join(client, "yard", NULL));
    const detent_world *world = detent_world_of(client);
    assert_int_equal(world->appeared.count, 4);

    detent_interest near_box = {.area = {.width = 1, .height = 1, .follow.name = "box"}, .snapshot_rate = 5};
    reply_to(client, detent_set_interest(client, &near_box));
    assert_true(world->body_count == 1 && world->left.count == 3 && world->destroyed.count == 0);
    reply_to(client,
             detent_teleport(
                 client, &(detent_placement){.body.name = "box", .velocity = &(detent_vec2){0.3, 0}}, NULL));
    reply_to(client, detent_step(client, NULL, 7));
    assert_true(world->bodies[0].velocity.x == 19 / 64.0);

    near_box.byte_budget = 5;
    const detent_message *answer = detent_wait(client, detent_set_interest(client, &near_box), PATIENCE_MS);
    assert_string_equal(failure_of(client, answer, DETENT_ERROR_INVALID_ARGUMENT)->path,
                        "setInterest.byteBudget");
    reply_to(client, detent_set_interest(client, NULL));
    assert_true(world->body_count == 4 && world->appeared.count == 3 && world->destroyed.count == 0);
    detent_close(client);
}

static void a_refused_interest_takes_no_seat(void **state) {
    test_server *test = *state;
    wire *player = test_server_connect(test);
    wire_refused(player, "'world': 'yard', 'join': {'seat': 'red', 'interest': {'snapshotRate': 99}}",
                 "invalidArgument", "join.interest.snapshotRate");
    wire_refused(player, "'setInterest': {}", "wrongState", "setInterest");
    assert_int_equal(wire_ask(player, "'world': 'yard', 'join': {'seat': 'red'}")->joined->seat, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(one_client_turns_and_moves_a_body_and_another_sees_it),
        SERVER_TEST(mirrors_match_the_server_through_random_changes_joins_and_stalls),
        SERVER_TEST(a_client_changes_its_interest_and_is_told_what_leaves),
        SERVER_TEST(a_refused_interest_takes_no_seat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
