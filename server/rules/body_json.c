#include "body_json.h"

#include "characters.h"
#include "json_map.h"
#include "vehicles.h"

json_t *body_json_write_properties(const sim_properties *properties) {
    json_t *object = properties->list.count ? json_object() : NULL;
    for (size_t i = 0; i < properties->list.count; i++)
        json_object_set_new(object, properties->list.items[i].name,
                            json_map_property(&properties->list.items[i].value));
    return object;
}

json_t *body_json_write(const sim *world, const sim_entity *body, bool with_telemetry) {
    sim_state s = sim_body_state(body);
    sim_vehicle_storage vehicle;
    sim_telemetry_storage telemetry;
    json_map_body row = {
        body->id,     body->name,
        s.x,          s.y,
        s.angle,      s.velocity_x,
        s.velocity_y, s.angular_velocity,
        s.asleep,     .vehicle = sim_body_is_vehicle(body) ? sim_vehicle_state(body, &vehicle) : NULL};
    row.properties = body_json_write_properties(sim_body_properties(body));
    pb_character_state character;
    if (sim_body_is_character(body)) {
        character = sim_character_state(body);
        row.character = &character;
    }
    json_t *json = json_map_write_body(&row);
    if (row.vehicle && with_telemetry)
        json_object_set_new(json, "telemetry",
                            json_map_write(&sim_vehicle_telemetry(world, body, &telemetry)->base));
    return json;
}
