// What the parts of the physics layer share.
//
// Bodies and joints are records of our own that point at Box2D's objects, so that those can be
// thrown away and made again after a step that went wrong.

#pragma once

#include "physics.h"

#include <algorithm>
#include <box2d/box2d.h>
#include <functional>
#include <memory>
#include <set>
#include <vector>

namespace physics {

inline b2Vec2 narrow(vec2 v) {
    return {float(v.x), float(v.y)};
}

inline vec2 widen(b2Vec2 v) {
    return {v.x, v.y};
}

struct Body;

// One body's part in a unit push on an assembly.
struct Share {
    Body *body;
    vec2 linear;
    double angular;
    int32 island_index;
};

// How a point of a rigid body gives way to an impulse there: a symmetric 2 × 2 matrix.
struct Compliance {
    double xx = 0, xy = 0, yy = 0;

    void add(double inverse_mass, double inverse_inertia, vec2 arm) {
        xx += inverse_mass + inverse_inertia * arm.y * arm.y;
        xy -= inverse_inertia * arm.x * arm.y;
        yy += inverse_mass + inverse_inertia * arm.x * arm.x;
    }
    vec2 impulse_for(vec2 velocity) const {
        vec2 adjugate = {yy * velocity.x - xy * velocity.y, xx * velocity.y - xy * velocity.x};
        return vec2_scale(adjugate, 1 / (xx * yy - xy * xy));
    }
};

// A body and all that is rigidly welded to it, with the heaviest thing that they are hinged to.
struct Assembly {
    size_t welded = 0; // how many bodies; the hinge's other body, if any, is the share after them
    bool turns = true; // none of them has fixed rotation
    double mass = 0;
    vec2 center{};
    double central_inertia = 0;
    double inertia = 0; // about the hinge, allowing for the other body's recoil
    vec2 pivot{};       // the hinge, or the centre of mass
    b2JointEdge *hinge = nullptr;
    Compliance compliance; // of the hinge's two sides together
};

// One of a servo's two constraints. The angular one uses x alone.
struct Effort {
    vec2 total{}; // the impulse in this step so far; at its start, the last step's
    double limit = 0;
    double own = 0, loaded = 0;        // the mass or inertia of the assembly, and with all that it carries
    vec2 last_error{}, last_impulse{}; // of the iteration before

    vec2 begin(vec2 kept, double max_impulse, double own_mass, double extra_mass);
    vec2 correct(vec2 error, bool bold);
};

// A drive that acts inside the solver. See servo.cpp.
struct Servo {
    b2Joint *joint = nullptr; // null while the body is free
    physics_drive drive{};
    Assembly assembly;
    std::vector<Share> shares;
    Share carrier{}; // its body is null if there is none
    Effort linear, angular;
    int iterations_left = 0;
    double extra_mass = 0, extra_inertia = 0; // see physics_load
};

// What a step touches comes first: of every body, then of one in contact, then of one that is driven.
struct Body {
    b2Body *native = nullptr;
    physics_state state{}; // as of the last good step, and any changes since
    uint32_t slot = 0;
    // Steps until it is tested for a crush, as it or a neighbour has been placed; or until its crush is over.
    static constexpr uint8_t watch_steps = 5;
    uint8_t watch = watch_steps;
    bool bullet = false; // as it was made
    bool driven = false; // since it was last released
    bool held = false;   // it is kinematic, and moves only as a drive that would let it sleep

    uint32_t tag = 0, parent = 0;
    std::unique_ptr<physics_gait> gait;
    uint64_t visit = 0;  // the last search that reached this body
    physics_mass mass{}; // zero unless it is dynamic at present

    std::unique_ptr<Servo> servo;
    struct {
        uint64_t steps = UINT64_MAX; // It holds while the world has taken this many.
        bool touching = false;
    } assumed;
    vec2 impulse{}; // of its last drive as a free body
    double angular_impulse = 0;

    uint64_t struck_in = 0;          // the last step in which a contact acted on it; see Touches::step
    physics_mass dynamic_mass{};     // of its shapes, if it was made dynamic
    uint64_t first_step = 0;         // the first after which it was in the world
    uint64_t remembered = 0;         // see history_note
    double reach = 0;                // m from its origin to the furthest point of its shapes
    uint32_t listed = 0;             // its index in the BodyList that it is in
    b2Body *model = nullptr;         // that has the shapes of a static copy, until the copy is moved
    std::vector<b2Fixture *> pieces; // by source, once one shape has been changed alone
    std::vector<float> grips;        // by source, up to the last that has one
    struct {
        double x, y, angle;
    } lost{}; // of a kinematic body's travel, to rounding

    static Body &of(b2Body *native) {
        return *reinterpret_cast<Body *>(native->GetUserData().pointer); // NOLINT(performance-no-int-to-ptr)
    }
    vec2 center() const {
        return widen(native->GetWorldCenter());
    }
    bool dynamic() const {
        return native->GetType() == b2_dynamicBody;
    }
    // Box2D never wraps an angle, and a large float is too coarse to turn by a small step.
    bool needs_rewrap() const {
        return fabs(double(native->GetAngle())) > 2 * M_PI;
    }
    double inverse_mass() const {
        return mass.mass > 0 ? 1 / mass.mass : 0;
    }
    double inverse_inertia() const {
        return mass.inertia > 0 ? 1 / mass.inertia : 0;
    }
};

// In no order. A body can be in only one.
struct BodyList {
    std::vector<Body *> items;

    void add(Body &body) {
        body.listed = uint32_t(items.size());
        items.push_back(&body);
    }
    void remove(const Body &body) {
        items.back()->listed = body.listed;
        items[body.listed] = items.back();
        items.pop_back();
    }
};

struct Joint {
    b2Joint *native = nullptr;
    physics_joint_def def{};
    double reference_angle = 0; // B's angle less A's when the joint is at rest
    uint32_t slot = 0;
    bool is_tether = false;        // see rope.cpp
    std::vector<uint32_t> tethers; // the slots of those that span it, if it is measured

    static Joint &of(b2Joint *native) {
        return *reinterpret_cast<Joint *>(native->GetUserData().pointer); // NOLINT(performance-no-int-to-ptr)
    }
};

// Searches through joints and contacts stop here, which bounds the cost of driving a body in a heap.
constexpr size_t max_reach = 64;

// Calls `visit` with a body's joint or contact edges, up to max_reach of them.
template <typename Edge, typename Visit>
void each_edge(Edge *edge, Visit visit) {
    for (size_t count = 0; edge && count < max_reach; edge = edge->next, count++)
        visit(*edge);
}

// Servos are the only friction joints, and have no Joint record.
inline bool is_servo(const b2Joint *joint) {
    return joint->GetType() == e_frictionJoint;
}

inline bool senses(const b2Contact *contact) {
    return contact->GetFixtureA()->IsSensor() || contact->GetFixtureB()->IsSensor();
}

inline bool is_solid(const b2Contact *contact) {
    return contact->IsTouching() && contact->IsEnabled() && !senses(contact);
}

inline bool are_kin(b2Body *a, b2Body *b) {
    const Body &first = Body::of(a), &second = Body::of(b);
    return (first.parent && first.parent == second.tag) || (second.parent && second.parent == first.tag);
}

// Records by slot, from 1. A freed slot is null until it is reused.
template <typename Record>
class Slots {
public:
    uint32_t add() {
        if (vacant.empty()) {
            records.emplace_back();
            vacant.push_back(uint32_t(records.size()));
        }
        uint32_t slot = vacant.back();
        vacant.pop_back();
        records[slot - 1] = std::make_unique<Record>();
        return slot;
    }
    void remove(uint32_t slot) {
        records[slot - 1].reset();
        vacant.push_back(slot);
    }
    Record &operator[](uint32_t slot) const {
        return *records[slot - 1];
    }
    // By index from 0, or null.
    Record *peek(size_t index) const {
        return index < records.size() ? records[index].get() : nullptr;
    }
    size_t size() const {
        return records.size();
    }
    template <typename Visit>
    void each(Visit visit) const {
        for (const auto &record : records) {
            if (record)
                visit(*record);
        }
    }

private:
    std::vector<std::unique_ptr<Record>> records;
    std::vector<uint32_t> vacant;
};

// See query/grid.cpp.
struct Grid {
    struct Piece {
        b2AABB loose;
        int32 proxy;
        uint32_t tag;
    };
    std::vector<uint32_t> tags; // by id in the broad phase; 0 for what is not a body's leaf
    std::vector<uint32_t> starts;
    std::vector<Piece> pieces;
    bool fresh = false; // Clear this whenever a body moves.
};

// See query/sight.cpp.
struct Sight {
    struct Edge {
        vec2 from, to;
        bool solid;
    };
    // An opaque piece, where it is now.
    struct Screen {
        vec2 centre, half; // of its box
        const b2FixtureProxy *proxy;
        const Body *owner;
        size_t first = 0, end = 0; // in `outlines`, once a look has needed that
    };

    // A small world keeps all of its opaque pieces here, as they are quicker to go through than its tree. A
    // large one has those near the last look.
    std::vector<const b2FixtureProxy *> proxies;
    std::vector<Screen> screens;
    std::vector<Edge> outlines;
    bool listed = false; // Clear this whenever a shape is changed, or an opaque one made or destroyed,
    bool placed = false; // and this whenever a body moves.

    // The rest are kept only so that a look allocates nothing.
    std::vector<convex> pieces; // of what is looked for
    std::vector<Edge> edges;
    std::vector<std::pair<double, double>> shadows;
};

// See query/history.cpp.
struct History {
    struct Entry {
        uint32_t slot : 31, jump : 1;
        float x, y, angle;
    };
    struct Pose {
        vec2 position;
        double angle;
    };
    struct Rewound {
        uint64_t visit; // it counts only if this is the world's
        Pose pose;
        bool final;
    };
    std::vector<std::vector<Entry>> frames; // a ring, by step
    std::vector<Rewound> rewound;           // by slot
    std::vector<uint32_t> slots;            // that have been rewound

    std::vector<Entry> &frame(uint64_t step) {
        return frames[step % frames.size()];
    }
    static Entry entry(uint32_t slot, const physics_state &state, bool jump) {
        return {slot & 0x7fffffff, jump, float(state.position.x), float(state.position.y),
                float(state.angle)};
    }
};

// See sensor.cpp.
struct Sensors {
    struct Waypoint {
        uint32_t slot;
        float time; // as a share of the step
        b2Vec2 center;
        float angle;
    };

    BodyList bodies;       // that have sensors
    bool stale = false;    // `overlaps` may be
    bool sweeping = false; // in this step
    std::vector<physics_overlap> overlaps, earlier, passed, arrived;
    std::vector<Waypoint> bounces;
    std::vector<physics_crossing> crossings;
};

// See touch.cpp.
struct Touches : b2ContactListener {
    struct Note {
        enum Kind { BEGAN, SOLVED, ENDED };
        physics_contact contact;
        uint32_t slot_a, slot_b;
        b2Contact *native; // may be gone, once it has ended
        Kind kind;
        size_t order;
    };

    bool wanted = false; // contacts, as well as sensors
    bool notes_strikes = false;
    uint64_t step = 0;   // that is being taken, from 1
    bool listed = false; // `touching` is being kept
    std::vector<Note> notes;
    std::vector<physics_contact> touching, next; // each as it began
    std::vector<physics_contact> begun, ended;
    Sensors sensors;
    std::function<void(b2Contact *, const b2Manifold &before)> refine; // see surface/refine.cpp; may be empty

    void PreSolve(b2Contact *contact, const b2Manifold *before) override;
    void BeginContact(b2Contact *contact) override;
    void EndContact(b2Contact *contact) override;
    void PostSolve(b2Contact *contact, const b2ContactImpulse *impulse) override;
};

// See crush.cpp.
struct Crushes {
    struct Move {
        vec2 shift;
        double turn;

        double dot(const Move &other) const {
            return vec2_dot(shift, other.shift) + turn * other.turn;
        }
        void add(const Move &other, double factor) {
            shift = vec2_add_scaled(shift, other.shift, factor);
            turn += other.turn * factor;
        }
    };
    struct Member {
        Body *body;
        Move moved;
        Move net;      // of the last sweep's pushes,
        double stress; // and the sum of their sizes
    };
    struct Row {
        size_t bodies[2]; // in `members`
        Move effects[2];  // of a unit push
        double depth;     // m; negative if there is room
        double total, last;
    };

    std::vector<Body *> suspects; // after a step: the kinematic bodies that are awake, and the watched ones
    std::vector<Member> members;
    std::vector<Row> rows;
    std::vector<uint32_t> found;
};

// See pairs.cpp and overrides/broad_phase.cpp. Every b2World must have one as its filter before it has a
// shape.
struct Pairs : b2ContactFilter {
    using Key = std::pair<int32, int32>; // two proxies, the lower first
    static constexpr uint32_t no_turn = UINT32_MAX;

    // The first limit that was passed, and by whom.
    struct Excess {
        physics_outcome outcome = PHYSICS_STEPPED;
        b2Body *bodies[2] = {};
        bool cut_short = false; // no more pairs are looked for
    };

    int max_contacts = INT32_MAX;
    uint64_t max_pairs = UINT64_MAX;
    bool senses_kinematic = false;
    Excess excess;
    std::vector<int32> queue;    // proxies to find pairs for, each once; null where one has been destroyed
    std::vector<uint32_t> turns; // by proxy: its index in `queue`
    std::vector<Key> known;      // the contacts in order, once a search has needed that

    bool ShouldCollide(b2Fixture *a, b2Fixture *b) override;
    void refuse(physics_outcome why, b2Fixture *a, b2Fixture *b);
};

} // namespace physics

struct physics_world {
    physics_world_def def{};
    physics::Pairs pairs;
    physics::Touches touches;
    physics::Crushes crushes;
    physics::Slots<physics::Body> bodies;
    physics::Slots<physics::Joint> joints;
    std::unique_ptr<b2World> native;
    b2Body *ground = nullptr;    // what servos push against
    physics::BodyList shapeless; // which the broad phase does not know
    physics::Grid grid;
    std::set<uint32_t> rejoined;        // the slots of bodies whose tethers are to be worked out again
    std::vector<physics::Body *> moved; // by the last step: those that were awake before it or are now
    std::vector<uintptr_t> cache_lines; // see prefetch.cpp
    unsigned prefetches = 0;
    uint64_t steps = 0;
    bool may_sleep = false; // until it has stepped or been resumed, all its bodies are awake
    bool step_begun = false;
    std::vector<std::pair<physics::Body *, physics_state>> rotated; // since then, each with its state before
    physics::History history;
    std::vector<physics_hit> hits;
    std::vector<uint32_t> strays;

    uint64_t visit = 0;
    std::vector<physics::Share> scratch_shares;
    std::vector<physics::Body *> scratch_bodies;
    physics::Sight sight;
};

namespace physics {

// Returns the body if it is dynamic and the present search has not met it yet.
inline Body *first_visit(physics_world &world, b2Body *native) {
    if (native->GetType() != b2_dynamicBody || Body::of(native).visit == world.visit)
        return nullptr;
    Body::of(native).visit = world.visit;
    return &Body::of(native);
}

// body.cpp
void body_read_state(Body &body);
void body_rewrap(Body &body);
void body_rebuild(physics_world &world, Body &body); // from `state`, and its shapes in the old b2World
void body_refilter(b2Body *body);                    // tests its contacts again, and looks for more
void body_seek_contacts(Body &body);                 // afresh, at the start of the next step
void servo_detach(physics_world &world, Body &body);

// Whether it touches `other`, or if that is null, anything.
bool is_touching(b2Body *body, const b2Body *other = nullptr);

// world.cpp

void grid_label(physics_world &world, b2Body *native, uint32_t tag); // with 0 before its shapes go

// Call before a body is moved between steps. The past is not interpolated across a jump.
void history_note(physics_world &world, Body &body, bool jump);

// query/history.cpp

// Works out where the bodies that have moved since were, into `history.rewound` and `history.slots`.
void history_rewind(physics_world &world, double step);

// touch.cpp
void touches_before_step(physics_world &world);
void touches_after_step(physics_world &world); // before the bodies' states are read
void touches_doubt(physics_world &world);      // Its contacts were made afresh, so any pair may have parted.

// sensor.cpp
void sensors_note_bounce(Sensors &sensors, b2Contact *contact);
void sensors_after_step(physics_world &world);
void sensors_resume(physics_world &world, const physics_overlap *overlaps, size_t count);
void sensors_add_body(physics_world &world, Body &body);
void sensors_forget_body(physics_world &world, const Body &body);

// crush.cpp
void crushes_find(physics_world &world); // around its suspects

// rope.cpp
void ropes_review(physics_world &world, const Body &body);        // It has gained or lost a joint.
void ropes_review_around(physics_world &world, const Body &body); // Its mass or its type has changed.
void ropes_untie_body(physics_world &world, const Body &body);
void ropes_untie_joint(physics_world &world, const Joint &joint);
double ropes_relief(const physics_world &world, const Joint &joint); // N·s that tethers bore in its place
void ropes_tie(physics_world &world);                                // where they are under review

// joint.cpp
Joint &joint_add(physics_world &world);
void joint_build(physics_world &world, Joint &joint);
void joints_follow_mass(physics_world &world, Body &body);
bool is_joined_apart(b2Body *a, const b2Body *b); // b is dynamic, and a joint keeps it from colliding with a
void joints_follow_rewrap(Body &body, double shift); // the body's angle has changed by whole turns

// pairs.cpp
void pairs_seek(b2Fixture *fixture); // in the next search, even if it has not moved

} // namespace physics
