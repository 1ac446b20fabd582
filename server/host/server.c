#include "server.h"

#include "checkpointer.h"
#include "housekeeping.h"
#include "log.h"
#include "session_loop.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>

enum {
    // No socket ever has these. They are for the loops, checkpoints, recordings and other files.
    SPARE_DESCRIPTORS = 32,
    DESCRIPTORS_PER_WORKER = 6,

    // Sockets beyond the limit on connections: for HTTP, for a client too many to be told why, and for
    // backends.
    LEAST_SPARE_SOCKETS = 16,
    MOST_SPARE_SOCKETS = 1024,
    FOR_BACKENDS = 4,
};

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Returns how many are left for sockets.
static size_t raise_descriptor_limit(unsigned workers) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    rlim_t available = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
    rlim_t reserved = SPARE_DESCRIPTORS + (rlim_t)DESCRIPTORS_PER_WORKER * workers;
    return available > reserved ? available - reserved : 1;
}

static void share_out_descriptors(server_context *self) {
    const server_options *options = &self->options;
    size_t sockets = raise_descriptor_limit(options->workers);
    size_t spare = least(least(LEAST_SPARE_SOCKETS + sockets / 64, MOST_SPARE_SOCKETS), sockets / 2);
    size_t connections = least(options->max_connections, sockets - spare);
    self->max_sockets = least(sockets, connections + MOST_SPARE_SOCKETS);
    admission_init(&self->admission, (admission_limits){.connections = connections,
                                                        .for_backends = FOR_BACKENDS,
                                                        .per_address = options->max_per_address,
                                                        .per_subject = options->max_per_subject,
                                                        .every_address = options->max_per_address_given});
}

static void on_accept(tcp_listener *source, transport *peer) {
    server *self = CONTAINER_OF(source, server, listener);
    session_open(&self->worlds, &self->context.lobby, peer);
}

static void reload_secrets(keyring *keys) {
    if (!keys)
        return;
    fault why;
    if (!keyring_reload(keys, &why)) {
        log_error("keeping the secrets that are in use: %s", why.message);
        return;
    }
    keyring_warn(keys);
    log_info("reloaded the secrets");
}

static void reload_certificate(server_context *self) {
    if (!self->tls)
        return;
    fault why;
    tls_identity *fresh = tls_identity_load(self->options.certificate_path, self->options.key_path, &why);
    if (!fresh) {
        log_error("keeping the certificate that is in use: %s", why.message);
        return;
    }
    tls_identity_release(self->tls);
    self->tls = fresh;
    log_info("reloaded the certificate");
}

static void finish_drain(server *self) {
    self->drain = DRAIN_OVER;
    uv_timer_stop(&self->drain_deadline);
    if (self->watcher)
        self->watcher->on_drained(self->watcher);
    else
        uv_stop(&self->context.lobby.loop.uv);
}

static void on_emptied(uv_async_t *emptied) {
    server *self = CONTAINER_OF(emptied, server, emptied);
    if (directory_count(&self->worlds) > 0) // Another has been made since.
        return;
    if (self->drain == DRAIN_WAITING) {
        log_info("drained: the last world has ended");
        finish_drain(self);
    } else if (self->drain == DRAIN_NOT_BEGUN && self->watcher) {
        self->watcher->on_empty(self->watcher);
    }
}

static void on_drain_deadline(uv_timer_t *deadline) {
    server *self = CONTAINER_OF(deadline, server, drain_deadline);
    log_warning("the drain has run out of time (--drain-timeout); worlds left: %zu",
                directory_count(&self->worlds));
    finish_drain(self);
}

static void begin_drain(server *self, uint32_t timeout_ms) {
    self->worlds.sealed = true;
    size_t left = directory_count(&self->worlds);
    if (left == 0 || timeout_ms == 0) {
        finish_drain(self);
        return;
    }
    log_info("draining for up to %g s, or until another signal; worlds left: %zu", timeout_ms / 1e3, left);
    self->drain = DRAIN_WAITING;
    uv_timer_start(&self->drain_deadline, on_drain_deadline, timeout_ms, 0);
    if (self->watcher)
        self->watcher->on_draining(self->watcher);
}

static void on_signal(uv_signal_t *handle, int number) {
    server *self = CONTAINER_OF(handle->loop, server, context.lobby.loop.uv);
    if (number == SIGHUP) {
        reload_secrets(self->context.options.keys);
        reload_certificate(&self->context);
        return;
    }
    log_info("stopping on SIG%s", sigabbrev_np(number));
    if (number == SIGTERM && self->drain == DRAIN_NOT_BEGUN)
        begin_drain(self, self->context.options.drain_timeout_ms);
    else
        uv_stop(handle->loop);
}

static int prepare_loops(server *self) {
    static const int numbers[COUNT_OF(self->signals)] = {SIGTERM, SIGINT, SIGHUP};
    uv_loop_t *lobby = &self->context.lobby.loop.uv;
    uv_timer_init(lobby, &self->drain_deadline);
    int error = uv_async_init(lobby, &self->emptied, on_emptied);
    for (size_t i = 0; !error && i < COUNT_OF(numbers); i++) {
        error = uv_signal_init(lobby, &self->signals[i]);
        error = error ? error : uv_signal_start(&self->signals[i], on_signal, numbers[i]);
    }
    for (unsigned i = 0; !error && i < self->context.options.workers; i++)
        error = worker_init(&self->context.workers[i], i);
    return error;
}

static bool check_workers(int error, fault *why) {
    return !error ||
           fault_set(why, PB_ERROR_CODE_UNSPECIFIED, "", "cannot start the workers: %s", uv_strerror(error));
}

bool server_open(server *self, const server_options *options, tls_identity *certificate, fault *why) {
    *self = (server){.context = {.options = *options, .tls = certificate}, .listener.on_accept = on_accept};
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // A limit on files' size is then a full disk like any other.
    if (options->data_dir &&
        !(self->context.store = store_open(options->data_dir, options->record_quota, why)))
        return false;
    share_out_descriptors(&self->context);
    self->context.started = uv_hrtime() / 1000;
    self->context.clock_offset = load_read_clock(CLOCK_REALTIME) - self->context.started;

    int error = worker_init(&self->context.lobby, 0);
    if (error)
        return fault_set(why, PB_ERROR_CODE_UNSPECIFIED, "", "cannot start: %s", uv_strerror(error));
    error = tcp_listen(&self->listener, &self->context.lobby.loop, &options->address);
    if (error)
        return fault_set(why, PB_ERROR_CODE_UNSPECIFIED, "", "cannot listen on %s: %s",
                         endpoint_describe(&options->address).text, strerror(error));
    self->context.workers = alloc(options->workers * sizeof *self->context.workers);
    directory_init(&self->worlds, &self->context, &self->emptied);
    return check_workers(prepare_loops(self), why);
}

static void flush_worlds(server *self) {
    if (!self->context.store)
        return;
    for (size_t i = 0; i < self->worlds.rooms.count; i++)
        checkpointer_flush(self->worlds.rooms.items[i]->checkpointer);
    io_thread_wait(&self->context.store->checkpoints.writer);
}

static worker *worker_at(server *self, unsigned index) {
    return index < self->context.options.workers ? &self->context.workers[index] : &self->context.lobby;
}

bool server_start(server *self, fault *why) {
    if (self->context.store && !store_begin(self->context.store, why))
        return false;
    flush_worlds(self);
    for (unsigned i = 0; i <= self->context.options.workers; i++)
        housekeeping_start(&self->worlds, worker_at(self, i));
    int error = 0;
    for (unsigned i = 0; !error && i < self->context.options.workers; i++)
        error = worker_start_thread(&self->context.workers[i]);
    return check_workers(error, why);
}

void server_run(server *self) {
    uv_run(&self->context.lobby.loop.uv, UV_RUN_DEFAULT);
}

// A request may destroy its room, so each search starts again.
static bool finish_requests(worker *stopped) {
    bool any = loop_run_posted(&stopped->loop);
    for (room *each = LIST_FIRST(&stopped->rooms); each;) {
        bool ran = request_queue_run_any(&each->posted);
        each = ran ? LIST_FIRST(&stopped->rooms) : LIST_NEXT(each, link);
        any |= ran;
    }
    return any;
}

static void finish_posted_work(server *self) {
    for (bool any = true; any;) {
        any = false;
        if (self->context.store)
            io_thread_wait(&self->context.store->checkpoints.writer);
        for (unsigned i = 0; i <= self->context.options.workers; i++)
            any |= finish_requests(worker_at(self, i));
    }
}

static bool save_worlds(server *self) {
    const directory *worlds = &self->worlds;
    finish_posted_work(self);
    flush_worlds(self);
    finish_posted_work(self);
    size_t unsaved = 0;
    for (size_t i = 0; self->context.store && i < worlds->rooms.count; i++)
        unsaved += checkpointer_is_behind(worlds->rooms.items[i]->checkpointer);
    if (unsaved > 0)
        log_error("worlds whose last changes are lost: %zu", unsaved);
    return unsaved == 0;
}

// The threads end first. One thread can then take everything apart, with nothing in flight.
bool server_close(server *self) {
    tcp_stop_listening(&self->listener);
    for (unsigned i = 0; i < self->context.options.workers; i++)
        worker_join_thread(&self->context.workers[i]);
    finish_posted_work(self);

    fault why;
    fault_set(&why, PB_ERROR_CODE_SHUTTING_DOWN, "", "the server is shutting down");
    for (unsigned i = 0; i <= self->context.options.workers; i++) {
        for (session *client; (client = LIST_FIRST(&worker_at(self, i)->sessions));) {
            session_close(client, &why);
            session_destroy(client);
        }
    }
    bool saved = save_worlds(self);
    directory_close(&self->worlds);
    finish_posted_work(self);
    if (self->context.store)
        store_close(self->context.store, saved);

    uv_close((uv_handle_t *)&self->emptied, NULL);
    uv_close((uv_handle_t *)&self->drain_deadline, NULL);
    for (size_t i = 0; i < COUNT_OF(self->signals); i++)
        uv_close((uv_handle_t *)&self->signals[i], NULL);
    for (unsigned i = 0; i <= self->context.options.workers; i++)
        worker_close(worker_at(self, i));
    free(self->context.workers);
    admission_free(&self->context.admission);
    shared_buffer_release(self->context.page);
    shared_buffer_release(self->context.predictor);
    tls_identity_release(self->context.tls);
    return saved;
}
