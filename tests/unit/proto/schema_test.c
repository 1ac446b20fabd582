// What the code takes for granted about the schema.

#include "check.h"
#include "message.h"

// A batch's commands go to the same handlers as single requests, which are looked up by number.
static void each_field_of_a_command_is_the_same_field_of_a_client_message(void **state) {
    (void)state;
    const ProtobufCMessageDescriptor *command = &pb_command_descriptor;
    assert_true(command->n_fields > 0);
    for (unsigned i = 0; i < command->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &command->fields[i];
        const ProtobufCFieldDescriptor *request =
            protobuf_c_message_descriptor_get_field_by_name(&pb_client_message_descriptor, field->name);
        require(request, "ClientMessage has no %s", field->name);
        require(request->id == field->id, "%s is %u in Command, but %u in ClientMessage", field->name,
                field->id, request->id);
        require(request->type == field->type && request->descriptor == field->descriptor,
                "%s has another type in ClientMessage", field->name);
        require(request->flags & field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF, "%s is not in both oneofs",
                field->name);
    }
}

// libdetent tells from a request's type which request it is.
static void no_two_requests_have_the_same_type(void **state) {
    (void)state;
    for (unsigned i = 0; i < pb_client_message_descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &pb_client_message_descriptor.fields[i];
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            assert_string_equal(message_request_field(field->descriptor)->name, field->name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_field_of_a_command_is_the_same_field_of_a_client_message),
        cmocka_unit_test(no_two_requests_have_the_same_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
