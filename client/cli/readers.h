// How one word of the command line becomes a value.

#pragma once

#include "alloc.h"
#include "fault.h"

typedef bool value_reader(const char *word, void *value, fault *why);

typedef ARRAY(const char *) name_set;

value_reader read_text;               // const char *
value_reader read_name;               // name_set, which it adds to
value_reader read_ref;                // detent_ref
value_reader read_switch, read_truth; // bool

// These read a double. An angle may end in deg, ° or rad, and a duration in s, m, h or d.
value_reader read_number, read_angle, read_delay;
value_reader read_limit, read_angular_limit, read_seconds, read_duration; // above zero

value_reader read_size;                            // detent_vec2
value_reader read_uint64, read_player;             // uint64_t
value_reader read_uint32, read_count, read_topics; // uint32_t
value_reader read_gear, read_group;                // int32_t

// These read a value of one of the schema's enums, as an unsigned.
value_reader read_axes, read_target, read_angle_method, read_velocity_method;
value_reader read_mode, read_preset, read_view, read_role;
