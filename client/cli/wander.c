#include "wander.h"

#include <math.h>

enum {
    SPEED = 6,                        // m/s
    MAX_ACCELERATION = 30,            // m/s²
    MAX_ANGULAR_SPEED = 10,           // rad/s
    MAX_ANGULAR_ACCELERATION = 60,    // rad/s²
    PATIENCE = 2 * WANDER_INPUT_RATE, // inputs
};

// SplitMix64.
static uint64_t next_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// In [0, 1).
static double next_fraction(wanderer *mind) {
    return (double)(next_bits(&mind->random) >> 11) * 0x1p-53;
}

static void pick_heading(wanderer *mind) {
    mind->heading = (2 * next_fraction(mind) - 1) * M_PI;
}

wanderer wander_start(uint64_t seed, uint64_t bot_number) {
    wanderer mind = {.random = next_bits(&seed) + bot_number};
    pick_heading(&mind);
    return mind;
}

// A car cannot turn on the spot, so one that has run into something has to back away from it.
static bool is_backing_off(wanderer *mind, const detent_client *client) {
    const detent_body *own = detent_body_by_id(client, detent_world_of(client)->seat);
    if (!own || !own->vehicle)
        return false;
    if (mind->backing > 0)
        return mind->backing--;
    mind->stuck = hypot(own->velocity.x, own->velocity.y) < SPEED / 10.0 ? mind->stuck + 1 : 0;
    if (mind->stuck == PATIENCE) {
        mind->stuck = 0;
        mind->backing = PATIENCE + PATIENCE / 2;
    }
    return false;
}

detent_request wander_send_input(wanderer *mind, detent_client *client) {
    if (next_fraction(mind) < 1.0 / WANDER_INPUT_RATE)
        pick_heading(mind);
    detent_target_velocity velocity = {.velocity = {SPEED * cos(mind->heading), SPEED * sin(mind->heading)},
                                       .max_acceleration = MAX_ACCELERATION};
    if (is_backing_off(mind, client))
        velocity = (detent_target_velocity){.velocity = {-SPEED, 0}, .local = true};
    detent_target_angle angle = {
        .angle = mind->heading, .max_speed = MAX_ANGULAR_SPEED, .max_acceleration = MAX_ANGULAR_ACCELERATION};
    return detent_send_input(client, &(detent_input){.velocity = &velocity, .angle = &angle}, NULL);
}
