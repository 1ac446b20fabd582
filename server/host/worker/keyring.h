// The secrets that a token may be signed with. There are several while one replaces another.
//
// Hellos, HTTP and signals all belong to the lobby, so only its thread uses a keyring, and needs no lock.

#pragma once

#include "alloc.h"
#include "buffer.h"
#include "fault.h"

typedef struct {
    const char *const *paths; // not owned
    buffer *secrets;          // one for each path
    size_t count;
} keyring;

// Returns NULL and the fault unless every file holds a secret.
keyring *keyring_load(const char *const *paths, size_t count, fault *why);
void keyring_free(keyring *self); // which may be NULL

// Reads the files again. If any is bad, nothing changes.
bool keyring_reload(keyring *self, fault *why);

// Logs each secret that is short enough to be guessed.
void keyring_warn(const keyring *self);
