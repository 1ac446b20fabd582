// Counts the presses in one connection's inputs as they come, which may be long before they are applied.

#pragma once

#include <stdint.h>

// Zero is one that has seen no input.
typedef struct {
    uint64_t tick; // the latest that an input was for
    uint32_t held; // in that input
    uint32_t used; // in any
} button_meter;

// Returns the most presses that an input for this tick can add. One that goes ahead of another may let go of
// whatever that holds, which is then pressed again.
static inline unsigned button_meter_count(button_meter *self, uint32_t buttons, uint64_t tick) {
    self->used |= buttons;
    if (tick < self->tick)
        return (unsigned)__builtin_popcount(self->used);
    uint32_t pressed = buttons & ~self->held;
    self->tick = tick;
    self->held = buttons;
    return (unsigned)__builtin_popcount(pressed);
}
