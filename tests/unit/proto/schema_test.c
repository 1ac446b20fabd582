// What the code takes for granted about the schema.

#include "check.h"
#include "schema.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_field_of_a_command_is_the_same_field_of_a_client_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
