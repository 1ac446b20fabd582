// What `detent` does before it has a server, or without one.

#include "alloc.h"
#include "check.h"
#include "cli.h"
#include "message.h"
#include "mock_server.h"
#include "scratch.h"

#include <stdio.h>
#include <wordexp.h>

static int reserve_port(void **state) {
    mock_server *absent = *state = alloc(sizeof *absent);
    *absent = mock_server_reserve();
    return 0;
}

static int release_port(void **state) {
    mock_server_close(*state);
    free(*state);
    return 0;
}

static const char *address_of(void **state) {
    return ((mock_server *)*state)->address;
}

static void help_and_version_need_no_server(void **state) {
    cli_expect(address_of(state), ARGS("--version"), 0, "detent " DETENT_VERSION "\n");
    cli_expect(address_of(state), ARGS("-h"), 0, "Examples:\n  detent worlds");
    cli_expect(address_of(state), ARGS("turn", "--help"), 0, "Usage: detent turn WORLD BODY ANGLE");
    cli_expect(address_of(state), ARGS("help", "step"), 0, "Usage: detent step WORLD [TICKS]");
}

// Returns how many there were.
static size_t run_examples(const char *address, const char *verb) {
    outcome help = child_run(ARGS(DETENT_PATH, verb, "--help"), NULL);
    outcome_expect(&help, 0);
    size_t count = 0;
    for (char *rest = help.out, *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "  detent ", 9) != 0 || strstr(line, ".json") ||
            strstr(line, "load arena.detsave") || strstr(line, "--secret-file"))
            continue;
        wordexp_t words;
        assert_int_equal(wordexp(line + 9, &words, WRDE_NOCMD), 0);
        cli_expect(address, (const char *const *)words.we_wordv, 1, "cannot connect");
        wordfree(&words);
        count++;
    }
    outcome_free(&help);
    return count;
}

static void every_example_in_the_help_gets_as_far_as_connecting(void **state) {
    outcome help = child_run(ARGS(DETENT_PATH, "--help"), NULL);
    char *rest = strstr(help.out, "Verbs:\n"), verb[32];
    strsep(&rest, "\n");
    size_t count = 0;
    for (char *line; (line = strsep(&rest, "\n")) && sscanf(line, "%31s", verb) == 1;)
        count += run_examples(address_of(state), verb);
    assert_true(count >= 30);
    outcome_free(&help);
}

static void bad_usage_is_named_and_exits_with_2(void **state) {
    const struct {
        const char *const *words, *complaint;
    } cases[] = {
        {ARGS("--json"), "no verb"},
        {ARGS("wrlds"), "did you mean \"worlds\"?"},
        {ARGS("worlds", "--jsn"), "did you mean \"--json\"?"},
        {ARGS("worlds", "--wait"), "--wait: is not an option of \"worlds\""},
        {ARGS("worlds", "--json=yes"), "takes no value"},
        {ARGS("worlds", "extra"), "\"extra\" is one argument too many"},
        {ARGS("worlds", "--timeout", "--json"), "--timeout: must be followed by S"},
        {ARGS("worlds", "--server", "nowhere"), "must be HOST:PORT"},
        {ARGS("destroy", ""), "WORLD: must not be empty"},
        {ARGS("turn", "w", "b"), "needs ANGLE"},
        {ARGS("turn", "w", "b", "90grad"), "such as 90deg"},
        {ARGS("turn", "w", "b", "1", "--max-speed", "0"), "--max-speed: must be above zero"},
        {ARGS("turn", "w", "b", "1", "--at-tick", "-1"), "must be a whole number"},
        {ARGS("move", "w", "b", "1", "nan"), "must be a number"},
        {ARGS("move", "w", "b", "1", "1", "--max-speed", "3deg"), "must be a number"},
        {ARGS("move", "w", "b", "1", "1", "--axes", "z"), "x, y or both"},
        {ARGS("move", "w", "b", "1", "1", "--method", "teleport"), "impulse, set or force"},
        {ARGS("turn", "w", "b", "1", "--method", "set"), "must be braking, teleport"},
        {ARGS("spin", "w", "b", "1", "--method", "braking"), "is not an option of \"spin\""},
        {ARGS("track", "w", "b"), "needs OTHER"},
        {ARGS("face", "w", "b", "1", "1", "--forward", "0", "0"), "--forward: must not be 0 0"},
        {ARGS("add-pendulum", "w", "b", "0", "1", "--mode", "free"), "sustained or driven"},
        {ARGS("add-vehicle", "w", "b", "--preset", "bus"), "sedan, reference, kart or truck"},
        {ARGS("add-vehicle", "w", "b", "--view", "above"), "top-down or side"},
        {ARGS("shift", "w", "b", "-2"), "GEAR: must be a gear's number, reverse or neutral"},
        {ARGS("shift", "w", "b", ""), "GEAR: must be a gear's number"},
        {ARGS("automatic", "w", "b", "yes"), "must be on or off"},
        {ARGS("telemetry", "w", "b", "--csv", "--json"), "not both"},
        {ARGS("teleport", "w", "b"), "needs X Y, --angle"},
        {ARGS("teleport", "w", "b", "1"), "needs X Y"},
        {ARGS("step", "w", "4294967296"), "must be at most 4294967295"},
        {ARGS("watch", "w", "--count", "0"), "above zero"},
        {ARGS("bots", "--world", "w", "--worlds", "2"), "takes no --scene or --worlds"},
        {ARGS("bots", "--worlds", "60000", "--players", "60000"), "at most 50000"},
        {ARGS("bots", "--players", "4294967295", "--spectators", "2"), "at most 50000"},
        {ARGS("bots", "--players", "0"), "--players: must be above zero, unless"},
        {ARGS("bots", "--behaviour", "wand"),
         "--behaviour: must be wander, chase, drive, walk, shoot, idle, slow or churn"},
        {ARGS("bots", "--behaviour", "wander,"), "or churn, got \"\""},
        {ARGS("bots", "--behaviour", "idle=,slow"), "--behaviour: a weight must be above zero"},
        {ARGS("bots", "--behaviour", "idle=5%"), "got \"5%\""},
        {ARGS("bots", "--behaviour", "idle=nan"), "a weight must be"},
        {ARGS("bots", "--behaviour", "idle,slow,idle=2"), "names idle twice"},
        {ARGS("bots", "--churn", "0"), "--churn: must be above zero"},
        {ARGS("bots", "--jitter", "5"), "--jitter: must be at most --delay"},
        {ARGS("bots", "--stall", "5"), "--stall: needs --stall-every"},
        {ARGS("bots", "--audience", "game"), "--audience: needs --secret-file"},
        {ARGS("bots", "--find-capacity", "--save", "-"), "--save: needs a file"},
        {ARGS("bots", "--ramp", "-1"), "--ramp: must be zero or more"},
        {ARGS("bots", "--warmup", "1e9"), "--warmup: must be at most"},
        {ARGS("bots", "--max-latency", "0"), "--max-latency: must be above zero"},
        {ARGS("bots", "--up-to", "4"), "--up-to: needs --find-capacity"},
        {ARGS("bots", "--find-capacity", "--world", "w", "--players", "0", "--spectators", "1"),
         "to raise it"},
        {ARGS("bots", "--area", "40"), "--area: must be a width and a height"},
        {ARGS("bots", "--area", "40x0"), "--area: must be a width and a height"},
        {ARGS("bots", "--byte-budget", "0"), "--byte-budget: must be a whole number above zero"},
        {ARGS("watch", "w", "--area", "4x3"), "--area: needs --center or --follow"},
        {ARGS("watch", "w", "--center", "-4", "3"), "--center: needs --area"},
        {ARGS("watch", "w", "--area", "4x3", "--center", "4"), "--center: must be followed by X Y"},
        {ARGS("watch", "w", "--area", "4x3", "--center", "4", "3", "--follow", "b"), "not both"},
        {ARGS("worlds", "--tls-ca", "/nonexistent.pem"), "certificates in /nonexistent.pem: No such file"},
        {ARGS("token", "--role", "player"), "needs --secret-file and --role"},
        {ARGS("token", "--secret-file", "s", "--role", "player"), "--world: is needed"},
        {ARGS("token", "--secret-file", "s", "--role", "unspecified"), "backend, player or spectator"},
        {ARGS("token", "--secret-file", "s", "--role", "backend", "--ttl", "0h"), "--ttl: must be a time"},
        {ARGS("token", "--secret-file", "/nonexistent", "--role", "backend"), "cannot read /nonexistent"},
        {ARGS("create", "w", "arena", "--record", "--no-record"), "--record or --no-record, not both"},
        {ARGS("bots", "--world", "w", "--record"), "takes no --record"},
        {ARGS("save", "w"), "needs FILE"},
        {ARGS("save", "w", ""), "FILE: must not be empty"},
        {ARGS("load", "/nonexistent.detsave"), "/nonexistent.detsave: No such file"},
        {ARGS("load", "-"), "standard input: is empty"},
        {ARGS("load", "/dev/zero"), "/dev/zero: is larger than 64 MiB"},
        {ARGS("events"), "needs WORLD..."},
        {ARGS("events", "w", "--topics", "players,goals"), "messages or buttons, got \"goals\""},
        {ARGS("kick", "w", "0"), "PLAYER: must be a whole number above zero"},
        {ARGS("query", "w", "0", "0", "--radius", "1", "--to", "1", "1"), "only one of"},
        {ARGS("update", "w", "b", "--shape", "0"), "needs something to change"},
        {ARGS("update", "w", "b", "--group", "32768"), "from -32768 to 32767"},
        {ARGS("watch", "w", "--min-impulse", "1"), "needs --contacts"},
        {ARGS("\033[2J"), "unknown verb \"?[2J\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cli_expect(address_of(state), cases[i].words, 2, cases[i].complaint);
}

static void a_bad_file_is_refused_with_its_place_before_connecting(void **state) {
    const struct {
        const char *verb, *text, *complaint;
    } cases[] = {
        {"create", "{\n \"bodys\": []}", "in.json:2:2: bodys: unknown key; did you mean \"bodies\"?"},
        {"create", "", "is empty"},
        {"spawn", "{\"angle\": true}", "in.json:1:2: angle: must be a number"},
        {"add-vehicle", "{\"engin\": {}}", "in.json:1:2: engin: unknown key; did you mean \"engine\"?"},
        {"add-joint", "{,}", "invalid JSON"},
        {"send", "{\"pause\": {}}\n\n{\"atTick\": 3}", "in.json:3:1: has no command"},
        {"send", "{\"pause\": {}}\n{\"teleport\": {\"angle\": \"NaN\"}}", "in.json:2:15: teleport.angle"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch file = scratch_create("in.json", cases[i].text);
        cli_expect(address_of(state), ARGS(cases[i].verb, "w", file.path), 2, cases[i].complaint);
        scratch_remove(&file);
        cli_expect(address_of(state), ARGS(cases[i].verb, "w", file.path), 2, "in.json: No such file");
    }
}

static void with_no_server_it_says_how_to_start_one(void **state) {
    cli_expect(address_of(state), ARGS("worlds"), 1, "detentd --scene arena");
}

static void a_server_that_never_answers_times_out(void **state) {
    (void)state;
    mock_server silent = mock_server_reserve();
    mock_server_listen(&silent);
    cli_expect(silent.address, ARGS("worlds", "--timeout=0.05"), 1, "did not answer within 0.05 s");
    mock_server_close(&silent);
}

static void ping_survives_a_server_that_answers_hello_without_a_welcome(void **state) {
    (void)state;
    mock_server mock = mock_server_reserve();
    mock_server_listen(&mock);
    child process;
    cli_start(&process, mock.address, ARGS("ping", "--json"));
    mock_server_accept(&mock);
    for (uint32_t seq = 1; seq <= 2; seq++) // the hello and the ping
        mock_server_send(&mock, PB_NEW(server_message, .seq = seq, .kind_case = PB_SERVER_MESSAGE_KIND_REPLY,
                                       .reply = PB_NEW(reply)));
    cli_finish(&process, 0, "\"capabilities\": []");
    mock_server_close(&mock);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_need_no_server),
        cmocka_unit_test(every_example_in_the_help_gets_as_far_as_connecting),
        cmocka_unit_test(bad_usage_is_named_and_exits_with_2),
        cmocka_unit_test(a_bad_file_is_refused_with_its_place_before_connecting),
        cmocka_unit_test(with_no_server_it_says_how_to_start_one),
        cmocka_unit_test(a_server_that_never_answers_times_out),
        cmocka_unit_test(ping_survives_a_server_that_answers_hello_without_a_welcome),
    };
    return cmocka_run_group_tests(tests, reserve_port, release_port);
}
