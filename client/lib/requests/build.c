#include "build.h"

#include "document.h"

#include <string.h>

pb_ref *build_ref(pb_ref *out, detent_ref ref) {
    *out = ref.name ? *PB_NEW(ref, .by_case = PB_REF_BY_NAME, .name = (char *)ref.name)
                    : *PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = ref.id);
    return ref.name || ref.id ? out : NULL;
}

pb_ref **build_refs(const detent_ref *refs, size_t *count, arena *memory) {
    pb_ref **list = (pb_ref **)arena_alloc(memory, *count * sizeof(pb_ref *));
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        list[kept] = build_ref(arena_alloc(memory, sizeof(pb_ref)), refs[i]);
        kept += list[kept] != NULL;
    }
    *count = kept;
    return list;
}

pb_vec2 *build_vec2(pb_vec2 *out, const detent_vec2 *vector) {
    if (!vector)
        return NULL;
    *out = *PB_NEW(vec2, .x = vector->x, .y = vector->y);
    return out;
}

pb_vec2 *build_direction(pb_vec2 *out, detent_vec2 direction) {
    return direction.x != 0 || direction.y != 0 ? build_vec2(out, &direction) : NULL;
}

bool build_read_sized(detent_client *client, void *known, size_t known_size, const void *given) {
    fault why;
    return raw_read_sized(known, known_size, given, &why) || raw_fail(client, &why);
}

void *build_from_json(detent_client *client, const ProtobufCMessageDescriptor *type, const char *json,
                      const char *field, arena *memory) {
    document text;
    document_open_text(&text, "", json, strlen(json));
    fault why;
    void *message = document_read_only(&text, type, memory, &why);
    document_close(&text);
    if (!message && field[0])
        fault_within(&why, "%s", field);
    return message ? message : raw_fail(client, &why);
}

detent_request build_ask_and_free(detent_client *client, const detent_route *route, void *out,
                                  arena *memory) {
    detent_request request = out ? raw_ask(client, route, out) : 0;
    arena_free(memory);
    return request;
}
