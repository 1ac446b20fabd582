// Keeps users' text from being anything but text.

#pragma once

#include <stdbool.h>

bool text_is_utf8(const char *text);

// Whether the text is UTF-8 with no control characters, as a name must be.
bool text_is_printable(const char *text);

// Whether it also has no marks that reorder or end a line, and so is safe in a log or a terminal.
bool text_is_displayable(const char *text);

// Replaces with '?' each byte that keeps the text from being displayable. All users' text passes through this
// on its way to people.
void text_make_printable(char *text);
