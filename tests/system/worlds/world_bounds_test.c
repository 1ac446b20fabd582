// Each limit of a world is tried at its value and just past it, on a server that has little memory.

#include "test_server.h"

#include <stdio.h>
#include <sys/resource.h>

#define MEMORY_MB 700
#define TEXT_OF(number) #number
#define SANITIZER_OPTIONS(mb) "exitcode=99:quarantine_size_mb=16:hard_rss_limit_mb=" TEXT_OF(mb)

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"
#define SCENE(members) "'world': 'trial', 'createWorld': {'paused': true, 'scene': {" members "}}"
#define BODY(members) SCENE("'bodies': [{" members "}]")
#define SHAPE(members) BODY("'shapes': [{" members "}]")
#define MATERIAL(name) SHAPE("'circle': {'radius': 1}, '" name "': #")
#define LEVEL(shapes) BODY("'type': 'static', 'shapes': [" shapes "]")
#define CREATE_TRIAL SCENE("'bodies': [{'seat': true, " BALL "}]")

// What the last request was refused with, or empty.
typedef struct {
    char text[512];
} refusal;

typedef struct limit {
    const char *name; // that a refusal must give
    double value, past;
    refusal (*attempt)(test_server *test, const struct limit *self, double value);
    const char *request, *item; // in which # stands for a value, or for a list of items
} limit;

static refusal refusal_of(wire *client, uint32_t seq) {
    const pb_server_message *answer = wire_answer(client, seq);
    refusal out = {0};
    if (answer->kind_case != PB_SERVER_MESSAGE_KIND_REPLY) {
        require(answer->kind_case == PB_SERVER_MESSAGE_KIND_ERROR, "goodbye: %s", answer->goodbye->message);
        snprintf(out.text, sizeof out.text, "%s: %s", answer->error->path, answer->error->message);
    }
    return out;
}

#define ask(client, ...) refusal_of(client, wire_send(client, __VA_ARGS__))

static void fill_in(buffer *out, const char *form, const char *value) {
    size_t before = strcspn(form, "#");
    buffer_append(out, form, before);
    if (form[before])
        buffer_print(out, "%s%s", value, form + before + 1);
}

// Takes the buffer.
static refusal ask_with(test_server *test, const char *form, buffer *value) {
    buffer request = {0};
    buffer_append(value, "", 1);
    fill_in(&request, form, (const char *)value->data);
    buffer_append(&request, "", 1);
    uint32_t seq = wire_send_text(test->backend, (const char *)request.data);
    buffer_free(&request);
    buffer_free(value);
    return refusal_of(test->backend, seq);
}

// Items are 0.4 apart, which keeps the bounding boxes of small shapes apart.
static void list(buffer *out, const char *item, int count) {
    for (int i = 0; i < count; i++) {
        char place[16];
        snprintf(place, sizeof place, "%.1f", 0.4 * i);
        buffer_append_text(out, out->size > 0 ? "," : "");
        fill_in(out, item, place);
    }
}

static refusal number(test_server *test, const limit *self, double value) {
    buffer text = {0};
    buffer_print(&text, "%.17g", value);
    return ask_with(test, self->request, &text);
}

static refusal letters(test_server *test, const limit *self, double count) {
    buffer text = {0};
    buffer_print(&text, "%0*d", (int)count, 0);
    return ask_with(test, self->request, &text);
}

static refusal items(test_server *test, const limit *self, double count) {
    buffer text = {0};
    list(&text, self->item, (int)count);
    return ask_with(test, self->request, &text);
}

static refusal items_in_a_running_world(test_server *test, const limit *self, double count) {
    wire_ask(test->backend, "'world': 'trial', 'createWorld': {'builtinScene': 'empty'}");
    return items(test, self, count);
}

static refusal number_in_a_world(test_server *test, const limit *self, double value) {
    wire_ask(test->backend, CREATE_TRIAL);
    return number(test, self, value);
}

static refusal past_ticks(test_server *test, const limit *self, double count) {
    (void)self;
    wire_ask(test->backend, CREATE_TRIAL);
    wire_ask(test->backend, "'world': 'trial', 'step': {'ticks': 50}");
    return ask(test->backend, "'world': 'trial', 'query': {'point': {}, 'tick': %g}", 50 - count);
}

// Two-sided chains count each vertex twice, and the rest are circles.
static refusal parts(test_server *test, const limit *self, double count) {
    enum { VERTICES = 10000 };
    buffer shapes = {0}, vertices = {0};
    list(&vertices, "{'x': #}", VERTICES);
    for (int i = 0; i < (int)count / (2 * VERTICES); i++)
        buffer_print(
            &shapes,
            "%s{'type': 'static', 'position': {'y': %d}, 'shapes': [{'chain': {'vertices': [%.*s]}}]}",
            i ? "," : "", i, (int)vertices.size, (const char *)vertices.data);
    list(&shapes, "{" BALL "}", (int)count % (2 * VERTICES));
    buffer_free(&vertices);
    return ask_with(test, self->request, &shapes);
}

static refusal query_work(test_server *test, const limit *self, double count) {
    assert_string_equal(items(test, self, count).text, "");
    return ask(test->backend, "'world': 'trial', 'query': {'circle': {'radius': 9000}}");
}

// A fault is named by its event.
static refusal step(test_server *test) {
    wire *watcher = test_server_join(test, "trial", "");
    refusal out = ask(test->backend, "'world': 'trial', 'step': {}");
    if (out.text[0])
        snprintf(out.text, sizeof out.text, "%s",
                 wire_await(watcher, "'event': {'worldFaulted': {}}")->event->world_faulted->message);
    wire_close(watcher);
    return out;
}

// Heaps of static boxes, each as large as what is left allows.
static refusal pairs(test_server *test, const limit *self, double count) {
    buffer bodies = {0};
    for (int left = (int)count, heap = 0; left > 0; heap++) {
        char box[96];
        snprintf(box, sizeof box, "{'type': 'static', 'position': {'x': %d}, " BALL "}", 2 * heap);
        for (int below = 0; below <= left; left -= below++)
            list(&bodies, box, 1);
    }
    refusal out = ask_with(test, self->request, &bodies);
    return out.text[0] ? out : step(test);
}

// Each of 400 sensors meets each of 250 balls, and any more are a ball on a post.
static refusal contacts(test_server *test, const limit *self, double count) {
    buffer bodies = {0};
    list(&bodies, "{'type': 'static', 'shapes': [{'circle': {'radius': 200}, 'sensor': true}]}", 400);
    list(&bodies, "{'position': {'x': #}, 'shapes': [{'circle': {'radius': 0.05}}]}", 250);
    list(&bodies, "{'position': {'y': 300}, " BALL "}, {'type': 'static', 'position': {'y': 300}, " BALL "}",
         (int)count - 400 * 250);
    assert_string_equal(ask_with(test, self->request, &bodies).text, "");
    return step(test);
}

// Sends a request that many times, and returns the first refusal.
static refusal repeat(wire *client, const char *request, int count) {
    refusal out = {0};
    for (int sent = 0; sent < count && !out.text[0];) {
        uint32_t first = client->seq + 1;
        while (++sent < count && sent % 100 != 0)
            wire_queue(client, "%s", request);
        for (uint32_t last = wire_send(client, "%s", request); first <= last && !out.text[0]; first++)
            out = refusal_of(client, first);
    }
    return out;
}

static refusal requests(test_server *test, const limit *self, double count) {
    wire_ask(test->backend, CREATE_TRIAL);
    return repeat(test->backend, self->request, (int)count);
}

static refusal player_requests(test_server *test, const limit *self, double count) {
    wire_ask(test->backend, CREATE_TRIAL);
    wire *player = test_server_play(test, "ann", "trial", "'takeSeat': true");
    refusal out = repeat(player, self->request, (int)count);
    wire_close(player);
    return out;
}

// Fills the world with spawns of 4,000 bytes of user data each.
static refusal bulky_requests(test_server *test, const limit *self, double count) {
    buffer data = {0}, request = {0};
    buffer_print(&data, "%04000d%c", 0, 0);
    fill_in(&request, self->request, (const char *)data.data);
    buffer_append(&request, "", 1);
    refusal out = requests(test, &(limit){.request = (const char *)request.data}, count);
    buffer_free(&data);
    buffer_free(&request);
    return out;
}

// The yard is one of them.
static refusal worlds(test_server *test, const limit *self, double count) {
    (void)self;
    wire_ask(test->backend, "'world': 'spare', 'createWorld': {'builtinScene': 'empty'}");
    refusal out = count > 2 ? ask(test->backend, CREATE_TRIAL) : (refusal){0};
    if (count > 3)
        out = ask(test->backend, "'createWorld': {'builtinScene': 'empty'}");
    wire_ask(test->backend, "'world': 'spare', 'destroyWorld': {}");
    return out;
}

#define MOST(name, value, attempt, ...)                                                                      \
    { name, value, (value) + 1, attempt, __VA_ARGS__ }
// So many requests fit with the server's overhead for each, and so many do not even without it.
#define BULK(name, bytes, overhead, ...)                                                                     \
    { name, (bytes) / (4000.0 + (overhead)), (bytes) / 4000.0 + 1, __VA_ARGS__ }
#define HIGHEST(name, value, request)                                                                        \
    { name, value, (value)*1.00001, number, request, NULL }
#define LOWEST(name, value, request)                                                                         \
    { name, value, (value)*0.99999, number, request, NULL }

// The values are those of the manual, but for the flags that start_server sets.
static const limit limits[] = {
    HIGHEST("position.x", 1e4, BODY("'position': {'x': #}, " BALL)),
    HIGHEST("angle", 1e9, BODY("'angle': #, " BALL)),
    HIGHEST("velocity", 120, BODY("'velocity': {'x': #}, " BALL)),
    HIGHEST("angularVelocity", 30 * M_PI, BODY("'angularVelocity': #, " BALL)),
    HIGHEST("linearDamping", 1e4, BODY("'linearDamping': #, " BALL)),
    HIGHEST("gravityScale", 100, BODY("'gravityScale': #, " BALL)),
    HIGHEST("maxForce", 1e15, BODY("'limits': {'maxForce': #}, " BALL)),
    LOWEST("maxForce", 1e-9, BODY("'limits': {'maxForce': #}, " BALL)),
    HIGHEST("radius", 100, SHAPE("'circle': {'radius': #}")),
    LOWEST("radius", 0.01, SHAPE("'circle': {'radius': #}")),
    LOWEST("width", 0.02, SHAPE("'box': {'width': #, 'height': 1}")),
    {"0.005 m thick", 0.005001, 0.004999, number,
     SHAPE("'polygon': {'vertices': [{'x': -1}, {'x': 1}, {'y': #}]}"), NULL},
    HIGHEST("100 times its size", 200, SHAPE("'circle': {'radius': 1, 'center': {'x': #}}")),
    HIGHEST("density", 1e6, MATERIAL("density")),
    LOWEST("density", 1e-4, MATERIAL("density")),
    HIGHEST("friction", 100, MATERIAL("friction")),
    HIGHEST("grip", 10, MATERIAL("grip")),
    HIGHEST("gravity.y", 1e4, SCENE("'gravity': {'y': #}")),
    HIGHEST("playerArea.width", 1e5, SCENE("'playerArea': {'width': #, 'height': 1}")),
    LOWEST("playerArea.width", 0.1, SCENE("'playerArea': {'width': #, 'height': 1}")),
    {"tickRate", 10, 9, number, SCENE("'tickRate': #"), NULL},
    MOST("tickRate", 240, number, SCENE("'tickRate': #"), NULL),
    MOST("velocityIterations", 100, number, SCENE("'velocityIterations': #"), NULL),
    MOST("positionIterations", 100, number, SCENE("'positionIterations': #"), NULL),
    MOST("name", 64, letters, BODY("'name': '#', " BALL), NULL),
    MOST("userData", 4096, letters, BODY("'userData': '#', " BALL), NULL),
    MOST("500 ms", 30, past_ticks, NULL, NULL),
    MOST("vertices", 20000, items, LEVEL("{'chain': {'vertices': [#]}}"), "{'x': #}"),
    MOST("512 circles", 512, items, BODY("'shapes': [#]"), "{'circle': {'radius': 2, 'center': {'x': #}}}"),
    MOST("100000 circles", 100000, parts, SCENE("'bodies': [#]"), NULL),
    MOST("200 shapes", 200, items, SCENE("'bodies': [#]"), "{" BALL "}"),
    MOST("1000 commands", 1000, items, "'world': 'yard', 'batch': {'commands': [#]}",
         "{'teleport': {'body': 'box'}}"),
    BULK("16 MiB", 16 << 20, 16, bulky_requests,
         "'world': 'trial', 'spawn': {'type': 'static', 'userData': '#'}", NULL),
    BULK("32 MiB", 32 << 20, 96, bulky_requests,
         "'world': 'trial', 'atTick': 9, 'spawn': {'type': 'static', 'userData': '#'}", NULL),
    MOST("256 scheduled", 256, player_requests, "'atTick': 9, 'clearTargets': {'body': 1}", NULL),

    MOST("--max-bodies", 20000, items, SCENE("'bodies': [#]"),
         "{'position': {'x': #}, 'shapes': [{'circle': {'radius': 0.1}}]}"),
    MOST("--max-joints", 20000, items, SCENE("'bodies': [{" BALL "}, {" BALL "}], 'joints': [#]"),
         "{'bodyA': 1, 'bodyB': 2, 'weld': {}}"),
    MOST("--max-contacts", 100000, contacts, SCENE("'bodies': [#]"), NULL),
    MOST("--max-pairs", 5000000, pairs, SCENE("'bodies': [#]"), NULL),
    {"--max-pairs", 100, 12000, items, SCENE("'bodies': [#]"), "{'type': 'static', " BALL "}"},
    MOST("--max-spawns", 100, items_in_a_running_world, "'world': 'trial', 'batch': {'commands': [#]}",
         "{'spawn': {'type': 'static'}}"),
    MOST("--max-scheduled", 10000, requests, "'world': 'trial', 'atTick': 9, 'pause': {}", NULL),
    MOST("--max-query-work", 1000, query_work, LEVEL("#"), "{'circle': {'radius': 0.1, 'center': {'x': #}}}"),
    MOST("--max-step", 100, number_in_a_world, "'world': 'trial', 'step': {'ticks': #}", NULL),
    MOST("--max-worlds", 3, worlds, NULL, NULL),
};

// A sanitizer reserves more addresses than any cap allows, and has a cap of its own.
static int start_server(void **state) {
    setenv("ASAN_OPTIONS", SANITIZER_OPTIONS(MEMORY_MB), true);
    *state = (void *)ARGS("--workers", "1", "--max-worlds", "3", "--max-spawns", "100", "--max-scheduled",
                          "10000", "--max-query-work", "1000", "--max-step", "100");
    test_server_setup_secure(state);
#ifndef SANITIZED
    const struct rlimit cap = {(rlim_t)MEMORY_MB << 20, (rlim_t)MEMORY_MB << 20};
    assert_int_equal(prlimit(((test_server *)*state)->server.process.pid, RLIMIT_AS, &cap, NULL), 0);
#endif
    return 0;
}

static refusal attempt(test_server *test, const limit *self, double value) {
    refusal out = self->attempt(test, self, value);
    ask(test->backend, "'world': 'trial', 'destroyWorld': {}"); // if it was made
    return out;
}

static void each_limit_allows_its_value_and_refuses_more_by_name(void **state) {
    size_t wrong = 0;
    for (const limit *each = limits; each < limits + COUNT_OF(limits); each++) {
        refusal at = attempt(*state, each, each->value), past = attempt(*state, each, each->past);
        if (!at.text[0] && strstr(past.text, each->name))
            continue;
        print_error("%s: %g gave \"%s\", and %g gave \"%s\"\n", each->name, each->value, at.text, each->past,
                    past.text);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(each_limit_allows_its_value_and_refuses_more_by_name, start_server,
                                        test_server_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
