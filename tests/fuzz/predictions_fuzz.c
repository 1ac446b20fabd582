// Frames that each hold a ServerMessage, given to a predictor whose player keeps steering and shooting.
// Whatever a server says, the client must survive, and each frame must be safe for a game to draw.

#include "frame.h"
#include "fuzz.h"
#include "message.h"
#include "predictor.h"

#include <math.h>

static void check_frame(const predicted_frame *shown) {
    insist(isfinite(shown->tick));
    for (size_t i = 0; i < shown->count; i++) {
        const predicted_body *body = &shown->bodies[i];
        insist(i == 0 || shown->bodies[i - 1].id < body->id);
        insist(body->weight > 0 && body->weight <= 1);
        insist(isfinite(body->pose.position.x + body->pose.position.y) && fabs(body->pose.angle) <= M_PI);
    }
}

static void play(predictor *self, uint32_t seq, double now) {
    pb_input *inputs[] = {
        PB_NEW(input, .walk = PB_NEW(walk, .speed = 5, .jump = seq & 4)),
        PB_NEW(input, .drive = PB_NEW(drive, .throttle = 1, .steer = 0.5)),
        PB_NEW(input, .target_velocity = PB_NEW(set_target_velocity, .velocity = PB_NEW(vec2, .x = 3),
                                                .target_case = PB_SET_TARGET_VELOCITY_TARGET_VELOCITY)),
    };
    buffer input = {0}, shot = {0}, description = {0};
    message_encode(&input, &RAW_REQUEST(INPUT, .input = inputs[seq % 3], .seq = seq,
                                        .at_tick = predictor_stamp(self, now))
                                ->base);
    predictor_note_sent(self, input.data, input.size, now);
    message_encode(&shot, &PB_NEW(spawn_prefab, .prefab = "bullet")->base);
    predictor_spawn(self, shot.data, shot.size, now, &description, &(fault){0});
    buffer_free(&input);
    buffer_free(&shot);
    buffer_free(&description);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const double interval = 0.025; // s
    const uint32_t most = 24;      // messages
    predictor *self = predictor_create(0);
    frame found;
    for (uint32_t seq = 1;
         seq <= most && frame_parse(data, size, FRAME_MAX_RESPONSE, &found) == FRAME_COMPLETE; seq++) {
        predictor_receive(self, found.payload, found.payload_size, seq * interval);
        predictor_probe(self, seq * interval);
        play(self, seq, seq * interval);
        check_frame(predictor_show(self, seq * interval));
        insist(isfinite(predictor_read_stats(self)->round_trip + predictor_read_stats(self)->error));
        data += found.size;
        size -= found.size;
    }
    predictor_destroy(self);
    return 0;
}
