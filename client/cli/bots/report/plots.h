// The page's plots over time, in SVG. They hold no text of the user's.

#pragma once

#include "summary.h"

void plots_write(FILE *out, const summary *figures);
