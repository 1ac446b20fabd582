#include "base64.h"

#include <string.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(buffer *out, const uint8_t *bytes, size_t size) {
    uint8_t *text = buffer_reserve(out, (size + 2) / 3 * 4);
    for (size_t i = 0; i < size; i += 3, out->size += 4) {
        uint32_t group = 0;
        for (size_t k = 0; k < 3; k++)
            group = group << 8 | (i + k < size ? bytes[i + k] : 0);
        for (size_t k = 0; k < 4; k++)
            *text++ = i + k <= size ? (uint8_t)alphabet[group >> (18 - 6 * k) & 63] : '=';
    }
}

bool base64_decode(const char *text, uint8_t *bytes, size_t *size) {
    uint32_t bits = 0, count = 0;
    for (*size = 0; *text && *text != '='; text++) {
        const char *digit = strchr(alphabet, *text == '-' ? '+' : *text == '_' ? '/' : *text);
        if (!digit)
            return false;
        bits = bits << 6 | (uint32_t)(digit - alphabet);
        count += 6;
        if (count >= 8) {
            count -= 8;
            bytes[(*size)++] = (uint8_t)(bits >> count);
        }
    }
    return count < 6 && text[strspn(text, "=")] == '\0';
}
