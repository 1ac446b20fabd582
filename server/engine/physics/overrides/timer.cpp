// Box2D times every island of every step for a profile that nothing here reads, and asking for the time
// is a quarter of the cost of a step. These take the place of the shared library's definitions.

#include <box2d/b2_timer.h>

b2Timer::b2Timer() : m_start_sec(0), m_start_usec(0) {}

void b2Timer::Reset() {}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
float b2Timer::GetMilliseconds() const {
    return 0;
}
