// Leaves the first entries of the shared table of functions to Box2D.
//
// Before version 18, the linker cannot be told where a module's entries start. It numbers them as it meets
// them, so this file comes first and takes 256 for functions that are never called. link.ts puts Box2D's
// back.

#include "exports.h"

#define FOUR(each, name) each(name##0) each(name##1) each(name##2) each(name##3)
#define SIXTEEN(each, name) FOUR(each, name##0) FOUR(each, name##1) FOUR(each, name##2) FOUR(each, name##3)
#define SIXTY_FOUR(each, name)                                                                               \
    SIXTEEN(each, name##0) SIXTEEN(each, name##1) SIXTEEN(each, name##2) SIXTEEN(each, name##3)
#define ALL(each) SIXTY_FOUR(each, a) SIXTY_FOUR(each, b) SIXTY_FOUR(each, c) SIXTY_FOUR(each, d)

#define DEFINE(name)                                                                                         \
    static void name(void) {}
#define LIST(name) name,

ALL(DEFINE)

static void (*const volatile placeholders[])(void) = {ALL(LIST)};

// How many entries, after the null one, this module has no use for.
EXPORT(unsigned, spare_entries, void) {
    unsigned count = 0;
    while (count < sizeof placeholders / sizeof *placeholders && (uintptr_t)placeholders[count] == count + 1)
        count++;
    return count;
}
