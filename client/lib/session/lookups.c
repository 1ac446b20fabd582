// What the caller can ask about the joined world.

#include "client.h"

const detent_world *detent_world_of(const detent_client *client) {
    return &client->world.view;
}

const detent_body *detent_body_by_id(const detent_client *client, uint32_t id) {
    return id_table_find(&client->world.bodies, id);
}

const detent_body *detent_body_by_name(const detent_client *client, const char *name) {
    return mirror_find_by_name(&client->world, name);
}

const detent_player_limits *detent_player_limits_of(const detent_client *client, uint32_t id) {
    const body_extras *found = id_table_find(&client->world.extras, id);
    return found ? &found->player_limits : NULL;
}

const detent_character *detent_character_of(const detent_client *client, uint32_t id) {
    return mirror_find_character(&client->world, id);
}

// Of any body that may be shown.
static const body_extras *find_extras(const detent_client *client, uint32_t id) {
    const body_extras *found = mirror_find_extras(&client->world, id);
    return found ? found : overlay_find_extras(&client->prediction.picture, id);
}

static bool has_flag(const detent_client *client, uint32_t id, size_t shape, unsigned flag) {
    const body_extras *found = find_extras(client, id);
    return found && shape < found->shape_flags.count && found->shape_flags.items[shape] & flag;
}

bool detent_is_one_way(const detent_client *client, uint32_t id, size_t shape) {
    return has_flag(client, id, shape, SHAPE_ONE_WAY);
}

bool detent_is_opaque(const detent_client *client, uint32_t body, size_t shape) {
    return has_flag(client, body, shape, SHAPE_OPAQUE);
}

uint32_t detent_team_of(const detent_client *client, uint32_t body) {
    const body_extras *found = find_extras(client, body);
    return found ? found->team : 0;
}

const char *detent_prefab_of(const detent_client *client, uint32_t body) {
    const body_extras *found = find_extras(client, body);
    return found && found->prefab ? found->prefab : "";
}

detent_value detent_property_of(const detent_client *client, uint32_t body, const char *name) {
    return property_table_get(&client->world.properties, body, name);
}

detent_properties detent_properties_of(const detent_client *client, uint32_t body) {
    return property_table_list(&client->world.properties, body);
}

detent_property_changes detent_changed_properties(const detent_client *client) {
    const property_table *table = &client->world.properties;
    return (detent_property_changes){table->changes.items, table->changes.count};
}

detent_ids detent_teleported(const detent_client *client) {
    return (detent_ids){client->world.teleported.items, client->world.teleported.count};
}
