// Describes `on`, `world` and the rest to the Lua language server. A message has up to two classes: NAME for
// what rules are given, and NAMEInit for what they send, in which any field may be left out.

#include "internal.h"

#include "message.h"
#include "spelling.h"

// What the schema does not have.
static const char preamble[] =
    "---@meta\n"
    "-- Detent " DETENT_VERSION "'s API for rules, as `detentd annotations` prints it.\n\n"
    "---@alias detent.Ref string|integer A name or an id.\n"
    "---@alias detent.PropertyValue number|boolean|string\n\n"
    "---@class detent.BodyState\n"
    "---@field id integer\n"
    "---@field name string\n"
    "---@field position detent.Vec2\n"
    "---@field angle number\n"
    "---@field velocity detent.Vec2\n"
    "---@field angularVelocity number\n"
    "---@field asleep boolean\n"
    "---@field vehicle? detent.VehicleState\n"
    "---@field character? {grounded: boolean, ground: integer}\n"
    "---@field properties? table<string, any>\n\n"
    "---@class detent.Schedule\n"
    "---@field atTick? integer\n"
    "---@field tag? string\n"
    "---@field seq? integer\n\n"
    "---The one table that survives a restart.\n"
    "---@type table\n"
    "state = {}\n\n"
    "---The functions that `world.after` and `world.every` name.\n"
    "---@type table<string, fun(value: any)>\n"
    "timers = {}\n\n"
    "---@class detent.World\n"
    "---@field tickRate integer\n"
    "---@field tick fun(): integer\n"
    "---@field body fun(body?: detent.Ref): detent.BodyState?\n"
    "---@field bodies fun(): integer[]\n"
    "---@field team fun(body?: detent.Ref): integer?\n"
    "---@field owner fun(body?: detent.Ref): integer?\n"
    "---@field properties fun(): table<string, any>\n"
    "---@field random fun(least?: integer, most?: integer): number\n"
    "---@field after fun(ticks: number, name: string, value: any): integer\n"
    "---@field every fun(ticks: number, name: string, value: any): integer\n"
    "---@field cancel fun(timer?: integer): boolean\n";

// The field of Reply that answers a request. Any other request gives `true`.
static const unsigned results[] = {
    [PB_CLIENT_MESSAGE_REQUEST_SPAWN] = PB_REPLY_RESULT_BODY_ID,
    [PB_CLIENT_MESSAGE_REQUEST_SPAWN_VEHICLE] = PB_REPLY_RESULT_BODY_ID,
    [PB_CLIENT_MESSAGE_REQUEST_SPAWN_PREFAB] = PB_REPLY_RESULT_BODY_ID,
    [PB_CLIENT_MESSAGE_REQUEST_CREATE_JOINT] = PB_REPLY_RESULT_JOINT_ID,
    [PB_CLIENT_MESSAGE_REQUEST_EXPLAIN] = PB_REPLY_RESULT_EXPLANATION,
    [PB_CLIENT_MESSAGE_REQUEST_BATCH] = PB_REPLY_RESULT_BATCH_RESULT,
    [PB_CLIENT_MESSAGE_REQUEST_CANCEL_SCHEDULED] = PB_REPLY_RESULT_CANCELLED,
    [PB_CLIENT_MESSAGE_REQUEST_QUERY] = PB_REPLY_RESULT_HITS,
    [PB_CLIENT_MESSAGE_REQUEST_GET_TARGETS] = PB_REPLY_RESULT_TARGET_LIST,
    [PB_CLIENT_MESSAGE_REQUEST_LIST_PLAYERS] = PB_REPLY_RESULT_PLAYER_LIST,
};

typedef struct {
    const ProtobufCMessageDescriptor *type;
    bool sent;
} lua_class;

typedef struct {
    buffer text;
    ARRAY(lua_class) classes; // that have been named
} writer;

static void name_class(writer *self, const ProtobufCMessageDescriptor *type, bool sent) {
    buffer_print(&self->text, "detent.%s%s", type->short_name, sent && !values_are_bare(type) ? "Init" : "");
    for (size_t i = 0; i < self->classes.count; i++) {
        if (self->classes.items[i].type == type && self->classes.items[i].sent == sent)
            return;
    }
    if (!values_are_bare(type))
        *ARRAY_PUSH(&self->classes) = (lua_class){type, sent};
}

static void name_type(writer *self, const ProtobufCFieldDescriptor *field, bool sent) {
    const ProtobufCEnumDescriptor *choices = field->descriptor;
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        name_class(self, field->descriptor, sent);
        break;
    case PROTOBUF_C_TYPE_ENUM:
        for (unsigned i = 0; i < choices->n_values; i++)
            buffer_print(&self->text, "%c\"%s\"", i ? '|' : '(',
                         spelling_of_value(choices, &choices->values[i]).text);
        buffer_append_text(&self->text, ")");
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
    case PROTOBUF_C_TYPE_FLOAT:
        buffer_append_text(&self->text, "number");
        break;
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_BYTES:
        buffer_append_text(&self->text, "string");
        break;
    default:
        buffer_append_text(&self->text, field->type == PROTOBUF_C_TYPE_BOOL ? "boolean" : "integer");
    }
}

static void write_class(writer *self, lua_class class) {
    buffer_append_text(&self->text, "\n---@class ");
    name_class(self, class.type, class.sent);
    for (unsigned i = 0; i < class.type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &class.type->fields[i];
        bool optional = class.sent || field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF,
             is_map = field_is_map(field);
        buffer_print(&self->text, "\n---@field %s%s %s", spelling_of_field(field).text, optional ? "?" : "",
                     is_map ? "table<string, " : "");
        name_type(self, is_map ? &((const ProtobufCMessageDescriptor *)field->descriptor)->fields[1] : field,
                  class.sent);
        buffer_append_text(&self->text, is_map ? ">" : field->label == PROTOBUF_C_LABEL_REPEATED ? "[]" : "");
    }
    buffer_append_text(&self->text, "\n");
}

static void write_request(writer *self, const ProtobufCFieldDescriptor *field) {
    buffer_print(&self->text, "---@field %s fun(request?: ", spelling_of_field(field).text);
    name_class(self, field->descriptor, true);
    bool is_command = sim_is_command(PB_NEW(client_message, .request_case = field->id));
    buffer_append_text(&self->text, is_command ? ", later?: detent.Schedule): " : "): ");
    if (field->id < COUNT_OF(results) && results[field->id])
        name_type(self, protobuf_c_message_descriptor_get_field(&pb_reply_descriptor, results[field->id]),
                  false);
    else
        buffer_append_text(&self->text, "true");
    buffer_append_text(&self->text, "?, string?\n");
}

static void write_handlers(writer *self) {
    const ProtobufCFieldDescriptor *fields = pb_event_descriptor.fields,
                                   *end = fields + pb_event_descriptor.n_fields;
    for (const ProtobufCFieldDescriptor *field = fields; field < end; field++) {
        if (!events_can_be_handled(field))
            continue;
        buffer_print(&self->text, "\n---@class detent.on.%s: ", spelling_of_field(field).text);
        name_class(self, field->descriptor, false);
        buffer_append_text(&self->text, "\n---@field tick integer\n---@field seq? integer\n");
    }
    buffer_append_text(&self->text, "\n---@class detent.Handlers\n"
                                    "---@field start? fun()\n"
                                    "---@field tick? fun(tick: integer)\n");
    for (const ProtobufCFieldDescriptor *field = fields; field < end; field++) {
        spelling name = spelling_of_field(field);
        if (events_can_be_handled(field))
            buffer_print(&self->text, "---@field %s? fun(event: detent.on.%s)\n", name.text, name.text);
    }
    buffer_append_text(&self->text, "\n---@type detent.Handlers\non = {}\n");
}

buffer rules_annotations(void) {
    writer self = {0};
    *ARRAY_PUSH(&self.classes) = (lua_class){&pb_vehicle_state_descriptor, false};
    buffer_append_text(&self.text, preamble);
    for (unsigned i = 0; i < pb_client_message_descriptor.n_fields; i++) {
        if (world_table_has(&pb_client_message_descriptor.fields[i]))
            write_request(&self, &pb_client_message_descriptor.fields[i]);
    }
    buffer_append_text(&self.text, "world = {}\n");
    write_handlers(&self);
    for (size_t i = 0; i < self.classes.count; i++)
        write_class(&self, self.classes.items[i]);
    free(self.classes.items);
    return self.text;
}
