#pragma once

#include <stdint.h>

// Starts the definition of a function that JavaScript calls.
#define EXPORT(result, name, ...)                                                                            \
    __attribute__((export_name(#name))) result export_##name(__VA_ARGS__);                                   \
    result export_##name(__VA_ARGS__)
