// Every snapshot that every kind of reader gets, against the world that it came from.

#include "message.h"
#include "mirrored_world.h"

#include <stdio.h>

#define BALL "'shapes': [{'circle': {'radius': 0.5}, 'restitution': 0.5}]"

enum { FIELD = 40, SLOTS = 60, BEATS = 500, SEEDS = 6 };

typedef struct {
    mirrored_world mirrored;
    uint64_t random;
    uint32_t slots[SLOTS]; // bodies' ids, or 0
    size_t entries, exits, catch_ups;
} random_run;

static double anywhere(random_run *self) {
    return prng_uniform(&self->random, -FIELD, FIELD);
}

static uint32_t any_body(random_run *self) {
    const sim *world = self->mirrored.world;
    return sim_body_at(world, prng_below(&self->random, (unsigned)sim_body_count(world)))->id;
}

static void spawn(random_run *self, uint32_t *slot) {
    sim *world = self->mirrored.world;
    double x = anywhere(self), y = anywhere(self);
    unsigned kind = prng_below(&self->random, 10);
    if (kind == 0)
        test_world_do(world, "{'spawnVehicle': {'preset': 'kart', 'position': {'x': %g, 'y': %g}}}", x, y);
    else if (kind == 1)
        test_world_do(world, "{'spawn': {'type': 'static', 'position': {'x': %g, 'y': %g}}}", x, y);
    else
        test_world_do(
            world,
            "{'spawn': {'position': {'x': %g, 'y': %g}, 'velocity': {'x': %g}, 'angularVelocity': %g, "
            "'linearDamping': %u, 'angularDamping': %u, " BALL "}}",
            x, y, y / 4, x, kind % 3 * 2, kind % 3 * 2);
    *slot = sim_body_at(world, sim_body_count(world) - 1)->id;
}

// Some of these do not suit the body, and are refused.
static void change_world(random_run *self) {
    sim *world = self->mirrored.world;
    uint32_t *slot = &self->slots[prng_below(&self->random, SLOTS)];
    double x = anywhere(self), y = anywhere(self);
    unsigned choice = prng_below(&self->random, 12);
    fault why;
    if (!*slot) {
        spawn(self, slot);
    } else if (choice < 2) {
        test_world_do(world, "{'destroyBody': {'body': %u}}", *slot);
        *slot = 0;
    } else if (choice < 5) {
        test_world_try(world, &why, "{'teleport': {'body': %u, 'position': {'x': %g, 'y': %g}, 'angle': %g}}",
                       *slot, x, y, x);
    } else if (choice == 5) {
        test_world_try(world, &why,
                       "{'createJoint': {'bodyA': %u, 'bodyB': %u, 'distance': {'limit': {'upper': 500}}}}",
                       any_body(self), *slot);
    } else if (choice == 6) {
        test_world_try(
            world, &why,
            "{'createPendulum': {'body': %u, 'anchor': {'x': %g, 'y': %g}, 'g': 9, 'amplitude': 0.2}}", *slot,
            x, y);
    } else {
        test_world_try(world, &why, "{'drive': {'body': %u, 'throttle': 0.3, 'steer': %g}}", *slot,
                       x / FIELD);
        test_world_try(world, &why, "{'applyImpulse': {'body': %u, 'impulse': {'x': %g, 'y': %g}}}", *slot,
                       x / 9, y / 9);
    }
}

static void any_interest(random_run *self, char *text, size_t size) {
    char area[128] = "null", budget[16] = "null";
    unsigned kind = prng_below(&self->random, 4);
    if (kind == 0)
        snprintf(area, sizeof area, "{'width': 30, 'height': 20, 'center': {'x': %g}}", anywhere(self));
    else if (kind == 1)
        snprintf(area, sizeof area, "{'width': 40, 'height': 50, 'follow': %u}", any_body(self));
    if (prng_below(&self->random, 4) == 0)
        snprintf(budget, sizeof budget, "%u", 1000 + prng_below(&self->random, 3000));
    snprintf(text, size, "{'area': %s, 'byteBudget': %s, 'snapshotRate': %d}", area, budget,
             prng_below(&self->random, 3) ? 20 : 7);
}

static void change_viewer(random_run *self) {
    viewer *each = &self->mirrored.viewers[prng_below(&self->random, MAX_VIEWERS)];
    unsigned choice = prng_below(&self->random, 8);
    char wanted[256];
    any_interest(self, wanted, sizeof wanted);
    if (!each->present) {
        mirrored_world_join(&self->mirrored, choice > 1, 0, "%s", wanted);
    } else if (choice == 0) {
        mirrored_world_leave(&self->mirrored, each);
    } else if (choice < 4) {
        mirrored_world_set_interest(&self->mirrored, each, "%s", wanted);
    } else {
        self->catch_ups += each->stalled;
        each->stalled = !each->stalled && choice < 6;
    }
}

// A ball is seen if it touches the area, and not if it is clear of the margin.
static void check_area(random_run *self, const viewer *each) {
    if (!each->fresh || !reader_is_settled(&each->reader) || !interest_has_area(&each->reader.interest))
        return;
    const sim_area *area = &each->reader.source->interest.wanted;
    const sim *world = self->mirrored.world;
    const sim_entity *followed = sim_body_with_id(world, area->followed);
    vec2 center = followed ? vec2_of(sim_body_state(followed).x, sim_body_state(followed).y) : area->center;
    for (size_t i = 0; i < sim_body_count(world); i++) {
        const sim_entity *body = sim_body_at(world, i);
        sim_state state = sim_body_state(body);
        double outside =
            fmax(fabs(state.x - center.x) - area->reach.x, fabs(state.y - center.y) - area->reach.y);
        if (outside < 0 && !each->reader.interest.budget)
            assert_non_null(viewer_body(each, body->id));
        if (outside > area->margin + (sim_body_is_vehicle(body) ? 2 : 0.501))
            assert_null(viewer_body(each, body->id));
    }
    self->entries += each->mirror.view.appeared.count;
    self->exits += each->mirror.view.left.count;
}

static void
mirrors_stay_within_half_a_step_through_random_joins_views_stalls_teleports_and_removals(void **state) {
    (void)state;
    static const char *const precisions[] = {
        "{}",
        "{'positionSteps': 65536, 'angleSteps': 65536, 'velocitySteps': 1, 'angularVelocitySteps': 1}",
        "{'positionSteps': 1, 'angleSteps': 5, 'velocitySteps': 65536, 'angularVelocitySteps': 65536}",
    };
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        random_run run = {.random = seed};
        mirrored_world_open(
            &run.mirrored,
            test_world_create("{'precision': %s, 'bodies': [{'type': 'static'}]}", precisions[seed % 3]));
        for (int beat = 0; beat < BEATS; beat++) {
            change_world(&run);
            change_viewer(&run);
            bool moves = prng_below(&run.random, 10) > 0;
            for (int tick = 0; tick < (moves ? 3 : 1); tick++) {
                test_world_step(run.mirrored.world, moves);
                mirrored_world_publish(&run.mirrored, moves);
                for (int i = 0; i < MAX_VIEWERS; i++)
                    check_area(&run, &run.mirrored.viewers[i]);
            }
        }
        assert_true(run.entries > 100 && run.exits > 100 && run.catch_ups > 10);
        mirrored_world_close(&run.mirrored);
    }
}

static void error_does_not_accumulate_over_an_hour(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(
        &mirrored,
        test_world_create(
            "{'bodies': [{'velocity': {'x': 1.2345, 'y': -0.007}, 'angularVelocity': 7.77, " BALL "}]}"));
    const viewer *each = mirrored_world_join(&mirrored, true, 0, "{}");
    mirrored_world_play(&mirrored, 3600 * 20);
    assert_true(viewer_body(each, 1)->position.x > 4000);
    mirrored_world_close(&mirrored);
}

static size_t bytes_beside_sleepers(int sleepers) {
    sim *world = test_world_create("{'bodies': [{'velocity': {'x': 1}, " BALL "}]}");
    for (int i = 0; i < sleepers; i++)
        test_world_do(world, "{'spawn': {'position': {'x': %d, 'y': %d}, " BALL "}}", i % 50 * 2,
                      5 + i / 50 * 2);
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, world);
    viewer *each = mirrored_world_join(&mirrored, true, 0, "{}");
    mirrored_world_play(&mirrored, 15);
    each->bytes = 0;
    mirrored_world_play(&mirrored, 1);
    size_t bytes = each->bytes;
    mirrored_world_close(&mirrored);
    return bytes;
}

static void sleepers_cost_only_the_count_of_them(void **state) {
    (void)state;
    assert_in_range(bytes_beside_sleepers(2000) - bytes_beside_sleepers(0), 0, 3);
}

static void a_crowd_shares_one_keyframe_and_one_stream_of_changes(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, test_world_create("{'bodies': [{'velocity': {'x': 1}, " BALL "}]}"));
    mirrored_world_join(&mirrored, true, 0, "{}");
    mirrored_world_play(&mirrored, 2);
    reader *crowd[] = {&mirrored_world_join(&mirrored, true, 0, "{}")->reader,
                       &mirrored_world_join(&mirrored, true, 0, "{}")->reader};
    buffer headers = {0};
    for (int round = 0; round < 2; round++) {
        test_world_step(mirrored.world, 3);
        publisher_begin(&mirrored.publisher, true);
        shared_buffer *first = publisher_take(&mirrored.publisher, crowd[0], 0, &headers);
        shared_buffer *second = publisher_take(&mirrored.publisher, crowd[1], 5, &headers);
        assert_ptr_equal(first, round == 0 ? crowd[0]->source->keyframe : crowd[0]->source->changes);
        assert_ptr_equal(first, second);
        shared_buffer_release(first);
        shared_buffer_release(second);
    }
    buffer_free(&headers);
    mirrored_world_close(&mirrored);
}

#define CHARACTER "'character': {}, 'shapes': [{'capsule': {'width': 0.6, 'height': 1.8}}]"
#define SLAB "'type': 'static', 'shapes': [{'box': {'width': 8, 'height': 1, 'center': {'y': -0.5}}}]"

static void characters_are_mirrored_through_random_jumps_joins_views_and_stalls(void **state) {
    (void)state;
    enum { SLABS = 2 * FIELD / 8, WALKERS = 20 };
    random_run run = {.random = 1};
    mirrored_world_open(&run.mirrored, test_world_create("{" EARTH "}"));
    sim *world = run.mirrored.world;
    for (int i = 0; i < SLABS; i++)
        test_world_do(world, "{'spawn': {'position': {'x': %d}, " SLAB "}}", 8 * i + 4 - FIELD);
    for (int i = 0; i < WALKERS; i++)
        test_world_do(world, "{'spawn': {'position': {'x': %d, 'y': 1}, " CHARACTER "}}", 3 * i - 30);
    for (int beat = 0; beat < BEATS; beat++) {
        const sim_entity *walker = sim_body_at(world, SLABS + prng_below(&run.random, WALKERS));
        test_world_do(world, "{'walk': {'body': %u, 'speed': %g, 'jump': %s}}", walker->id,
                      (anywhere(&run) - sim_body_state(walker).x) / 20,
                      prng_below(&run.random, 2) ? "true" : "false");
        change_viewer(&run);
        mirrored_world_play(&run.mirrored, 1);
    }
    assert_true(run.catch_ups > 10 &&
                test_world_count_events(world, PB_EVENT_KIND_LANDED) > 3 * (size_t)WALKERS);
    mirrored_world_close(&run.mirrored);
}

static size_t count_character_states(const buffer *snapshot) {
    arena memory = {0};
    const pb_snapshot *message =
        message_decode(&pb_snapshot_descriptor, snapshot->data, snapshot->size, &memory);
    size_t count = message->n_characters;
    arena_free(&memory);
    return count;
}

static void a_character_is_sent_when_its_state_changes_and_names_only_ground_that_is_sent(void **state) {
    (void)state;
    enum { GROUND = 1, HERO };
    static const char above[] = "{'area': {'width': 4, 'height': 1, 'margin': 0, 'center': {'y': 1.5}}}";
    for (int compact = 0; compact < 2; compact++) {
        mirrored_world mirrored;
        mirrored_world_open(&mirrored, test_world_create("{" EARTH ", 'bodies': [{" SLAB "},"
                                                         "{'position': {'y': 0.9}, " CHARACTER "}]}"));
        test_world_step(mirrored.world, 120);
        viewer *each = mirrored_world_join(&mirrored, compact, 0, above);
        mirrored_world_publish(&mirrored, false);
        const detent_character *hero = mirror_find_character(&each->mirror, HERO);
        assert_true(hero->grounded && hero->ground == 0);

        mirrored_world_set_interest(&mirrored, each, "{'area': {'width': 4, 'height': 4, 'center': {}}}");
        mirrored_world_publish(&mirrored, false);
        assert_int_equal(mirror_find_character(&each->mirror, HERO)->ground, GROUND);

        test_world_do(mirrored.world, "{'walk': {'body': 2, 'speed': 1}}");
        mirrored_world_play(&mirrored, 1);
        assert_true(viewer_body(each, HERO)->velocity.x > 0);
        assert_int_equal(count_character_states(&mirrored.last), 0);

        mirrored_world_set_interest(&mirrored, each, above);
        mirrored_world_publish(&mirrored, false);
        assert_int_equal(count_character_states(&mirrored.last), 1);
        assert_int_equal(mirror_find_character(&each->mirror, HERO)->ground, 0);
        mirrored_world_close(&mirrored);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            mirrors_stay_within_half_a_step_through_random_joins_views_stalls_teleports_and_removals),
        cmocka_unit_test(error_does_not_accumulate_over_an_hour),
        cmocka_unit_test(sleepers_cost_only_the_count_of_them),
        cmocka_unit_test(a_crowd_shares_one_keyframe_and_one_stream_of_changes),
        cmocka_unit_test(characters_are_mirrored_through_random_jumps_joins_views_and_stalls),
        cmocka_unit_test(a_character_is_sent_when_its_state_changes_and_names_only_ground_that_is_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
