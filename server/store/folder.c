#include "folder.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Checkpoints hold players' resume tokens.
enum { FOLDER_MODE = 0700, FILE_MODE = 0600 };

// The reason comes first, as a long path may not fit in the fault.
static bool fail(const folder *self, const char *verb, const char *file, fault *why) {
    char reason[128];
    return fault_set(why, PB_ERROR_CODE_STORAGE_FAILED, "", "%s: cannot %s %s%s%s",
                     strerror_r(errno, reason, sizeof reason), verb, self->path, file[0] ? "/" : "", file);
}

static bool make(const char *path, mode_t mode) {
    return access(path, F_OK) == 0 || mkdir(path, mode) == 0 || errno == EEXIST;
}

// On failure, the path is left as that of the folder that could not be made.
static bool make_all(char *path) {
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!make(path, 0777))
            return false;
        *slash = '/';
    }
    return make(path, FOLDER_MODE);
}

bool folder_open(folder *self, const char *path, fault *why) {
    *self = (folder){-1, alloc_string(path)};
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        self->path[--length] = '\0'; // Or it would be made as a parent is, for all to read.
    if (!make_all(self->path))
        return fail(self, "make", "", why);
    self->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return self->fd >= 0 || fail(self, "open the folder", "", why);
}

bool folder_open_within(folder *self, const folder *parent, const char *name, fault *why) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", parent->path, name);
    return folder_open(self, path, why) && folder_sync(parent, why) &&
           (faccessat(self->fd, ".", W_OK, 0) == 0 || fail(self, "write in", "", why));
}

// The lock is on the folder itself, so there is no file to go stale or to be removed by mistake.
bool folder_lock(const folder *self, fault *why) {
    if (flock(self->fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return fault_set(why, PB_ERROR_CODE_STORAGE_FAILED, "", "another server is using %s", self->path);
    return fail(self, "lock", "", why);
}

void folder_close(folder *self) {
    if (self->path && self->fd >= 0)
        close(self->fd);
    free(self->path);
}

file_name folder_name_for(const char *world, const char *suffix) {
    file_name name = {0};
    size_t length = 0;
    for (const char *at = world; *at && length + sizeof "%XX" <= sizeof name.text; at++) {
        bool plain =
            (isascii(*at) && isalnum(*at)) || *at == '_' || (at > world && (*at == '.' || *at == '-'));
        length +=
            (size_t)snprintf(name.text + length, sizeof "%XX", plain ? "%c" : "%%%02X", (unsigned char)*at);
    }
    snprintf(name.text + length, sizeof name.text - length, "%s", suffix);
    return name;
}

static bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length > tail && strcmp(text + length - tail, suffix) == 0;
}

bool folder_world_of(const char *file, const char *suffix, file_name *world) {
    if (!ends_with(file, suffix))
        return false;
    *world = (file_name){0};
    char *out = world->text;
    for (const char *at = file, *end = file + strlen(file) - strlen(suffix); at < end; at++) {
        if (*at == '%' && end - at > 2) {
            *out++ = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else {
            *out++ = *at;
        }
    }
    return strcmp(folder_name_for(world->text, suffix).text, file) == 0;
}

bool folder_list(const folder *self, const char *suffix, file_list *files, fault *why) {
    struct dirent **entries;
    int count = scandirat(self->fd, ".", &entries, NULL, NULL);
    if (count < 0)
        return fail(self, "list", "", why);
    for (int i = 0; i < count; i++) {
        if (ends_with(entries[i]->d_name, suffix))
            snprintf(ARRAY_PUSH(files)->text, sizeof(file_name), "%s", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool folder_read(const folder *self, const char *file, buffer *out, bool *missing, fault *why) {
    const size_t chunk = 1 << 16;
    int fd = openat(self->fd, file, O_RDONLY | O_CLOEXEC);
    *missing = fd < 0 && errno == ENOENT;
    if (fd < 0)
        return *missing || fail(self, "read", file, why);
    ssize_t got;
    while ((got = read(fd, buffer_reserve(out, chunk), chunk)) > 0)
        out->size += (size_t)got;
    bool ok = got == 0 || fail(self, "read", file, why);
    close(fd);
    return ok;
}

static bool write_all(int fd, const buffer *bytes) {
    for (size_t done = 0; done < bytes->size;) {
        ssize_t written = write(fd, bytes->data + done, bytes->size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool folder_write(const folder *self, const char *file, int flags, const buffer *bytes, bool sync,
                  fault *why) {
    int fd = openat(self->fd, file, O_WRONLY | O_CLOEXEC | flags, FILE_MODE);
    bool ok =
        (fd >= 0 && write_all(fd, bytes) && (!sync || fsync(fd) == 0)) || fail(self, "write", file, why);
    if (fd >= 0 && close(fd) != 0 && ok)
        return fail(self, "write", file, why);
    return ok;
}

bool folder_rename(const folder *self, const char *from, const char *to, fault *why) {
    return renameat(self->fd, from, self->fd, to) == 0 || errno == ENOENT || fail(self, "rename", from, why);
}

bool folder_swap(const folder *self, const char *one, const char *other) {
    return renameat2(self->fd, one, self->fd, other, RENAME_EXCHANGE) == 0;
}

bool folder_remove(const folder *self, const char *file, fault *why) {
    return unlinkat(self->fd, file, 0) == 0 || errno == ENOENT || fail(self, "remove", file, why);
}

bool folder_has(const folder *self, const char *file) {
    return faccessat(self->fd, file, F_OK, 0) == 0;
}

bool folder_sync(const folder *self, fault *why) {
    return fsync(self->fd) == 0 || fail(self, "sync", "", why);
}
