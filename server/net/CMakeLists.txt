detent_layer(net
    SOURCES conn.c endpoint.c http.c http_call.c listener.c loop.c outflow.c tls.c websocket.c
    PUBLIC proto PkgConfig::uv
    PRIVATE PkgConfig::openssl ${WSLAY} ${HTTP_PARSER})
