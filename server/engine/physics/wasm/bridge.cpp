// Defines what this layer calls in Box2D, by way of the ready-built Box2D 2.4.1 of npm's box2d-wasm.
//
// That is another WebAssembly module, which shares our memory and our table of functions. Its objects are
// laid out as the headers say, so inline members and virtual calls need nothing from here, in either
// direction.

#include <box2d/box2d.h>
#include <cstdlib>
#include <cstring>

// Each has the name of its binding for JavaScript, which ends with how many arguments it takes.
#define IMPORT(name) __attribute__((import_module("box2d"), import_name("emscripten_bind_" #name))) name

extern "C" {
__attribute__((import_module("box2d"), import_name("malloc"))) void *box2d_malloc(size_t);
__attribute__((import_module("box2d"), import_name("free"))) void box2d_free(void *);
b2World *IMPORT(b2World_b2World_1)(const b2Vec2 &);
void IMPORT(b2World___destroy___0)(b2World *); // NOLINT(clang-diagnostic-reserved-identifier)
void IMPORT(b2World_SetContactFilter_1)(b2World *, b2ContactFilter *);
void IMPORT(b2World_SetContactListener_1)(b2World *, b2ContactListener *);
b2Body *IMPORT(b2World_CreateBody_1)(b2World *, const b2BodyDef *);
void IMPORT(b2World_DestroyBody_1)(b2World *, b2Body *);
b2Joint *IMPORT(b2World_CreateJoint_1)(b2World *, const b2JointDef *);
void IMPORT(b2World_DestroyJoint_1)(b2World *, b2Joint *);
void IMPORT(b2World_Step_3)(b2World *, float, int32, int32);
void IMPORT(b2World_QueryAABB_2)(const b2World *, b2QueryCallback *, const b2AABB &);
b2Fixture *IMPORT(b2Body_CreateFixture_1)(b2Body *, const b2FixtureDef *);
b2Fixture *IMPORT(b2Body_CreateFixture_2)(b2Body *, const b2Shape *, float);
void IMPORT(b2Body_SetMassData_1)(b2Body *, const b2MassData *);
void IMPORT(b2Body_SetTransform_2)(b2Body *, const b2Vec2 &, float);
void IMPORT(b2Body_SetType_1)(b2Body *, b2BodyType);
b2CircleShape *IMPORT(b2CircleShape_b2CircleShape_0)();
b2PolygonShape *IMPORT(b2PolygonShape_b2PolygonShape_0)();
b2EdgeShape *IMPORT(b2EdgeShape_b2EdgeShape_0)();
void IMPORT(b2EdgeShape_SetTwoSided_2)(b2EdgeShape *, const b2Vec2 &, const b2Vec2 &);
b2ChainShape *IMPORT(b2ChainShape_b2ChainShape_0)();
void IMPORT(b2ChainShape_Clear_0)(b2ChainShape *);
void IMPORT(b2ChainShape_GetChildEdge_2)(const b2ChainShape *, b2EdgeShape *, int32);
void IMPORT(b2ChainShape_CreateLoop_2)(b2ChainShape *, const b2Vec2 *, int32);
void IMPORT(b2ChainShape_CreateChain_4)(b2ChainShape *, const b2Vec2 *, int32, const b2Vec2 &,
                                        const b2Vec2 &);
void IMPORT(b2MotorJoint_SetAngularOffset_1)(b2MotorJoint *, float);
void IMPORT(b2WorldManifold_Initialize_5)(b2WorldManifold *, const b2Manifold *, const b2Transform &, float,
                                          const b2Transform &, float);
bool IMPORT(b2TestOverlap_6)(const b2Shape *, int32, const b2Shape *, int32, const b2Transform &,
                             const b2Transform &);
void IMPORT(b2LinearStiffness_6)(float &, float &, float, float, const b2Body *, const b2Body *);
void IMPORT(b2AngularStiffness_6)(float &, float &, float, float, const b2Body *, const b2Body *);
}

// Worlds. The bindings make one only on the heap, so it is moved from there, and back to be destroyed.

b2World *construct_world(b2World *self, const b2Vec2 &gravity) __asm__("_ZN7b2WorldC1ERK6b2Vec2");
b2World *destruct_world(b2World *self) __asm__("_ZN7b2WorldD1Ev");

namespace {

b2World *move_world(void *place, b2World *from) {
    auto *world = static_cast<b2World *>(std::memcpy(place, static_cast<void *>(from), sizeof *from));
    // Its one pointer into itself is to its first member.
    const_cast<b2ContactManager &>(world->GetContactManager()).m_allocator =
        static_cast<b2BlockAllocator *>(place);
    return world;
}

} // namespace

b2World *construct_world(b2World *self, const b2Vec2 &gravity) {
    b2World *made = b2World_b2World_1(gravity);
    move_world(self, made);
    b2Free(made);
    return self;
}

b2World *destruct_world(b2World *self) {
    b2World___destroy___0(move_world(b2Alloc(sizeof *self), self));
    return self;
}

// Functions that have a binding

// clang-format off
void *b2Alloc_Default(int32 size) { return box2d_malloc(size_t(size)); }
void b2Free_Default(void *block) { box2d_free(block); }

void b2World::SetContactFilter(b2ContactFilter *filter) { b2World_SetContactFilter_1(this, filter); }
void b2World::SetContactListener(b2ContactListener *listener) { b2World_SetContactListener_1(this, listener); }
b2Body *b2World::CreateBody(const b2BodyDef *def) { return b2World_CreateBody_1(this, def); }
void b2World::DestroyBody(b2Body *body) { b2World_DestroyBody_1(this, body); }
b2Joint *b2World::CreateJoint(const b2JointDef *def) { return b2World_CreateJoint_1(this, def); }
void b2World::DestroyJoint(b2Joint *joint) { b2World_DestroyJoint_1(this, joint); }
void b2World::Step(float dt, int32 velocity, int32 position) { b2World_Step_3(this, dt, velocity, position); }
void b2World::QueryAABB(b2QueryCallback *found, const b2AABB &box) const { b2World_QueryAABB_2(this, found, box); }

b2Fixture *b2Body::CreateFixture(const b2FixtureDef *def) { return b2Body_CreateFixture_1(this, def); }
b2Fixture *b2Body::CreateFixture(const b2Shape *shape, float density) {
    return b2Body_CreateFixture_2(this, shape, density);
}
void b2Body::SetMassData(const b2MassData *data) { b2Body_SetMassData_1(this, data); }
void b2Body::SetTransform(const b2Vec2 &position, float angle) { b2Body_SetTransform_2(this, position, angle); }
void b2Body::SetType(b2BodyType type) { b2Body_SetType_1(this, type); }

void b2EdgeShape::SetTwoSided(const b2Vec2 &v1, const b2Vec2 &v2) { b2EdgeShape_SetTwoSided_2(this, v1, v2); }
b2ChainShape::~b2ChainShape() { b2ChainShape_Clear_0(this); }
void b2ChainShape::GetChildEdge(b2EdgeShape *edge, int32 i) const { b2ChainShape_GetChildEdge_2(this, edge, i); }
void b2ChainShape::CreateLoop(const b2Vec2 *points, int32 count) { b2ChainShape_CreateLoop_2(this, points, count); }
void b2ChainShape::CreateChain(const b2Vec2 *points, int32 count, const b2Vec2 &before, const b2Vec2 &after) {
    b2ChainShape_CreateChain_4(this, points, count, before, after);
}

void b2MotorJoint::SetAngularOffset(float offset) { b2MotorJoint_SetAngularOffset_1(this, offset); }
// clang-format on

#define FORWARD_GETTER(Result, Class, name)                                                                  \
    extern "C" Result IMPORT(Class##_##name##_0)(const Class *);                                             \
    Result Class::name() const {                                                                             \
        return Class##_##name##_0(this);                                                                     \
    }

FORWARD_GETTER(int32, b2World, GetProxyCount)
FORWARD_GETTER(bool, b2RevoluteJoint, IsLimitEnabled)
FORWARD_GETTER(float, b2RevoluteJoint, GetJointAngle)
FORWARD_GETTER(float, b2RevoluteJoint, GetLowerLimit)
FORWARD_GETTER(float, b2RevoluteJoint, GetUpperLimit)
FORWARD_GETTER(float, b2PrismaticJoint, GetJointTranslation)
FORWARD_GETTER(float, b2WheelJoint, GetJointTranslation)
FORWARD_GETTER(float, b2WheelJoint, GetStiffness)
FORWARD_GETTER(float, b2DistanceJoint, GetCurrentLength)

void b2WorldManifold::Initialize(const b2Manifold *manifold, const b2Transform &a, float radius_a,
                                 const b2Transform &b, float radius_b) {
    b2WorldManifold_Initialize_5(this, manifold, a, radius_a, b, radius_b);
}

bool b2TestOverlap(const b2Shape *a, int32 child_a, const b2Shape *b, int32 child_b,
                   const b2Transform &pose_a, const b2Transform &pose_b) {
    return b2TestOverlap_6(a, child_a, b, child_b, pose_a, pose_b);
}

void b2LinearStiffness(float &stiffness, float &damping, float hertz, float ratio, const b2Body *a,
                       const b2Body *b) {
    b2LinearStiffness_6(stiffness, damping, hertz, ratio, a, b);
}

void b2AngularStiffness(float &stiffness, float &damping, float hertz, float ratio, const b2Body *a,
                        const b2Body *b) {
    b2AngularStiffness_6(stiffness, damping, hertz, ratio, a, b);
}

// Virtual members. An object that is made here has a virtual table of ours, each entry of which goes on to
// the same entry in that of an object that Box2D has made.

namespace {

struct Originals {
    b2World world{b2Vec2_zero};
    const b2Shape *shapes[b2Shape::e_typeCount] = {
        b2CircleShape_b2CircleShape_0(), b2EdgeShape_b2EdgeShape_0(), b2PolygonShape_b2PolygonShape_0(),
        b2ChainShape_b2ChainShape_0()};
    const b2ContactFilter *filter = world.GetContactManager().m_contactFilter;
    const b2Joint *friction_joint;

    Originals() {
        b2BodyDef body;
        b2FrictionJointDef joint;
        joint.bodyA = world.CreateBody(&body);
        joint.bodyB = world.CreateBody(&body);
        friction_joint = world.CreateJoint(&joint);
    }
};

const Originals originals;

// A pointer to a virtual member starts with its offset in the table.
template <typename Result, typename Member, typename... Arguments>
Result call(const void *original, Member member, Arguments... arguments) {
    size_t offset;
    std::memcpy(&offset, &member, sizeof offset);
    auto *table = *static_cast<Result (*const *const *)(Arguments...)>(original);
    return table[offset / sizeof *table](arguments...);
}

} // namespace

#define FORWARD_SHAPE(Shape)                                                                                 \
    b2Shape *Shape::Clone(b2BlockAllocator *allocator) const {                                               \
        return call<b2Shape *>(originals.shapes[m_type], &Shape::Clone, this, allocator);                    \
    }                                                                                                        \
    int32 Shape::GetChildCount() const {                                                                     \
        return call<int32>(originals.shapes[m_type], &Shape::GetChildCount, this);                           \
    }                                                                                                        \
    bool Shape::TestPoint(const b2Transform &pose, const b2Vec2 &point) const {                              \
        return call<bool>(originals.shapes[m_type], &Shape::TestPoint, this, &pose, &point);                 \
    }                                                                                                        \
    bool Shape::RayCast(b2RayCastOutput *hit, const b2RayCastInput &ray, const b2Transform &pose,            \
                        int32 child) const {                                                                 \
        return call<bool>(originals.shapes[m_type], &Shape::RayCast, this, hit, &ray, &pose, child);         \
    }                                                                                                        \
    void Shape::ComputeAABB(b2AABB *box, const b2Transform &pose, int32 child) const {                       \
        call<void>(originals.shapes[m_type], &Shape::ComputeAABB, this, box, &pose, child);                  \
    }                                                                                                        \
    void Shape::ComputeMass(b2MassData *mass, float density) const {                                         \
        call<void>(originals.shapes[m_type], &Shape::ComputeMass, this, mass, density);                      \
    }

FORWARD_SHAPE(b2CircleShape)
FORWARD_SHAPE(b2EdgeShape)
FORWARD_SHAPE(b2PolygonShape)
FORWARD_SHAPE(b2ChainShape)

bool b2ContactFilter::ShouldCollide(b2Fixture *a, b2Fixture *b) {
    return call<bool>(originals.filter, &b2ContactFilter::ShouldCollide, this, a, b);
}

// A servo is a friction joint.

b2Vec2 b2FrictionJoint::GetAnchorA() const {
    return call<b2Vec2>(originals.friction_joint, &b2FrictionJoint::GetAnchorA, this);
}

b2Vec2 b2FrictionJoint::GetAnchorB() const {
    return call<b2Vec2>(originals.friction_joint, &b2FrictionJoint::GetAnchorB, this);
}

b2Vec2 b2FrictionJoint::GetReactionForce(float rate) const {
    return call<b2Vec2>(originals.friction_joint, &b2FrictionJoint::GetReactionForce, this, rate);
}

float b2FrictionJoint::GetReactionTorque(float rate) const {
    return call<float>(originals.friction_joint, &b2FrictionJoint::GetReactionTorque, this, rate);
}

void b2FrictionJoint::InitVelocityConstraints(const b2SolverData &data) {
    call<void>(originals.friction_joint, &b2FrictionJoint::InitVelocityConstraints, this, &data);
}

void b2FrictionJoint::SolveVelocityConstraints(const b2SolverData &data) {
    call<void>(originals.friction_joint, &b2FrictionJoint::SolveVelocityConstraints, this, &data);
}

bool b2FrictionJoint::SolvePositionConstraints(const b2SolverData &data) {
    return call<bool>(originals.friction_joint, &b2FrictionJoint::SolvePositionConstraints, this, &data);
}

void b2FrictionJoint::Dump() {
    call<void>(originals.friction_joint, &b2FrictionJoint::Dump, this);
}

void b2Joint::Draw(b2Draw *draw) const {
    call<void>(originals.friction_joint, &b2Joint::Draw, this, draw);
}
