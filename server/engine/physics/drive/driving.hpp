// What the parts of driving a body share.

#pragma once

#include "internal.hpp"

namespace physics {

// assembly.cpp

// Fills `shares` with the bodies alone, starting with `body`, which need not be dynamic.
void assembly_gather(physics_world &world, Body &body, std::vector<Share> &shares);

// Fills `shares` with how a unit of angular impulse spreads through the assembly.
Assembly assembly_find(physics_world &world, Body &body, std::vector<Share> &shares);

// coupled_load.cpp

// What it takes to move a body and everything dynamic that it reaches through joints and contacts.
struct CoupledLoad {
    double mass;
    double inertia;                       // about the pivot
    double carried_inertia;               // the part of that which is not beyond the hinge
    double rolling_mass, rolling_inertia; // what rolling on a contact would add to the body's own
    double force;  // N: the most that weight, friction, springs and motors could resist with
    double torque; // N·m: likewise, about the pivot
};

CoupledLoad coupled_load_find(physics_world &world, Body &body, const Assembly &assembly);

// servo.cpp
void servo_attach(physics_world &world, Body &body); // It must have no servo at work.

} // namespace physics
