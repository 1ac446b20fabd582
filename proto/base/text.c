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

static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

// Unicode's Bidi_Control characters reorder a line, and U+2028 and U+2029 end one.
static bool alters_layout(uint32_t code) {
    return is_control(code) || code == 0x61c || code == 0x200e || code == 0x200f ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

// Returns the length of the longest start of `text` that is UTF-8 and has nothing unwanted, if that is given.
static size_t span(const char *text, bool (*unwanted)(uint32_t code)) {
    size_t end = 0;
    while (text[end]) {
        if (text[end] >= ' ' && text[end] <= '~') { // as nearly all is
            end++;
            continue;
        }
        uint32_t code;
        size_t length = decode(text + end, &code);
        if (length == 0 || (unwanted && unwanted(code)))
            break;
        end += length;
    }
    return end;
}

bool text_is_utf8(const char *text) {
    return text[span(text, NULL)] == '\0';
}

bool text_is_printable(const char *text) {
    return text[span(text, is_control)] == '\0';
}

bool text_is_displayable(const char *text) {
    return text[span(text, alters_layout)] == '\0';
}

void text_make_printable(char *text) {
    for (text += span(text, alters_layout); *text; text += span(text, alters_layout))
        *text = '?';
}
