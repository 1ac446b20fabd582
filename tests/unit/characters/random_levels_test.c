// Characters on seeded random levels: none gets stuck, tunnels, or beats its limits.

#include "random_commands.h"
#include "test_hero.h"

enum { LEVELS = 40, POINTS = 60 };

#define WALL 30.0 // m high, at each end

typedef struct {
    vec2 points[POINTS];
    test_hero_def hero;
    int kind;
} level;

// With `hurdles`, it has cliffs and steep slopes, none of which rises more than a jump can clear.
static level random_level(uint64_t *random, bool hurdles) {
    level out = {{{-3, WALL}, {-3, 0}, {2, 0}},
                 {.shape = (int)prng_below(random, HERO_SHAPES), .rate = 30 << prng_below(random, 3)},
                 (int)prng_below(random, GROUND_KINDS)};
    size_t count = 3;
    while (count < POINTS - 3) {
        vec2 at = out.points[count - 1];
        unsigned feature = prng_below(random, hurdles ? 5 : 3);
        double sign = prng_below(random, 2) ? 1 : -1;
        if (feature < 2) {
            vec2 stretch =
                vec2_rotate(vec2_of(prng_uniform(random, 0.2, 3), 0), prng_uniform(random, -0.86, 0.86));
            out.points[count++] = vec2_add(at, stretch);
            continue;
        }
        double rise = feature == 2 ? prng_uniform(random, 0.03, 0.29) : prng_uniform(random, 0.35, 1.5);
        double run = feature == 4 ? rise / tan(prng_uniform(random, 0.9, 1.5)) : 0;
        vec2 foot = vec2_add(at, vec2_of(prng_uniform(random, 0.7, 2), 0)),
             top = vec2_add(foot, vec2_of(run, sign * rise));
        out.points[count++] = foot;
        out.points[count++] = top;
        out.points[count++] = vec2_add(top, vec2_of(prng_uniform(random, 0.7, 2), 0));
    }
    for (; count < POINTS; count++)
        out.points[count] = vec2_add(out.points[count - 1], vec2_of(2, 0));
    out.points[POINTS - 1] = vec2_add(out.points[POINTS - 2], vec2_of(0, WALL));
    return out;
}

// Slabs have no sides but their own, so the walls need some.
static sim *create(const level *map) {
    return test_hero_create(
        map->hero,
        "%s, {'type': 'static', 'shapes': [{'box': {'width': 1, 'height': 200, 'center': {'x': -3.5}}},"
        " {'box': {'width': 1, 'height': 200, 'center': {'x': %.9g}}}]}",
        test_hero_ground(map->kind, map->points, POINTS), map->points[POINTS - 1].x + 0.5);
}

static double ground_at(const level *map, double x) {
    for (size_t i = 1; i < POINTS; i++) {
        vec2 a = map->points[i - 1], b = map->points[i];
        if (a.x <= x && x < b.x)
            return a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
    }
    return INFINITY;
}

// Steps, and checks what must hold at every tick. `takeoff` follows the height at which it last stood.
static void step_within_limits(sim *world, const level *map, int seed, double *takeoff) {
    vec2 before = test_hero_feet(world);
    test_world_step(world, 1);
    vec2 feet = test_hero_feet(world), velocity = test_hero_velocity(world);
    bool grounded = test_hero_is_grounded(world);
    const char *wrong = NULL;
    if (feet.y < ground_at(map, feet.x) - 0.04)
        wrong = "is in the ground";
    // A steep slope turns a fall into speed, which is not its own doing.
    double fallen = greater(*takeoff + 2 - feet.y, 0);
    if (fabs(velocity.x) > 8.01 &&
        pow(velocity.x, 2) + pow(lesser(velocity.y, 0), 2) > 8.01 * 8.01 + 2 * 9.8 * fallen + 1)
        wrong = "is too fast";
    if (fabs(feet.x - before.x) > greater(8, fabs(velocity.x) + 4) / map->hero.rate + 0.06)
        wrong = "has leapt";
    if (!grounded && feet.y > *takeoff + 3.4) // A run at a ramp rises 1.9 m, and a late jump adds to that.
        wrong = "is too high";
    require(!wrong, "on level %d at tick %ju, at (%g, %g), it %s", seed, (uintmax_t)sim_tick(world), feet.x,
            feet.y, wrong);
    *takeoff = grounded ? feet.y : *takeoff;
}

static void cross(int seed, bool hurdles) {
    uint64_t random = (uint64_t)seed;
    level map = random_level(&random, hurdles);
    sim *world = create(&map);
    double speed = prng_uniform(&random, 1.5, 9), takeoff = 0, end = map.points[POINTS - 1].x - 1;
    for (int way = 1; way >= -1; way -= 2) {
        double best = -INFINITY;
        for (int waited = 0; way > 0 ? test_hero_feet(world).x < end : test_hero_feet(world).x > 0;
             waited++) {
            bool held_up = hurdles && waited > map.hero.rate / 4 && waited % map.hero.rate != 0;
            test_hero_walk(world, way * speed,
                           held_up ||
                               (hurdles && test_hero_velocity(world).y > 0 && !test_hero_is_grounded(world)));
            step_within_limits(world, &map, seed, &takeoff);
            vec2 feet = test_hero_feet(world);
            require(waited < 3 * map.hero.rate && (hurdles || test_hero_is_grounded(world)),
                    "on level %d at tick %ju, at %g m/s, it is %s at (%g, %g)", seed,
                    (uintmax_t)sim_tick(world), way * speed,
                    test_hero_is_grounded(world) ? "stuck" : "in the air", feet.x, feet.y);
            if (way * feet.x > best + 0.01) {
                best = way * feet.x;
                waited = 0;
            }
        }
    }
    sim_destroy(world);
}

static void it_walks_over_slopes_and_steps_and_never_leaves_the_ground(void **state) {
    (void)state;
    for (int seed = 1; seed <= (int)seeds_to_try(LEVELS); seed++)
        cross(seed, false);
}

static void it_gets_over_every_hurdle_by_jumping(void **state) {
    (void)state;
    for (int seed = 1; seed <= (int)seeds_to_try(LEVELS); seed++)
        cross(seed, true);
}

static void no_mashing_of_buttons_beats_its_limits(void **state) {
    (void)state;
    for (int seed = 1; seed <= (int)seeds_to_try(LEVELS); seed++) {
        uint64_t random = (uint64_t)seed;
        level map = random_level(&random, true);
        sim *world = create(&map);
        double takeoff = 0;
        for (int press = 0; press < 150; press++) {
            test_hero_walk(world, prng_uniform(&random, -20, 40), prng_below(&random, 2));
            for (int ticks = (int)prng_log_uniform(&random, 1, 40); ticks > 0; ticks--)
                step_within_limits(world, &map, seed, &takeoff);
        }
        test_hero_walk(world, 0, false);
        test_hero_run(world, 6);
        require(test_hero_is_grounded(world) && test_world_body(world, "hero").asleep,
                "on level %d it does not come to rest", seed);
        sim_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_walks_over_slopes_and_steps_and_never_leaves_the_ground),
        cmocka_unit_test(it_gets_over_every_hurdle_by_jumping),
        cmocka_unit_test(no_mashing_of_buttons_beats_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
