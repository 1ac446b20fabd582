// The values that Lua can pass to `world`, keep in `state` and match as patterns. The input steers a writer
// of Lua, which follows the schema most of the time. Whatever it writes, the world stays sound and can be
// restored.

#include "fuzz.h"
#include "invariants.h"
#include "log.h"
#include "message.h"
#include "rules.h"
#include "spelling.h"

enum { TICKS = 4, MAX_DEPTH = 6, MAX_CALLS = 12 };

typedef struct {
    const uint8_t *data, *end;
    buffer lua;
} writer;

static unsigned choose(writer *self, size_t count) {
    return self->data < self->end ? *self->data++ % (unsigned)count : 0;
}

#define WRITE_ONE_OF(self, list) buffer_append_text(&(self)->lua, (list)[choose(self, COUNT_OF(list))])

static const char *const numbers[] = {"1",
                                      "2",
                                      "0",
                                      "3",
                                      "0.5",
                                      "-1",
                                      "30",
                                      "1e-300",
                                      "1e300",
                                      "2^32",
                                      "-0.0",
                                      "0/0",
                                      "1/0",
                                      "math.mininteger",
                                      "math.maxinteger",
                                      "world.tick()"};
static const char *const words[] = {"'a'",     "'b'",           "'dart'",         "''",
                                    "'ring'",  "'1'",           "'NaN'",          "'\\0'",
                                    "'\\xff'", "('x'):rep(70)", "('x'):rep(2000)"};
static const char *const oddities[] = {"nil",           "true", "false", "print",    "state",
                                       "world",         "on",   "_G",    "loop",     "trap",
                                       "world.body(1)", "{}",   "{{}}",  "{nil, 1}", "{[1.5] = 1}"};

static void write_bytes(writer *self) {
    buffer_append_text(&self->lua, "'");
    for (unsigned count = choose(self, 24); count > 0; count--)
        buffer_print(&self->lua, "\\x%02x", choose(self, 256));
    buffer_append_text(&self->lua, "'");
}

static void write_anything(writer *self, int depth) {
    switch (choose(self, depth < MAX_DEPTH ? 5 : 4)) {
    case 0:
        WRITE_ONE_OF(self, numbers);
        break;
    case 1:
        WRITE_ONE_OF(self, words);
        break;
    case 2:
        WRITE_ONE_OF(self, oddities);
        break;
    case 3:
        write_bytes(self);
        break;
    default:
        buffer_append_text(&self->lua, "{[");
        write_anything(self, depth + 1);
        buffer_append_text(&self->lua, "] = ");
        write_anything(self, depth + 1);
        buffer_append_text(&self->lua, "}");
    }
}

static void write_field(writer *self, const ProtobufCFieldDescriptor *field, int depth);

static void write_value(writer *self, const ProtobufCFieldDescriptor *field, int depth) {
    const ProtobufCMessageDescriptor *type = field->descriptor;
    if (choose(self, 16) == 15 || depth > MAX_DEPTH || type == &pb_property_value_descriptor) {
        write_anything(self, depth);
    } else if (field->type == PROTOBUF_C_TYPE_MESSAGE && type != &pb_ref_descriptor) {
        buffer_append_text(&self->lua, "{");
        for (unsigned count = type->n_fields ? choose(self, 5) : 0; count > 0; count--)
            write_field(self, &type->fields[choose(self, type->n_fields)], depth + 1);
        buffer_append_text(&self->lua, "}");
    } else if (field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_BYTES) {
        WRITE_ONE_OF(self, words);
    } else if (field->type == PROTOBUF_C_TYPE_BOOL) {
        buffer_append_text(&self->lua, choose(self, 2) ? "false" : "true");
    } else {
        WRITE_ONE_OF(self, numbers);
    }
}

static void write_field(writer *self, const ProtobufCFieldDescriptor *field, int depth) {
    buffer_print(&self->lua, "['%s'] = ", spelling_of_field(field).text);
    if (field->label == PROTOBUF_C_LABEL_REPEATED && choose(self, 16) != 15) {
        buffer_append_text(&self->lua, "{");
        for (unsigned count = choose(self, 5); count > 0; count--) {
            if (field_is_map(field))
                buffer_print(&self->lua, "[%s] = ", words[choose(self, COUNT_OF(words))]);
            write_value(self,
                        field_is_map(field)
                            ? &((const ProtobufCMessageDescriptor *)field->descriptor)->fields[1]
                            : field,
                        depth);
            buffer_append_text(&self->lua, ", ");
        }
        buffer_append_text(&self->lua, "}");
    } else {
        write_value(self, field, depth);
    }
    buffer_append_text(&self->lua, ", ");
}

static void write_call(writer *self) {
    static const char *const functions[] = {"world.body",  "world.team",  "world.owner",   "world.random",
                                            "world.after", "world.every", "world.cancel",  "keep",
                                            "string.find", "string.gsub", "string.gmatch", "string.format",
                                            "table.sort",  "next",        "pairs",         "print"};
    const ProtobufCMessageDescriptor *requests = &pb_client_message_descriptor;
    const ProtobufCFieldDescriptor *request = &requests->fields[choose(self, requests->n_fields)];
    buffer_append_text(&self->lua, "pcall(function() state.last = {");
    if (choose(self, 4) == 3) {
        WRITE_ONE_OF(self, functions);
        for (int i = 0; i < 3; i++) {
            buffer_append_text(&self->lua, i ? ", " : "(");
            write_anything(self, 0);
        }
    } else {
        buffer_print(&self->lua, "world['%s'](", spelling_of_field(request).text);
        write_value(self, request, 0);
        if (choose(self, 8) == 7) {
            buffer_append_text(&self->lua, ", {atTick = ");
            write_anything(self, 0);
            buffer_append_text(&self->lua, "}");
        }
    }
    buffer_append_text(&self->lua, ")} end)\n");
}

static const char prelude[] =
    "local loop, trap = {}, setmetatable({}, {__index = error, __len = error, __pairs = error})\n"
    "loop.x, loop.position, loop.shapes, loop[1] = loop, loop, loop, loop\n"
    "local function keep(key, value) state[key] = value end\n"
    "local function hear(event) state.heard = event end\n"
    "on.contact, on.sensorEntered, on.commandFailed, on.explanation, on.targetEnded = hear, hear, hear, "
    "hear, hear\n"
    "timers.ring = hear\n"
    "function on.start()\n"
    "  world.spawn{name = 'a', seat = true, shapes = {{circle = {radius = 1}}}}\n"
    "  world.spawn{name = 'b', character = {}, position = {x = 1}, shapes = {{box = {width = 1, height = "
    "1}}}}\n"
    "  world.spawnVehicle{position = {y = 9}}\n"
    "end\n"
    "function on.tick()\n";

static sim *create(char *source) {
    pb_body body = PB_BODY_INIT;
    body.type = PB_BODY_TYPE_KINEMATIC;
    pb_body_entry *dart = PB_NEW(body_entry, .key = "dart", .value = &body);
    pb_scene *scene =
        PB_NEW(scene, .n_prefabs = 1, .prefabs = &dart, .rules = PB_NEW(rules, .source = source, .file = ""));
    fault why;
    sim *world = rules_create_world(scene, &invariants_limits, &why);
    if (!world)
        fprintf(stderr, "%s\n", fault_describe(&why).text);
    insist(world);
    return world;
}

static sim *restart(sim *world) {
    arena memory = {0};
    pb_checkpoint *saved = sim_save(world, &memory);
    saved->rules = rules_save(world, NULL, &memory);
    sim_destroy(world);
    invariants_check_message(&saved->base);
    world = rules_restore_world(saved, &invariants_limits, true, &(fault){0});
    insist(world);
    arena_free(&memory);
    return world;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    log_configure(LOG_LEVEL_ERROR, LOG_FORMAT_TEXT);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    writer script = {.data = data, .end = data + size};
    buffer_append_text(&script.lua, prelude);
    for (int i = 0; i < MAX_CALLS && script.data < script.end; i++)
        write_call(&script);
    buffer_append(&script.lua, "end", sizeof "end");
    if (getenv("DETENT_TRACE"))
        puts((char *)script.lua.data);
    sim *world = create((char *)script.lua.data);
    buffer_free(&script.lua);
    for (int i = 0; i < TICKS; i++) {
        if (rules_run(world, NULL))
            sim_step(world);
        invariants_check_world(world);
        world = i == TICKS / 2 ? restart(world) : world;
    }
    sim_destroy(world);
    return 0;
}
