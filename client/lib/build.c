#include "build.h"

pb_ref *build_ref(pb_ref *out, detent_ref ref) {
    *out = *NEW(ref);
    if (ref.name) {
        out->by_case = PB_REF_BY_NAME;
        out->name = (char *)ref.name;
    } else if (ref.id) {
        out->by_case = PB_REF_BY_ID;
        out->id = ref.id;
    }
    return out->by_case ? out : NULL;
}

pb_vec2 *build_vec2(pb_vec2 *out, const detent_vec2 *vector) {
    if (!vector)
        return NULL;
    *out = *NEW(vec2);
    out->x = vector->x;
    out->y = vector->y;
    return out;
}

pb_vec2 *build_direction(pb_vec2 *out, detent_vec2 direction) {
    return direction.x != 0 || direction.y != 0 ? build_vec2(out, &direction) : NULL;
}
