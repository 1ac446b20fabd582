// The files that `detent bots` writes, and what `detent report` makes of them.

#include "alloc.h"
#include "cli.h"
#include "scratch.h"
#include "test_client.h"

#include <stdio.h>

// Returns what it printed.
static json_t *save_run(const char *address, const scratch *file) {
    return cli_json(address, ARGS("bots", "--players", "2", "--seconds", "0.2", "--save", file->path));
}

// Parses the file as XML, and prints a Python expression about its `root`.
static void expect_xml(const scratch *file, const char *expression, const char *expected) {
    outcome result = child_run(ARGS(PYTHON_PATH, "-c",
                                    "import sys, xml.etree.ElementTree as xml; root = "
                                    "xml.parse(sys.argv[1]); print(eval(sys.argv[2]), end='')"),
                               ARGS(file->path, expression));
    outcome_expect(&result, 0);
    assert_string_equal(result.out, expected);
    outcome_free(&result);
}

static void a_saved_run_gives_the_report_that_was_printed(void **state) {
    test_client *test = *state;
    scratch file = scratch_create("run.json", "");
    json_t *printed = save_run(test->server.address, &file), *again = JSON_OF("report", file.path);
    assert_true(json_equal(printed, again));
    json_decref(printed);
    json_decref(again);
    scratch_remove(&file);
}

static void runs_add_up_and_a_server_is_known_by_any_address(void **state) {
    test_client *test = *state;
    server_process other;
    server_process_start(&other, NULL);
    char by_name[64];
    snprintf(by_name, sizeof by_name, "ws://localhost:%u", test->server.port);
    const char *addresses[] = {test->server.address, other.address, by_name};
    scratch files[COUNT_OF(addresses)];
    double inputs = 0, longest = 0;
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        files[i] = scratch_create("run.json", "");
        json_t *run = save_run(addresses[i], &files[i]);
        inputs += number_at(run, "inputs");
        longest = fmax(longest, number_at(run, "effectMs.max"));
        json_decref(run);
    }
    server_process_stop(&other);
    json_t *all = JSON_OF("report", files[0].path, files[1].path, files[2].path);
    assert_near(number_at(all, "runs"), 3, 0);
    assert_near(number_at(all, "servers"), 2, 0);
    assert_near(number_at(all, "worlds"), 3, 0);
    assert_near(number_at(all, "clients"), 6, 0);
    assert_near(number_at(all, "inputs"), inputs, 0);
    assert_near(number_at(all, "effectMs.max"), longest, 0);
    json_decref(all);
    EXPECT(0, by_name, "report", files[0].path, files[2].path);
    EXPECT(1, "failed --max-effect: ", "report", files[0].path, files[1].path, "--max-effect", "0.001");
    for (size_t i = 0; i < COUNT_OF(files); i++)
        scratch_remove(&files[i]);
}

static void the_page_and_the_xml_keep_a_users_text_as_text(void **state) {
    test_client *test = *state;
    scratch scene =
        scratch_create("<img src=x>&\"\xef\xbf\xbf\033\xff.json",
                       "{\"bodies\": [{\"seat\": true, \"shapes\": [{\"circle\": {\"radius\": 1}}]}]}");
    scratch page = scratch_create("bots.html", ""), xml = scratch_create("bots.xml", "");
    EXPECT(1, "failed --min-tick-hz", "bots", "--scene", scene.path, "--players", "1", "--seconds", "0.2",
           "--min-tick-hz", "1e9", "--html", page.path, "--junit", xml.path);
    expect_xml(&page, "root.find('.//h1').text.split('/')[-1]", "<img src=x>&\"???.json: ");
    expect_xml(&page,
               "[e.tag for e in root.iter() if e.tag in ('script', 'link') or {'src', 'href'} & {*e.attrib}]",
               "[]");
    expect_xml(&page, "len(root.findall('.//svg')) > 5 and root.find('.//svg/path').get('d')[0]", "M");
    expect_xml(&xml,
               "[root.find('testsuite').get(key).split('/')[-1] for key in ('name', 'tests', 'failures')]",
               "['<img src=x>&\"???.json', '2', '1']");
    expect_xml(&xml, "[(e.get('name'), e.find('failure') is None) for e in root.iter('testcase')]",
               "[('--max-errors', True), ('--min-tick-hz', False)]");
    scratch_remove(&scene);
    scratch_remove(&page);
    scratch_remove(&xml);
}

static void a_file_that_cannot_be_written_stops_the_run_before_it_starts(void **state) {
    test_client *test = *state;
    scratch folder = scratch_create_folder();
    EXPECT(2, "cannot write ", "bots", "--seconds", "3600", "--html", folder.path);
    EXPECT(2, "cannot write two reports to -", "bots", "--seconds", "3600", "--junit", "-", "--save", "-");
    EXPECT(2, "cannot read ", "report", folder.path);
    scratch_remove_folder(&folder);
}

// Gives `report` the saved run, and then the same with some keys replaced.
static void expect_refusal(const json_t *run, const char *changes, const char *complaint) {
    json_t *changed = json_deep_copy(run);
    json_object_set_new(changed, "id", json_string("another"));
    json_t *keys = parse_json(changes);
    json_object_update_recursive(changed, keys);
    char *lines[] = {json_dumps(run, 0), json_dumps(changed, 0)};
    child report;
    child_start(&report, ARGS(DETENT_PATH, "report", "-"), NULL);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        child_write(&report, i > 0 ? "\n" : "");
        child_write(&report, lines[i]);
        free(lines[i]);
    }
    cli_finish(&report, 2, complaint);
    json_decref(keys);
    json_decref(changed);
}

static void bad_and_mismatched_files_are_refused_with_the_place(void **state) {
    test_client *test = *state;
    json_t *run = JSON_OF("bots", "--players", "1", "--seconds", "0.01", "--save", "-");
    json_object_set_new(run, "id", json_string("one"));
    expect_refusal(run, "{\"id\": \"one\"}", "has already been given");
    expect_refusal(run, "{\"tickRate\": 30}", "standard input:2: its worlds tick at 30 Hz");
    expect_refusal(run, "{\"detentBotsRun\": 2}", "from another release");
    expect_refusal(run, "{\"counts\": {\"gaps\": [[5, -1]]}}", "counts.gaps[0][1]: must be a whole number");
    expect_refusal(run, "{\"seconds\": 1e300}", "seconds: must be 0 to");
    expect_refusal(run, "{\"slices\": []}", "slices: must be a list of 1 to");
    expect_refusal(run, "{\"slices\": [{}]}", "slices[0].phase: is missing");
    json_decref(run);

    const struct {
        const char *text, *complaint;
    } cases[] = {{"", "there is no run in it"},
                 {"\n{\"detentBotsRun\": 1, \"id", "run.json:2: this is not a whole line"},
                 {"[]", "this is not from"},
                 {"{\"latencyMs\": {}}", "run the bots with --save"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch file = scratch_create("run.json", cases[i].text);
        EXPECT(2, cases[i].complaint, "report", file.path);
        scratch_remove(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(a_saved_run_gives_the_report_that_was_printed),
        CLIENT_TEST(runs_add_up_and_a_server_is_known_by_any_address),
        CLIENT_TEST(the_page_and_the_xml_keep_a_users_text_as_text),
        CLIENT_TEST(a_file_that_cannot_be_written_stops_the_run_before_it_starts),
        CLIENT_TEST(bad_and_mismatched_files_are_refused_with_the_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
