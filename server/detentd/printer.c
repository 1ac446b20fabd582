#include "printer.h"

#include "json_map.h"
#include "options.h"
#include "vehicles.h"

#include <errno.h>
#include <string.h>

bool printer_read_option(printer *self, int option) {
    self->hash |= option == 'h';
    self->telemetry |= option == 'T';
    return option == 'h' || option == 'T' ||
           (option == 'e' && options_whole_number("--every", optarg, 1, MAX_TICKS, &self->every));
}

static json_t *write_body(const sim *world, const sim_entity *body, bool with_telemetry) {
    sim_state s = sim_body_state(body);
    sim_vehicle_storage vehicle;
    sim_telemetry_storage telemetry;
    json_map_body row = {body->id,     body->name,
                         s.x,          s.y,
                         s.angle,      s.velocity_x,
                         s.velocity_y, s.angular_velocity,
                         s.asleep,     sim_body_is_vehicle(body) ? sim_vehicle_state(body, &vehicle) : NULL};
    json_t *json = json_map_write_body(&row);
    if (row.vehicle && with_telemetry)
        json_object_set_new(json, "telemetry",
                            json_map_write(&sim_vehicle_telemetry(world, body, &telemetry)->base));
    return json;
}

static bool complain(void) {
    fprintf(stderr, "detentd: cannot write the output: %s\n", strerror(errno));
    return false;
}

bool printer_print(const printer *self, sim *world) {
    if (sim_tick(world) % self->every != 0)
        return true;
    json_t *bodies = json_array(), *events = json_array();
    for (size_t i = 0; i < sim_body_count(world); i++)
        json_array_append_new(bodies, write_body(world, sim_body_at(world, i), self->telemetry));
    for (size_t i = 0; i < sim_event_count(world); i++)
        json_array_append_new(events, json_map_write(&sim_event_at(world, i)->base));
    sim_clear_events(world);

    json_t *line = json_map_write_state(sim_tick(world), bodies, events);
    if (self->hash)
        json_object_set_new(line, "hash", json_string(sim_state_hash(world).text));
    return json_map_print(stdout, line) || complain();
}

bool printer_flush(void) {
    return fflush(stdout) == 0 || complain();
}
