// Tells from a connection's first bytes whether it speaks TLS, HTTP or frames.
//
// Any first byte could be a frame's length. But the second is then the tag of a hello's field, which is
// neither a capital letter nor TLS's version.

#include "session_parts.h"

#include "web.h"

enum { TLS_HANDSHAKE = 22, TLS_MAJOR_VERSION = 3 };

static bool is_capital(uint8_t byte) {
    return byte >= 'A' && byte <= 'Z';
}

static bool serve_http(session *self) {
    web_outcome outcome = web_serve(self->home->server, &self->conn);
    if (outcome == WEB_UPGRADED)
        self->state = SESSION_GREETING;
    else if (outcome == WEB_ANSWERED)
        session_wind_up(self, session_options(self)->frame_timeout_ms);
    return outcome != WEB_INCOMPLETE;
}

bool opening_proceed(session *self) {
    const uint8_t *first = conn_input(&self->conn);
    if (!first || (conn_unread(&self->conn) < 2 && (first[0] == TLS_HANDSHAKE || is_capital(first[0]))))
        return false;
    if (is_capital(first[0]) && is_capital(first[1]))
        return serve_http(self);

    tls_identity *certificate = self->conn.tls ? NULL : self->home->server->tls;
    bool speaks_tls = first[0] == TLS_HANDSHAKE && first[1] == TLS_MAJOR_VERSION;
    if (speaks_tls != (certificate != NULL)) {
        fault why;
        fault_set(&why, certificate ? PB_ERROR_CODE_TLS_REQUIRED : PB_ERROR_CODE_MALFORMED_FRAME, "",
                  certificate ? "this server speaks only TLS" : "this server does not speak TLS");
        session_close(self, &why);
    } else if (certificate) {
        conn_start_tls(&self->conn, certificate);
    } else {
        self->state = SESSION_GREETING;
    }
    return true;
}
