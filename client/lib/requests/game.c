// The requests about properties, prefabs, tags and rules.

#include "build.h"

pb_property_value build_value(detent_value value) {
    switch (value.kind) {
    case DETENT_VALUE_NUMBER:
        return *PB_NEW(property_value, .kind_case = PB_PROPERTY_VALUE_KIND_NUMBER, .number = value.number);
    case DETENT_VALUE_BOOLEAN:
        return *PB_NEW(property_value, .kind_case = PB_PROPERTY_VALUE_KIND_BOOLEAN, .boolean = value.boolean);
    case DETENT_VALUE_TEXT:
        return *PB_NEW(property_value, .kind_case = PB_PROPERTY_VALUE_KIND_TEXT,
                       .text = (char *)(value.text ? value.text : ""));
    default:
        return *PB_NEW(property_value);
    }
}

static pb_property_value_entry **build_properties(detent_properties given, arena *memory) {
    pb_property_value_entry **entries =
        (pb_property_value_entry **)arena_alloc(memory, given.count * sizeof(pb_property_value_entry *));
    for (size_t i = 0; i < given.count; i++) {
        pb_property_value value = build_value(given.items[i].value);
        entries[i] = message_create(&pb_property_value_entry_descriptor, memory);
        entries[i]->key = (char *)given.items[i].name;
        entries[i]->value = arena_copy(memory, &value, sizeof value);
    }
    return entries;
}

detent_request detent_set_properties(detent_client *client, const detent_property_update *update,
                                     const detent_route *route) {
    detent_property_update given = {0};
    if (!build_read_sized(client, &given, sizeof given, update))
        return 0;
    arena memory = {0};
    pb_set_properties *out = PB_NEW(set_properties, .body = REF(given.body), .n_values = given.values.count,
                                    .values = build_properties(given.values, &memory));
    if (given.audience)
        PB_SET(out, audience, (pb_audience)*given.audience);
    return build_ask_and_free(client, route, out, &memory);
}

// Returns the request's number, or the id of the predicted body.
static uint32_t spawn(detent_client *client, const detent_instance *instance, const detent_route *route,
                      bool is_predicted) {
    detent_instance given = {0};
    if (!build_read_sized(client, &given, sizeof given, instance))
        return 0;
    arena memory = {0};
    pb_spawn_prefab *out = PB_NEW(spawn_prefab, .prefab = (char *)given.prefab, .name = (char *)given.name,
                                  .relative_to = REF(given.relative_to), .position = VEC2(given.position),
                                  .velocity = VEC2(given.velocity), .n_properties = given.properties.count,
                                  .properties = build_properties(given.properties, &memory));
    SET_IF_GIVEN(out, angle, given.angle);
    SET_IF_GIVEN(out, angular_velocity, given.angular_velocity);
    SET_IF_GIVEN(out, team, given.team);
    uint32_t result = is_predicted ? raw_predict_spawn(client, out) : raw_ask(client, route, out);
    arena_free(&memory);
    return result;
}

detent_request detent_spawn_prefab(detent_client *client, const detent_instance *instance,
                                   const detent_route *route) {
    return spawn(client, instance, route, false);
}

uint32_t detent_spawn_in_predictor(detent_client *client, const detent_instance *instance) {
    return spawn(client, instance, NULL, true);
}

detent_request detent_cancel_scheduled(detent_client *client, const char *tag, const detent_route *route) {
    return raw_ask(client, route, PB_NEW(cancel_scheduled, .tag = (char *)tag));
}

detent_request detent_get_state(detent_client *client, const char *world,
                                const detent_state_options *options) {
    detent_state_options given = {0};
    if (!build_read_sized(client, &given, sizeof given, options))
        return 0;
    arena memory = {0};
    pb_get_state *out =
        PB_NEW(get_state, .n_bodies = given.body_count, .properties_only = given.properties_only);
    out->bodies = build_refs(given.bodies, &out->n_bodies, &memory);
    return build_ask_and_free(client, IN_WORLD(world), out, &memory);
}

detent_request detent_set_rules(detent_client *client, const char *world, const char *source,
                                const char *file) {
    return raw_ask(client, IN_WORLD(world), PB_NEW(rules, .source = (char *)source, .file = (char *)file));
}

detent_request detent_tell_rules(detent_client *client, const char *world, const void *data, size_t size) {
    return raw_ask(client, IN_WORLD(world), PB_NEW(tell_rules, .data = {size, (uint8_t *)data}));
}
