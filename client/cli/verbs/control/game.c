// The verbs that change a game's state: properties, prefabs, and the commands that wait under a tag.

#include "verb.h"

#include <string.h>

// A word that reads as a number, a boolean or a quoted string in JSON is that. Any other is text.
static detent_value read_value(const char *word, arena *memory) {
    json_t *json = json_loads(word, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    detent_value value = {DETENT_VALUE_TEXT, .text = word};
    if (json_is_number(json))
        value = (detent_value){DETENT_VALUE_NUMBER, .number = json_number_value(json)};
    else if (json_is_boolean(json))
        value = (detent_value){DETENT_VALUE_BOOLEAN, .boolean = json_is_true(json)};
    else if (json_is_string(json))
        value.text = arena_copy(memory, json_string_value(json), json_string_length(json) + 1);
    json_decref(json);
    return value;
}

static detent_properties read_assignments(name_set words, arena *memory) {
    detent_property *items = arena_alloc(memory, words.count * sizeof *items);
    for (size_t i = 0; i < words.count; i++) {
        char *value = arena_copy(memory, words.items[i], strlen(words.items[i]) + 1);
        items[i].name = strsep(&value, "=");
        items[i].value = read_value(value, memory);
    }
    return (detent_properties){items, words.count};
}

static detent_request send_set(detent_client *client, const arguments *args) {
    arena memory = {0};
    detent_property_update update = {sizeof update, args->holder,
                                     read_assignments(args->assignments, &memory), IF_GIVEN(args, readers)};
    detent_request request = detent_set_properties(client, &update, &args->route);
    arena_free(&memory);
    return request;
}

VERB(set, "set", "Set properties of a world or a body", .send = send_set,
     .uses = {WORLD, NEEDS(assignments), TAKES(holder), TAKES(readers), AT_TICK},
     .details = "For text that looks like a number or a boolean, add double quotes: 'code=\"12\"'.",
     .examples = "set arena round=2 open=true\nset arena --body player1 ammo=12 hat=cone --audience owner");

static detent_request send_unset(detent_client *client, const arguments *args) {
    size_t count = args->property_names.count;
    detent_property *items = alloc(count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i].name = args->property_names.items[i];
    detent_property_update update = {sizeof update, args->holder, .values = {items, count}};
    detent_request request = detent_set_properties(client, &update, &args->route);
    free(items);
    return request;
}

VERB(unset, "unset", "Remove properties of a world or a body", .send = send_unset,
     .uses = {WORLD, NEEDS(property_names), TAKES(holder), AT_TICK},
     .examples = "unset arena round\nunset arena --body player1 ammo hat");

static detent_request send_spawn_prefab(detent_client *client, const arguments *args) {
    arena memory = {0};
    detent_instance instance = {.size = sizeof instance,
                                .prefab = args->prefab,
                                .name = args->body_name,
                                .relative_to = args->frame,
                                .position = IF_GIVEN(args, position),
                                .velocity = IF_GIVEN(args, velocity),
                                .angle = IF_GIVEN(args, angle),
                                .angular_velocity = IF_GIVEN(args, angular_velocity),
                                .team = IF_GIVEN(args, team),
                                .properties = read_assignments(args->extra_properties, &memory)};
    detent_request request = detent_spawn_prefab(client, &instance, &args->route);
    arena_free(&memory);
    return request;
}

VERB(spawn_prefab, "spawn-prefab", "Add a body from one of the scene's prefabs", .send = send_spawn_prefab,
     .uses = {WORLD, NEEDS(prefab), TAKES(position), TAKES(body_name), TAKES(frame), TAKES(angle),
              TAKES(velocity), TAKES(angular_velocity), TAKES(team), TAKES(extra_properties), AT_TICK},
     .details = "What is left out is as the prefab has it.",
     .examples = "spawn-prefab shooter bullet 0 0 --velocity 30 0");

static exit_status run_cancel(context *ctx) {
    if (!context_await(ctx, detent_cancel_scheduled(ctx->client, ctx->args.cancelled_tag, &ctx->args.route)))
        return EXIT_FAILED;
    return context_print(ctx, context_received_json(ctx), "%u cancelled",
                         detent_message_cancelled(ctx->client));
}

VERB(cancel, "cancel", "Drop the commands that are scheduled under a tag", .run = run_cancel,
     .uses = {WORLD, NEEDS(cancelled_tag)}, .details = "Commands get their tag from --tag, with --at-tick.",
     .examples = "cancel arena next-round");
