#include "format.h"

#include "build.h"
#include "json_map.h"
#include "message.h"
#include "text.h"

#include <inttypes.h>

json_t *format_properties_json(detent_properties properties) {
    json_t *object = properties.count > 0 ? json_object() : NULL;
    for (size_t i = 0; i < properties.count; i++) {
        pb_property_value value = build_value(properties.items[i].value);
        json_object_set_new(object, properties.items[i].name, json_map_property(&value));
    }
    return object;
}

// The state as the server sent it: the mirror's doubles hold its floats exactly.
static json_t *write_body(const detent_client *client, const detent_body *body) {
    json_map_body state = {.id = body->id,
                           .name = body->name,
                           .x = (float)body->position.x,
                           .y = (float)body->position.y,
                           .angle = (float)body->angle,
                           .velocity_x = (float)body->velocity.x,
                           .velocity_y = (float)body->velocity.y,
                           .angular_velocity = (float)body->angular_velocity,
                           .asleep = body->asleep,
                           .properties = format_properties_json(detent_properties_of(client, body->id))};
    const detent_character *character = detent_character_of(client, body->id);
    state.character =
        character ? PB_NEW(character_state, .grounded = character->grounded, .ground = character->ground)
                  : NULL;
    const detent_vehicle *vehicle = body->vehicle;
    if (!vehicle)
        return json_map_write_body(&state);

    pb_wheel_pose poses[DETENT_WHEEL_COUNT], *wheels[DETENT_WHEEL_COUNT];
    for (size_t i = 0; i < DETENT_WHEEL_COUNT; i++) {
        const detent_wheel_pose *wheel = &vehicle->wheels[i];
        poses[i] = *PB_NEW(wheel_pose, .x = (float)wheel->position.x, .y = (float)wheel->position.y,
                           .jounce = (float)wheel->jounce, .steer = (float)wheel->steer,
                           .roll = (float)wheel->roll, .grounded = wheel->grounded);
        wheels[i] = &poses[i];
    }
    state.vehicle =
        PB_NEW(vehicle_state, .body = body->id, .gear = vehicle->gear, .target_gear = vehicle->target_gear,
               .automatic = vehicle->automatic, .engine_speed = (float)vehicle->engine_speed,
               .n_wheels = DETENT_WHEEL_COUNT, .wheels = wheels);
    return json_map_write_body(&state);
}

json_t *format_state_json(const detent_client *client, const detent_body *bodies, size_t count,
                          json_t *events) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, write_body(client, &bodies[i]));
    return json_map_write_state(detent_world_of(client)->tick, list, events,
                                format_properties_json(detent_properties_of(client, 0)));
}

table format_state_table(const detent_body *bodies, size_t count, bool with_sleepers, size_t most) {
    table grid = table_start("ID,NAME,X,Y,DEG,VX,VY,DEG/S,STATE");
    for (size_t i = 0; i < count && most > 0; i++) {
        const detent_body *body = &bodies[i];
        if (body->asleep && !with_sleepers)
            continue;
        table_add(&grid, "%u %s %.3f %.3f %.1f %.3f %.3f %.1f %s", body->id, body->name, body->position.x,
                  body->position.y, body->angle * TO_DEGREES, body->velocity.x, body->velocity.y,
                  body->angular_velocity * TO_DEGREES,
                  body->type == DETENT_BODY_STATIC ? "static"
                  : body->asleep                   ? "asleep"
                                                   : "awake");
        most--;
    }
    return grid;
}

double format_percentile_ms(const histogram *microseconds, double share) {
    return (double)histogram_percentile(microseconds, share) / 1e3;
}

const char *format_recording(const pb_world_info *world) {
    return world->replay ? "replay" : world->recording ? "yes" : "no";
}

text_line format_line(const char *format, ...) {
    text_line line;
    va_list values;
    va_start(values, format);
    vsnprintf(line.text, sizeof line.text, format, values);
    va_end(values);
    text_make_printable(line.text);
    return line;
}

text_line format_value(detent_value value) {
    if (value.kind == DETENT_VALUE_NUMBER)
        return format_line("%.15g", value.number);
    return value.text ? format_line("\"%s\"", value.text) : format_line(value.boolean ? "true" : "false");
}

text_line format_properties(detent_properties properties) {
    text_line line = {0};
    for (size_t i = 0; i < properties.count; i++)
        line = format_line("%s%s%s=%s", line.text, i > 0 ? " " : "", properties.items[i].name,
                           format_value(properties.items[i].value).text);
    return line;
}

text_line format_body(const detent_client *client, uint32_t body) {
    const detent_body *found = detent_body_by_id(client, body);
    return found && found->name[0] ? format_line("%s", found->name) : format_line("body %u", body);
}

static text_line name_gear(int32_t gear) {
    return gear > 0 ? format_line("%d", gear) : format_line(gear == DETENT_GEAR_NEUTRAL ? "N" : "R");
}

text_line format_gear(const detent_vehicle *vehicle) {
    if (vehicle->gear == vehicle->target_gear)
        return name_gear(vehicle->gear);
    return format_line("%s>%s", name_gear(vehicle->gear).text, name_gear(vehicle->target_gear).text);
}

text_line format_heading(const detent_client *client) {
    const detent_world *world = detent_world_of(client);
    text_line restore = world->restores > 0 ? format_line(", restored at tick %" PRIu64, world->restored_tick)
                                            : (text_line){0};
    return format_line("%s: tick %" PRIu64 "%s, %zu of %zu bodies awake, on %s%s", world->name, world->tick,
                       world->paused ? " (paused)" : "", world->awake_count, world->body_count,
                       detent_session_of(client)->address, restore.text);
}
