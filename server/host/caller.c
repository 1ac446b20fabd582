#include "caller.h"

#include "log.h"

caller caller_put_on_hold(caller now, unsigned weight) {
    inbox_expect(now.inbox, weight);
    return (caller){.inbox = inbox_retain(now.inbox),
                    .incidents = now.incidents,
                    .seq = now.seq,
                    .role = now.role,
                    .weight = weight};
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
    to.incidents->refusals[incidents_index(why->code)]++;
    log_debug("client %ju was refused: %s", (uintmax_t)inbox_client(to.inbox), fault_describe(why).text);
    pb_error error = fault_to_error(why);
    pb_server_message message = PB_SERVER_MESSAGE_INIT;
    message.kind_case = PB_SERVER_MESSAGE_KIND_ERROR;
    message.error = &error;
    answer(to, &message);
}
