// The tick of a busy arena, with its snapshots, leaves the heap alone.

#include "allocation_count.h"
#include "publisher.h"
#include "scenes.h"
#include "test_world.h"

#include <malloc.h>
#include <stdio.h>

// C++'s operator new and delete.
void *operator_new(size_t size) __asm__("_Znwm");
void operator_delete(void *memory) __asm__("_ZdlPv");

#define expect_counted(allocation, release)                                                                  \
    do {                                                                                                     \
        allocation_count_take();                                                                             \
        void *memory = (allocation);                                                                         \
        require(allocation_count_take() > 0, "%s was not counted", #allocation);                             \
        release(memory);                                                                                     \
    } while (0)

static void every_way_to_allocate_is_counted(void **state) {
    (void)state;
    void *old = malloc(1), *aligned;
    char *text;
    expect_counted(malloc(64), free);
    expect_counted(calloc(1, 64), free);
    expect_counted(realloc(old, 4096), free);
    expect_counted(reallocarray(NULL, 1, 64), free);
    expect_counted(aligned_alloc(64, 64), free);
    expect_counted(memalign(64, 64), free);
    expect_counted(posix_memalign(&aligned, 64, 64) == 0 ? aligned : NULL, free);
    expect_counted(strdup("text"), free);
    expect_counted(asprintf(&text, "%d", 1) > 0 ? text : NULL, free);
    expect_counted(fopen("/dev/null", "r"), fclose);
    expect_counted(operator_new(64), operator_delete);
    expect_counted(alloc(64), free);
    expect_counted(alloc_string("text"), free);
    expect_counted(alloc_grow(NULL, &(size_t){0}, 1, 64), free);
}

enum { READERS = 4 };

static void play(sim *world, publisher *snapshots, reader *readers, buffer *out, uint64_t *random,
                 int ticks) {
    int taken = 0;
    for (int tick = 0; tick < ticks; tick++) {
        pb_vec2 velocity = PB_VEC2_INIT;
        velocity.x = prng_uniform(random, -6, 6);
        velocity.y = prng_uniform(random, -6, 6);
        pb_set_target_velocity move = PB_SET_TARGET_VELOCITY_INIT;
        move.target_case = PB_SET_TARGET_VELOCITY_TARGET_VELOCITY;
        move.velocity = &velocity;
        pb_ref seat = PB_REF_INIT;
        seat.by_case = PB_REF_BY_ID;
        seat.id = test_world_entity(world, "player1")->id + prng_below(random, 16);
        pb_input input = PB_INPUT_INIT;
        input.body = &seat;
        input.target_velocity = &move;
        pb_client_message message = PB_CLIENT_MESSAGE_INIT;
        message.request_case = PB_CLIENT_MESSAGE_REQUEST_INPUT;
        message.input = &input;

        pb_reply reply = PB_REPLY_INIT;
        fault why;
        assert_true(sim_submit(world, &message, 1, 0, &reply, &why));
        sim_prefetch(world);
        test_world_step(world, 1);
        publisher_begin(snapshots, true);
        for (int i = tick % 100 == 0; i < READERS; i++) { // The first needs a keyframe now and then.
            out->size = 0;
            shared_buffer *snapshot = publisher_take(snapshots, &readers[i], 1, out);
            taken += snapshot != NULL;
            shared_buffer_release(snapshot);
        }
    }
    assert_true(taken > ticks);
}

static void a_warmed_up_tick_allocates_nothing(void **state) {
    (void)state;
    fault why;
    sim *world = scenes_build("arena", &sim_default_limits, &why);
    publisher snapshots;
    publisher_init(&snapshots, world, 0);
    reader readers[READERS];
    interest all = {.rate = 20}, little = {.rate = 20, .budget = 2000};
    little.wanted = (sim_area){.kind = SIM_AREA_FIXED, .reach = {10, 10}};
    for (int i = 0; i < READERS; i++)
        publisher_add(&snapshots, &readers[i],
                      (reader_profile){.encoding.compact = i != 2 ? COMPACT_NEWEST : 0},
                      i == 3 ? &little : &all);
    buffer out = {0};
    uint64_t random = 1;
    play(world, &snapshots, readers, &out, &random, 3000);
    allocation_count_take();
    play(world, &snapshots, readers, &out, &random, 1000);
    assert_int_equal(allocation_count_take(), 0);
    buffer_free(&out);
    for (int i = 0; i < READERS; i++)
        publisher_remove(&snapshots, &readers[i]);
    publisher_free(&snapshots);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_allocate_is_counted),
        cmocka_unit_test(a_warmed_up_tick_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
