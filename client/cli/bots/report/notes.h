// What the reader should know before believing the figures, in sentences.

#pragma once

#include "summary.h"

typedef ARRAY(text_line) notes;

// Free `items`.
notes notes_of(const summary *figures);
