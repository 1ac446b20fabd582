// A recording: however it ends, its world is sound up to there, and the reason is fit for a terminal.

#include "fuzz.h"
#include "invariants.h"
#include "replayer.h"
#include "text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fault why;
    sim *world;
    replayer *reel = replayer_open(fmemopen(size > 0 ? (void *)data : "", size, "r"), &world, &why);
    if (reel) {
        while (replayer_step(reel, &why) == REPLAY_STEPPED)
            invariants_check_world(world);
        invariants_check_world(world);
        replayer_close(reel);
        sim_destroy(world);
    }
    insist(why.message[0] && text_is_printable(fault_describe(&why).text));
    return 0;
}
