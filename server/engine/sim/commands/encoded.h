// Finds the fields of an encoded message, without decoding it.

#pragma once

#include "buffer.h"

// A field's offsets: of its tag, its length, its content and what follows.
typedef struct {
    uint64_t number;
    size_t start, length, content, end;
} encoded_field;

// `end` is where its message ends. What is malformed has the number 0, and reaches to there.
encoded_field encoded_field_at(const buffer *bytes, size_t start, size_t end);

// The Body in a body's description.
encoded_field encoded_body_in(const buffer *description);
