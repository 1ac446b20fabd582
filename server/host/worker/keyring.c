#include "keyring.h"

#include "log.h"
#include "secret.h"

enum { SOUND_SECRET_SIZE = 32 };

keyring *keyring_load(const char *const *paths, size_t count, fault *why) {
    keyring *self = alloc(sizeof *self);
    *self = (keyring){.paths = paths, .secrets = alloc(count * sizeof *self->secrets), .count = count};
    for (size_t i = 0; i < count; i++) {
        if (!secret_read(paths[i], &self->secrets[i], why)) {
            keyring_free(self);
            return NULL;
        }
    }
    return self;
}

void keyring_free(keyring *self) {
    if (!self)
        return;
    for (size_t i = 0; i < self->count; i++)
        buffer_free(&self->secrets[i]);
    free(self->secrets);
    free(self);
}

bool keyring_reload(keyring *self, fault *why) {
    keyring *other = keyring_load(self->paths, self->count, why);
    if (!other)
        return false;
    buffer *old = self->secrets;
    self->secrets = other->secrets;
    other->secrets = old;
    keyring_free(other);
    return true;
}

void keyring_warn(const keyring *self) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->secrets[i].size < SOUND_SECRET_SIZE)
            log_warning("a secret of under %d bytes can be guessed from any token: %s", SOUND_SECRET_SIZE,
                        self->paths[i]);
    }
}
