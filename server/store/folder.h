// A folder that the server keeps files in. Every fault names the file and the system's reason.

#pragma once

#include "alloc.h"
#include "buffer.h"
#include "fault.h"

#include <limits.h>

typedef struct {
    int fd;
    char *path; // for messages
} folder;

typedef struct {
    char text[NAME_MAX + 1];
} file_name;

// Makes the folder, and any above it, if need be. Close it whatever the result.
bool folder_open(folder *self, const char *path, fault *why);
bool folder_open_within(folder *self, const folder *parent, const char *name, fault *why);
bool folder_lock(const folder *self, fault *why); // until it is closed
void folder_close(folder *self);

// A world's name as a file's: all but letters, digits, "-", "_" and an inner "." become %XX.
file_name folder_name_for(const char *world, const char *suffix);

// The reverse. Returns false unless folder_name_for would give that file's name.
bool folder_world_of(const char *file, const char *suffix, file_name *world);

typedef ARRAY(file_name) file_list;

// Adds the files whose names end so, in no order.
bool folder_list(const folder *self, const char *suffix, file_list *files, fault *why);

// A file that does not exist sets `*missing`, and is no fault.
bool folder_read(const folder *self, const char *file, buffer *out, bool *missing, fault *why);

// `flags` are for open(), beyond O_WRONLY. With `sync` the bytes are on the disk when it returns.
bool folder_write(const folder *self, const char *file, int flags, const buffer *bytes, bool sync,
                  fault *why);

// These succeed if there is no such file.
bool folder_rename(const folder *self, const char *from, const char *to, fault *why);
bool folder_remove(const folder *self, const char *file, fault *why);

// Exchanges two files' names in one step. Fails if either is missing, and on some file systems, such as NFS.
bool folder_swap(const folder *self, const char *one, const char *other);

bool folder_has(const folder *self, const char *file);

// Puts new names, and removals, on the disk.
bool folder_sync(const folder *self, fault *why);
