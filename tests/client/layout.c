// The structs that compiled programs and bindings rely on. If a line here fails, undo the change: the soname
// does not rise. docs/library.md says how to add an option or a field instead.

#include <detent.h>

#ifdef __LP64__

#define FIXED(type, last_field, offset, size)                                                                \
    _Static_assert(offsetof(type, last_field) == (offset) && sizeof(type) == (size), #type " has changed")

// Padding at the end would hide the next field from `size`. Add a line for each release's last field.
#define SIZED(type, last_field, offset)                                                                      \
    _Static_assert(offsetof(type, size) == 0 && offsetof(type, last_field) == (offset) &&                    \
                       ((offset) + sizeof((type){0}.last_field)) % _Alignof(type) == 0,                      \
                   #type " has moved its fields, or ends in padding")

SIZED(detent_extra_options, max_kept_size, 8);

// The caller makes these, or they are passed by value.
FIXED(detent_vec2, y, 8, 16);
FIXED(detent_ref, id, 8, 16);
FIXED(detent_ids, count, 8, 16);
FIXED(detent_bytes, size, 8, 16);
FIXED(detent_pose, angle, 16, 24);
FIXED(detent_limits, max_torque, 40, 48);
FIXED(detent_route, at_tick, 8, 16);
FIXED(detent_options, interpolate, 49, 56);
FIXED(detent_create_options, record, 48, 56);
FIXED(detent_area, margin, 40, 48);
FIXED(detent_interest, byte_budget, 52, 56);
FIXED(detent_join_options, resume_token, 96, 104);
FIXED(detent_subscription, min_impulse, 8, 16);
FIXED(detent_query_options, player, 40, 48);
FIXED(detent_target_angle, expire_after, 120, 128);
FIXED(detent_target_velocity, expire_after, 84, 88);
FIXED(detent_target_position, expire_after, 64, 72);
FIXED(detent_controls, steer, 40, 48);
FIXED(detent_shift, immediate, 20, 24);
FIXED(detent_input, body, 40, 56);
FIXED(detent_impulse, angular_impulse, 40, 48);
FIXED(detent_placement, angular_velocity, 40, 48);
FIXED(detent_pendulum_options, phase, 72, 80);
FIXED(detent_filter, group, 16, 24);
FIXED(detent_body_update, grip, 64, 72);

// These come in arrays.
FIXED(detent_body, limits, 144, 192);
FIXED(detent_shape, closed, 72, 80);
FIXED(detent_joint, local_anchor_b, 48, 64);
FIXED(detent_pendulum, down, 56, 72);
FIXED(detent_wheel_pose, grounded, 40, 48);
FIXED(detent_wheel_telemetry, lateral_force, 40, 48);
FIXED(detent_world_info, replay_end, 104, 112);
FIXED(detent_player, late_inputs, 48, 56);
FIXED(detent_hit, distance, 48, 56);

// The library hands these out one at a time, by pointer.
FIXED(detent_session, sockets_opened, 72, 80);
FIXED(detent_clock, render_delay, 24, 32);
FIXED(detent_error, text, 24, 32);
FIXED(detent_world, resume_token, 216, 224);
FIXED(detent_message, ids, 208, 224);
FIXED(detent_vehicle, telemetry, 232, 240);
FIXED(detent_telemetry, wheels, 80, 272);
FIXED(detent_explanation, obstacle, 24, 32);
FIXED(detent_contact, impulse, 40, 48);
FIXED(detent_broken_joint, torque, 24, 32);
FIXED(detent_out_of_bounds, destroyed, 16, 24);
FIXED(detent_note, seen_tick, 24, 32);

#endif
