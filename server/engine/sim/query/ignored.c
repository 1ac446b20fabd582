#include "ignored.h"

#include "checks.h"

#include <string.h>

enum { MAX_IGNORED = 16 };

bool ignored_check(pb_ref *const *refs, size_t count, fault *why) {
    if (count > MAX_IGNORED)
        return fault_invalid(why, "ignore", "must have at most %d bodies, got %zu", MAX_IGNORED, count);
    for (size_t i = 0; i < count; i++) {
        if (!check_ref(refs[i], "", why))
            return fault_within(why, "ignore[%zu]", i);
    }
    return true;
}

// A body that does not exist is no fault: the shooter may have just been destroyed, and a refusal would tell
// a player about bodies that it cannot see.
bool ignored_includes(pb_ref *const *refs, size_t count, const sim_entity *entity) {
    for (size_t i = 0; i < count; i++) {
        const pb_ref *ref = refs[i];
        if (ref->by_case == PB_REF_BY_ID ? ref->id == entity->id
                                         : ref->name[0] && strcmp(ref->name, entity->name) == 0)
            return true;
    }
    return false;
}
