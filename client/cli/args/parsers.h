// How one word of the command line becomes a value.

#pragma once

#include "alloc.h"
#include "fault.h"

typedef bool value_parser(const char *word, void *value, fault *why);

typedef ARRAY(const char *) name_set;

value_parser parse_text;                // const char *
value_parser parse_name;                // name_set, which it adds to
value_parser parse_assignment;          // the same, for NAME=VALUE
value_parser parse_ref;                 // detent_ref
value_parser parse_switch, parse_truth; // bool

// These read a double. An angle may end in deg, ° or rad, and a duration in s, m, h or d.
value_parser parse_number, parse_angle, parse_delay;
value_parser parse_limit, parse_angular_limit, parse_seconds, parse_duration; // above zero

value_parser parse_size;                              // detent_vec2
value_parser parse_uint64, parse_player;              // uint64_t
value_parser parse_uint32, parse_count, parse_topics; // uint32_t
value_parser parse_gear, parse_group;                 // int32_t

// A value of one of the schema's enums is read as an unsigned.
typedef struct {
    const ProtobufCEnumDescriptor *type;
    const char *in_words; // as in "x, y or both"
} choices;

bool parse_choice(const char *word, const choices *allowed, void *value, fault *why);
value_parser parse_role;
