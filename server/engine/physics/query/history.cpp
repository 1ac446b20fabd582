// Where bodies were, for queries about the past.
//
// Each step has a frame that lists the poses that it replaced, so a tick pays one short sequential write for
// each body that moves, and nothing for the rest. A body's pose after step n is in the first later frame that
// lists it, and failing that it has not moved since.

#include "internal.hpp"

#include <unordered_map>

namespace physics {
namespace {

History::Pose pose_of(const History::Entry &entry) {
    return {{entry.x, entry.y}, entry.angle};
}

void blend(History::Rewound &body, History::Pose next, double share) {
    History::Pose &pose = body.pose;
    pose.position = vec2_add_scaled(pose.position, vec2_sub(next.position, pose.position), share);
    pose.angle += angle_wrap(next.angle - pose.angle) * share;
    body.final = true;
}

} // namespace

void history_rewind(physics_world &world, double step) {
    History &history = world.history;
    auto whole = uint64_t(step);
    double share = step - double(whole);
    history.rewound.resize(world.bodies.size() + 1);
    history.slots.clear();
    world.visit++;
    for (uint64_t later = whole + 1; later <= world.steps + 1; later++) {
        bool straddled = later == whole + 1;
        for (const History::Entry &entry : history.frame(later)) {
            History::Rewound &body = history.rewound[entry.slot];
            if (body.visit != world.visit) {
                body = {world.visit, pose_of(entry), !straddled};
                history.slots.push_back(entry.slot);
            }
            if (straddled)
                body.final |= entry.jump;
            else if (!body.final)
                blend(body, pose_of(entry), share);
        }
    }
    for (uint32_t slot : history.slots) {
        const Body *body = world.bodies.peek(slot - 1);
        if (body && !history.rewound[slot].final)
            blend(history.rewound[slot], {body->state.position, body->state.angle}, share);
    }
}

} // namespace physics

void physics_world_copy_history(physics_world *world, const physics_world *original) {
    using namespace physics;
    std::unordered_map<uint32_t, Body *> by_tag;
    world->bodies.each([&](Body &body) { by_tag[body.tag] = &body; });
    std::vector<uint32_t> new_slots(original->bodies.size() + 1); // 0 for a body that is gone
    for (size_t i = 0; i < original->bodies.size(); i++) {
        const Body *old = original->bodies.peek(i);
        if (Body *body = old ? by_tag[old->tag] : nullptr) {
            body->first_step = old->first_step;
            body->remembered = old->remembered;
            new_slots[old->slot] = body->slot;
        }
    }
    for (size_t i = 0; i < world->history.frames.size(); i++) {
        std::vector<History::Entry> &frame = world->history.frames[i];
        frame.clear();
        for (History::Entry entry : original->history.frames[i]) {
            entry.slot = new_slots[entry.slot] & 0x7fffffff;
            if (entry.slot)
                frame.push_back(entry);
        }
    }
}
