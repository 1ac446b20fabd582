#include "routes.h"

#include "http.h"
#include "log.h"
#include "metrics.h"
#include "page.h"
#include "websocket.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    server_context *context;
    directory *worlds;
    conn *link;
    http_request request;
} exchange;

static routes_outcome answer(const exchange *self, const char *status, const char *type, const void *body,
                             size_t size, const char *headers) {
    http_write_head(conn_output(self->link), status, type, size, headers);
    if (self->request.method != HTTP_METHOD_HEAD)
        buffer_append(conn_output(self->link), body, size);
    return ROUTES_ANSWERED;
}

static routes_outcome say(const exchange *self, const char *status, const char *text, const char *headers) {
    return answer(self, status, "text/plain", text, strlen(text), headers);
}

// A browser hides a WebSocket's 403 from the page and its user, so only the log can say what is wrong.
static routes_outcome forbid(const exchange *self, const char *reason) {
    const http_request *request = &self->request;
    log_warning("403 for %.100s, with Host \"%.200s\" and Origin \"%.200s\": %s", request->path,
                request->host, request->origin, reason);
    char text[256];
    snprintf(text, sizeof text, "%s.\n", reason);
    return say(self, "403 Forbidden", text, "");
}

static bool is_listed(const name_list *list, const char *name, size_t size) {
    for (size_t i = 0; i < list->count; i++) {
        const char *allowed = list->items[i];
        size_t length = strlen(allowed);
        length -= length > 0 && allowed[length - 1] == '/'; // as it is copied from an address bar
        if (strcmp(allowed, "*") == 0 || (length == size && strncasecmp(allowed, name, size) == 0))
            return true;
    }
    return false;
}

static bool is_address_of(const conn *link, const endpoint *named) {
    endpoint local = link->bottom->type->local_address(link->bottom);
    if (named->any.sa_family == AF_INET6)
        return local.any.sa_family == AF_INET6 &&
               IN6_ARE_ADDR_EQUAL(&local.v6.sin6_addr, &named->v6.sin6_addr);
    if (local.any.sa_family == AF_INET)
        return local.v4.sin_addr.s_addr == named->v4.sin_addr.s_addr;
    return IN6_IS_ADDR_V4MAPPED(&local.v6.sin6_addr) &&
           local.v6.sin6_addr.s6_addr32[3] == named->v4.sin_addr.s_addr;
}

// A page can have its own name resolve to this machine, and is then of the same origin. The port may be any,
// as tunnels and containers change it.
static bool is_own_host(const exchange *self) {
    const char *host = self->request.host;
    const name_list *allowed = &self->context->options.hosts;
    bool bracketed = host[0] == '[';
    char name[HTTP_MAX_VALUE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host + bracketed, bracketed ? "]" : ":"),
             host + bracketed);
    if (strcasecmp(name, "localhost") == 0 || is_listed(allowed, name, strlen(name)) ||
        is_listed(allowed, host, strlen(host)))
        return true;
    endpoint named = {.any.sa_family = bracketed ? AF_INET6 : AF_INET};
    return inet_pton(named.any.sa_family, name,
                     bracketed ? (void *)&named.v6.sin6_addr : &named.v4.sin_addr) == 1 &&
           (endpoint_is_loopback(&named) || is_address_of(self->link, &named));
}

// Programs send no origin. The scheme is not compared, as a proxy may have taken the TLS off.
static bool is_welcome_origin(const exchange *self) {
    const char *origin = self->request.origin, *host = strstr(origin, "://");
    return !origin[0] || (host && strcasecmp(host + 3, self->request.host) == 0) ||
           is_listed(&self->context->options.origins, origin, strlen(origin));
}

static routes_outcome report_health(const exchange *self) {
    if (server_context_stalled_workers(self->context) > 0)
        return say(self, "503 Service Unavailable", "A worker has stopped ticking.\n", "");
    return say(self, "200 OK", "ok\n", "");
}

// Returns "" if there is none.
static const char *bearer_token(const http_request *request) {
    const size_t length = strlen("Bearer ");
    const char *rest = request->authorization + length;
    return strncasecmp(request->authorization, "Bearer ", length) == 0 ? rest + strspn(rest, " ") : "";
}

static routes_outcome report_metrics(const exchange *self) {
    identity who;
    fault why;
    if (!auth_identify(&self->context->options, bearer_token(&self->request), &who, &why)) {
        char text[sizeof why.message + 64];
        snprintf(text, sizeof text, "Authorization: Bearer TOKEN: %s.\n", why.message);
        return say(self, "401 Unauthorized", text, "WWW-Authenticate: Bearer\r\n");
    }
    if (who.role != PB_ROLE_BACKEND)
        return forbid(self, "The metrics need a backend's token");
    buffer text = {0};
    metrics_write(self->worlds, &text);
    answer(self, "200 OK", METRICS_CONTENT_TYPE, text.data, text.size, "");
    buffer_free(&text);
    return ROUTES_ANSWERED;
}

// All who ask share one copy.
static routes_outcome serve_file(const exchange *self, const page_file *file, shared_buffer **copy,
                                 const char *type, const char *headers) {
    if (!*copy)
        buffer_append(shared_buffer_renew(copy), file->bytes, file->size);
    http_write_head(conn_output(self->link), "200 OK", type, file->size, headers);
    if (self->request.method != HTTP_METHOD_HEAD)
        conn_output_shared(self->link, *copy);
    return ROUTES_ANSWERED;
}

static routes_outcome serve_page(const exchange *self) {
    return serve_file(
        self, &page_html, &self->context->page, "text/html",
        "Content-Security-Policy: default-src 'none'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; "
        "style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'\r\n"
        "Referrer-Policy: no-referrer\r\n");
}

// Every browser takes gzip.
static routes_outcome serve_predictor(const exchange *self) {
    if (page_predictor.size == 0)
        return say(self, "404 Not Found", "This server was built without the viewer's predictor.\n", "");
    return serve_file(self, &page_predictor, &self->context->predictor, "text/javascript",
                      "Content-Encoding: gzip\r\n");
}

static routes_outcome upgrade(const exchange *self) {
    if (!http_write_upgrade(conn_output(self->link), &self->request)) {
        bool versioned = strcmp(self->request.websocket_version, "13") == 0;
        return say(self, versioned ? "400 Bad Request" : "426 Upgrade Required",
                   "This is for WebSocket, version 13.\n",
                   "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n");
    }
    conn_pop(self->link, self->request.size);
    conn_push(self->link, websocket_accept());
    return ROUTES_UPGRADED;
}

static const struct route {
    const char *path;
    routes_outcome (*serve)(const exchange *self);
    bool for_probes; // which go by any name, and may not speak TLS
} routes[] = {
    {"/", serve_page, false},          {"/predictor.js", serve_predictor, false},
    {"/ws", upgrade, false},           {"/metrics", report_metrics, false},
    {"/healthz", report_health, true},
};

static routes_outcome route(const exchange *self) {
    const struct route *found = NULL;
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        found = strcmp(routes[i].path, self->request.path) == 0 ? &routes[i] : found;
    if (!found || !found->for_probes) {
        if (self->context->tls && !self->link->encrypted)
            return say(self, "400 Bad Request", "This server speaks only TLS: use https:// or wss://.\n", "");
        if (!self->context->options.keys && !is_own_host(self))
            return forbid(self, "That Host is not this server's own name; --allow-host adds one");
        if (!is_welcome_origin(self))
            return forbid(self, "Pages from that origin may not connect; --allow-origin adds one. A proxy "
                                "must pass on the Host, with its port");
    }
    if (!found)
        return say(self, "404 Not Found", "There is no such page.\n", "");
    if (self->request.method == HTTP_METHOD_OTHER)
        return say(self, "405 Method Not Allowed", "Only GET and HEAD are served.\n", "Allow: GET, HEAD\r\n");
    return found->serve(self);
}

routes_outcome routes_serve(directory *worlds, conn *link) {
    exchange self = {.context = worlds->context, .worlds = worlds, .link = link};
    switch (http_parse(conn_input(link), conn_unread(link), &self.request)) {
    case HTTP_INCOMPLETE:
        return ROUTES_INCOMPLETE;
    case HTTP_TOO_LARGE:
        return say(&self, "431 Request Header Fields Too Large", "The request's head is over 16 KiB.\n", "");
    case HTTP_MALFORMED:
        return say(&self, "400 Bad Request", "The request is malformed, or repeats or overfills a header.\n",
                   "");
    default:
        return route(&self);
    }
}
