// A scene file: either it is refused, with a report fit for a terminal, or its world runs.

#include "document.h"
#include "fuzz.h"
#include "invariants.h"
#include "message.h"
#include "rules.h"
#include "text.h"

enum { TICKS = 4 };

static void run(sim *world) {
    sim_report_contacts(world, 0);
    invariants_check_world(world);
    for (int i = 0; i < TICKS; i++) {
        if (rules_run(world, NULL))
            sim_step(world);
        invariants_check_world(world);
    }
    sim_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    document file;
    arena memory = {0};
    fault why;
    document_open_text(&file, "scene", (const char *)data, size);
    pb_scene *scene = document_read_only(&file, &pb_scene_descriptor, &memory, &why);
    sim *world = scene && message_sanitize(&scene->base, &why)
                     ? rules_create_world(scene, &invariants_limits, &why)
                     : NULL;
    arena_free(&memory); // The world must have kept none of it.
    if (world) {
        run(world);
    } else {
        insist(why.message[0] && text_is_printable(fault_describe(&why).text));
        document_describe(&file, file.start, &why);
    }
    document_close(&file);
    return 0;
}
