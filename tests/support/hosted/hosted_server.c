#include "hosted_server.h"

#include "balancer.h"
#include "migration.h"
#include "settings.h"

#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

struct hosted_parts {
    settings given;
    server host;
    uv_thread_t lobby;
};

static server_context *context_of(const hosted_server *self) {
    return &self->parts->host.context;
}

static void run_lobby(void *host) {
    server_run(host);
}

void hosted_server_start(hosted_server *self, const char *certificate_path, const char *key_path) {
    struct hosted_parts *parts = self->parts = alloc(sizeof *parts);
    // clang-format off
    const char *arguments[] = {
        "detentd", "--workers", "2", "--data-dir", durable_server_path(&self->durable, ""), "--record",
        "--checkpoint-interval", "0.05", "--max-load", "1000", "--idle-timeout", "3600", "--grace", "3600",
        "--frame-timeout", "3600", NULL};
    // clang-format on
    optind = 0;
    assert_true(settings_read(&parts->given, COUNT_OF(arguments) - 1, (char **)arguments));
    log_configure(LOG_LEVEL_ERROR, LOG_FORMAT_TEXT);
    fault why;
    tls_identity *certificate = key_path ? tls_identity_load(certificate_path, key_path, &why) : NULL;
    require(endpoint_resolve("127.0.0.1:0", &parts->given.server.address, &why) &&
                server_open(&parts->host, &parts->given.server, certificate, &why) &&
                server_start(&parts->host, &why),
            "%s", why.message);
    server_process *where = &self->durable.base.server;
    where->port = ntohs(parts->host.listener.bound.v4.sin_port);
    snprintf(where->address, sizeof where->address, "127.0.0.1:%u", where->port);
    assert_int_equal(uv_thread_create(&parts->lobby, run_lobby, &parts->host), 0);
}

void hosted_server_close(hosted_server *self) {
    if (!self->parts)
        return;
    worker *lobby = &context_of(self)->lobby;
    loop_post(&lobby->loop, &lobby->stop);
    uv_thread_join(&self->parts->lobby);
    assert_true(server_close(&self->parts->host));
    settings_free(&self->parts->given);
    free(self->parts);
    self->parts = NULL;
}

unsigned hosted_server_worker_of(hosted_server *self, const char *world) {
    fault why;
    const worker *home = directory_find(&self->parts->host.worlds, world, NULL, NULL, &why);
    require(home, "%s", why.message);
    return home->index;
}

bool hosted_server_move(hosted_server *self, const char *world) {
    worker *other = &context_of(self)->workers[1 - hosted_server_worker_of(self, world)];
    return migration_start(&self->parts->host.worlds, world, other);
}

void hosted_server_await_worker(hosted_server *self, const char *world, unsigned index) {
    for (time_t began = time(NULL); hosted_server_worker_of(self, world) != index; sched_yield())
        require(time(NULL) - began < PATIENCE_MS / 1000, "%s never went to worker %u", world, index);
}

uint64_t hosted_server_moves(const hosted_server *self) {
    return context_of(self)->world_moves;
}

uint64_t hosted_server_checkpoints(const hosted_server *self) {
    return context_of(self)->store->checkpoints.written;
}

typedef struct {
    room_task work;
    uint64_t origin;
    uv_sem_t done;
} probe;

static void read_origin(task *work) {
    probe *self = CONTAINER_OF(work, probe, work.task);
    const room *probed = self->work.room;
    uint64_t ticks = sim_tick(probed->world) + probed->status.skipped_ticks;
    self->origin =
        tick_schedule_deadline(&probed->timer.schedule) - ticks * 1000000000 / probed->settings.tick_rate;
    uv_sem_post(&self->done);
}

uint64_t hosted_server_schedule_origin(hosted_server *self, const char *world) {
    probe asked = {.work.task.run = read_origin};
    assert_int_equal(uv_sem_init(&asked.done, 0), 0);
    assert_true(directory_post(&self->parts->host.worlds, world, &asked.work, false, &(fault){0}));
    uv_sem_wait(&asked.done);
    uv_sem_destroy(&asked.done);
    return asked.origin;
}

void hosted_server_await_writer(hosted_server *self) {
    io_thread_wait(&context_of(self)->store->checkpoints.writer);
}

static void do_nothing(void *unused) {
    (void)unused;
}

static void stay_stopped(task *unused) {
    (void)unused;
}

// The shutdown gets another thread to wait for, and must not stop the loop a second time.
void hosted_server_end_worker(hosted_server *self, unsigned index) {
    worker *ended = &context_of(self)->workers[index];
    worker_join_thread(ended);
    ended->stop.run = stay_stopped;
    assert_int_equal(uv_thread_create(&ended->thread, do_nothing, NULL), 0);
}

// The test and the stopped thread meet at it twice. The last to leave frees it.
struct gate {
    task on_worker;
    io_job on_writer;
    uv_barrier_t meeting;
    atomic_int left;
};

void gate_open(gate *self) {
    uv_barrier_wait(&self->meeting);
    if (++self->left == 2) {
        uv_barrier_destroy(&self->meeting);
        free(self);
    }
}

static void stand_at(gate *self) {
    uv_barrier_wait(&self->meeting);
    gate_open(self);
}

static void on_worker(task *work) {
    stand_at(CONTAINER_OF(work, gate, on_worker));
}

static void on_writer(io_job *work) {
    stand_at(CONTAINER_OF(work, gate, on_writer));
}

static gate *create_gate(void) {
    gate *self = alloc(sizeof *self);
    self->on_worker.run = on_worker;
    self->on_writer.run = on_writer;
    assert_int_equal(uv_barrier_init(&self->meeting, 2), 0);
    return self;
}

static gate *stop_worker(worker *stopped) {
    gate *stop = create_gate();
    loop_post(&stopped->loop, &stop->on_worker);
    uv_barrier_wait(&stop->meeting);
    return stop;
}

gate *hosted_server_stop_worker(hosted_server *self, unsigned index) {
    return stop_worker(&context_of(self)->workers[index]);
}

gate *hosted_server_stop_writer(hosted_server *self) {
    gate *stop = create_gate();
    io_thread_post(&context_of(self)->store->checkpoints.writer, &stop->on_writer);
    uv_barrier_wait(&stop->meeting);
    return stop;
}

// With every thread stopped, nothing measures the loads again or changes the directory.
unsigned hosted_server_balance(hosted_server *self, double load) {
    server_context *context = context_of(self);
    directory *worlds = &self->parts->host.worlds;
    gate *stops[] = {stop_worker(&context->lobby), stop_worker(&context->workers[0]),
                     stop_worker(&context->workers[1])};
    room **rooms = worlds->rooms.items;
    for (size_t i = 0; i < worlds->rooms.count; i++)
        rooms[i]->status.load = rooms[i]->home->index == 0 ? (unsigned)(1e6 * load) : 0;
    balancer_act(worlds);
    unsigned leaving = 0;
    for (size_t i = 0; i < worlds->rooms.count; i++) {
        leaving += rooms[i]->destination != NULL;
        rooms[i]->status.load = 0;
    }
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        gate_open(stops[i]);
    return leaving;
}
