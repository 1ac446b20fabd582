// Nothing is queued. Each poll, and each change of state, makes whichever calls the present state asks for,
// so a call that fails is made again only if it is still right.

#include "agones.h"

#include "allocation.h"
#include "http_call.h"
#include "log.h"

#include <string.h>

#define PORT_VARIABLE "AGONES_SDK_HTTP_PORT"

enum {
    POLL_MS = 250,
    HEALTH_MS = 1000, // Agones wants it within `periodSeconds`, which is 5 unless the fleet says otherwise.
    CALL_TIMEOUT_MS = 5000,
    SHUTDOWN_WAIT_MS = 5000, // for Agones to take in a shutdown
};

typedef enum { WATCH, READY, HEALTH, RESERVE, SHUTDOWN, ROUTE_COUNT } route_name;

typedef struct {
    http_call call;
    agones *owner;
    bool accepted; // by the sidecar
    bool failing;  // and the log has said so
} route;

// Agones's states, as far as they differ to the server.
typedef enum { UNKNOWN, STARTING, STANDING_BY, RESERVED, ALLOCATED, ENDED } phase;

struct agones {
    server *host;
    endpoint sidecar;
    route routes[ROUTE_COUNT];
    uv_timer_t timer;
    server_watcher watcher;
    phase phase;        // the last that was heard of
    bool watching;      // so the phase is up to date
    bool stalled;       // as of the last time that health was due
    char *allocated_at; // Agones's stamp on the allocation that was handled last, or null
    // On the loop's clock. The last two are 0 while they do not apply.
    uint64_t health_due, first_world_due, exit_due;
};

static loop *home(const agones *self) {
    return &self->host->context.lobby.loop;
}

static uint64_t now(const agones *self) {
    return uv_now(&home(self)->uv);
}

static void call(agones *self, route_name name) {
    if (!self->routes[name].call.attempt)
        http_call_start(&self->routes[name].call, home(self), &self->sidecar, CALL_TIMEOUT_MS);
}

// Being ready would undo an allocation, so it is said only on fresh word that the server is still starting.
static void report_ready(agones *self) {
    if (self->watching && self->phase == STARTING && !self->routes[READY].accepted && !self->exit_due &&
        self->host->drain == DRAIN_NOT_BEGUN)
        call(self, READY);
}

// When only its pod is deleted, as when a node is drained, a game server stays open to allocations. Reserved
// is the one state that keeps them away and does not end the pod.
static void report_draining(agones *self) {
    if (self->host->drain == DRAIN_WAITING && (self->phase == STANDING_BY || self->phase == ALLOCATED) &&
        !self->routes[RESERVE].accepted && !self->exit_due)
        call(self, RESERVE);
}

static void report_health(agones *self) {
    if (now(self) < self->health_due)
        return;
    self->health_due = now(self) + HEALTH_MS;
    bool stalled = server_context_stalled_workers(&self->host->context) > 0;
    if (stalled && !self->stalled)
        log_error("withholding health from Agones: a worker has stopped ticking");
    else if (!stalled && self->stalled)
        log_info("reporting health to Agones again");
    self->stalled = stalled;
    if (!stalled)
        call(self, HEALTH);
}

// The sidecar accepts a shutdown before it has recorded it, and an exit in between would count as a crash.
// But a pod that got SIGTERM is being deleted, and its state will not change.
static void continue_shutdown(agones *self) {
    bool accepted = self->routes[SHUTDOWN].accepted, signalled = self->host->drain == DRAIN_OVER;
    if (accepted && (signalled || self->phase == ENDED)) {
        uv_stop(&home(self)->uv);
    } else if (now(self) >= self->exit_due) {
        log_warning("stopping, though Agones has not confirmed the shutdown");
        uv_stop(&home(self)->uv);
    } else if (!accepted && !self->routes[RESERVE].call.attempt) { // The sidecar keeps the last that comes.
        call(self, SHUTDOWN);
    }
}

static void shut_down(agones *self, const char *reason) {
    if (!self->exit_due) {
        log_info("asking Agones to shut the server down: %s", reason);
        self->host->worlds.sealed = true;
        self->exit_due = now(self) + SHUTDOWN_WAIT_MS;
    }
    continue_shutdown(self);
}

static void shut_down_if_empty(agones *self, const char *reason) {
    if (directory_seal_if_empty(&self->host->worlds))
        shut_down(self, reason);
}

static void on_empty(server_watcher *watcher) {
    agones *self = CONTAINER_OF(watcher, agones, watcher);
    if (self->allocated_at)
        shut_down_if_empty(self, "its last match has ended");
}

static void on_draining(server_watcher *watcher) {
    report_draining(CONTAINER_OF(watcher, agones, watcher));
}

static void on_drained(server_watcher *watcher) {
    agones *self = CONTAINER_OF(watcher, agones, watcher);
    if (self->phase == UNKNOWN) // There has never been a sidecar to tell.
        uv_stop(&home(self)->uv);
    else
        shut_down(self, "it was told to stop");
}

static void on_poll(uv_timer_t *timer) {
    agones *self = CONTAINER_OF(timer, agones, timer);
    call(self, WATCH);
    report_ready(self);
    report_draining(self);
    report_health(self);
    if (self->exit_due) {
        continue_shutdown(self);
    } else if (self->first_world_due && now(self) >= self->first_world_due) {
        self->first_world_due = 0;
        shut_down_if_empty(self, "no world was created in time");
    }
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// Every change to the resource repeats the allocation, and only its stamp tells a new one from the last.
static void handle_allocation(agones *self, json_t *annotations, bool is_first) {
    const char *stamp = text_at(annotations, "agones.dev/last-allocated");
    if (self->allocated_at && strcmp(stamp, self->allocated_at) == 0)
        return;
    free(self->allocated_at);
    self->allocated_at = alloc_string(stamp);

    allocation match;
    fault why;
    if (self->host->drain != DRAIN_NOT_BEGUN) {
        log_error("cannot start the allocation's match: it came as the server began to drain");
        http_call_cancel(&self->routes[RESERVE].call); // The allocation may have undone it.
        self->routes[RESERVE].accepted = false;
    } else if (!allocation_read(annotations, &match, &why) ||
               (match.scene && !allocation_start(&match, self->host, &why))) {
        log_error("cannot start the allocation's match: %s", fault_describe(&why).text);
        (is_first ? shut_down : shut_down_if_empty)(self, "its allocation failed");
    } else if (!match.scene) {
        log_info("allocated with no scene; a backend has %g s to create a world",
                 (double)match.empty_timeout_ms / 1e3);
        self->first_world_due = now(self) + match.empty_timeout_ms;
    }
}

static phase phase_of(const char *state) {
    static const struct {
        const char *state;
        phase phase;
    } phases[] = {
        {"PortAllocation", STARTING}, {"Creating", STARTING},   {"Starting", STARTING},
        {"Scheduled", STARTING},      {"Allocated", ALLOCATED}, {"Shutdown", ENDED},
        {"Unhealthy", ENDED},         {"Error", ENDED},         {"Reserved", RESERVED},
    };
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        if (strcmp(state, phases[i].state) == 0)
            return phases[i].phase;
    }
    return STANDING_BY; // RequestReady and Ready
}

static void note_outcome(route *self, const fault *failure) {
    if (failure && !self->failing)
        log_warning("%s %s to Agones's sidecar at %s failed, and will be tried again: %s", self->call.method,
                    self->call.path, endpoint_describe(&self->owner->sidecar).text, failure->message);
    else if (!failure && self->failing)
        log_info("%s %s to Agones's sidecar has now succeeded", self->call.method, self->call.path);
    self->failing = failure != NULL;
}

static void handle_state(agones *self, const char *state, json_t *annotations) {
    phase before = self->phase;
    self->phase = phase_of(state);
    if (!self->watching) // The sidecar may have restarted, and lost what it had accepted but not recorded.
        self->routes[READY].accepted = self->routes[RESERVE].accepted = self->routes[SHUTDOWN].accepted =
            false;
    self->watching = true;
    note_outcome(&self->routes[WATCH], NULL);
    if (self->phase != before)
        log_info("Agones has the server as %s", state);
    report_ready(self);
    if (self->exit_due)
        continue_shutdown(self);
    else if (self->phase == ALLOCATED) // After a restart, other allocations may have come before this one.
        handle_allocation(self, annotations,
                          before == STARTING || before == STANDING_BY || before == RESERVED);
    report_draining(self);
}

// The stream starts with the resource as it is, and repeats the whole of it at each change.
static bool on_watch_line(http_call *watch, const char *line, size_t size, fault *why) {
    json_t *message = json_loadb(line, size, JSON_ALLOW_NUL, NULL);
    const json_t *resource = json_object_get(message, "result");
    const char *state = text_at(json_object_get(resource, "status"), "state");
    bool understood = state[0] || fault_invalid(why, "", "expected the game server, got: %.*s",
                                                size < 200 ? (int)size : 200, line);
    if (understood)
        handle_state(CONTAINER_OF(watch, route, call)->owner, state,
                     json_object_get(json_object_get(resource, "object_meta"), "annotations"));
    json_decref(message);
    return understood;
}

static void on_watch_end(http_call *watch, const fault *failure) {
    route *ended = CONTAINER_OF(watch, route, call);
    note_outcome(ended, failure ? failure : &(fault){.message = "the stream ended"});
    ended->owner->watching = false;
}

static void on_post_end(http_call *post, const fault *failure) {
    route *ended = CONTAINER_OF(post, route, call);
    note_outcome(ended, failure);
    ended->accepted = !failure;
    if (ended->accepted && ended->owner->exit_due)
        continue_shutdown(ended->owner);
}

bool agones_find_port(uint16_t *port, fault *why) {
    const char *text = getenv(PORT_VARIABLE);
    *port = 0;
    if (!text || !text[0])
        return true;
    unsigned long number = strtoul(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || number < 1 || number > UINT16_MAX)
        return fault_invalid(why, PORT_VARIABLE, "must be a port from 1 to 65535, got \"%.64s\"", text);
    *port = (uint16_t)number;
    return true;
}

agones *agones_open(server *host, uint16_t port) {
    static const http_call calls[ROUTE_COUNT] = {
        [WATCH] = {"GET", "/watch/gameserver", .on_line = on_watch_line, .on_end = on_watch_end},
        [READY] = {"POST", "/ready", "{}", .on_end = on_post_end},
        [HEALTH] = {"POST", "/health", "{}", .on_end = on_post_end},
        [RESERVE] = {"POST", "/reserve", "{\"seconds\":\"0\"}", .on_end = on_post_end}, // for good
        [SHUTDOWN] = {"POST", "/shutdown", "{}", .on_end = on_post_end},
    };
    agones *self = alloc(sizeof *self);
    self->host = host;
    uv_ip4_addr("127.0.0.1", port, &self->sidecar.v4);
    for (size_t i = 0; i < ROUTE_COUNT; i++)
        self->routes[i] = (route){.call = calls[i], .owner = self};
    self->watcher = (server_watcher){on_empty, on_draining, on_drained};
    host->watcher = &self->watcher;
    uv_timer_init(&home(self)->uv, &self->timer);
    uv_timer_start(&self->timer, on_poll, 0, POLL_MS);
    log_info("running under Agones, whose sidecar is at %s", endpoint_describe(&self->sidecar).text);
    return self;
}

static void on_closed(uv_handle_t *timer) {
    free(CONTAINER_OF(timer, agones, timer));
}

void agones_close(agones *self) {
    if (!self)
        return;
    self->host->watcher = NULL;
    for (size_t i = 0; i < ROUTE_COUNT; i++)
        http_call_cancel(&self->routes[i].call);
    free(self->allocated_at);
    uv_close((uv_handle_t *)&self->timer, on_closed);
}
