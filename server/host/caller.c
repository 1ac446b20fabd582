#include "caller.h"

caller caller_put_on_hold(caller now, unsigned weight) {
    inbox_expect(now.inbox, weight);
    return (caller){.inbox = inbox_retain(now.inbox), .seq = now.seq, .role = now.role, .weight = weight};
}

static void answer(caller to, pb_server_message *message) {
    message->seq = to.seq;
    if (to.direct) {
        frame_append(conn_output(to.direct), &message->base);
    } else {
        inbox_send(to.inbox, &message->base, to.weight);
        inbox_release(to.inbox);
    }
}

void caller_reply(caller to, pb_reply *reply) {
    pb_server_message message = PB_SERVER_MESSAGE_INIT;
    message.kind_case = PB_SERVER_MESSAGE_KIND_REPLY;
    message.reply = reply;
    answer(to, &message);
}

void caller_refuse(caller to, fault *why) {
    pb_error error = fault_to_error(why);
    pb_server_message message = PB_SERVER_MESSAGE_INIT;
    message.kind_case = PB_SERVER_MESSAGE_KIND_ERROR;
    message.error = &error;
    answer(to, &message);
}
