#include "durable_server.h"

#include "scrape.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

enum { MAX_ARGUMENTS = 32, MAX_PATH = 1024 };

int durable_server_setup(void **state) {
    durable_server *self = *state = alloc(sizeof *self);
    self->base.stopped = true;
    self->root = scratch_create_folder();
    return 0;
}

int durable_server_teardown(void **state) {
    durable_server *self = *state;
    if (!self->base.stopped)
        durable_server_end(self, SIGTERM, 0);
    scratch_remove_folder(&self->root);
    arena_free(&self->memory);
    free(self->log);
    return test_server_teardown(state);
}

wire *durable_server_start(durable_server *self, const char *const arguments[]) {
    const char *all[MAX_ARGUMENTS] = {"--data-dir", durable_server_path(self, ""), "--workers", "2"};
    size_t count = 4;
    if (self->base.secret.path[0]) {
        all[count++] = "--secret-file";
        all[count++] = self->base.secret.path;
    }
    while (arguments && *arguments)
        all[count++] = *arguments++;
    server_process_start(&self->base.server, all);
    self->base.stopped = false;
    return self->base.backend = test_server_connect(&self->base);
}

wire *durable_server_start_within(durable_server *self, int resource, rlim_t most,
                                  const char *const arguments[]) {
    struct rlimit own;
    assert_int_equal(getrlimit(resource, &own), 0);
    assert_int_equal(setrlimit(resource, &(struct rlimit){most, own.rlim_max}), 0);
    wire *backend = durable_server_start(self, arguments);
    assert_int_equal(setrlimit(resource, &own), 0);
    return backend;
}

static void keep_log(durable_server *self, outcome result, int status) {
    outcome_expect(&result, status);
    free(self->log);
    self->log = result.err;
    free(result.out);
}

void durable_server_end(durable_server *self, int signal, int status) {
    self->base.stopped = true;
    child_signal(&self->base.server.process, signal);
    keep_log(self, child_finish(&self->base.server.process), status);
    for (size_t i = 0; i < self->base.wires.count; i++)
        wire_close(self->base.wires.items[i]);
}

wire *durable_server_restart(durable_server *self, int signal, const char *const arguments[]) {
    durable_server_end(self, signal, signal == SIGKILL ? 128 + SIGKILL : 0);
    return durable_server_start(self, arguments);
}

void durable_server_expect_no_start(durable_server *self, const char *const arguments[], int status) {
    keep_log(
        self,
        child_run(ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0", "--data-dir", durable_server_path(self, "")),
                  arguments),
        status);
}

void durable_server_expect_worlds(durable_server *self, const char *worlds) {
    assert_matches(wire_ask(self->base.backend, "'listWorlds': {}")->world_list, "'worlds': [%s]", worlds);
}

double durable_server_metric(durable_server *self, const char *series) {
    double value = scrape_value(scrape_metrics(&self->base), series);
    wire_close(self->base.wires.items[self->base.wires.count - 1]);
    return value;
}

// Nothing tells of a change, so it is read again every so often.
void durable_server_await_metric(durable_server *self, const char *series, double at_least) {
    enum { INTERVAL_MS = 20 };
    for (int waited = 0; durable_server_metric(self, series) < at_least; waited += INTERVAL_MS) {
        require(waited < PATIENCE_MS, "%s never reached %g", series, at_least);
        poll(NULL, 0, INTERVAL_MS);
    }
}

void durable_server_limit_files(const durable_server *self, uint64_t bytes) {
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    require(prlimit(self->base.server.process.pid, RLIMIT_FSIZE, &limit, NULL) == 0, "prlimit: %s",
            strerror(errno));
}

const char *durable_server_path(durable_server *self, const char *path) {
    char *whole = arena_alloc(&self->memory, MAX_PATH);
    snprintf(whole, MAX_PATH, "%s/data%s%s", self->root.path, path[0] ? "/" : "", path);
    return whole;
}

ProtobufCBinaryData durable_server_read(durable_server *self, const char *path) {
    FILE *file = fopen(durable_server_path(self, path), "rb");
    struct stat status;
    require(file && fstat(fileno(file), &status) == 0, "%s: %s", path, strerror(errno));
    ProtobufCBinaryData bytes = {(size_t)status.st_size,
                                 arena_alloc(&self->memory, (size_t)status.st_size + 1)};
    assert_int_equal(fread(bytes.data, 1, bytes.len, file), bytes.len);
    fclose(file);
    return bytes;
}

void durable_server_write(durable_server *self, const char *path, ProtobufCBinaryData bytes) {
    FILE *file = fopen(durable_server_path(self, path), "wb");
    require(file, "%s: %s", path, strerror(errno));
    assert_int_equal(fwrite(bytes.data, 1, bytes.len, file), bytes.len);
    assert_int_equal(fclose(file), 0);
}

path_list durable_server_find(durable_server *self, const char *pattern) {
    size_t prefix = strlen(durable_server_path(self, "")) + 1;
    glob_t found = {0};
    glob(durable_server_path(self, pattern), 0, NULL, &found);
    path_list list = {arena_alloc(&self->memory, (found.gl_pathc + 1) * sizeof *list.items), found.gl_pathc};
    for (size_t i = 0; i < list.count; i++)
        list.items[i] =
            arena_copy(&self->memory, found.gl_pathv[i] + prefix, strlen(found.gl_pathv[i] + prefix) + 1);
    globfree(&found);
    return list;
}

void durable_server_expect_files(durable_server *self, const char *folder, const char *names) {
    struct dirent **entries;
    int count = scandir(durable_server_path(self, folder), &entries, NULL, alphasort);
    require(count >= 0, "%s: %s", folder, strerror(errno));
    buffer found = {0};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            buffer_append(&found, name, strlen(name));
            buffer_append(&found, " ", 1);
        }
        free(entries[i]);
    }
    free(entries);
    buffer_append(&found, "", 1);
    assert_string_equal((char *)found.data, names);
    buffer_free(&found);
}

const char *durable_server_recording(durable_server *self, const char *world) {
    char pattern[MAX_PATH];
    snprintf(pattern, sizeof pattern, "recordings/%s-*.detrec", world);
    path_list found = durable_server_find(self, pattern);
    require(found.count == 1, "%s has %zu recordings", world, found.count);
    return found.items[0];
}

outcome durable_server_replay(durable_server *self, const char *path, const char *const arguments[],
                              int status) {
    outcome result = child_run(ARGS(DETENTD_PATH, "replay", durable_server_path(self, path)), arguments);
    outcome_expect(&result, status);
    return result;
}
