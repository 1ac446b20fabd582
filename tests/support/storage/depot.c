#include "depot.h"

#include "scrape.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { MAX_ARGUMENTS = 32, MAX_PATH = 1024 };

int depot_setup(void **state) {
    depot *self = *state = alloc(sizeof *self);
    self->stage.stopped = true;
    self->root = scratch_create_folder();
    return 0;
}

int depot_teardown(void **state) {
    depot *self = *state;
    if (!self->stage.stopped)
        depot_end(self, SIGTERM, 0);
    scratch_remove_folder(&self->root);
    arena_free(&self->memory);
    free(self->log);
    return stage_teardown(state);
}

wire *depot_start(depot *self, const char *const arguments[]) {
    const char *all[MAX_ARGUMENTS] = {"--data-dir", depot_path(self, ""), "--workers", "2"};
    size_t count = 4;
    if (self->stage.secret.path[0]) {
        all[count++] = "--secret-file";
        all[count++] = self->stage.secret.path;
    }
    while (arguments && *arguments)
        all[count++] = *arguments++;
    server_fixture_start(&self->stage.server, all);
    self->stage.stopped = false;
    return self->stage.backend = stage_connect(&self->stage);
}

static void keep_log(depot *self, outcome result, int status) {
    outcome_expect(&result, status);
    free(self->log);
    self->log = result.err;
    free(result.out);
}

void depot_end(depot *self, int signal, int status) {
    self->stage.stopped = true;
    child_signal(&self->stage.server.process, signal);
    keep_log(self, child_finish(&self->stage.server.process), status);
    for (size_t i = 0; i < self->stage.wires.count; i++)
        wire_close(self->stage.wires.items[i]);
}

wire *depot_restart(depot *self, int signal, const char *const arguments[]) {
    depot_end(self, signal, signal == SIGKILL ? 128 + SIGKILL : 0);
    return depot_start(self, arguments);
}

void depot_expect_no_start(depot *self, const char *const arguments[], int status) {
    keep_log(self,
             child_run(ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0", "--data-dir", depot_path(self, "")),
                       arguments),
             status);
}

void depot_expect_worlds(depot *self, const char *worlds) {
    assert_matches(wire_ask(self->stage.backend, "'listWorlds': {}")->world_list, "'worlds': [%s]", worlds);
}

double depot_metric(depot *self, const char *series) {
    double value = scrape_value(scrape_metrics(&self->stage), series);
    wire_close(self->stage.wires.items[self->stage.wires.count - 1]);
    return value;
}

// Nothing tells of a change, so it is read again every so often.
void depot_await_metric(depot *self, const char *series, double at_least) {
    enum { INTERVAL_MS = 20 };
    for (int waited = 0; depot_metric(self, series) < at_least; waited += INTERVAL_MS) {
        require(waited < PATIENCE_MS, "%s never reached %g", series, at_least);
        poll(NULL, 0, INTERVAL_MS);
    }
}

void depot_limit_files(const depot *self, uint64_t bytes) {
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    require(prlimit(self->stage.server.process.pid, RLIMIT_FSIZE, &limit, NULL) == 0, "prlimit: %s",
            strerror(errno));
}

const char *depot_path(depot *self, const char *path) {
    char *whole = arena_alloc(&self->memory, MAX_PATH);
    snprintf(whole, MAX_PATH, "%s/data%s%s", self->root.path, path[0] ? "/" : "", path);
    return whole;
}

ProtobufCBinaryData depot_read(depot *self, const char *path) {
    FILE *file = fopen(depot_path(self, path), "rb");
    struct stat status;
    require(file && fstat(fileno(file), &status) == 0, "%s: %s", path, strerror(errno));
    ProtobufCBinaryData bytes = {(size_t)status.st_size,
                                 arena_alloc(&self->memory, (size_t)status.st_size + 1)};
    assert_int_equal(fread(bytes.data, 1, bytes.len, file), bytes.len);
    fclose(file);
    return bytes;
}

void depot_write(depot *self, const char *path, ProtobufCBinaryData bytes) {
    FILE *file = fopen(depot_path(self, path), "wb");
    require(file, "%s: %s", path, strerror(errno));
    assert_int_equal(fwrite(bytes.data, 1, bytes.len, file), bytes.len);
    assert_int_equal(fclose(file), 0);
}

path_list depot_find(depot *self, const char *pattern) {
    size_t prefix = strlen(depot_path(self, "")) + 1;
    glob_t found = {0};
    glob(depot_path(self, pattern), 0, NULL, &found);
    path_list list = {arena_alloc(&self->memory, (found.gl_pathc + 1) * sizeof *list.items), found.gl_pathc};
    for (size_t i = 0; i < list.count; i++)
        list.items[i] =
            arena_copy(&self->memory, found.gl_pathv[i] + prefix, strlen(found.gl_pathv[i] + prefix) + 1);
    globfree(&found);
    return list;
}

void depot_expect_files(depot *self, const char *folder, const char *names) {
    struct dirent **entries;
    int count = scandir(depot_path(self, folder), &entries, NULL, alphasort);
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

const char *depot_recording(depot *self, const char *world) {
    char pattern[MAX_PATH];
    snprintf(pattern, sizeof pattern, "recordings/%s-*.detrec", world);
    path_list found = depot_find(self, pattern);
    require(found.count == 1, "%s has %zu recordings", world, found.count);
    return found.items[0];
}

outcome depot_replay(depot *self, const char *path, const char *const arguments[], int status) {
    outcome result = child_run(ARGS(DETENTD_PATH, "replay", depot_path(self, path)), arguments);
    outcome_expect(&result, status);
    return result;
}
