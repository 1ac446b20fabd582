// Finds the pairs of shapes whose bounding boxes overlap, and makes contacts of them.
//
// Box2D's own search keeps every pair in memory, walks all that has moved to forget one shape, and walks all
// of a body's contacts and joints to add one. The members of its classes that are defined here take the place
// of the shared library's. They make the same contacts in the same order, so a world takes the same course.

#include "shape.hpp"

#include <cstddef>
#include <type_traits>
#include <utility>

namespace physics {
namespace {

Pairs &pairs_of(b2BroadPhase *broad_phase) {
    static_assert(std::is_standard_layout_v<b2ContactManager> &&
                  offsetof(b2ContactManager, m_broadPhase) == 0);
    return *static_cast<Pairs *>(reinterpret_cast<b2ContactManager *>(broad_phase)->m_contactFilter);
}

b2FixtureProxy *proxy_with_id(const b2BroadPhase &broad_phase, int32 id) {
    return static_cast<b2FixtureProxy *>(broad_phase.GetUserData(id));
}

Pairs::Key key_of(const b2Contact *contact) {
    return std::minmax({shape_proxy(contact->GetFixtureA(), contact->GetChildIndexA()),
                        shape_proxy(contact->GetFixtureB(), contact->GetChildIndexB())});
}

// Either body's list would have it. If both are long, one sort serves the rest of the search.
bool has_contact(Pairs &pairs, const b2FixtureProxy &a, const b2FixtureProxy &b) {
    constexpr int longest_walk = 64;
    Pairs::Key key = {a.proxyId, b.proxyId};
    const b2Body *body_a = a.fixture->GetBody(), *body_b = b.fixture->GetBody();
    const b2ContactEdge *of_a = body_a->GetContactList(), *of_b = body_b->GetContactList();
    for (int i = 0; of_a && of_b && i < longest_walk; i++, of_a = of_a->next, of_b = of_b->next) {
        if ((of_a->other == body_b && key_of(of_a->contact) == key) ||
            (of_b->other == body_a && key_of(of_b->contact) == key))
            return true;
    }
    if (!of_a || !of_b)
        return false;
    if (pairs.known.empty()) {
        for (const b2Contact *each = body_a->GetWorld()->GetContactList(); each; each = each->GetNext())
            pairs.known.push_back(key_of(each));
        std::sort(pairs.known.begin(), pairs.known.end());
    }
    return std::binary_search(pairs.known.begin(), pairs.known.end(), key);
}

void push_edge(b2ContactEdge *&list, b2ContactEdge &edge, b2Body *other, b2Contact *contact) {
    edge = {other, contact, nullptr, list};
    if (list)
        list->prev = &edge;
    list = &edge;
}

} // namespace
} // namespace physics

using namespace physics;

void b2BroadPhase::BufferMove(int32 proxyId) {
    Pairs &pairs = pairs_of(this);
    auto id = size_t(proxyId);
    if (id >= pairs.turns.size())
        pairs.turns.resize(id + 1, Pairs::no_turn);
    if (pairs.turns[id] != Pairs::no_turn)
        return;
    pairs.turns[id] = uint32_t(pairs.queue.size());
    pairs.queue.push_back(proxyId);
}

void b2BroadPhase::UnBufferMove(int32 proxyId) {
    Pairs &pairs = pairs_of(this);
    std::vector<int32> &queue = pairs.queue;
    uint32_t turn = std::exchange(pairs.turns[size_t(proxyId)], Pairs::no_turn);
    if (turn != Pairs::no_turn)
        queue[turn] = e_nullProxy;
    if (queue.size() <= 2 * size_t(m_proxyCount))
        return;
    // A paused world can make and destroy shapes without end.
    queue.erase(std::remove(queue.begin(), queue.end(), int32(e_nullProxy)), queue.end());
    for (uint32_t i = 0; i < queue.size(); i++)
        pairs.turns[size_t(queue[i])] = i;
}

// Two shapes that are both in the queue meet twice. They count the first time, and are added when Box2D would
// first have added them.
template <>
void b2BroadPhase::UpdatePairs(b2ContactManager *callback) {
    Pairs &pairs = pairs_of(this);
    auto leaves_to = [&](int32 seeker, int32 found) { return found > seeker && m_tree.WasMoved(found); };
    uint64_t count = 0;
    for (uint32_t turn = 0; turn < pairs.queue.size() && !pairs.excess.cut_short; turn++) {
        int32 id = pairs.queue[turn];
        if (id == e_nullProxy)
            continue;
        each_overlap(m_tree, m_tree.GetFatAABB(id), [&](int32 other) {
            if (other == id)
                return true;
            b2FixtureProxy *a = proxy_with_id(*this, std::min(id, other)),
                           *b = proxy_with_id(*this, std::max(id, other));
            bool first = pairs.turns[size_t(other)] > turn;
            if (first && ++count > pairs.max_pairs)
                pairs.refuse(PHYSICS_TOO_MANY_PAIRS, a->fixture, b->fixture);
            else if (first ? !leaves_to(id, other) : leaves_to(other, id))
                callback->AddPair(a, b);
            return !pairs.excess.cut_short;
        });
    }
    for (int32 id : pairs.queue) {
        if (id == e_nullProxy)
            continue;
        m_tree.ClearMoved(id);
        pairs.turns[size_t(id)] = Pairs::no_turn;
    }
    pairs.queue.clear();
    pairs.known.clear();
}

void b2ContactManager::FindNewContacts() {
    m_broadPhase.UpdatePairs(this);
}

void b2ContactManager::AddPair(void *proxyUserDataA, void *proxyUserDataB) {
    const auto &a = *static_cast<b2FixtureProxy *>(proxyUserDataA);
    const auto &b = *static_cast<b2FixtureProxy *>(proxyUserDataB);
    if (a.fixture->m_body == b.fixture->m_body || !b.fixture->m_body->ShouldCollide(a.fixture->m_body) ||
        has_contact(pairs_of(&m_broadPhase), a, b) || !m_contactFilter->ShouldCollide(a.fixture, b.fixture))
        return;
    b2Contact *contact = b2Contact::Create(a.fixture, a.childIndex, b.fixture, b.childIndex, m_allocator);
    if (!contact)
        return;
    contact->m_next = m_contactList;
    if (m_contactList)
        m_contactList->m_prev = contact;
    m_contactList = contact;
    m_contactCount++;
    b2Body *first = contact->m_fixtureA->m_body, *second = contact->m_fixtureB->m_body; // in its own order
    push_edge(first->m_contactList, contact->m_nodeA, second, contact);
    push_edge(second->m_contactList, contact->m_nodeB, first, contact);
}

// A joint between the two is in both their lists, so the end of the shorter is far enough.
bool b2Body::ShouldCollide(const b2Body *other) const {
    if (m_type == b2_staticBody && other->m_type == b2_staticBody)
        return false;
    for (const b2JointEdge *own = m_jointList, *its = other->m_jointList; own && its;
         own = own->next, its = its->next) {
        if ((own->other == other && !own->joint->m_collideConnected) ||
            (its->other == this && !its->joint->m_collideConnected))
            return false;
    }
    return true;
}
