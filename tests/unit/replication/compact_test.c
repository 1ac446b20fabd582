// The compact format, against its specification and its vectors, and given bytes that are not sound.

#include "message.h"
#include "mirrored_world.h"

#include <jansson.h>

static buffer from_hex(const char *text) {
    buffer bytes = {0};
    for (; text[0] && text[1]; text += 2)
        buffer_append(&bytes, &(uint8_t){(uint8_t)strtoul((char[]){text[0], text[1], 0}, NULL, 16)}, 1);
    return bytes;
}

static void assert_bytes(buffer *actual, const char *hex) {
    buffer expected = from_hex(hex);
    assert_int_equal(actual->size, expected.size);
    assert_memory_equal(actual->data, expected.data, expected.size);
    buffer_free(&expected);
    buffer_free(actual);
}

static void codes_have_the_bits_that_the_specification_gives(void **state) {
    (void)state;
    buffer bytes = {0};
    bit_writer out = {.out = &bytes};
    const int64_t values[] = {0, 1, -1, 2, -2};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        bits_put_signed(&out, values[i], 0); // 1 010 011 00100 00101
    bits_put_code(&out, 9, 2);               // 01101
    bits_finish(&out);
    assert_bytes(&bytes, "a642b4");
}

static void codes_of_every_width_come_back(void **state) {
    (void)state;
    for (unsigned order = 0; order <= 10; order++) {
        buffer bytes = {0};
        bit_writer out = {.out = &bytes};
        for (int shift = 0; shift < BITS_MAX_WIDTH - 1; shift++) {
            size_t before = out.count;
            bits_put_signed(&out, -(INT64_C(1) << shift), order);
            assert_int_equal(out.count - before, bits_signed_size(-(INT64_C(1) << shift), order));
        }
        bits_finish(&out);
        bit_reader in = bits_open(bytes.data, bytes.size);
        for (int shift = 0; shift < BITS_MAX_WIDTH - 1; shift++)
            assert_true(bits_get_signed(&in, order) == -(INT64_C(1) << shift));
        assert_true(bits_ended(&in));
        buffer_free(&bytes);
    }
}

static void the_worked_example_encodes_as_written(void **state) {
    (void)state;
    compact_scale scale;
    assert_true(compact_scale_init(&scale, (compact_steps){512, 4096, 64, 64}, 60));
    assert_int_equal(scale.gain[COMPACT_X], 4369);
    assert_int_equal(scale.gain[COMPACT_ANGLE], 5562);
    compact_body known = {.pose = {1000}, .rate = {192}, .trend = {-5}, .version = 1, .tick = 30};
    buffer bytes = {0};
    bit_writer out = {.out = &bytes};
    compact_body_write_change(&out, &scale, &known,
                              &(compact_body){.pose = {1075}, .rate = {188}, .tick = 33});
    bits_finish(&out); // 1 010 011 1 1 1 1
    assert_bytes(&bytes, "a7e0");
}

static void the_worked_example_of_version_2_encodes_as_written(void **state) {
    (void)state;
    compact_scale scale;
    assert_true(compact_scale_init(&scale, (compact_steps){512, 4096, 64, 64}, 60));
    compact_body known = {.pose = {1000}, .rate = {192}, .tick = 30};
    compact_body_begin(&scale, &known, 2, 0.5, 0);
    assert_int_equal(known.drag[COMPACT_X], 542);
    buffer bytes = {0};
    bit_writer out = {.out = &bytes};
    compact_body_write_change(&out, &scale, &known,
                              &(compact_body){.pose = {1075}, .rate = {187}, .tick = 33});
    bits_finish(&out); // 01 1
    assert_bytes(&bytes, "60");
    assert_int_equal(known.pose_lean[COMPACT_X], 52);
    assert_int_equal(known.rate_lean[COMPACT_X], 48);
}

static bool apply(mirror *world, const buffer *bytes) {
    arena memory = {0};
    pb_snapshot *snapshot = message_decode(&pb_snapshot_descriptor, bytes->data, bytes->size, &memory);
    fault why;
    bool sound = snapshot && mirror_apply(world, snapshot, &why);
    arena_free(&memory);
    return sound;
}

static void check_integers(const json_t *expected, const int64_t *actual, size_t count) {
    assert_int_equal(json_array_size(expected), count);
    for (size_t i = 0; i < count; i++)
        assert_true(json_integer_value(json_array_get(expected, i)) == actual[i]);
}

static void check_bodies(const json_t *expected, const id_table *bodies) {
    assert_int_equal(json_array_size(expected), bodies->count);
    for (size_t i = 0; i < bodies->count; i++) {
        const json_t *body = json_array_get(expected, i);
        const decoded_body *actual = (const decoded_body *)bodies->items + i;
        assert_int_equal(json_integer_value(json_object_get(body, "id")), actual->id);
        assert_int_equal(json_is_true(json_object_get(body, "asleep")), actual->body.asleep);
        check_integers(json_object_get(body, "pose"), actual->body.pose, COMPACT_AXES);
        const int32_t *rate = actual->body.rate;
        check_integers(json_object_get(body, "rate"), (int64_t[]){rate[0], rate[1], rate[2]}, COMPACT_AXES);
        if (actual->vehicle)
            check_integers(json_object_get(body, "vehicle"), actual->vehicle->value, COMPACT_VEHICLE_VALUES);
    }
}

static void check_vectors(const char *path) {
    json_t *vectors = json_load_file(path, 0, NULL), *stream, *step;
    size_t i, k, accepted = 0, refused = 0;
    json_array_foreach (vectors, i, stream) {
        mirror world;
        mirror_init(&world);
        json_array_foreach (json_object_get(stream, "snapshots"), k, step) {
            buffer bytes = from_hex(json_string_value(json_object_get(step, "hex")));
            const json_t *bodies = json_object_get(step, "bodies");
            require(apply(&world, &bytes) == (bodies != NULL), "snapshot %zu of \"%s\"", k,
                    json_string_value(json_object_get(stream, "name")));
            if (bodies)
                check_bodies(bodies, &world.compact.bodies);
            ++*(bodies ? &accepted : &refused);
            buffer_free(&bytes);
        }
        mirror_free(&world);
    }
    assert_true(accepted > 30 && refused > 5);
    json_decref(vectors);
}

static void the_vectors_decode_to_their_values_or_are_refused(void **state) {
    (void)state;
    check_vectors(SOURCE_DIR "/proto/vectors/compact.json");
    check_vectors(SOURCE_DIR "/proto/vectors/compact-2.json");
}

// A full snapshot and the one that follows it, of a world with a moving body, a sleeper and a vehicle.
static void record(buffer snapshots[2], uint32_t version) {
    mirrored_world mirrored;
    mirrored_world_open(
        &mirrored, test_world_create("{'bodies': [{'velocity': {'x': 3}, 'angularVelocity': 2, " SQUARE
                                     "}, {'type': 'static'}],"
                                     "'vehicles': [{'name': 'car', 'preset': 'kart', 'position': {'y': 9}}],"
                                     "'drives': [{'body': 'car', 'throttle': 1, 'steer': 0.3}]}"));
    test_world_step(mirrored.world, 60);
    mirrored_world_enter(&mirrored, (encoding){.compact = version}, PB_ROLE_BACKEND, 0);
    for (int i = 0; i < 2; i++) {
        mirrored_world_play(&mirrored, 1);
        snapshots[i] = mirrored.last;
        mirrored.last = (buffer){0};
    }
    mirrored_world_close(&mirrored);
}

// Applies the recording with the compact field of one snapshot cut to `size`, and one byte of it changed.
static bool survives(const buffer snapshots[2], int which, size_t size, size_t index, uint8_t change) {
    mirror world;
    mirror_init(&world);
    if (which == 1)
        assert_true(apply(&world, &snapshots[0]));
    arena memory = {0};
    pb_snapshot *damaged =
        message_decode(&pb_snapshot_descriptor, snapshots[which].data, snapshots[which].size, &memory);
    uint8_t *copy = alloc(size); // so that reading past the end is caught
    memcpy(copy, damaged->compact.data, size < damaged->compact.len ? size : damaged->compact.len);
    if (index < size)
        copy[index] ^= change;
    damaged->compact = (ProtobufCBinaryData){size, copy};
    fault why;
    bool sound = mirror_apply(&world, damaged, &why);
    if (!sound) {
        assert_int_equal((int)why.code, DETENT_ERROR_BAD_RESPONSE);
        assert_int_equal(world.view.body_count, 0);
    }
    free(copy);
    arena_free(&memory);
    mirror_free(&world);
    return sound;
}

static void damage(uint32_t version) {
    buffer snapshots[2];
    record(snapshots, version);
    for (int which = 0; which < 2; which++) {
        arena memory = {0};
        const pb_snapshot *whole =
            message_decode(&pb_snapshot_descriptor, snapshots[which].data, snapshots[which].size, &memory);
        size_t size = whole->compact.len, caught = 0;
        for (size_t cut = 0; cut <= size + 1; cut++)
            assert_int_equal(survives(snapshots, which, cut, 0, 0), cut == size);
        for (size_t i = 0; i < size * 255; i++)
            caught += !survives(snapshots, which, size, i / 255, (uint8_t)(1 + i % 255));
        assert_true(caught > size * 255 / 4);
        arena_free(&memory);
    }
    buffer_free(&snapshots[0]);
    buffer_free(&snapshots[1]);
}

static void a_truncated_or_corrupt_snapshot_is_an_error_and_never_a_crash(void **state) {
    (void)state;
    for (uint32_t version = 1; version <= COMPACT_NEWEST; version++)
        damage(version);
}

// Or they would be read with whatever was left of the refused one's precision.
static void changes_are_refused_after_a_full_snapshot_that_was(void **state) {
    (void)state;
    buffer no_steps = from_hex("1001b20100"), no_changes = from_hex("0801"), full = from_hex("1001");
    mirror world;
    mirror_init(&world);
    assert_false(apply(&world, &no_steps));
    assert_false(apply(&world, &no_changes));
    assert_true(apply(&world, &full) && apply(&world, &no_changes));
    mirror_free(&world);
    buffer_free(&no_steps);
    buffer_free(&no_changes);
    buffer_free(&full);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_have_the_bits_that_the_specification_gives),
        cmocka_unit_test(codes_of_every_width_come_back),
        cmocka_unit_test(the_worked_example_encodes_as_written),
        cmocka_unit_test(the_worked_example_of_version_2_encodes_as_written),
        cmocka_unit_test(the_vectors_decode_to_their_values_or_are_refused),
        cmocka_unit_test(a_truncated_or_corrupt_snapshot_is_an_error_and_never_a_crash),
        cmocka_unit_test(changes_are_refused_after_a_full_snapshot_that_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
