#include "text.h"

#include <stddef.h>
#include <stdint.h>

// Returns the length of the character that `text` starts with, or 0 if it is not well-formed UTF-8.
static size_t decode(const char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code > 0xf4)
        return 0;

    size_t length = *code < 0xe0 ? 2 : *code < 0xf0 ? 3 : 4;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

// Returns the length of the longest start of `text` that is UTF-8 and, if asked, has no controls.
static size_t span(const char *text, bool allow_controls) {
    size_t end = 0;
    while (text[end]) {
        uint32_t code;
        size_t length = decode(text + end, &code);
        bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
        if (length == 0 || (control && !allow_controls))
            break;
        end += length;
    }
    return end;
}

bool text_is_utf8(const char *text) {
    return text[span(text, true)] == '\0';
}

bool text_is_printable(const char *text) {
    return text[span(text, false)] == '\0';
}

void text_make_printable(char *text) {
    for (text += span(text, false); *text; text += span(text, false))
        *text = '?';
}
