// The bytes of an HTTP request.

#include "fuzz.h"
#include "http.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    http_request request;
    if (http_parse(data, size, &request) != HTTP_COMPLETE)
        return 0;
    const char *values[] = {request.path,    request.host,          request.origin,
                            request.upgrade, request.websocket_key, request.websocket_version};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        insist(strnlen(values[i], HTTP_MAX_VALUE) < HTTP_MAX_VALUE);
    insist(strnlen(request.authorization, HTTP_MAX_HEAD) < HTTP_MAX_HEAD);
    insist(request.size <= size && request.size <= HTTP_MAX_HEAD);
    insist(http_parse(data, request.size - 1, &(http_request){0}) == HTTP_INCOMPLETE);

    buffer response = {0};
    insist(http_write_upgrade(&response, &request) == (response.size > 0));
    buffer_free(&response);
    return 0;
}
