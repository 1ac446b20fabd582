// Checksums of a world's state.

#include "saving.h"

#include "behaviour.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t hash_behaviours(const sim *world) {
    return world_has(world, FIX_HASHED_BEHAVIOURS)
               ? behaviours_hash(world) + bodies_of(world)->totals.properties.hash
               : 0;
}

uint32_t hash_step_digest(const sim *world) {
    return physics_world_digest(world_physics(world)) + (uint32_t)hash_behaviours(world);
}

// FNV-1a over the word's bytes, lowest first.
static uint64_t hash_word(uint64_t hash, uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8)
        hash = (hash ^ (word >> shift & 0xff)) * 0x100000001b3;
    return hash;
}

sim_hash sim_state_hash(const sim *world) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < sim_body_count(world); i++) {
        const sim_entity *entity = sim_body_at(world, i);
        sim_state s = sim_body_state(entity);
        const float values[] = {s.x, s.y, s.angle, s.velocity_x, s.velocity_y, s.angular_velocity};
        uint32_t words[COUNT_OF(values)];
        memcpy(words, values, sizeof words);
        hash = hash_word(hash, entity->id);
        for (size_t k = 0; k < COUNT_OF(words); k++)
            hash = hash_word(hash, words[k]);
        hash = hash_word(hash, s.asleep);
    }
    uint64_t rest = hash_behaviours(world);
    if (rest)
        hash = hash_word(hash_word(hash, (uint32_t)rest), (uint32_t)(rest >> 32));
    sim_hash result;
    snprintf(result.text, sizeof result.text, "%016" PRIx64, hash);
    return result;
}
