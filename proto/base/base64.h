// Bytes as text, as protobuf's JSON mapping has them.

#pragma once

#include "buffer.h"

#include <stdbool.h>

// Appends the standard form, with padding.
void base64_encode(buffer *out, const uint8_t *bytes, size_t size);

// Also takes the URL-safe alphabet, and no padding. `bytes` needs as much room as the text takes.
bool base64_decode(const char *text, uint8_t *bytes, size_t *size);
