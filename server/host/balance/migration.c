#include "migration.h"

#include "session.h"

typedef struct {
    room_task work; // runs on the old worker, and then on the new
    bool running;
} migration;

static void arrive(task *work) {
    migration *self = CONTAINER_OF(work, migration, work.task);
    room *moved = self->work.room;
    worker *home = moved->home;
    uv_update_time(&home->loop.uv); // It may be behind the times that the room has taken from its old loop.
    moved->at_home = true;
    LIST_INSERT_HEAD(&home->rooms, moved, link);
    share_attach_group(&moved->shares, &home->ticker.requests);
    member *each;
    TAILQ_FOREACH (each, &moved->broadcaster.members, link) {
        session_attach(CONTAINER_OF(each, session, member), home);
        if (conn_unread(each->conn) == 0) // A tick may be due before the loop has heard from the socket.
            conn_receive(each->conn);
    }
    if (self->running)
        ticker_resume(&home->ticker, &moved->timer);
    moved->context->world_moves++;
    free(self);
}

// It is a posted task, so it is in the middle of no tick, turn or request.
static void depart(task *work) {
    migration *self = CONTAINER_OF(work, migration, work.task);
    room *moving = self->work.room;
    self->running = moving->timer.running;
    ticker_stop(&moving->timer);
    member *each;
    TAILQ_FOREACH (each, &moving->broadcaster.members, link) {
        session_detach(CONTAINER_OF(each, session, member));
    }
    share_detach_group(&moving->shares);
    LIST_REMOVE(moving, link);
    room_clear_usage(moving); // The new worker's clock has none of it.
    work->run = arrive;
    directory_end_move(moving->directory, &self->work);
}

bool migration_start(directory *worlds, const char *name, worker *destination) {
    migration *self = alloc(sizeof *self);
    self->work.task.run = depart;
    bool begun = directory_begin_move(worlds, name, destination, &self->work);
    if (!begun)
        free(self);
    return begun;
}
