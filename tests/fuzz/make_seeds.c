// Usage: make_seeds SCRIPT...
//
// Makes the seeds that are binary out of files that people can read: these scripts and the compact format's
// vectors. They go in a folder for each target, under the working directory, beside a dictionary for scenes.

#include "checkpoint.h"
#include "document.h"
#include "frame.h"
#include "json_map.h"
#include "memory_recorder.h"
#include "message.h"
#include "mirrored_world.h"
#include "predicted_world.h"
#include "rules.h"
#include "sim_players.h"
#include "spelling.h"

#include <libgen.h>

static void plant(const char *target, const char *name, const buffer *bytes) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", target, name);
    FILE *out = fopen(path, "wb");
    require(out && fwrite(bytes->data, bytes->size, 1, out) == 1 && fclose(out) == 0, "cannot write %s",
            path);
}

// The vectors are all compact, so these are plain.
static void write_snapshot_seeds(const char *name, const pb_scene *scene) {
    fault why;
    sim *world = sim_create(scene, &sim_default_limits, &why);
    require(world, "%s: %s", name, fault_describe(&why).text);
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, world);
    mirrored_world_enter(&mirrored, (encoding){.prefabs = true}, PB_ROLE_BACKEND, 0);
    buffer snapshots = {0};
    for (int i = 0; i < 2; i++) {
        mirrored_world_publish(&mirrored, false);
        frame_append_varint(&snapshots, mirrored.last.size);
        buffer_append(&snapshots, mirrored.last.data, mirrored.last.size);
        sim_step(world);
        if (scene->n_prefabs > 0) {
            test_world_do(world, "{'spawnPrefab': {'prefab': '%s', 'team': 3}}", scene->prefabs[0]->key);
            test_world_do(world, "{'teleport': {'body': 1, 'angle': 1}}");
            test_world_do(world, "{'setProperties': {'values': {'round': null, 'map': 'yard'}}}");
        }
    }
    plant("snapshots", name, &snapshots);
    buffer_free(&snapshots);
    mirrored_world_close(&mirrored);
}

// For a player that owns the last named body that can move.
static void write_prediction_seeds(const char *name, const pb_scene *scene) {
    sim *world = sim_create(scene, &sim_default_limits, &(fault){0});
    const char *own = NULL;
    for (size_t i = 0; i < sim_body_count(world); i++) {
        const sim_entity *body = sim_body_at(world, i);
        own = body->name[0] && !sim_body_is_static(body) ? body->name : own;
    }
    if (!own) {
        sim_destroy(world);
        return;
    }
    predicted_world *game = predicted_world_open(world, own, 0.05);
    plant("predictions", name, &game->heard);
    predicted_world_close(game);
}

// Plays a script's commands and steps, for a checkpoint of how it ends and a recording of all of it.
static void play(memory_recorder *recorder, const pb_client_message *request) {
    if (request->request_case == PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD)
        memory_recorder_begin(
            recorder, rules_create_world(request->create_world->scene, &sim_default_limits, &(fault){0}));
    else if (recorder->world && sim_is_command(request))
        sim_submit(recorder->world, request, 1, 0, &(pb_reply)PB_REPLY_INIT, &(fault){0});
    else if (recorder->world && request->request_case == PB_CLIENT_MESSAGE_REQUEST_STEP &&
             rules_run(recorder->world, NULL))
        sim_step(recorder->world);
}

static void write_file_seeds(const char *name, memory_recorder *recorder, arena *memory) {
    // So that both kinds of file have players in them.
    pb_ref *first = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = 1);
    const sim_player *player = sim_join(recorder->world, 1, PB_ROLE_PLAYER, "ada", 2);
    sim_give_body(recorder->world, PB_NEW(give_body, .body = first, .player = player->id), &(fault){0});
    sim_drop(recorder->world, player);
    pb_checkpoint *saved = sim_save(recorder->world, memory);
    saved->rules = rules_save(recorder->world, NULL, memory);
    buffer checkpoint = {0}, recording = memory_recorder_end(recorder);
    checkpoint_encode(&checkpoint, "seed", saved);
    plant("checkpoints", name, &checkpoint);
    plant("recordings", name, &recording);
    buffer_free(&checkpoint);
    buffer_free(&recording);
    sim_destroy(recorder->world);
}

static void write_script_seeds(char *path) {
    document file;
    arena memory = {0};
    buffer frames = {0};
    memory_recorder recorder = {0};
    fault why;
    require(document_open(&file, path, &why), "%s: %s", path, why.message);
    while (!document_at_end(&file)) {
        const pb_client_message *request =
            document_read_next(&file, &pb_client_message_descriptor, &memory, &why);
        require(request, "%s", document_describe(&file, file.start, &why).text);
        frame_append(&frames, &request->base);
        play(&recorder, request);
        if (request->request_case == PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD) {
            write_snapshot_seeds(basename(path), request->create_world->scene);
            write_prediction_seeds(basename(path), request->create_world->scene);
        }
    }
    if (recorder.world)
        write_file_seeds(basename(path), &recorder, &memory);
    plant("commands", basename(path), &frames);
    plant("frames", basename(path), &frames);
    buffer_free(&frames);
    arena_free(&memory);
    document_close(&file);
}

static void write_vector_seeds(const json_t *stream) {
    buffer snapshots = {0}, messages = {0};
    size_t index;
    const json_t *step;
    json_array_foreach (json_object_get(stream, "snapshots"), index, step) {
        buffer bytes = {0}, message = {0};
        for (const char *hex = json_string_value(json_object_get(step, "hex")); *hex; hex += 2)
            buffer_append(&bytes, &(uint8_t){(uint8_t)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16)}, 1);
        frame_append_varint(&snapshots, bytes.size);
        buffer_append(&snapshots, bytes.data, bytes.size);
        frame_append_field(&message, PB_SERVER_MESSAGE_KIND_SNAPSHOT, bytes.data, bytes.size);
        frame_append_varint(&messages, message.size);
        buffer_append(&messages, message.data, message.size);
        buffer_free(&bytes);
        buffer_free(&message);
    }
    const char *name = json_string_value(json_object_get(stream, "name"));
    plant("snapshots", name, &snapshots);
    plant("frames", name, &messages);
    buffer_free(&snapshots);
    buffer_free(&messages);
}

// That target's input is a run of choices, so any bytes will do.
static void write_rules_seeds(void) {
    enum { SEEDS = 32, SIZE = 300 };
    uint64_t random = 1;
    for (int i = 0; i < SEEDS; i++) {
        buffer bytes = {0};
        while (bytes.size < SIZE)
            buffer_append(&bytes, &(uint8_t){(uint8_t)prng_below(&random, 256)}, 1);
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        plant("rules", name, &bytes);
        buffer_free(&bytes);
    }
}

static void list_words(FILE *out, const ProtobufCMessageDescriptor *type) {
    for (const ProtobufCFieldDescriptor *field = type->fields; field < type->fields + type->n_fields;
         field++) {
        const char *value = field->label == PROTOBUF_C_LABEL_REPEATED ? "[]"
                            : field->type == PROTOBUF_C_TYPE_MESSAGE  ? "{}"
                            : field->type == PROTOBUF_C_TYPE_BOOL     ? "true"
                                                                      : "1";
        fprintf(out, "\"\\\"%s\\\":%s,\"\n", spelling_of_field(field).text, value);
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            list_words(out, field->descriptor);
        const ProtobufCEnumDescriptor *choices = field->descriptor;
        for (unsigned i = 0; field->type == PROTOBUF_C_TYPE_ENUM && i < choices->n_values; i++)
            fprintf(out, "\"%s\"\n", spelling_of_value(choices, &choices->values[i]).text);
    }
}

static void write_dictionary(void) {
    FILE *out = fopen("scenes.dict", "w");
    require(out, "cannot write the dictionary");
    fputs("\"e4\"\n\"e-9\"\n\"e38\"\n\"null\"\n\"\\\"NaN\\\"\"\n\"\\\\u0000\"\n\"\\xef\\xbb\\xbf\"\n", out);
    list_words(out, &pb_scene_descriptor);
    require(fclose(out) == 0, "cannot write the dictionary");
}

static void write_seeds_of_vectors(const char *path) {
    json_t *vectors = json_load_file(path, 0, NULL), *stream;
    require(vectors, "cannot read %s", path);
    size_t index;
    json_array_foreach (vectors, index, stream)
        write_vector_seeds(stream);
    json_decref(vectors);
}

int main(int argc, char **argv) {
    setenv("CMOCKA_TEST_ABORT", "1", true); // Outside a test, cmocka would fail without a word.
    for (int i = 1; i < argc; i++)
        write_script_seeds(argv[i]);

    write_seeds_of_vectors(SOURCE_DIR "/proto/vectors/compact.json");
    write_seeds_of_vectors(SOURCE_DIR "/proto/vectors/compact-2.json");
    write_rules_seeds();
    write_dictionary();
    return 0;
}
