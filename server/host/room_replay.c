// A room that shows a recording. It starts when its first client joins, and its clients can only watch,
// pause, resume and step it.

#include "room_state.h"

#include "log.h"
#include "message.h"

bool room_replay_step(room *self, fault *why) {
    fault ending;
    replay_status status = replayer_step(self->reel, &ending);
    if (status == REPLAY_STEPPED)
        return true;
    sim_set_paused(self->world, true);
    if (!self->shown.reel_ended) {
        fault_set(&self->reel_end, PB_ERROR_CODE_WRONG_STATE, "step", "the recording %s", ending.message);
        log_write(status == REPLAY_DIFFERS || status == REPLAY_DAMAGED ? LOG_LEVEL_ERROR : LOG_LEVEL_INFO,
                  "%s", self->reel_end.message);
        self->shown.reel_ended = true;
    }
    *why = self->reel_end;
    return false;
}

static bool refuse(fault *why) {
    return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "this world is a replay, which can only be watched");
}

bool room_replay_admit(room *self, const pb_join *join, fault *why) {
    if (join->take_seat || join->seat || join->as_player || join->resume_token[0])
        return refuse(why);
    if (!self->reel_started) {
        self->reel_started = true;
        sim_set_paused(self->world, false);
        room_settle_soon(self);
    }
    return true;
}

bool room_replay_check(room *self, const pb_client_message *command, fault *why) {
    pb_request_kind kind = command->request_case;
    bool paces = kind == PB_CLIENT_MESSAGE_REQUEST_PAUSE || kind == PB_CLIENT_MESSAGE_REQUEST_RESUME ||
                 kind == PB_CLIENT_MESSAGE_REQUEST_STEP;
    bool harmless = (paces || kind == PB_CLIENT_MESSAGE_REQUEST_EXPLAIN) && command->at_tick == 0;
    self->reel_started |= paces && harmless;
    return harmless || !sim_is_command(command) || refuse(why) || message_blame_request(command, why);
}
