// A servo's assembly, as the solver has it during one step.

#pragma once

#include "driving.hpp"

namespace physics {

class SolverView {
public:
    SolverView(const Servo &servo, const b2SolverData &solver)
        : shares(servo.shares), carrier(servo.carrier), whole(servo.assembly), data(solver) {}

    // These two give what the velocities will be once the welds and the hinge are satisfied.
    vec2 velocity() const {
        vec2 momentum{};
        for (size_t i = 0; i < whole.welded; i++)
            momentum = vec2_add_scaled(momentum, widen(of(shares[i]).v), shares[i].body->mass.mass);
        return vec2_scale(momentum, 1 / whole.mass);
    }
    double angular_velocity() const {
        double sum = 0;
        for (const Share &share : shares)
            sum += vec2_dot(share.linear, widen(of(share).v)) + share.angular * of(share).w;
        return sum;
    }

    vec2 carrier_velocity() const {
        return vec2_add_scaled(widen(of(carrier).v), vec2_left(carrier_arm()), of(carrier).w);
    }
    // The least mass that a push between the two can feel.
    double mass_against_carrier() const {
        double give = carrier.body->inverse_mass() +
                      carrier.body->inverse_inertia() * vec2_dot(carrier_arm(), carrier_arm());
        return 1 / (1 / whole.mass + give);
    }

    void push(vec2 impulse) const {
        if (carrier.body)
            strike(carrier, vec2_scale(impulse, -1), -vec2_cross(carrier_arm(), impulse));
        for (size_t i = 0; i < whole.welded; i++)
            of(shares[i]).v += narrow(vec2_scale(impulse, 1 / whole.mass));
    }
    void twist(double impulse) const {
        for (const Share &share : shares)
            strike(share, vec2_scale(share.linear, impulse), share.angular * impulse);
    }

    // Satisfies the welds and the hinge all at once. One at a time, as Box2D does it, they barely
    // converge when a light body carries a heavy one.
    void stiffen() const {
        vec2 velocity = this->velocity();
        double spin = 0;
        for (size_t i = 0; i < whole.welded; i++) {
            const physics_mass &mass = shares[i].body->mass;
            spin +=
                (mass.inertia * of(shares[i]).w + mass.mass * vec2_cross(arm_of(i), widen(of(shares[i]).v))) /
                whole.central_inertia;
        }
        if (whole.hinge) {
            const Share &base = shares.back();
            vec2 arm = vec2_sub(whole.pivot, whole.center),
                 base_arm = vec2_sub(whole.pivot, base.body->center());
            vec2 gap = vec2_sub(vec2_add_scaled(widen(of(base).v), vec2_left(base_arm), of(base).w),
                                vec2_add_scaled(velocity, vec2_left(arm), spin));
            vec2 impulse = whole.compliance.impulse_for(gap);
            velocity = vec2_add_scaled(velocity, impulse, 1 / whole.mass);
            spin += vec2_cross(arm, impulse) / whole.central_inertia;
            strike(base, vec2_scale(impulse, -1), -vec2_cross(base_arm, impulse));
        }
        for (size_t i = 0; i < whole.welded; i++)
            of(shares[i]) = {narrow(vec2_add_scaled(velocity, vec2_left(arm_of(i)), spin)), float(spin)};
    }

    // Box2D moves each body along its tangent, which pulls a turning assembly apart. Starting each
    // from a little further in lands it on its arc.
    void curve(double spin) const {
        bool anchored = whole.hinge && !shares.back().body->dynamic();
        double angle = clamp(spin * data.step.dt, -PHYSICS_MAX_ROTATION, PHYSICS_MAX_ROTATION),
               square = angle * angle;
        double inwards = square / 2 * (1 - square / 12), back = angle * square / 6 * (1 - square / 20);
        for (size_t i = 0; i < whole.welded; i++) {
            vec2 center = shares[i].body->center(),
                 arm = vec2_sub(center, anchored ? whole.pivot : whole.center);
            data.positions[shares[i].island_index].c =
                narrow(vec2_add_scaled(vec2_add_scaled(center, arm, -inwards), vec2_left(arm), -back));
        }
    }

private:
    const std::vector<Share> &shares;
    const Share &carrier;
    const Assembly &whole;
    const b2SolverData &data;

    b2Velocity &of(const Share &share) const {
        return data.velocities[share.island_index];
    }
    vec2 carrier_arm() const {
        return vec2_sub(whole.center, carrier.body->center());
    }
    vec2 arm_of(size_t i) const {
        return vec2_sub(shares[i].body->center(), whole.center);
    }
    void strike(const Share &share, vec2 impulse, double angular_impulse) const {
        of(share).v += narrow(vec2_scale(impulse, share.body->inverse_mass()));
        of(share).w += float(angular_impulse * share.body->inverse_inertia());
    }
};

} // namespace physics
