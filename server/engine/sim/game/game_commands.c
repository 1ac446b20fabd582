// The commands that set properties, spawn prefabs and cancel others.

#include "game.h"

// `remove` is the same as empty values, for languages in which a map cannot hold nothing.
static property_edits edits_of(sim *world, const pb_set_properties *request) {
    size_t count = request->n_values + request->n_remove;
    pb_property_value_entry **entries = arena_alloc(world_scratch(world), count * sizeof *entries);
    for (size_t i = 0; i < request->n_values; i++)
        entries[i] = request->values[i];
    for (size_t i = request->n_values; i < count; i++) {
        entries[i] = message_create(&pb_property_value_entry_descriptor, world_scratch(world));
        entries[i]->key = request->remove[i - request->n_values];
    }
    return (property_edits){entries, count};
}

static size_t most_for(const pb_set_properties *request) {
    return request->body ? MAX_BODY_PROPERTIES : MAX_WORLD_PROPERTIES;
}

static sim_properties *list_for(const sim *world, const command *order) {
    return order->body ? &order->body->properties : &bodies_of(world)->properties;
}

static bool validate_properties(sim *world, const command *order, fault *why) {
    const pb_set_properties *request = order->request;
    pb_audience audience = PB_GET(request, audience, PB_AUDIENCE_EVERYONE);
    if (!request->body && (audience == PB_AUDIENCE_TEAM || audience == PB_AUDIENCE_OWNER))
        return fault_invalid(why, "audience",
                             "must be everyone or backend without a body, as the world has no team or owner");
    property_edits *edits = order->draft;
    *edits = edits_of(world, request);
    return properties_check(*edits, most_for(request), "values", why);
}

static bool check_properties(sim *world, const command *order, fault *why) {
    return properties_check_room(&bodies_of(world)->totals.properties, list_for(world, order),
                                 *(const property_edits *)order->draft, most_for(order->request), "values",
                                 why);
}

static void set_properties(sim *world, const command *order) {
    const pb_set_properties *request = order->request;
    properties_edit(&bodies_of(world)->totals.properties, list_for(world, order),
                    *(const property_edits *)order->draft,
                    PB_HAS(request, audience) ? &request->audience : NULL);
}

static bool validate_cancel(sim *world, const command *order, fault *why) {
    (void)world;
    return ((const pb_cancel_scheduled *)order->request)->tag[0] || fault_invalid(why, "tag", "is required");
}

static void cancel(sim *world, const command *order) {
    const pb_cancel_scheduled *request = order->request;
    order->reply->result_case = PB_REPLY_RESULT_CANCELLED;
    order->reply->cancelled = (uint32_t)schedule_cancel(world_schedule(world), request->tag,
                                                        order->origin.owned ? order->origin.client : 0);
}

const command_type game_commands[] = {
    {COMMAND(SET_PROPERTIES), validate_properties, check_properties, set_properties,
     .body_is_optional = true},
    {COMMAND(SPAWN_PREFAB), prefabs_validate_spawn, prefabs_check_spawn, prefabs_spawn},
    {COMMAND(CANCEL_SCHEDULED), validate_cancel, .apply = cancel, {SIM_PLAYERS, 5}},
    {0},
};

bool game_read_scene(sim *world, const pb_scene *scene, fault *why) {
    property_edits edits = PROPERTY_EDITS(scene, properties);
    if (!properties_check(edits, MAX_WORLD_PROPERTIES, "properties", why))
        return false;
    properties_edit(&bodies_of(world)->totals.properties, &bodies_of(world)->properties, edits, NULL);
    return prefabs_read(world, scene, why);
}
