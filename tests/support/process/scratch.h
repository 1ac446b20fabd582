// A temporary file with a name of the test's choosing, in a folder of its own.

#pragma once

#include <stddef.h>

typedef struct {
    char path[256];
} scratch;

scratch scratch_create(const char *name, const char *text);
scratch scratch_create_bytes(const char *name, const void *bytes, size_t size);
void scratch_write(const char *path, const char *text); // in place of what was there
void scratch_remove(const scratch *file);

// An empty folder. Removing it removes all that is in it.
scratch scratch_create_folder(void);
void scratch_remove_folder(const scratch *made);
