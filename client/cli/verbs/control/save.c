// Writes a world's checkpoint to a file, which is replaced whole or not at all.

#include "verb.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool blame_errno(fault *why) {
    return fault_invalid(why, "", "%s", strerror(errno));
}

static bool write_all(int fd, detent_bytes bytes, fault *why) {
    if (isatty(fd))
        return fault_invalid(why, "", "it is a terminal, and a checkpoint is not text");
    for (size_t done = 0; done < bytes.size;) {
        ssize_t size = write(fd, (const char *)bytes.data + done, bytes.size - done);
        if (size < 0)
            return blame_errno(why);
        done += (size_t)size;
    }
    return true;
}

static bool write_in_place(const char *path, detent_bytes bytes, fault *why) {
    int fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return blame_errno(why);
    bool written = write_all(fd, bytes, why);
    close(fd);
    return written;
}

// The file is in place whether or not this works, and some file systems cannot do it.
static void sync_folder(const char *folder) {
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

static bool replace(const char *path, detent_bytes bytes, fault *why) {
    char temporary[PATH_MAX + sizeof ".XXXXXX"];
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    int fd = mkstemp(temporary); // with mode 0600
    if (fd < 0)
        return blame_errno(why);
    bool replaced =
        write_all(fd, bytes, why) && ((fsync(fd) == 0 && rename(temporary, path) == 0) || blame_errno(why));
    close(fd);
    if (replaced)
        sync_folder(dirname(temporary));
    else
        unlink(temporary);
    return replaced;
}

// A device, a pipe or a symbolic link must not be replaced by a file.
static bool write_file(const char *path, detent_bytes bytes, fault *why) {
    struct stat found;
    if (stat(path, &found) == 0 && !S_ISREG(found.st_mode))
        return write_in_place(path, bytes, why);
    char target[PATH_MAX];
    return replace(realpath(path, target) ? target : path, bytes, why);
}

static bool goes_to_output(const arguments *args) {
    return strcmp(args->destination, "-") == 0;
}

static bool check_save(const arguments *args, fault *why) {
    return !goes_to_output(args) || !isatty(STDOUT_FILENO) ||
           fault_invalid(why, "", "standard output is a terminal; name a file, or pipe the checkpoint on");
}

static exit_status run_save(context *ctx) {
    const arguments *args = &ctx->args;
    const detent_message *reply = context_await(ctx, detent_save_world(ctx->client, args->world));
    if (!reply)
        return EXIT_FAILED;
    detent_bytes bytes = reply->checkpoint;
    if (bytes.size == 0)
        return complain("the server's reply has no checkpoint");

    signal(SIGXFSZ, SIG_IGN); // It would leave the temporary file behind.
    fault why;
    if (goes_to_output(args))
        return write_all(STDOUT_FILENO, bytes, &why) ? EXIT_OK
                                                     : complain("cannot write the output: %s", why.message);
    if (!write_file(args->destination, bytes, &why))
        return complain("cannot write %s: %s", args->destination, why.message);
    return context_print(
        ctx, json_pack("{sI sI}", "tick", (json_int_t)reply->tick, "bytes", (json_int_t)bytes.size),
        "saved %s at tick %" PRIu64 ": %zu bytes", args->world, reply->tick, bytes.size);
}

VERB(save, "save", "Write a world's checkpoint to a file", .run = run_save, .own_json = true,
     .uses = {WORLD, NEEDS(destination)},
     .details = "The world runs on. The file holds its players' resume tokens, so only you can read it.",
     .examples = "save arena arena.detsave", .check = check_save);
