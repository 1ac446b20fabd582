#include "server.h"

#include "log.h"
#include "session.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>

enum {
    MAX_CONNECTIONS = 65536,
    // Kept clear of the limit on descriptors, so that a client too many can be told why.
    SPARE_DESCRIPTORS = 32,
    DESCRIPTORS_PER_WORKER = 6,
};

static size_t raise_descriptor_limit(unsigned workers) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    rlim_t available = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
    rlim_t reserved = SPARE_DESCRIPTORS + (rlim_t)DESCRIPTORS_PER_WORKER * workers;
    available = available > reserved ? available - reserved : 1;
    return available < MAX_CONNECTIONS ? available : MAX_CONNECTIONS;
}

static void on_accept(listener *source, int fd) {
    server *self = CONTAINER_OF(source, server, listener);
    session *client = session_open(&self->lobby, fd, ++self->clients_seen);
    if (self->connections > self->max_connections) {
        fault why;
        fault_set(&why, PB_ERROR_CODE_LIMIT_EXCEEDED, "", "the server already has %zu connections",
                  self->max_connections);
        session_close(client, &why);
    }
}

static void on_signal(uv_signal_t *handle, int number) {
    log_line("stopping on SIG%s", sigabbrev_np(number));
    uv_stop(handle->loop);
}

static int start_threads(server *self) {
    static const int numbers[COUNT_OF(self->signals)] = {SIGTERM, SIGINT};
    int error = 0;
    for (size_t i = 0; !error && i < COUNT_OF(numbers); i++) {
        error = uv_signal_init(&self->lobby.loop.uv, &self->signals[i]);
        error = error ? error : uv_signal_start(&self->signals[i], on_signal, numbers[i]);
    }
    for (unsigned i = 0; !error && i < self->options.workers; i++) {
        error = worker_init(&self->workers[i], self, i);
        error = error ? error : worker_start_thread(&self->workers[i]);
    }
    return error;
}

bool server_open(server *self, const server_options *options, fault *why) {
    *self = (server){.options = *options, .listener.on_accept = on_accept};
    signal(SIGPIPE, SIG_IGN);
    self->max_connections = raise_descriptor_limit(options->workers);
    uv_timeval64_t wall;
    uv_gettimeofday(&wall);
    self->started = uv_hrtime() / 1000;
    self->clock_offset = (uint64_t)(wall.tv_sec * 1000000 + wall.tv_usec) - self->started;

    int error = worker_init(&self->lobby, self, 0);
    if (error)
        return fault_set(why, PB_ERROR_CODE_UNSPECIFIED, "", "cannot start: %s", uv_strerror(error));
    error = listener_open(&self->listener, &self->lobby.loop, &options->address);
    if (error)
        return fault_set(why, PB_ERROR_CODE_UNSPECIFIED, "", "cannot listen on %s: %s",
                         endpoint_describe(&options->address).text, strerror(error));
    self->workers = alloc(options->workers * sizeof *self->workers);
    directory_init(&self->worlds, self->workers, options->workers);
    error = start_threads(self);
    return !error ||
           fault_set(why, PB_ERROR_CODE_UNSPECIFIED, "", "cannot start the workers: %s", uv_strerror(error));
}

void server_run(server *self) {
    uv_run(&self->lobby.loop.uv, UV_RUN_DEFAULT);
}

static worker *worker_at(server *self, unsigned index) {
    return index < self->options.workers ? &self->workers[index] : &self->lobby;
}

static void finish_posted_work(server *self) {
    for (bool any = true; any;) {
        any = false;
        for (unsigned i = 0; i <= self->options.workers; i++)
            any |= loop_run_posted(&worker_at(self, i)->loop);
    }
}

// The threads end first. One thread can then take everything apart, with nothing in flight.
void server_close(server *self) {
    listener_close(&self->listener);
    for (unsigned i = 0; i < self->options.workers; i++)
        worker_join_thread(&self->workers[i]);
    finish_posted_work(self);

    fault why;
    fault_set(&why, PB_ERROR_CODE_SHUTTING_DOWN, "", "the server is shutting down");
    for (unsigned i = 0; i <= self->options.workers; i++) {
        for (session *client; (client = LIST_FIRST(&worker_at(self, i)->sessions));) {
            session_close(client, &why);
            session_destroy(client);
        }
    }
    directory_close(&self->worlds);
    finish_posted_work(self);

    for (size_t i = 0; i < COUNT_OF(self->signals); i++)
        uv_close((uv_handle_t *)&self->signals[i], NULL);
    for (unsigned i = 0; i <= self->options.workers; i++)
        worker_close(worker_at(self, i));
    free(self->workers);
}

void server_answer_ping(const server *self, const pb_ping *ping, uint64_t tick, caller from) {
    pb_pong pong = PB_PONG_INIT;
    pong.client_time = ping->client_time;
    pong.server_time = self->clock_offset + uv_hrtime() / 1000;
    pb_reply reply = PB_REPLY_INIT;
    reply.tick = tick;
    reply.result_case = PB_REPLY_RESULT_PONG;
    reply.pong = &pong;
    caller_reply(from, &reply);
}
