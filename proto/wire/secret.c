#include "secret.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SECRET = 4096 }; // bytes

bool secret_read(const char *path, buffer *secret, fault *why) {
    FILE *file = fopen(path, "rb");
    secret->size = file ? fread(buffer_reserve(secret, MAX_SECRET + 1), 1, MAX_SECRET + 1, file) : 0;
    int error = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (error)
        return fault_invalid(why, "", "cannot read %s: %s", path, strerror(error));
    if (secret->size > MAX_SECRET)
        return fault_invalid(why, "", "%s is over %d bytes long, which is no secret's size", path,
                             MAX_SECRET);
    while (secret->size > 0 && isspace(secret->data[secret->size - 1]))
        secret->size--;
    return secret->size > 0 || fault_invalid(why, "", "%s is empty", path);
}
