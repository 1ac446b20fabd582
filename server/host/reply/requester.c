#include "requester.h"

#include "log.h"

requester requester_put_on_hold(requester now, unsigned weight) {
    inbox_expect(now.inbox, weight);
    return (requester){inbox_retain(now.inbox), now.errors, now.seq, now.role, .weight = weight};
}

static void answer(requester to, pb_server_message *message) {
    message->seq = to.seq;
    if (to.direct) {
        conn_send(to.direct, &message->base);
    } else {
        inbox_send_answer(to.inbox, &message->base, to.weight);
        inbox_release(to.inbox);
    }
}

void requester_reply(requester to, pb_reply *reply) {
    answer(to, SERVER_MESSAGE(REPLY, .reply = reply));
}

void requester_refuse(requester to, fault *why) {
    to.errors->refusals[error_counts_index(why->code)]++;
    log_debug("client %ju was refused: %s", (uintmax_t)inbox_client(to.inbox), fault_describe(why).text);
    pb_error error = fault_to_error(why);
    answer(to, SERVER_MESSAGE(ERROR, .error = &error));
}
