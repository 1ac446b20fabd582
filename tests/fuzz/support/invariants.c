#include "invariants.h"

#include "fuzz.h"
#include "message.h"
#include "vehicles.h"

#include <math.h>

enum { MOST_BODIES = 128 };

const sim_limits invariants_limits = {.bodies = MOST_BODIES,
                                      .joints = 32,
                                      .contacts = 500,
                                      .pairs = 2000,
                                      .spawns_per_tick = 24,
                                      .scheduled = 16,
                                      .query_work = 100};

void invariants_check_message(ProtobufCMessage *message) {
    fault why;
    if (message_sanitize(message, &why))
        return;
    fprintf(stderr, "unsound %s: %s\n", message->descriptor->short_name, fault_describe(&why).text);
    abort();
}

void invariants_check_world(sim *world) {
    for (size_t i = 0; i < sim_body_count(world); i++) {
        sim_state state = sim_body_state(sim_body_at(world, i));
        insist(isfinite(state.x) && isfinite(state.y) && isfinite(state.angle));
        insist(isfinite(state.velocity_x) && isfinite(state.velocity_y) && isfinite(state.angular_velocity));
    }
    for (size_t i = 0; i < sim_vehicle_count(world); i++) {
        const sim_entity *chassis = sim_vehicle_at(world, i);
        sim_vehicle_storage state;
        sim_telemetry_storage telemetry;
        invariants_check_message(&sim_vehicle_state(chassis, &state)->base);
        invariants_check_message(&sim_vehicle_telemetry(world, chassis, &telemetry)->base);
    }
    for (size_t i = 0; i < sim_event_count(world); i++)
        invariants_check_message(&sim_event_at(world, i)->base);
    sim_clear_events(world);
}

typedef struct {
    const sim *world;
    bool found[MOST_BODIES]; // by place in order of id
} roll_call;

static void answer(void *context, uint32_t id, bool inside) {
    roll_call *roll = context;
    insist(inside && sim_body_with_id(roll->world, id));
    size_t place = 0;
    while (sim_body_at(roll->world, place)->id != id)
        place++;
    roll->found[place] = true;
}

void invariants_check_survey(const sim *world) {
    const box2 everywhere = {{-1e9, -1e9}, {1e9, 1e9}};
    roll_call roll = {.world = world};
    sim_search_area(world, everywhere, everywhere, answer, &roll);
    for (size_t i = 0; i < sim_body_count(world); i++)
        insist(roll.found[i]);
}
