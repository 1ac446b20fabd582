// Whether characters stand, and on what. Both formats send this as messages: it seldom changes, and a client
// that knows nothing of characters can pass over a message, but not over bits in the compact stream.

#include "feed.h"

#include "characters.h"
#include "frame.h"

// Returns whether there is news. The readers learn of no ground that they do not have.
static bool update(const feed *self, replica *body) {
    pb_character_state now = sim_character_state(body->entity);
    uint8_t footing = now.grounded ? FOOTING_GROUNDED : FOOTING_AIRBORNE;
    uint32_t ground = feed_find(self, now.ground) ? now.ground : 0;
    if ((footing == body->extras->footing && ground == body->extras->ground) || feed_holds_back(self, body))
        return false;
    body->extras->footing = footing;
    body->extras->ground = ground;
    return true;
}

static void append(const replica *body, buffer *out) {
    pb_character_state state = PB_CHARACTER_STATE_INIT;
    state.body = body->id;
    state.grounded = body->extras->footing == FOOTING_GROUNDED;
    state.ground = body->extras->ground;
    uint8_t bytes[14]; // Two ids of up to 6 bytes, and a flag of 2.
    frame_append_field(out, FIELD_CHARACTERS, bytes, protobuf_c_message_pack(&state.base, bytes));
}

bool character_states_write(feed *self, bool keyframe, buffer *out) {
    size_t size_before = out->size;
    for (size_t i = 0; i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        if (body->extras && body->extras->is_character && body->known && (keyframe || update(self, body)))
            append(body, out);
    }
    return out->size > size_before;
}
