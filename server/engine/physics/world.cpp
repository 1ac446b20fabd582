// Stepping a world, and keeping its state sound.

#include "shape.hpp"

#include <mutex>
#include <utility>

namespace physics {
namespace {

// Box2D fills a global table when the first contact is made, which two threads must not race to do.
void make_first_contact() {
    Pairs pairs;
    b2World world(b2Vec2_zero);
    world.SetContactFilter(&pairs);
    Body record;
    b2BodyDef def;
    def.type = b2_dynamicBody;
    def.userData.pointer = reinterpret_cast<uintptr_t>(&record);
    b2CircleShape circle;
    circle.m_radius = 1;
    world.CreateBody(&def)->CreateFixture(&circle, 1);
    world.CreateBody(&def)->CreateFixture(&circle, 1);
    world.Step(0, 1, 1);
}

void start_native(physics_world &world) {
    world.native = std::make_unique<b2World>(narrow(world.def.gravity));
    world.grid = {};
    world.pairs = {};
    world.pairs.max_contacts = world.def.max_contacts;
    world.pairs.max_pairs = world.def.max_pairs;
    world.pairs.senses_kinematic = world.def.sensors_see_all;
    world.native->SetContactFilter(&world.pairs);
    world.native->SetContactListener(world.touches.refine ? &world.touches : nullptr);
    b2BodyDef ground;
    world.ground = world.native->CreateBody(&ground);
}

Pairs::Excess find_contacts(physics_world &world) {
    world.native->Step(0, 1, 1);
    return std::exchange(world.pairs.excess, {});
}

// Finds what touches what without telling anyone, so that the next step does not take it all for news.
void restore_contacts(physics_world &world) {
    world.bodies.each([](Body &body) { body.native->SetAwake(true); });
    Pairs::Excess excess = find_contacts(world);
    // Every solid contact has a dynamic body, so a world can do without the pairs among its other shapes.
    bool only_dynamic = excess.cut_short;
    if (only_dynamic) {
        world.bodies.each([](Body &body) {
            if (body.dynamic())
                body_seek_contacts(body);
        });
        excess = find_contacts(world);
    }
    world.bodies.each([&](Body &body) {
        if (excess.outcome != PHYSICS_STEPPED && (body.dynamic() || !only_dynamic))
            body_seek_contacts(body);
        body.native->SetAwake(body.state.awake);
    });
    world.may_sleep = true;
    world.touches.sensors.stale = true;
    touches_doubt(world);
}

// NaN gets into contacts, joints and the broad phase, so none of the old world can be kept.
void roll_back(physics_world &world) {
    for (; !world.rotated.empty(); world.rotated.pop_back())
        world.rotated.back().first->state = world.rotated.back().second;
    std::unique_ptr<b2World> ruined = std::move(world.native);
    start_native(world);
    world.bodies.each([&](Body &body) { body_rebuild(world, body); });
    world.joints.each([&](Joint &joint) { joint_build(world, joint); });
    restore_contacts(world);
}

// Box2D's b2Abs is a branch, which cannot be predicted.
bool is_sound(const b2Body *body) {
    const float far = 1e9F; // Only a solver that has blown up gets here. False for NaN, too.
    b2Vec2 position = body->GetPosition(), velocity = body->GetLinearVelocity();
    return fabsf(position.x) + fabsf(position.y) + fabsf(velocity.x) + fabsf(velocity.y) +
               fabsf(body->GetAngle()) + fabsf(body->GetAngularVelocity()) <
           far;
}

// Each body is written down and then counted or not, as a branch on sleep would often be mispredicted.
void find_moved(physics_world &world) {
    size_t count = 0;
    world.moved.resize(world.bodies.size());
    world.bodies.each([&](Body &body) {
        world.moved[count] = &body;
        count += size_t(body.state.awake) | size_t(body.native->IsAwake());
    });
    world.moved.resize(count);
}

physics_outcome inspect(const physics_world &world, physics_culprits &culprits) {
    culprits.count = 0;
    if (const Pairs::Excess &excess = world.pairs.excess; excess.outcome != PHYSICS_STEPPED) {
        for (b2Body *body : excess.bodies)
            culprits.tags[culprits.count++] = Body::of(body).tag;
        return excess.outcome;
    }
    bool sound = true;
    for (const Body *body : world.moved) {
        if (is_sound(body->native))
            continue;
        sound = false;
        if (body->tag != 0 && culprits.count < PHYSICS_MAX_CULPRITS)
            culprits.tags[culprits.count++] = body->tag;
    }
    return sound ? PHYSICS_STEPPED : PHYSICS_DIVERGED;
}

// Returns the coordinate with as much of the travel that rounding has lost as it can take. A small loss is
// left alone, as whatever rides on the body loses the same.
float make_up(float now, double before, double travel, double &lost) {
    double shortfall = before + travel - now;
    if (fabs(shortfall) <= fabs(travel) / 100)
        return now;
    auto corrected = float(now + lost + shortfall);
    lost += shortfall - (double(corrected) - now);
    return corrected;
}

// Box2D would send a slow kinematic body to sleep, and round a short move away.
void keep_moving(const physics_world &world, Body &body) {
    b2Body *native = body.native;
    b2Vec2 velocity = native->GetLinearVelocity(), now = native->GetPosition();
    float spin = native->GetAngularVelocity();
    if (body.held || (velocity == b2Vec2_zero && spin == 0))
        return;
    native->SetAwake(true);
    double dt = world.def.dt;
    b2Vec2 position = {make_up(now.x, body.state.position.x, velocity.x * dt, body.lost.x),
                       make_up(now.y, body.state.position.y, velocity.y * dt, body.lost.y)};
    float angle = make_up(native->GetAngle(), body.state.angle, spin * dt, body.lost.angle);
    if (position != now || angle != native->GetAngle())
        native->SetTransform(position, angle);
}

// A stopped body is asleep. If something wakes it, it is put back where it was.
void keep_in_bounds(physics_world &world, Body &body) {
    bool outside = !box2_contains(world.def.bounds, widen(body.native->GetPosition()));
    if (outside) {
        if (body.state.stopped)
            body.native->SetTransform(narrow(body.state.position), float(body.state.angle));
        else
            world.strays.push_back(body.tag);
        servo_detach(world, body);
        body.native->SetAwake(false);
    }
    body.state.stopped = outside;
}

// Takes each body's new state from Box2D, and its old pose into the history.
void accept_moves(physics_world &world) {
    std::vector<History::Entry> &frame = world.history.frame(world.steps + 1);
    size_t next = frame.size(); // Bodies may have been moved by hand.
    if (frame.capacity() < world.bodies.size())
        frame.reserve(world.bodies.size() * 5 / 4);
    frame.resize(next + world.moved.size());
    for (Body *body : world.moved) {
        frame[next++] = History::entry(body->slot, body->state, false);
        bool kinematic = body->native->GetType() == b2_kinematicBody;
        if (kinematic && world.def.steady_kinematics)
            keep_moving(world, *body);
        if ((kinematic || body->watch > 0) && world.def.finds_crushes)
            world.crushes.suspects.push_back(body);
        keep_in_bounds(world, *body);
        if (body->needs_rewrap())
            body_rewrap(*body);
        body_read_state(*body);
    }
}

} // namespace

// A paused world can move a body any number of times, and only the first move and the first jump matter.
void history_note(physics_world &world, Body &body, bool jump) {
    uint64_t mark = 2 * (world.steps + 1) + jump;
    if (mark > body.remembered)
        world.history.frame(world.steps + 1).push_back(History::entry(body.slot, body.state, jump));
    body.remembered = std::max(body.remembered, mark);
}

void grid_label(physics_world &world, b2Body *native, uint32_t tag) {
    std::vector<uint32_t> &tags = world.grid.tags;
    world.grid.fresh = false;
    for (b2Fixture *fixture = native->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
        world.sight.listed &= !shape_label(fixture).opaque;
        for (int32 child = 0; child < fixture->GetShape()->GetChildCount(); child++) {
            auto id = size_t(shape_proxy(fixture, child));
            tags.resize(std::max(tags.size(), id + 1));
            tags[id] = tag;
        }
    }
}

} // namespace physics

using namespace physics;

physics_world *physics_world_create(const physics_world_def *def) {
    static std::once_flag once;
    std::call_once(once, make_first_contact);

    auto *world = new physics_world;
    world->def = *def;
    // Rounded as positions are, so that a body that is put on the edge is inside.
    world->def.bounds = {widen(narrow(def->bounds.lower)), widen(narrow(def->bounds.upper))};
    world->history.frames.resize(def->history + 1);
    start_native(*world);
    return world;
}

void physics_world_destroy(physics_world *world) {
    delete world;
}

void physics_world_resume(physics_world *world, uint64_t steps, const physics_overlap *overlaps,
                          size_t count) {
    restore_contacts(*world);
    world->bodies.each(body_read_state);
    sensors_resume(*world, overlaps, count);
    world->steps = steps;
}

void physics_world_begin_step(physics_world *world) {
    world->step_begun = true;
    world->rotated.clear();
}

physics_outcome physics_world_step(physics_world *world, physics_culprits *culprits) {
    bool whole = std::exchange(world->step_begun, false);
    world->may_sleep = true;
    ropes_tie(*world);
    touches_before_step(*world);
    world->native->Step(float(world->def.dt), world->def.velocity_iterations, world->def.position_iterations);

    world->grid.fresh = world->sight.placed = false;
    find_moved(*world);
    physics_outcome outcome = inspect(*world, *culprits);
    if (outcome != PHYSICS_STEPPED) {
        roll_back(*world);
        // A command may have woken a body since the last step, as by destroying what it rested on.
        for (size_t i = 0; whole && i < world->moved.size(); i++)
            world->moved[i]->native->SetAwake(true);
        return outcome;
    }
    world->strays.clear();
    touches_after_step(*world);
    accept_moves(*world);
    std::sort(world->strays.begin(), world->strays.end());
    crushes_find(*world);
    world->steps++;
    world->history.frame(world->steps + 1).clear();
    return outcome;
}

physics_events physics_world_events(const physics_world *world) {
    const Touches &touches = world->touches;
    const std::vector<physics_crossing> &crossings = touches.sensors.crossings;
    const std::vector<uint32_t> &crushed = world->crushes.found;
    return {touches.begun.data(), touches.ended.data(), crossings.data(),     crushed.data(),
            world->strays.data(), touches.begun.size(), touches.ended.size(), crossings.size(),
            crushed.size(),       world->strays.size()};
}
