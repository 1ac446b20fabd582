#include "request_queue.h"

#include "alloc.h"

typedef struct request_queue {
    share turn;
    share_group *shares;
    STAILQ_HEAD(, queued_request) requests; // never empty
    LIST_ENTRY(request_queue) link;
} request_queue;

static const requester *sender_of(const request_queue *self) {
    return &STAILQ_FIRST(&self->requests)->from;
}

static void wait_for_turn(request_queue *self) {
    share_wait(&self->turn, self->shares, sender_of(self)->role == PB_ROLE_BACKEND);
}

// The queue goes with its last request.
static queued_request *pop(request_queue *self) {
    queued_request *first = STAILQ_FIRST(&self->requests);
    STAILQ_REMOVE_HEAD(&self->requests, link);
    if (STAILQ_EMPTY(&self->requests)) {
        share_leave(&self->turn);
        LIST_REMOVE(self, link);
        free(self);
    } else {
        wait_for_turn(self);
    }
    return first;
}

static void on_turn(share *turn) {
    queued_request *first = pop(CONTAINER_OF(turn, request_queue, turn));
    first->run(first);
}

void request_queue_add(request_queue_list *queues, share_group *shares, queued_request *request) {
    request_queue *self = LIST_FIRST(queues);
    while (self && sender_of(self)->inbox != request->from.inbox)
        self = LIST_NEXT(self, link);
    if (!self) {
        self = alloc(sizeof *self);
        *self = (request_queue){.turn.run = on_turn, .shares = shares};
        STAILQ_INIT(&self->requests);
        LIST_INSERT_HEAD(queues, self, link);
    }
    STAILQ_INSERT_TAIL(&self->requests, request, link);
    wait_for_turn(self);
}

bool request_queue_run_any(request_queue_list *queues) {
    if (LIST_EMPTY(queues))
        return false;
    on_turn(&LIST_FIRST(queues)->turn);
    return true;
}

void request_queue_refuse_all(request_queue_list *queues) {
    while (!LIST_EMPTY(queues)) {
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not see LIST_REMOVE change the list's head
        queued_request *first = pop(LIST_FIRST(queues));
        first->refuse(first);
    }
}
