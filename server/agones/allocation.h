// The match that an allocation asks for in its annotations.

#pragma once

#include "server.h"

#include <jansson.h>

// The text belongs to the annotations.
typedef struct {
    const char *scene; // or null, if a backend is to create the worlds
    const char *world; // or null, to name it after the scene
    uint64_t empty_timeout_ms;
} allocation;

// `annotations` may be null. In these two, a fault's path is the annotation that is to blame.
bool allocation_read(json_t *annotations, allocation *match, fault *why);

// Starts the scene's world, unless the server has one of that name already.
bool allocation_start(const allocation *match, server *host, fault *why);
