// The short way to decode an input agrees with protobuf-c, or leaves the message to it.

#include "prng.h"
#include "quick_decode.h"
#include "test_world.h"

#include <math.h>
#include <string.h>

static buffer encode_input(double x) {
    pb_set_target_velocity *velocity =
        PB_NEW(set_target_velocity, .target_case = PB_SET_TARGET_VELOCITY_TARGET_VELOCITY,
               .velocity = PB_NEW(vec2, .x = x, .y = -2));
    pb_set_target_angle *angle =
        PB_NEW(set_target_angle, .target_case = PB_SET_TARGET_ANGLE_TARGET_TRACK,
               .track = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = 300), .method = PB_ANGLE_METHOD_TELEPORT);
    pb_input *input =
        PB_NEW(input, .target_velocity = velocity, .target_angle = angle, .walk = PB_NEW(walk, .jump = true));
    PB_SET(input, buttons, 0x80000001);
    PB_SET(input, seen_tick, -0.0);
    buffer bytes = {0};
    message_encode(&bytes, &RAW_REQUEST(INPUT, .seq = 70000, .at_tick = 1ULL << 40, .input = input)->base);
    return bytes;
}

// Returns whether the short way took it.
static bool check_agreement(const buffer *bytes) {
    const ProtobufCMessageDescriptor *type = &pb_client_message_descriptor;
    arena memory = {0};
    ProtobufCMessage *quick = quick_decode(type, bytes->data, bytes->size, &memory);
    if (quick) {
        ProtobufCMessage *usual = message_decode(type, bytes->data, bytes->size, &memory);
        assert_true(usual && message_sanitize(usual, &(fault){0}));
        buffer ours = {0}, theirs = {0};
        message_encode(&ours, quick);
        message_encode(&theirs, usual);
        assert_int_equal(ours.size, theirs.size);
        assert_memory_equal(ours.data, theirs.data, ours.size);
        buffer_free(&ours);
        buffer_free(&theirs);
    }
    arena_free(&memory);
    return quick != NULL;
}

static void an_input_takes_the_short_way(void **state) {
    (void)state;
    buffer bytes = encode_input(1.5);
    assert_true(check_agreement(&bytes));
    buffer_free(&bytes);
}

static void what_needs_refusing_or_merging_does_not(void **state) {
    (void)state;
    buffer infinite = encode_input(INFINITY), once = encode_input(1), twice = encode_input(2);
    buffer_append(&twice, once.data, once.size);
    assert_false(check_agreement(&infinite));
    assert_false(check_agreement(&twice));
    buffer_free(&infinite);
    buffer_free(&once);
    buffer_free(&twice);
}

static void a_damaged_input_is_read_alike_or_not_at_all(void **state) {
    (void)state;
    enum { TRIES = 20000 };
    uint64_t seed = 1;
    unsigned taken = 0;
    for (int i = 0; i < TRIES; i++) {
        buffer bytes = encode_input(1.5);
        bytes.data[prng_below(&seed, (unsigned)bytes.size)] = (uint8_t)prng_below(&seed, 256);
        if (i % 4 == 0)
            bytes.size = prng_below(&seed, (unsigned)bytes.size);
        taken += check_agreement(&bytes);
        buffer_free(&bytes);
    }
    assert_in_range(taken, TRIES / 10, TRIES * 9 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_takes_the_short_way),
        cmocka_unit_test(what_needs_refusing_or_merging_does_not),
        cmocka_unit_test(a_damaged_input_is_read_alike_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
