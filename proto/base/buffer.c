#include "buffer.h"

#include "alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

uint8_t *buffer_reserve(buffer *bytes, size_t size) {
    // The spare byte keeps `data` from being null, even for a size of zero.
    bytes->data = alloc_grow(bytes->data, &bytes->capacity, bytes->size + size + 1, 1);
    return bytes->data + bytes->size;
}

void buffer_append(buffer *bytes, const void *data, size_t size) {
    if (size == 0)
        return;
    memcpy(buffer_reserve(bytes, size), data, size);
    bytes->size += size;
}

void buffer_append_text(buffer *bytes, const char *text) {
    buffer_append(bytes, text, strlen(text));
}

void buffer_print(buffer *bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf((char *)buffer_reserve(bytes, size + 1), size + 1, format, arguments);
    va_end(arguments);
    bytes->size += size;
}

void buffer_consume(buffer *bytes, size_t size) {
    bytes->size -= size;
    if (size > 0 && bytes->size > 0)
        memmove(bytes->data, bytes->data + size, bytes->size);
}

void buffer_compact(buffer *bytes, size_t *start) {
    const size_t kept_capacity = 8 << 10;
    if (*start < bytes->size - *start)
        return;
    // A steady stream of large messages keeps its buffer: it uses much of it each time.
    if (*start == bytes->size && bytes->capacity > kept_capacity && bytes->capacity > 4 * bytes->size)
        buffer_free(bytes);
    else
        buffer_consume(bytes, *start);
    *start = 0;
}

void buffer_free(buffer *bytes) {
    free(bytes->data);
    *bytes = (buffer){0};
}
