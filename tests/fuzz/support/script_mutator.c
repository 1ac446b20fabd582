// Mutates a script request by request. Changes to its bytes would seldom get past the decoder.

#include "fuzz.h"
#include "invariants.h"
#include "message.h"
#include "mutation.h"
#include "script.h"
#include "test_world.h"

enum { ATTEMPTS = 12 }; // at a valid command, before settling for one that is not

typedef struct {
    script text;
    mutation source;
    sim *judge; // an empty world
} editor;

static size_t below(editor *self, size_t bound) {
    return prng_below(&self->source.random, (unsigned)bound);
}

static const ProtobufCFieldDescriptor *any_kind(editor *self) {
    const ProtobufCMessageDescriptor *type = &pb_client_message_descriptor;
    if (below(self, 5) == 0)
        return protobuf_c_message_descriptor_get_field(type, PB_CLIENT_MESSAGE_REQUEST_STEP);
    for (;;) {
        const ProtobufCFieldDescriptor *field = &type->fields[below(self, type->n_fields)];
        if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
            return field;
    }
}

static bool is_plausible(editor *self, const pb_client_message *request) {
    fault why;
    return !sim_is_command(request) || sim_check(self->judge, request, &why) || below(self, ATTEMPTS) == 0;
}

static pb_client_message *invent(editor *self) {
    const ProtobufCFieldDescriptor *kind = any_kind(self);
    pb_client_message *request = message_create(&pb_client_message_descriptor, &self->text.memory);
    request->seq = (uint32_t)below(self, 15);
    request->at_tick = below(self, 8) == 0 ? below(self, 40) : 0;
    do
        mutation_invent(&self->source, &request->base, kind);
    while (!is_plausible(self, request));
    return request;
}

static pb_client_message *copy_of(editor *self, const pb_client_message *original) {
    buffer bytes = {0};
    message_encode(&bytes, &original->base);
    pb_client_message *copy =
        message_decode(&pb_client_message_descriptor, bytes.data, bytes.size, &self->text.memory);
    buffer_free(&bytes);
    return copy;
}

static pb_client_message *vary(editor *self, const pb_client_message *original) {
    pb_client_message *request;
    do {
        request = copy_of(self, original);
        mutation_tweak(&self->source, &request->input->base); // Every request is a pointer in one union.
    } while (!is_plausible(self, request));
    return request;
}

// Never first, where the scene is.
static void insert(editor *self, pb_client_message *request) {
    script *text = &self->text;
    size_t place = text->count > 0 ? 1 + below(self, text->count) : 0;
    memmove(text->requests + place + 1, text->requests + place,
            (text->count++ - place) * sizeof *text->requests);
    text->requests[place] = request;
}

static void edit(editor *self) {
    script *text = &self->text;
    if (text->count == 0) {
        insert(self, invent(self));
        return;
    }
    size_t place = below(self, 6) == 0 ? 0 : below(self, text->count), choice = below(self, 10);
    pb_client_message **chosen = &text->requests[place];
    if (place > 0 && (choice == 0 || text->count == SCRIPT_MAX_REQUESTS))
        memmove(chosen, chosen + 1, (--text->count - place) * sizeof *chosen);
    else if (choice < 5 || text->count == SCRIPT_MAX_REQUESTS)
        *chosen = vary(self, *chosen);
    else
        insert(self, choice == 5 && place > 0 ? vary(self, *chosen) : invent(self));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    fault why;
    editor self = {.text = script_read(data, size),
                   .judge = sim_create(&(pb_scene)PB_SCENE_INIT, &invariants_limits, &why)};
    self.source = (mutation){.random = seed, .memory = &self.text.memory};
    for (size_t edits = 1 + below(&self, 4); edits > 0; edits--)
        edit(&self);
    size = script_write(&self.text, data, max_size);
    sim_destroy(self.judge);
    arena_free(&self.text.memory);
    return size;
}
