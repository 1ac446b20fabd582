// Reads `detent VERB OPERAND...`, with options anywhere among the words.

#pragma once

#include "verbs.h"

// Sets `*chosen` as soon as the verb is known, and leaves it NULL if there is none. With --help or
// --version, nothing else is read.
bool command_line_read(const char *const words[], const verb **chosen, arguments *args, fault *why);
