// Keeps users' text from being anything but text.

#pragma once

#include <stdbool.h>

bool text_is_utf8(const char *text);

// Whether the text is UTF-8 with no control characters, and so is safe in a log or a terminal.
bool text_is_printable(const char *text);

// Replaces with '?' each byte that keeps the text from being printable.
void text_make_printable(char *text);
