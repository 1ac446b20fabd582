#include "protocol_detect.h"

#include "routes.h"

enum { TLS_HANDSHAKE = 22, TLS_MAJOR_VERSION = 3 };

static bool is_capital(uint8_t byte) {
    return byte >= 'A' && byte <= 'Z';
}

static bool serve_http(session *self) {
    routes_outcome outcome = routes_serve(self->worlds, &self->conn);
    if (outcome == ROUTES_UPGRADED)
        self->state = SESSION_GREETING;
    else if (outcome == ROUTES_ANSWERED)
        session_linger(self, self->context->options.frame_timeout_ms);
    return outcome != ROUTES_INCOMPLETE;
}

bool protocol_detect(session *self) {
    const uint8_t *first = conn_input(&self->conn);
    if (!first || (conn_unread(&self->conn) < 2 && (first[0] == TLS_HANDSHAKE || is_capital(first[0]))))
        return false;
    if (is_capital(first[0]) && is_capital(first[1]))
        return serve_http(self);

    tls_identity *certificate = self->conn.encrypted ? NULL : self->context->tls;
    bool speaks_tls = first[0] == TLS_HANDSHAKE && first[1] == TLS_MAJOR_VERSION;
    if (speaks_tls != (certificate != NULL)) {
        fault why;
        fault_set(&why, certificate ? PB_ERROR_CODE_TLS_REQUIRED : PB_ERROR_CODE_MALFORMED_FRAME, "",
                  certificate ? "this server speaks only TLS" : "this server does not speak TLS");
        session_close(self, &why);
    } else if (certificate) {
        conn_push(&self->conn, tls_accept(certificate));
    } else {
        self->state = SESSION_GREETING;
    }
    return true;
}
