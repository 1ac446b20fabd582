// The forms in which Tiled saves a map, and what is said of a file that cannot be read.

#include "base64.h"
#include "scratch.h"
#include "test_level.h"

#include <stdio.h>
#include <zlib.h>
#include <zstd.h>

// A layer of 2 × 2 tiles. The values are the attributes of its data, and the data.
#define XML_LAYER "<layer name='Collision' width='2' height='2'><data %s>%s</data></layer>"
#define JSON_MAP                                                                                             \
    "{'tilewidth': 16, 'tileheight': 16, 'tilesets': [{'firstgid': 1, 'tilecount': 8}], 'layers': "          \
    "[{'type': 'tilelayer', 'name': 'Collision', 'width': 2, 'height': 2, %s}]}"

static const uint8_t cells[] = {1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0x80, 1, 0, 0, 0};

static size_t deflate_cells(uint8_t *out, size_t room, int window_bits) {
    z_stream stream = {
        .next_in = (uint8_t *)cells, .avail_in = sizeof cells, .next_out = out, .avail_out = (uInt)room};
    assert_int_equal(deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY),
                     Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

// Returns `cells` as base64, without the last `cut` bytes. Free it.
static char *pack_cells(const char *compression, size_t cut) {
    enum { GZIP = 16 };
    uint8_t packed[100];
    size_t size = sizeof cells;
    if (strcmp(compression, "zstd") == 0)
        size = ZSTD_compress(packed, sizeof packed, cells, sizeof cells, 1);
    else if (compression[0])
        size =
            deflate_cells(packed, sizeof packed, MAX_WBITS + (strcmp(compression, "gzip") == 0 ? GZIP : 0));
    else
        memcpy(packed, cells, size);
    buffer text = {0};
    base64_encode(&text, packed, size - cut);
    buffer_append(&text, "", 1);
    return (char *)text.data;
}

static void expect_corner(test_level level) {
    test_level_expect(&level, "tiles", "shapes",
                      "[{'chain': {'loop': true, 'side': 'outside', 'vertices': [{'x': 0, 'y': -2}, "
                      "{'x': 2, 'y': -2}, {'x': 2, 'y': -1}, {'x': 1, 'y': -1}, {'x': 1, 'y': 0}, "
                      "{'x': 0, 'y': 0}]}}]");
    test_level_free(&level);
}

static void every_encoding_gives_the_same_tiles(void **state) {
    (void)state;
    expect_corner(test_level_import(NULL, MAP(TILESET("") XML_LAYER), "encoding='csv'",
                                    "\r\n1,0,\r\n2147483650,1\r\n"));
    expect_corner(test_level_import(NULL, MAP(TILESET("") XML_LAYER), "",
                                    "<tile gid='1'/><tile/><tile gid='2147483650'/><tile gid='1'/>"));
    expect_corner(test_level_import(NULL, JSON_MAP, "'data': [1, 0, 2147483650, 1]"));

    static const char *const compressions[] = {"", "zlib", "gzip", "zstd"};
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        char *data = pack_cells(compressions[i], 0), keys[300];
        snprintf(keys, sizeof keys, "encoding='base64' compression='%s'", compressions[i]);
        expect_corner(test_level_import(NULL, MAP(TILESET("") XML_LAYER), keys, data));
        snprintf(keys, sizeof keys, "'encoding': 'base64', 'compression': '%s', 'data': '%s'",
                 compressions[i], data);
        expect_corner(test_level_import(NULL, JSON_MAP, keys));
        free(data);

        data = pack_cells(compressions[i], 4);
        snprintf(keys, sizeof keys, "encoding='base64' compression='%s'", compressions[i]);
        test_level_expect_refusal("level.tmx: layer \"Collision\": damaged data", NULL,
                                  MAP(TILESET("") XML_LAYER), keys, data);
        free(data);
    }
}

static void chunks_of_an_infinite_map_join_across_the_origin(void **state) {
    (void)state;
    test_level level = test_level_import_file(LEVELS "infinite.tmj", NULL);
    test_level_expect(&level, "tiles", "shapes",
                      "[{'box': {'width': 3, 'height': 1, 'center': {'x': -0.5, 'y': 0.5}}}]");
    test_level_expect(&level, "shelf", "shapes.0.oneWay", "true"); // Its type is under "class".
    test_level_free(&level);

    expect_corner(test_level_import(
        NULL, "<map infinite='1' tilewidth='16' tileheight='16'>" TILESET("") XML_LAYER "</map>",
        "encoding='csv'",
        "<chunk x='-1' y='0' width='2' height='2'>0,1,0,1</chunk><chunk x='1' y='1' width='1' "
        "height='1'>1</chunk>"));
}

static void a_map_from_before_tiled_1_2_keeps_its_properties(void **state) {
    (void)state;
    test_level level = test_level_import_file(LEVELS "old.json", NULL);
    test_level_expect(
        &level, "tiles", "shapes",
        "[{'box': {'width': 3, 'height': 1, 'center': {'x': 1.5, 'y': -1.5}}, 'friction': 0.9}]");
    test_level_expect(&level, "wedge", "type", "'dynamic'");
    test_level_expect(&level, "wedge", "bullet", "true");
    test_level_free(&level);
}

static void offsets_and_properties_of_groups_add_up(void **state) {
    (void)state;
    test_level level = test_level_import(
        NULL, MAP("<group offsetx='16' offsety='-32'>" PROPERTIES(IS(
                  "solid")) "<group offsetx='32'>"
                            "<objectgroup offsety='8'>" BLOCK("block", "") "</objectgroup></group></group>"));
    test_level_expect(&level, "block", "position", "{'x': 3.5, 'y': 1}");
    test_level_free(&level);
}

static void an_object_has_what_its_template_and_tile_have_unless_it_says_otherwise(void **state) {
    (void)state;
    test_level level = test_level_import_file(LEVELS "sample.tmx", NULL);
    test_level_expect(&level, "crate", "type", "'dynamic'");
    test_level_expect(&level, "crate", "position", "{'x': 2.5, 'y': -1.5}");
    test_level_expect(&level, "crate", "shapes",
                      "[{'box': {'width': 1, 'height': 1}, 'friction': 0.5, 'density': 2}]");
    test_level_expect(&level, "crate-2", "shapes",
                      "[{'box': {'width': 0.5, 'height': 0.5}, 'friction': 0.5, 'density': 5}]");
    test_level_expect(&level, "crate", "properties", "{'class': 'crate', 'loot': 'key'}");
    test_level_free(&level);
}

static void an_xml_map_takes_a_tileset_and_a_template_in_json(void **state) {
    (void)state;
    scratch tileset =
        scratch_create("rock.tsj", "{\"type\": \"tileset\", \"tilewidth\": 32, \"tileheight\": 16, "
                                   "\"tiles\": [{\"id\": 1, \"type\": \"rock\"}]}");
    char text[500];
    snprintf(text, sizeof text,
             "{\"type\": \"template\", \"tileset\": {\"firstgid\": 5, \"source\": \"%s\"}, "
             "\"object\": {\"name\": \"boulder\", \"gid\": 6}}",
             tileset.path);
    scratch template = scratch_create("rock.tj", text);
    test_level level = test_level_import(ARGS("--solid", "class:rock"),
                                         MAP(OBJECTS("Things", "<object template='%s'/>")), template.path);
    test_level_expect(&level, "boulder", "shapes", "[{'box': {'width': 2, 'height': 1}}]");
    test_level_free(&level);
    scratch_remove(&template);
    scratch_remove(&tileset);
}

static void a_tileset_has_all_the_tiles_of_its_image_whatever_its_count_says(void **state) {
    (void)state;
#define STALE                                                                                                \
    MAP("<tileset firstgid='1' tilewidth='16' tileheight='16' spacing='2' margin='1' tilecount='1'>"         \
        "<image width='54' height='36'/></tileset>" XML_LAYER)
    expect_corner(test_level_import(NULL, STALE, "encoding='csv'", "6,0,6,6"));
    test_level_expect_refusal("it uses tile 7, which is in no tileset", NULL, STALE, "encoding='csv'",
                              "7,0,6,6");
}

static void a_map_that_is_not_orthogonal_is_refused_by_name(void **state) {
    (void)state;
    static const char *const orientations[] = {"isometric", "staggered", "hexagonal"};
    for (size_t i = 0; i < COUNT_OF(orientations); i++) {
        char part[100];
        snprintf(part, sizeof part, "level.tmx: this map is %s", orientations[i]);
        test_level_expect_refusal(part, NULL, "<map orientation='%s' tilewidth='32' tileheight='16'/>",
                                  orientations[i]);
    }
}

static void an_error_names_the_file_and_the_cause(void **state) {
    (void)state;
#define WITH_DATA(attributes, data)                                                                          \
    MAP(TILESET("") "<layer name='L' width='2' height='2'><data " attributes ">" data "</data></layer>")
    static const struct {
        const char *map, *part;
    } cases[] = {
        {"", "level.tmx:1:1: is empty"},
        {"PNG", "level.tmx:1:1: is neither XML nor JSON"},
        {"<map>\n<layer></map>", "level.tmx:2:10: invalid XML: mismatched tag"},
        {"{'layers': [", "level.tmx:1:"},
        {"{'bodies': []}", "level.tmx: is not a Tiled map"},
        {TILESET(""), "level.tmx: is not a Tiled map, but a \"tileset\""},
        {MAP("<tileset firstgid='1' source='gone.tsx'/>"), "/gone.tsx: No such file"},
        {MAP("<tileset firstgid='1' source='level.tmx'/>"), "level.tmx: is not a Tiled tileset"},
        {MAP(OBJECTS("L", "<object template='gone.tx'/>")), "/gone.tx: No such file"},
        {MAP(OBJECTS("L", "<object id='4' x='left'/>")),
         "level.tmx: layer \"L\": object 4: \"x\" must be a number"},
        {MAP(OBJECTS("L", "<object><polygon points='0,0 1'/></object>")), "must be pairs of numbers"},
        {WITH_DATA("encoding='csv'", "1,1,1"), "level.tmx: layer \"L\": damaged data: it has 3 tiles, but"},
        {WITH_DATA("encoding='csv'", "1,1,x,1"), "level.tmx: layer \"L\": damaged data: value 3"},
        {WITH_DATA("encoding='csv'", "1,1,9,1"), "level.tmx: layer \"L\": it uses tile 9"},
        {WITH_DATA("encoding='base64'", "!!!!"), "level.tmx: layer \"L\": damaged data: it is not base64"},
        {WITH_DATA("encoding='base64' compression='lzma'", "AAAA"), "unknown compression \"lzma\""},
        {WITH_DATA("encoding='hex'", "00"), "unknown encoding \"hex\""},
        {MAP("<layer width='100000' height='100000'/>"), "the map is too large"},
        {"{'tilewidth': 1, 'tileheight': 1, 'layers': [{'name': '\\u001b[2J'}]}", "layer \"?[2J\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        test_level_expect_refusal(cases[i].part, NULL, "%s", cases[i].map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_tiles),
        cmocka_unit_test(chunks_of_an_infinite_map_join_across_the_origin),
        cmocka_unit_test(a_map_from_before_tiled_1_2_keeps_its_properties),
        cmocka_unit_test(offsets_and_properties_of_groups_add_up),
        cmocka_unit_test(an_object_has_what_its_template_and_tile_have_unless_it_says_otherwise),
        cmocka_unit_test(an_xml_map_takes_a_tileset_and_a_template_in_json),
        cmocka_unit_test(a_tileset_has_all_the_tiles_of_its_image_whatever_its_count_says),
        cmocka_unit_test(a_map_that_is_not_orthogonal_is_refused_by_name),
        cmocka_unit_test(an_error_names_the_file_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
