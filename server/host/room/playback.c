#include "playback.h"

#include "auth.h"
#include "log.h"
#include "message.h"

bool playback_step(playback *self, sim *world, fault *why) {
    fault ending;
    replay_status status = replayer_step(self->replayer, &ending);
    if (status == REPLAY_STEPPED)
        return true;
    sim_set_paused(world, true);
    if (!self->ended) {
        fault_set(&self->end, PB_ERROR_CODE_WRONG_STATE, "step", "the recording %s", ending.message);
        log_write(status == REPLAY_DIFFERS || status == REPLAY_DAMAGED ? LOG_LEVEL_ERROR : LOG_LEVEL_INFO,
                  "%s", self->end.message);
        self->ended = true;
    }
    *why = self->end;
    return false;
}

static bool refuse(fault *why) {
    return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "", "this world is a replay, which can only be watched");
}

bool playback_check_join(const pb_join *join, fault *why) {
    return !auth_playing_field(join) || refuse(why);
}

bool playback_check_request(playback *self, const pb_client_message *command, fault *why) {
    pb_request_kind kind = command->request_case;
    bool paces = kind == PB_CLIENT_MESSAGE_REQUEST_PAUSE || kind == PB_CLIENT_MESSAGE_REQUEST_RESUME ||
                 kind == PB_CLIENT_MESSAGE_REQUEST_STEP;
    bool harmless = (paces || kind == PB_CLIENT_MESSAGE_REQUEST_EXPLAIN) && command->at_tick == 0;
    self->started |= paces && harmless;
    bool changes = sim_is_command(command) || kind == PB_CLIENT_MESSAGE_REQUEST_GIVE_BODY ||
                   kind == PB_CLIENT_MESSAGE_REQUEST_KICK || kind == PB_CLIENT_MESSAGE_REQUEST_SET_RULES ||
                   kind == PB_CLIENT_MESSAGE_REQUEST_RESET_WORLD;
    return harmless || !changes || refuse(why) || message_blame_request(command, why);
}
