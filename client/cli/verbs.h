// Every verb, in the order of the help.

#pragma once

#include "verb.h"

extern const verb *const verbs[];
extern const size_t verb_count;
