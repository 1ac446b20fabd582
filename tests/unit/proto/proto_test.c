// What both ends share: frames, text, and the JSON mapping with its error reports.

#include "base64.h"
#include "document.h"
#include "frame.h"
#include "histogram.h"
#include "json_map.h"
#include "message.h"
#include "test_world.h"
#include "text.h"

static void a_frame_is_a_varint_length_and_a_message(void **state) {
    (void)state;
    pb_hello hello = PB_HELLO_INIT;
    hello.protocol_version = 1;
    pb_client_message message = PB_CLIENT_MESSAGE_INIT;
    message.seq = 1;
    message.request_case = PB_CLIENT_MESSAGE_REQUEST_HELLO;
    message.hello = &hello;
    buffer out = {0};
    frame_append(&out, &message.base);
    frame_append_varint(&out, 300);
    assert_int_equal(out.size, 9);
    assert_memory_equal(out.data, "\x06\x08\x01\x22\x02\x08\x01\xac\x02", 9);

    frame found;
    for (size_t size = 0; size < 7; size++)
        assert_int_equal(frame_parse(out.data, size, 100, &found), FRAME_INCOMPLETE);
    assert_int_equal(frame_parse(out.data, out.size, 100, &found), FRAME_COMPLETE);
    assert_int_equal(found.size, 7);
    assert_int_equal(frame_parse(out.data + 7, 2, 299, &found), FRAME_TOO_LARGE);
    assert_int_equal(frame_parse((const uint8_t *)"\x80\x80\x80\x80\x80", 5, 100, &found), FRAME_MALFORMED);
    buffer_free(&out);
}

static void only_well_formed_text_without_controls_is_printable(void **state) {
    (void)state;
    assert_true(text_is_printable("caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x8e\xb2"));
    const char *not_utf8[] = {"\xe9", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"};
    for (size_t i = 0; i < COUNT_OF(not_utf8); i++)
        assert_false(text_is_utf8(not_utf8[i]));
    char text[] = "a\n\x1b\xc2\x9b\xc3\xa9\xff";
    text_make_printable(text);
    assert_string_equal(text, "a????\xc3\xa9?");
}

// protobuf-c recurses without limit, and the JSON mapping knows only the types listed here.
static void check_schema(const ProtobufCMessageDescriptor *type, int depth) {
    require(depth < 10, "%s contains itself", type->name);
    for (const ProtobufCFieldDescriptor *field = type->fields; field < type->fields + type->n_fields;
         field++) {
        ProtobufCType t = field->type;
        if (t == PROTOBUF_C_TYPE_MESSAGE)
            check_schema(field->descriptor, depth + 1);
        else
            require(
                t == PROTOBUF_C_TYPE_DOUBLE || t == PROTOBUF_C_TYPE_UINT32 || t == PROTOBUF_C_TYPE_SINT32 ||
                    t == PROTOBUF_C_TYPE_UINT64 || t == PROTOBUF_C_TYPE_BOOL || t == PROTOBUF_C_TYPE_ENUM ||
                    t == PROTOBUF_C_TYPE_STRING || t == PROTOBUF_C_TYPE_BYTES || t == PROTOBUF_C_TYPE_FLOAT,
                "%s.%s has a type that the mapping lacks", type->name, field->name);
    }
}

static void the_schema_has_no_recursion_and_no_unmapped_types(void **state) {
    (void)state;
    check_schema(&pb_client_message_descriptor, 0);
    check_schema(&pb_server_message_descriptor, 0);
}

// Returns the scene, encoded, or the report of what is wrong with it.
static buffer read_scene(const char *text) {
    document file;
    document_open_text(&file, "s.json", text, strlen(text));
    arena memory = {0};
    fault why;
    buffer result = {0};
    pb_scene *scene = document_read_only(&file, &pb_scene_descriptor, &memory, &why);
    sim *world =
        scene && message_sanitize(&scene->base, &why) ? sim_create(scene, &sim_default_limits, &why) : NULL;
    if (world) {
        message_encode(&result, &scene->base);
        sim_destroy(world);
    } else {
        document_report report = document_describe(&file, file.start, &why);
        buffer_append(&result, report.text, strlen(report.text) + 1);
    }
    arena_free(&memory);
    document_close(&file);
    return result;
}

static void every_spelling_of_a_scene_reads_the_same(void **state) {
    (void)state;
    const char *spellings[] = {
        "{\"tickRate\": 30, \"bodies\": [{\"type\": \"static\"}]}",
        "\xef\xbb\xbf\r\n{\"tick_rate\": \"30\",\r\n\r\n\"bodies\": [{\"type\": \"STATIC\", \"angle\": "
        "-0.0}]}\r\n",
        "{\"TickRate\": 3e1, \"gravity\": null, \"Bodies\": [{\"Type\": \"BODY_TYPE_STATIC\"}]}",
        "{\"tickRate\": 30.0, \"bodies\": [{\"type\": 1}]}",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        buffer scene = read_scene(spellings[i]);
        assert_int_equal(scene.size, 6);
        assert_memory_equal(scene.data, "\x08\x1e\x22\x02\x10\x01", 6);
        buffer_free(&scene);
    }
}

static void a_fault_is_reported_with_its_place(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"{\n \"gravty\": {}}", "s.json:2:2: gravty: unknown key; did you mean \"gravity\"?"},
        {"{\"gravity\": {\"zed\": 1}}", "s.json:1:14: gravity.zed: unknown key; expected one of x, y"},
        {"{\"bodies\": [{\"type\": 1},\r\n{\"type\": 1,\r\n \"linear_damping\": -1}]}",
         "s.json:3:2: bodies[1].linearDamping: must be 0 to 10000, got -1"},
        {"{\"bodies\": [\n  {}]}",
         "s.json:2:3: bodies[0].shapes: a dynamic body needs a shape, to give it mass"},
        {"{\"bodies\": [{\"type\": \"fixed\"}]}",
         "s.json:1:14: bodies[0].type: must be one of dynamic, static, kinematic, got \"fixed\""},
        {"{\"gravity\": [0, -9.8]}",
         "s.json:1:2: gravity: must be an object such as {\"x\": 1, \"y\": 2}, got a list"},
        {"{\"tickRate\": 10, \"tick_rate\": 20}", "s.json:1:2: tick_rate: is given twice"},
        {"{\"bodies\": [{\"shapes\": [{\"box\": {}, \"circle\": {}}]}]}",
         "s.json:1:37: bodies[0].shapes[0].circle: cannot be given together with \"box\""},
        {"{\"tickRate\": 10,\n}",
         "s.json:2:1: invalid JSON: string or '}' expected near '}' (remove the comma before it)"},
        {"{\n// slow\n}", "s.json:2:1: invalid JSON: string or '}' expected near '/' (JSON has no comments)"},
        {"{\"targetAngles\": [{\"body\": {\"id\": \"4294967296\"}}]}",
         "s.json:1:29: targetAngles[0].body.id: must be at most 4294967295, got 4294967296"},
        {"{}\n{}", "s.json:2:1: invalid JSON: there is more text after the object's closing brace"},
        {"", "s.json:1:1: is empty; expected a JSON object"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer report = read_scene(cases[i][0]);
        assert_string_equal((char *)report.data, cases[i][1]);
        buffer_free(&report);
    }
}

static void a_float_is_written_in_the_fewest_digits_that_read_back(void **state) {
    (void)state;
    const double expected[] = {0.1, 1.5707964, 16777216, -1e-10};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        json_t *json = json_map_float((float)expected[i]);
        assert_true(json_real_value(json) == expected[i]);
        json_decref(json);
    }
}

static void bytes_are_base64_in_json(void **state) {
    (void)state;
    static const char *const texts[] = {"", "+w==", "+/8=", "+/8A", "+/8AYQ=="};
    for (size_t size = 0; size < COUNT_OF(texts); size++) {
        buffer text = {0};
        base64_encode(&text, (const uint8_t *)"\xfb\xff\0a", size);
        assert_int_equal(text.size, strlen(texts[size]));
        assert_int_equal(memcmp(text.data, texts[size], text.size), 0);
        uint8_t bytes[8];
        size_t decoded;
        assert_true(base64_decode(texts[size], bytes, &decoded));
        assert_true(decoded == size && memcmp(bytes, "\xfb\xff\0a", size) == 0);
        buffer_free(&text);
    }
    uint8_t bytes[8];
    size_t size;
    assert_true(base64_decode("-_8", bytes, &size) && size == 2 && bytes[0] == 0xfb);
    assert_false(base64_decode("a", bytes, &size) || base64_decode("a b", bytes, &size) ||
                 base64_decode("YQ=Q", bytes, &size));
}

static void a_percentile_is_at_most_a_sixteenth_too_high(void **state) {
    (void)state;
    histogram counts = {0};
    assert_int_equal(histogram_percentile(&counts, 0.99), 0);
    for (uint64_t value = 1; value <= 100000; value++) {
        assert_in_range(histogram_bound(histogram_bucket(value)), value, value + value / 16);
        histogram_record(&counts, value);
    }
    assert_in_range(histogram_percentile(&counts, 0.5), 50000, 53125);
    assert_int_equal(histogram_bucket(UINT64_MAX), HISTOGRAM_BUCKETS - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_a_varint_length_and_a_message),
        cmocka_unit_test(only_well_formed_text_without_controls_is_printable),
        cmocka_unit_test(the_schema_has_no_recursion_and_no_unmapped_types),
        cmocka_unit_test(every_spelling_of_a_scene_reads_the_same),
        cmocka_unit_test(a_fault_is_reported_with_its_place),
        cmocka_unit_test(a_float_is_written_in_the_fewest_digits_that_read_back),
        cmocka_unit_test(bytes_are_base64_in_json),
        cmocka_unit_test(a_percentile_is_at_most_a_sixteenth_too_high),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
