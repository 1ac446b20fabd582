// The secret that tokens are signed with.

#pragma once

#include "buffer.h"
#include "fault.h"

// Reads a file's text, less any white space at its end, into an empty buffer.
bool secret_read(const char *path, buffer *secret, fault *why);
