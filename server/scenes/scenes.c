#include "scenes.h"

#include "alloc.h"
#include "message.h"
#include "rules.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *name;
    const unsigned char *text;
    size_t size;
} builtin;

static const builtin builtins[] = {
#include "builtin_scenes.inc"
};

static bool is_scene(const char *name) {
    return !strchr(name, '.');
}

scene_names scenes_list(void) {
    scene_names names = {0};
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        size_t length = strlen(names.text);
        if (is_scene(builtins[i].name))
            snprintf(names.text + length, sizeof names.text - length, "%s%s", length ? ", " : "",
                     builtins[i].name);
    }
    return names;
}

static const builtin *find_builtin(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    }
    return NULL;
}

// The document's name is then the table's own.
static bool open_builtin(document *file, const char *name) {
    const builtin *found = is_scene(name) ? find_builtin(name) : NULL;
    if (found)
        document_open_text(file, found->name, (const char *)found->text, found->size);
    return found;
}

static bool read_rules(const document *file, pb_rules *rules, arena *memory, fault *why) {
    const builtin *scene = find_builtin(file->name), *found = find_builtin(rules->file);
    if (!scene || scene->name != file->name || !found)
        return document_read_rules(file, rules, memory, why);
    rules->source = memcpy(arena_alloc(memory, found->size + 1), found->text, found->size);
    rules->source[found->size] = '\0';
    return true;
}

static pb_scene *read_scene(document *file, arena *memory, fault *why) {
    pb_scene *scene = document_read_only(file, &pb_scene_descriptor, memory, why);
    if (scene && scene->rules && !read_rules(file, scene->rules, memory, why)) {
        fault_within(why, "rules");
        return NULL;
    }
    return scene && message_sanitize(&scene->base, why) ? scene : NULL;
}

static sim *build(document *file, const sim_limits *limits, fault *why) {
    arena memory = {0};
    pb_scene *scene = read_scene(file, &memory, why);
    sim *world = scene ? rules_create_world(scene, limits, why) : NULL;
    arena_free(&memory);
    return world;
}

sim *scenes_build(const char *name, const sim_limits *limits, fault *why) {
    document file;
    if (!open_builtin(&file, name)) {
        fault_set(why, PB_ERROR_CODE_UNKNOWN_SCENE, "",
                  "there is no built-in scene named \"%.64s\"; there are: %s", name, scenes_list().text);
        return NULL;
    }
    sim *world = build(&file, limits, why);
    document_close(&file);
    return world;
}

static bool open_scene(document *file, const char *path_or_name, fault *why) {
    struct stat status;
    bool exists = stat(path_or_name, &status) == 0, missing = !exists && errno == ENOENT;
    bool open = ((!exists || S_ISDIR(status.st_mode)) && open_builtin(file, path_or_name)) ||
                document_open(file, path_or_name, why);
    if (!open && missing)
        fault_invalid(why, "", "no such file, and no such built-in scene (there are: %s)",
                      scenes_list().text);
    return open;
}

pb_scene *scenes_read(const char *path_or_name, arena *memory, document_report *report) {
    document file;
    fault why;
    pb_scene *scene = open_scene(&file, path_or_name, &why) ? read_scene(&file, memory, &why) : NULL;
    if (!scene)
        *report = document_describe(&file, file.start, &why);
    document_close(&file);
    return scene;
}

sim *scenes_load(const char *path_or_name, const sim_limits *limits, document_report *report) {
    document file;
    fault why;
    sim *world = open_scene(&file, path_or_name, &why) ? build(&file, limits, &why) : NULL;
    if (!world)
        *report = document_describe(&file, file.start, &why);
    document_close(&file);
    return world;
}

char *scenes_stem(const char *path_or_name) {
    char *name = alloc_string(basename(path_or_name)), *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}
