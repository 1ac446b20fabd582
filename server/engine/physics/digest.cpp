// A recording's check on each step. It is here because the step has just brought these records into the
// cache.

#include "internal.hpp"

#include <cstring>

namespace {

uint64_t mix(uint64_t hash, double first, double second) {
    const float pair[] = {float(first) + 0.0F, float(second) + 0.0F}; // -0 + 0 is 0.
    uint32_t words[2];
    std::memcpy(words, pair, sizeof words);
    hash = (hash ^ words[0] ^ uint64_t(words[1]) << 32) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

} // namespace

uint32_t physics_world_digest(const physics_world *world) {
    uint64_t sum = 0;
    world->bodies.each([&](const physics::Body &body) {
        const physics_state &state = body.state;
        uint64_t hash = mix(body.tag, state.position.x, state.position.y);
        hash = mix(hash, state.velocity.x, state.velocity.y);
        sum += body.tag != 0 ? mix(hash, state.angle, state.angular_velocity) : 0;
    });
    return uint32_t(sum);
}
