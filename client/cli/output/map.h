// Draws a whole world in characters: # static, @ a seat, o awake and . asleep.

#pragma once

#include "detent.h"

// Prints at most `rows` lines of at most `columns` characters, each followed by `ending`. Returns how
// many lines it printed.
int map_print(const detent_client *client, int rows, int columns, const char *ending);
