#include "requester.h"

#include "log.h"

requester requester_put_on_hold(requester now, unsigned weight) {
    inbox_expect(now.inbox, weight);
    return (requester){.inbox = inbox_retain(now.inbox),
                       .errors = now.errors,
                       .seq = now.seq,
                       .role = now.role,
                       .weight = weight};
}

static void answer(requester to, pb_server_message *message) {
    message->seq = to.seq;
    if (to.direct) {
        frame_append(conn_output(to.direct), &message->base);
    } else {
        inbox_send(to.inbox, &message->base, to.weight);
        inbox_release(to.inbox);
    }
}

void requester_reply(requester to, pb_reply *reply) {
    pb_server_message message = PB_SERVER_MESSAGE_INIT;
    message.kind_case = PB_SERVER_MESSAGE_KIND_REPLY;
    message.reply = reply;
    answer(to, &message);
}

void requester_refuse(requester to, fault *why) {
    to.errors->refusals[error_counts_index(why->code)]++;
    log_debug("client %ju was refused: %s", (uintmax_t)inbox_client(to.inbox), fault_describe(why).text);
    pb_error error = fault_to_error(why);
    pb_server_message message = PB_SERVER_MESSAGE_INIT;
    message.kind_case = PB_SERVER_MESSAGE_KIND_ERROR;
    message.error = &error;
    answer(to, &message);
}
