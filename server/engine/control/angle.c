#include "angle.h"

double angle_control_step(const angle_limits *limits, double error, double drift, double velocity,
                          double dt) {
    // Far from the target there is no need to know how fast a stop could start from: it is above the limit.
    double cruise = limits->max_speed + fabs(drift);
    double closing = fabs(error) < ANGLE_DEAD_BAND ? 0
                     : braking_has_room(&limits->brakes, cruise, fabs(error), dt)
                         ? INFINITY
                         : braking_speed(&limits->brakes, fabs(error), dt);
    double wanted = clamp(drift + copysign(closing, error), -limits->max_speed, limits->max_speed);
    double change = limits->max_acceleration * dt;
    return clamp(wanted, velocity - change, velocity + change);
}

double angle_open_way(double error, double room_down, double room_up) {
    if (error >= -room_down && error <= room_up)
        return error;
    double long_way = error - copysign(2 * M_PI, error);
    if (long_way >= -room_down && long_way <= room_up)
        return long_way;
    return fabs(angle_wrap(error - room_up)) <= fabs(angle_wrap(error + room_down)) ? room_up : -room_down;
}

double angle_to_face(vec2 offset, double clearance) {
    double ahead_squared = vec2_dot(offset, offset) - clearance * clearance;
    if (ahead_squared < 1e-6)
        return NAN;
    vec2 in_line = {sqrt(ahead_squared), clearance}; // where the point would be at an angle of zero
    return trig_atan2(vec2_cross(in_line, offset), vec2_dot(in_line, offset));
}

double angle_constant_torque(double error, double acceleration, double dt) {
    return fabs(error) < ANGLE_DEAD_BAND ? 0 : copysign(acceleration * dt, error);
}

// The speed that would close what is left of the error after coasting for the look-ahead time.
static double shortfall(double error, double velocity, double look_ahead) {
    return angle_wrap((fabs(error) < ANGLE_DEAD_BAND ? 0 : error) - velocity * look_ahead) / look_ahead;
}

double angle_look_ahead_torque(double error, double velocity, double look_ahead, double dt) {
    return shortfall(error, velocity, look_ahead) / look_ahead * dt;
}

double angle_look_ahead_impulse(double error, double velocity, double look_ahead, double max_change) {
    return clamp(shortfall(error, velocity, look_ahead), -max_change, max_change);
}
