// Fetches a small world into the cache ahead of its tick.
//
// A worker sleeps between ticks and has many worlds, so each tick starts with a cold cache. Box2D keeps
// everything in linked lists, and would wait for one line of memory after another. Asked for from a list,
// the same lines come many at a time. The list may be out of date, as a prefetch cannot fault.
//
// They are asked into the first level, though they overflow it. On an EPYC, lines that were asked only into
// the second were still slow to read.

#include "internal.hpp"

namespace physics {
namespace {

constexpr uintptr_t line_size = 64;
constexpr int most_objects = 1800; // More would not fit in the cache.
constexpr unsigned ticks_per_refresh = 30;

void note(std::vector<uintptr_t> &lines, const void *start, size_t size) {
    auto address = reinterpret_cast<uintptr_t>(start);
    for (uintptr_t line = address & ~(line_size - 1); line < address + size; line += line_size)
        lines.push_back(line);
}

void note_body(std::vector<uintptr_t> &lines, const Body &body) {
    const void *cold = &body.slot;
    if (body.driven)
        cold = &body.struck_in;
    else if (body.state.awake)
        cold = &body.visit;
    note(lines, &body, reinterpret_cast<uintptr_t>(cold) - reinterpret_cast<uintptr_t>(&body));
    if (const Servo *servo = body.servo.get()) {
        note(lines, servo, sizeof *servo);
        note(lines, servo->shares.data(), servo->shares.size() * sizeof(Share));
        note(lines, servo->joint, servo->joint ? sizeof(b2FrictionJoint) : 0);
    }
    note(lines, body.native, sizeof *body.native);
    if (!body.state.awake)
        return;
    for (b2Fixture *fixture = body.native->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
        bool round = fixture->GetType() == b2Shape::e_circle;
        note(lines, fixture, sizeof *fixture);
        note(lines, fixture->GetShape(), round ? sizeof(b2CircleShape) : sizeof(b2PolygonShape));
        note(lines, &fixture->GetAABB(0), sizeof(b2FixtureProxy));
    }
}

template <typename Item>
void note_items(std::vector<uintptr_t> &lines, const std::vector<Item> &items) {
    note(lines, items.data(), items.size() * sizeof(Item)); // NOLINT(bugprone-sizeof-expression)
}

// Unless it is inlined, the compiler drops this for having no effect.
[[gnu::always_inline]] inline void fetch(uintptr_t line) {
    __builtin_prefetch(reinterpret_cast<const void *>(line)); // NOLINT(performance-no-int-to-ptr)
}

void refresh(physics_world &world) {
    std::vector<uintptr_t> &lines = world.cache_lines;
    const b2World &native = *world.native;
    lines.clear();
    if (native.GetBodyCount() + native.GetProxyCount() + native.GetContactCount() > most_objects)
        return;
    lines.reserve(size_t(native.GetBodyCount()) * 32);
    world.bodies.each([&](const Body &body) { note_body(lines, body); });
    for (const b2Contact *contact = native.GetContactList(); contact; contact = contact->GetNext())
        note(lines, contact, sizeof *contact);
    // The tree is one array, with two nodes for each proxy. A node starts with its box.
    note(lines, &native.GetContactManager().m_broadPhase.GetFatAABB(0),
         2 * size_t(native.GetProxyCount()) * sizeof(b2TreeNode));
    note(lines, &world, sizeof world);
    note_items(lines, world.moved);
    note_items(lines, world.pairs.turns);
}

} // namespace
} // namespace physics

using namespace physics;

void physics_world_prefetch(physics_world *world) {
    for (uintptr_t line : world->cache_lines)
        fetch(line);
    // Each step writes another frame of the history, and is likely to move as many bodies as the last.
    auto frame = reinterpret_cast<uintptr_t>(world->history.frame(world->steps + 1).data());
    size_t frame_size = world->cache_lines.empty() ? 0 : world->moved.size() * sizeof(History::Entry);
    for (size_t offset = 0; offset < frame_size; offset += line_size)
        fetch(frame + offset);
    if (world->prefetches++ % ticks_per_refresh == 0)
        refresh(*world);
}
