// How one word of the command line becomes a value.

#pragma once

#include "alloc.h"
#include "fault.h"

typedef bool value_parser(const char *word, void *value, fault *why);

typedef ARRAY(const char *) name_set;

value_parser parse_text;                // const char *
value_parser parse_name;                // name_set, which it adds to
value_parser parse_ref;                 // detent_ref
value_parser parse_switch, parse_truth; // bool

// These read a double. An angle may end in deg, ° or rad, and a duration in s, m, h or d.
value_parser parse_number, parse_angle, parse_delay;
value_parser parse_limit, parse_angular_limit, parse_seconds, parse_duration; // above zero

value_parser parse_size;                              // detent_vec2
value_parser parse_uint64, parse_player;              // uint64_t
value_parser parse_uint32, parse_count, parse_topics; // uint32_t
value_parser parse_gear, parse_group;                 // int32_t

// These read a value of one of the schema's enums, as an unsigned.
value_parser parse_axes, parse_target, parse_angle_method, parse_velocity_method;
value_parser parse_mode, parse_preset, parse_view, parse_role;
