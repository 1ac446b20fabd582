#include "command.h"

const command_type *command_in(const command_type *table, pb_request_kind kind) {
    while (table->apply && table->kind != kind)
        table++;
    return table->apply ? table : NULL;
}

pb_ref **command_body_ref(const void *request) {
    const ProtobufCMessageDescriptor *type = ((const ProtobufCMessage *)request)->descriptor;
    for (const ProtobufCFieldDescriptor *field = type->fields; field < type->fields + type->n_fields;
         field++) {
        if (field->descriptor == &pb_ref_descriptor && strcmp(field->name, "body") == 0)
            return (void *)((char *)request + field->offset);
    }
    return NULL;
}

// A player's scheduled command may name a body that has since been replaced by another's.
static body *find_body(const sim *world, const pb_ref *ref, uint32_t owned, fault *why) {
    body *self = body_find(world, ref, "body", why);
    if (!owned || (self && self->entity.id == owned))
        return self;
    if (self)
        fault_deny(why, "body", "is not the player's");
    else if (why->code == PB_ERROR_CODE_UNKNOWN_BODY) // with no guess at a name
        fault_set(why, why->code, "body", "the player's body has been destroyed");
    return NULL;
}

static bool prepare(sim *world, const command_type *type, command *order, fault *why) {
    pb_ref **ref = command_body_ref(order->request);
    if (type->validate && !type->validate(world, order, why))
        return false;
    if (!ref || (!*ref && type->body_is_optional))
        return true;
    if (order->validate_only)
        return check_ref(*ref, "body", why);
    return (order->body = find_body(world, *ref, order->origin.owned, why)) != NULL;
}

bool command_run(sim *world, const command_type *type, command order, fault *why) {
    _Alignas(max_align_t) unsigned char draft[COMMAND_DRAFT_SIZE];
    order.draft = draft;
    arena_reset(world_scratch(world));
    if (!prepare(world, type, &order, why))
        return false;
    if (order.validate_only)
        return true;
    if (type->check && !type->check(world, &order, why))
        return false;
    type->apply(world, &order);
    return true;
}

bool command_run_named(sim *world, const command_type *type, command order, fault *why) {
    return command_run(world, type, order, why) ||
           message_blame_request(&(pb_client_message){.request_case = type->kind}, why);
}

void command_commit(sim *world, const command_type *type, command order) {
    _Alignas(max_align_t) unsigned char draft[COMMAND_DRAFT_SIZE];
    order.draft = draft;
    if (!prepare(world, type, &order, &(fault){0}))
        abort(); // The trial had the same settings, and found its bodies in this world's registry.
    type->apply(world, &order);
}

void command_reply_body(const command *order, const body *spawned) {
    order->reply->result_case = PB_REPLY_RESULT_BODY_ID;
    order->reply->body_id = spawned->entity.id;
}
