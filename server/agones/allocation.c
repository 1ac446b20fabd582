#include "allocation.h"

#include "log.h"
#include "scenes.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define PREFIX "detent/"
#define SCENE PREFIX "scene"
#define WORLD PREFIX "world"
#define EMPTY_TIMEOUT PREFIX "empty-timeout"

enum { USUAL_EMPTY_TIMEOUT_MS = 60000 };

static bool read_timeout(const char *text, uint64_t *milliseconds, fault *why) {
    char *end;
    double seconds = strtod(text, &end);
    if (*end)
        return fault_invalid(why, EMPTY_TIMEOUT, "must be a number of seconds, got \"%.64s\"", text);
    return room_read_empty_timeout(seconds, EMPTY_TIMEOUT, milliseconds, why);
}

static bool read_annotation(const char *key, const json_t *value, allocation *match, fault *why) {
    const char *text = json_string_value(value);
    if (!text || strlen(text) != json_string_length(value))
        return fault_invalid(why, key, "must be text");
    if (!text[0]) // An allocation can blank an annotation, but not remove it.
        return true;
    if (strcmp(key, SCENE) == 0)
        match->scene = text;
    else if (strcmp(key, WORLD) == 0)
        match->world = text;
    else if (strcmp(key, EMPTY_TIMEOUT) == 0)
        return read_timeout(text, &match->empty_timeout_ms, why);
    else
        return fault_invalid(why, key, "is not known; there are: " SCENE ", " WORLD ", " EMPTY_TIMEOUT);
    return true;
}

bool allocation_read(json_t *annotations, allocation *match, fault *why) {
    *match = (allocation){.empty_timeout_ms = USUAL_EMPTY_TIMEOUT_MS};
    const char *key;
    json_t *value;
    json_object_foreach (annotations, key, value) {
        if (strncmp(key, PREFIX, strlen(PREFIX)) == 0 && !read_annotation(key, value, match, why))
            return false;
    }
    if (match->world && !match->scene)
        return fault_invalid(why, WORLD, "needs " SCENE);
    return !match->world || sim_check_name(match->world, WORLD, why);
}

// Only a regular file that is named like a scene: a pipe would block the loop, and a complaint about the
// secret's file would quote it.
static bool build(const char *scene, const sim_limits *limits, sim **world, fault *why) {
    const char *extension = strrchr(scene, '.');
    struct stat status;
    document_report report;
    if (!extension && !strchr(scene, '/'))
        return (*world = scenes_build(scene, limits, why)) || fault_within(why, SCENE);
    if (!extension || strcmp(extension, ".json") != 0)
        return fault_invalid(why, SCENE, "must be a built-in scene or a .json file, got \"%.200s\"", scene);
    if (stat(scene, &status) != 0)
        return fault_invalid(why, SCENE, "%.200s: %s", scene, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fault_invalid(why, SCENE, "%.200s: not a regular file", scene);
    return (*world = scenes_load(scene, limits, &report)) || fault_invalid(why, SCENE, "%s", report.text);
}

static bool start_as(const char *name, const allocation *match, server *host, fault *why) {
    if (directory_find(&host->worlds, name, NULL, NULL, why)) {
        log_info("the allocation's world \"%s\" is running already", name);
        return true;
    }
    room_plan plan = {
        .name = name, .empty_timeout_ms = match->empty_timeout_ms, .warns = strchr(match->scene, '.')};
    arena memory = {0};
    // Its players are on their way, so no load is too high.
    bool started = build(match->scene, &host->context.options.world_limits, &plan.world, why) &&
                   directory_add(&host->worlds, plan, INFINITY, &memory, why);
    arena_free(&memory);
    if (started)
        log_info("world \"%s\" created for the allocation, from %s", name, match->scene);
    return started;
}

bool allocation_start(const allocation *match, server *host, fault *why) {
    char *stem = scenes_stem(match->scene);
    bool started = start_as(match->world ? match->world : stem, match, host, why);
    free(stem);
    return started;
}
