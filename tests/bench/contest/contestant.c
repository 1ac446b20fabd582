#include "contestant.h"

#include "trial.h"

#include <signal.h>

void contestant_stop(const contestant *self) {
    child_signal(&self->bots, SIGSTOP);
    child_signal(&self->host->server.process, SIGSTOP);
}

void contestant_continue(const contestant *self) {
    child_signal(&self->host->server.process, SIGCONT);
    child_signal(&self->bots, SIGCONT);
}

pid_t contestant_pid(const contestant *self) {
    return self->host->server.process.pid;
}

double contestant_seconds(const contestant *self, double ticks) {
    return ticks / TICK_RATE / self->worlds;
}
