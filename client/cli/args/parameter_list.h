// Every operand and option, in the order in which operands are typed and help lists them. A row ends with the
// fields of a `parameter` from `help` on, and gives rise to `args->NAME` and `args->given.NAME`.
//
// Whoever includes this first defines FIELD(type, name) and PARAMETER(name, initialisers...).

#define OPTION(type, name, option, words, parser, ...)                                                       \
    FIELD(type, name) PARAMETER(name, option, words, parser, offsetof(arguments, name), __VA_ARGS__)
#define OPERAND(type, name, ...) OPTION(type, name, NULL, __VA_ARGS__)
#define CHOICE(name, option, words, type, in_words, ...)                                                     \
    OPTION(unsigned, name, option, words, NULL, __VA_ARGS__, .allowed = {&pb_##type##_descriptor, in_words})
// These have no field of their own. A flag has no value, and a source goes to `args->source`.
#define FLAG(name, option, ...) PARAMETER(name, option, .help = __VA_ARGS__)
#define SOURCE(name, option, words, ...)                                                                     \
    PARAMETER(name, option, words, parse_text, offsetof(arguments, source), __VA_ARGS__)

OPERAND(const char *, world, "WORLD", parse_text, "the world's name")
OPERAND(name_set, world_names, "WORLD...", parse_name, "the names of one or more worlds", .repeats = true)
SOURCE(scene, NULL, "SCENE", "a scene file, or a built-in scene's name")
SOURCE(commands_file, NULL, "FILE", "a commands file, or - for standard input")
SOURCE(rules_file, NULL, "FILE", "a Lua file, or - for standard input")
OPERAND(const char *, destination, "FILE", parse_text, "the file to write, or - for standard output")
SOURCE(checkpoint, NULL, "FILE", "a checkpoint file, or - for standard input")
OPERAND(name_set, saved_runs, "FILE...", parse_name, "what \"bots --save\" wrote, or - for standard input",
        .repeats = true)
OPERAND(const char *, level, "LEVEL", parse_text, "a Tiled map, as XML or JSON, or - for standard input")
OPERAND(const char *, new_name, "WORLD", parse_text, "the world's name (default: the one that it had)")
SOURCE(definition, NULL, "JSON", "as in a scene: the text, a file of it, or -")
SOURCE(vehicle, NULL, "VEHICLE", "a name; or as in a scene: the text, a file of it, or -")
OPERAND(detent_ref, body, "BODY", parse_ref, "a body's name or id")
OPERAND(const char *, prefab, "PREFAB", parse_text, "the name of one of the scene's prefabs")
OPERAND(const char *, cancelled_tag, "TAG", parse_text, "what the commands were given as --tag")
OPERAND(name_set, assignments, "NAME=VALUE...", parse_assignment, "a number, true, false or any other text",
        .repeats = true)
OPERAND(name_set, property_names, "NAME...", parse_name, "the names of one or more properties",
        .repeats = true)
OPERAND(uint32_t, onlookers, "TEAM", parse_uint32, "a team's number, from 1")
OPERAND(detent_ref, joint, "JOINT", parse_ref, "a joint's name or id")
OPERAND(detent_ref, other, "OTHER", parse_ref, "the name or id of the body to face")
OPERAND(double, target_angle, "ANGLE", parse_angle, "as in 90deg, 90° or 1.57rad; radians without a unit")
OPERAND(double, spin, "ANGLE", parse_angle, "how far to turn each second, as in 90deg")
OPERAND(double, new_amplitude, "ANGLE", parse_angle, "how far to swing to each side, as in 30deg")
OPERAND(detent_vec2, target_velocity, "VX VY", parse_number, "the velocity, in m/s")
OPERAND(detent_vec2, position, "X Y", parse_number, "the position, in m")
OPERAND(detent_vec2, target_point, "X Y", parse_number, "the point to face, in m")
OPERAND(detent_vec2, anchor, "X Y", parse_number, "the point to hang it from, in m")
OPERAND(detent_vec2, impulse, "X Y", parse_number, "the impulse, in N·s")
OPERAND(double, reach, "RADIUS", parse_limit, "how far it reaches, in m")
OPERAND(double, strength, "IMPULSE", parse_number, "at the centre, in N·s; a negative one pulls")
OPERAND(detent_vec2, end, "X2 Y2", parse_number, "where it ends, in m")
OPERAND(uint32_t, ticks, "TICKS", parse_count, "how many ticks", "1")
CHOICE(target, NULL, "TARGET", target_kind, "angular or linear", "angular or linear (default: both)")
OPERAND(int32_t, gear, "GEAR", parse_gear, "a number, or reverse (r, -1) or neutral (n, 0)")
OPERAND(bool, automatic, "on|off", parse_switch, "whether the gearbox shifts by itself")
OPERAND(double, speed, "SPEED", parse_number, "along the ground, in m/s; positive is to the right", "0")
OPERAND(uint64_t, player, "PLAYER", parse_player, "a player's id, from \"players\"")
OPERAND(uint64_t, owner, "PLAYER", parse_uint64, "a player's id, from \"players\", or 0 for nobody")
OPERAND(const char *, reason, "REASON", parse_text, "what the player is told")
OPERAND(const char *, text, "TEXT", parse_text, "up to 1,024 bytes")

FLAG(paused, "--paused", "start paused")
OPTION(double, empty_timeout, "--empty-timeout", "DURATION", parse_duration,
       "destroy it once it has had no players for this long, in s, m, h or d")
FLAG(record, "--record", "record for replay; the server needs --data-dir")
FLAG(no_record, "--no-record", "do not record, even if the server has --record")
OPTION(uint32_t, snapshot_count, "--count", "N", parse_count, "stop after this many snapshots")
OPTION(uint32_t, event_count, "--count", "N", parse_count, "stop after this many events")
OPTION(double, interval, "--interval", "S", parse_seconds, "seconds between readings", "1")
OPTION(uint32_t, reading_count, "--count", "N", parse_count, "stop after this many readings")
OPTION(uint32_t, topics, "--topics", "LIST", parse_topics, "the topics, with commas (default: all)")
FLAG(watch, "--watch", "do it again on each save, and show the world's faults, until Ctrl-C")
OPTION(name_set, other_worlds, "--with", "WORLD", parse_name,
       "step this world too, side by side; repeat it for more")
FLAG(to_rules, "--rules", "tell the world's rules instead")
FLAG(contacts, "--contacts", "show contacts and their ends too")
OPTION(double, min_impulse, "--min-impulse", "N", parse_delay, "leave out gentler contacts, in N·s")
OPTION(uint64_t, recipient, "--player", "PLAYER", parse_player,
       "tell only this player (default: everyone in the world)")
OPTION(detent_vec2, to, "--to", "X Y", parse_number, "cast a ray to this point")
OPTION(double, radius, "--radius", "N", parse_limit, "look in a circle of this radius, in m")
OPTION(detent_vec2, box, "--box", "WxH", parse_size, "look in a rectangle of this size, in m")
OPTION(double, cast_radius, "--radius", "N", parse_limit, "slide a circle of this radius, in m")
OPTION(detent_vec2, cast_box, "--box", "WxH", parse_size, "slide a rectangle of this size, in m")
OPTION(detent_vec2, cast_capsule, "--capsule", "WxH", parse_size, "slide a capsule of this size, in m")
CHOICE(falloff, "--falloff", "linear|none", falloff, "linear or none", "how it weakens towards the radius",
       "linear")
FLAG(ignore_mass, "--ignore-mass", "IMPULSE is for each kg, so it is a change of speed in m/s")
FLAG(sensors, "--sensors", "find sensors too")
OPTION(uint32_t, query_mask, "--mask", "BITS", parse_count, "heed only shapes in these categories")
OPTION(detent_ref, ignore, "--ignore", "BODY", parse_ref, "pass over this body")
OPTION(uint32_t, max_hits, "--max-hits", "N", parse_count,
       "the most to find (default: 1 for a ray or a cast, or else 1000)")
OPTION(double, tick, "--tick", "TICK", parse_number, "as things were at this tick, up to 500 ms ago")
OPTION(uint64_t, viewer, "--player", "PLAYER", parse_player, "find only what this player sees")
FLAG(csv, "--csv", "print a header, then a row for each snapshot")
OPTION(detent_ref, seat, "--seat", "BODY", parse_ref, "the seat to take (default: the first free one)")
FLAG(fix_seat, "--fix-seat", "let the player take no other seat, even after leaving")
CHOICE(preset, "--preset", "PRESET", vehicle_preset, "sedan, reference, kart or truck",
       "sedan, reference, kart or truck (default: sedan)")
CHOICE(view, "--view", "top-down|side", vehicle_view, "top-down or side",
       "how the game sees it (default: top-down)")
OPTION(double, throttle, "--throttle", "N", parse_number, "0 to 1", "0")
OPTION(double, brake, "--brake", "N", parse_number, "0 to 1", "0")
OPTION(double, handbrake, "--handbrake", "N", parse_number, "0 to 1", "0")
OPTION(double, steer, "--steer", "N", parse_number, "-1, full right, to 1, full left", "0")
FLAG(jump, "--jump", "hold the jump button")
FLAG(drop, "--drop", "fall through one-way shapes")
FLAG(immediate, "--immediate", "skip the shift time")
OPTION(detent_ref, holder, "--body", "BODY", parse_ref, "the body that has them (default: the world)")
CHOICE(readers, "--audience", "WHO", audience, "everyone, team, owner or backend",
       "everyone, team, owner or backend (default: as it was)")
OPTION(const char *, body_name, "--name", "NAME", parse_text, "the new body's name")
OPTION(detent_ref, frame, "--relative-to", "BODY", parse_ref,
       "in this body's frame, and on top of its velocity")
OPTION(name_set, extra_properties, "--set", "NAME=VALUE", parse_assignment,
       "a property; give it once for each")
OPTION(uint32_t, team, "--team", "N", parse_uint32, "its team, or 0 for none")
CHOICE(visibility, "--visibility", "WHO", visibility, "everyone, team, owner, line-of-sight or nobody",
       "everyone, team, owner, line-of-sight or nobody")
OPTION(bool, opaque, "--opaque", "on|off", parse_switch, "whether it blocks the line of sight")
OPTION(double, angle, "--angle", "ANGLE", parse_angle, "the angle, as in 90deg or 1.57rad")
OPTION(detent_vec2, velocity, "--velocity", "VX VY", parse_number, "the velocity, in m/s")
OPTION(double, angular_velocity, "--angular-velocity", "ANGLE", parse_angle, "the spin, per second")
OPTION(detent_vec2, point, "--point", "X Y", parse_number,
       "where in the world to strike (default: the centre of mass)")
OPTION(double, angular_impulse, "--angular-impulse", "N", parse_number, "an angular impulse too, in N·m·s")
CHOICE(mode, "--mode", "sustained|driven", pendulum_mode, "sustained or driven", "nothing stops a driven one",
       "sustained")
OPTION(double, amplitude, "--amplitude", "ANGLE", parse_angle,
       "how far to swing to each side (default: as released)")
OPTION(double, g, "--g", "N", parse_limit, "its own gravity, in m/s² (default: the world's)")
OPTION(detent_vec2, down, "--down", "X Y", parse_number,
       "the way that it hangs (default: along gravity, or 0 -1)", .is_direction = true)
OPTION(double, phase, "--phase", "ANGLE", parse_angle,
       "start at this point of a full swing; 360deg is one period")
OPTION(detent_vec2, forward, "--forward", "X Y", parse_number,
       "the body's axis that does the facing (default: 1 0)", .is_direction = true)
CHOICE(angle_method, "--method", "METHOD", angle_method,
       "braking, teleport, constant-torque, look-ahead-torque or look-ahead-impulse", "how to turn",
       "braking")
OPTION(double, look_ahead, "--look-ahead", "S", parse_limit,
       "seconds, for the look-ahead methods (default: one tick)")
OPTION(double, change, "--change", "ANGLE", parse_angular_limit,
       "the most that look-ahead-impulse changes the speed in a tick")
CHOICE(velocity_method, "--method", "METHOD", velocity_method, "impulse, set or force",
       "impulse, set or force", "impulse")
FLAG(local, "--local", "along the body's own axes")
OPTION(detent_ref, relative_to, "--relative-to", "BODY", parse_ref, "on top of this body's velocity")
CHOICE(axes, "--axes", "x|y|both", axes, "x, y or both", "the components to control", "both")
OPTION(double, max_speed, "--max-speed", "N", parse_limit, "a limit, in m/s")
OPTION(double, max_acceleration, "--max-acceleration", "N", parse_limit, "a limit, in m/s²")
OPTION(double, max_force, "--max-force", "N", parse_limit, "a limit, in newtons")
OPTION(double, max_angular_speed, "--max-speed", "ANGLE", parse_angular_limit, "a limit, per second")
OPTION(double, max_angular_acceleration, "--max-acceleration", "ANGLE", parse_angular_limit,
       "a limit, per second squared")
OPTION(double, own_angular_speed, "--max-angular-speed", "ANGLE", parse_angular_limit, "a limit, per second")
OPTION(double, own_angular_acceleration, "--max-angular-acceleration", "ANGLE", parse_angular_limit,
       "a limit, per second squared")
OPTION(double, max_torque, "--max-torque", "N", parse_limit, "a limit, in N·m")
CHOICE(own_axes, "--axes", "x|y|both|none", limit_axes, "x, y, both or none", "what a player may drive",
       "both")
FLAG(no_turn, "--no-turn", "a player may not turn it")
FLAG(no_limits, "--no-limits", "remove the body's own limits")
OPTION(uint32_t, shape, "--shape", "N", parse_uint32, "change only this shape, counted from 0")
OPTION(uint32_t, category, "--category", "BITS", parse_uint32, "what it is, in the filter (default: 1)")
OPTION(uint32_t, mask, "--mask", "BITS", parse_uint32, "what it collides with (default: 65535)")
OPTION(int32_t, group, "--group", "N", parse_group, "the filter's group (default: 0)")
OPTION(double, friction, "--friction", "N", parse_number, "the coefficient of friction")
OPTION(double, restitution, "--restitution", "N", parse_number, "the bounce, 0 to 1")
OPTION(double, density, "--density", "N", parse_number, "the density, in kg/m²")
OPTION(double, grip, "--grip", "N", parse_number, "multiplies the grip of tyres on it")
OPTION(uint32_t, expire_after, "--expire-after", "TICKS", parse_count, "let go after this many ticks")
FLAG(wait, "--wait", "return once the target is reached; fail if it is blocked or ends")
OPTION(uint64_t, at_tick, "--at-tick", "TICK", parse_uint64,
       "apply it just before the step that produces this tick")
OPTION(const char *, tag, "--tag", "TAG", parse_text, "with --at-tick: a name to cancel it by")
OPTION(name_set, solid, "--solid", "SEL", parse_name, "what stops bodies (default: by convention)")
OPTION(name_set, one_way, "--one-way", "SEL", parse_name, "what stops only bodies that come from above")
OPTION(name_set, sensor, "--sensor", "SEL", parse_name, "what reports bodies and lets them pass")
OPTION(double, pixels_per_metre, "--pixels-per-metre", "N", parse_limit,
       "the scale (default: a tile's width)")
OPTION(const char *, secret_file, "--secret-file", "FILE", parse_text, "the server's secret")
OPTION(unsigned, role, "--role", "ROLE", parse_role, "backend, player or spectator")
OPTION(const char *, token_world, "--world", "WORLD", parse_text,
       "the one world that a player or a spectator may join")
OPTION(const char *, subject, "--sub", "NAME", parse_text, "who it is for (default: a random name)")
OPTION(detent_ref, token_seat, "--seat", "BODY", parse_ref, "the only seat that a player may take")
OPTION(const char *, audience, "--audience", "NAME", parse_text, "the server's --audience, if it has one")
OPTION(double, ttl, "--ttl", "DURATION", parse_duration, "how long it lasts, in s, m, h or d", "1h")
SOURCE(bots_scene, "--scene", "SCENE", "a scene file or built-in scene", "arena")
OPTION(const char *, bots_world, "--world", "WORLD", parse_text, "join this world and create none")
OPTION(uint32_t, worlds, "--worlds", "N", parse_count, "how many worlds to create", "1")
OPTION(uint32_t, players, "--players", "N", parse_uint32, "bots with a seat, in each world", "16")
OPTION(uint32_t, spectators, "--spectators", "N", parse_uint32, "bots without one, in each world", "0")
OPTION(const char *, behaviour, "--behaviour", "MIX", parse_text, "what the players do", "wander")
OPTION(const char *, script, "--script", "FILE", parse_text, "Lua for each player; or shooter or platformer")
FIELD(const char *, script_text)
FLAG(predict, "--predict", "have the players predict, and measure how well")
OPTION(uint64_t, seed, "--seed", "N", parse_uint64, "decides the bots' choices", "1")
OPTION(double, ramp, "--ramp", "S", parse_delay, "spread the joins over this long", "0")
OPTION(double, churn, "--churn", "N", parse_seconds, "have this many bots leave each second, and come back")
OPTION(double, warmup, "--warmup", "S", parse_delay, "how long to play before measuring", "0")
OPTION(double, seconds, "--seconds", "S", parse_seconds, "how long to measure", "10")
OPTION(detent_vec2, area, "--area", "WxH", parse_size, "see only a rectangle of this size, in m")
OPTION(detent_vec2, center, "--center", "X Y", parse_number, "fix the area on this point")
OPTION(detent_ref, follow, "--follow", "BODY", parse_ref, "keep the area on this body")
OPTION(uint32_t, snapshot_rate, "--snapshot-rate", "HZ", parse_count,
       "get fewer snapshots than the world sends")
OPTION(uint32_t, byte_budget, "--byte-budget", "BYTES", parse_count, "get at most this much each second")
FLAG(plain, "--plain", "get plain snapshots, not compact ones")
OPTION(uint32_t, compact_version, "--compact-version", "N", parse_count,
       "use no later version of the compact format")
OPTION(uint32_t, max_errors, "--max-errors", "N", parse_uint32, "fail with more errors", "0")
OPTION(uint32_t, max_skipped, "--max-skipped", "N", parse_uint32, "fail if the server skips more ticks")
OPTION(double, min_tick_hz, "--min-tick-hz", "HZ", parse_limit, "fail with fewer ticks a second")
OPTION(double, max_lateness, "--max-lateness", "MS", parse_limit,
       "fail if the p99 of tick lateness is higher")
OPTION(double, max_latency, "--max-latency", "MS", parse_limit, "fail if the p99 of input latency is higher")
OPTION(double, max_effect, "--max-effect", "MS", parse_limit,
       "fail if the p99 of the time from input to effect is higher")
OPTION(double, max_gap, "--max-gap", "MS", parse_limit, "fail if the p99 of snapshot gaps is higher")
OPTION(const char *, html, "--html", "FILE", parse_text, "write the report as a page, with plots over time")
OPTION(const char *, junit, "--junit", "FILE", parse_text, "write the thresholds as JUnit XML")
OPTION(const char *, save, "--save", "FILE", parse_text,
       "write the run for \"detent report\"; - prints it instead of the report")
FLAG(find_capacity, "--find-capacity", "add worlds, or players to --world, until ticks slip")
OPTION(uint32_t, up_to, "--up-to", "N", parse_count, "the most that --find-capacity tries", "1024")
OPTION(const char *, listen, "--listen", "HOST:PORT", parse_text, "where clients connect; port 0 is any",
       "127.0.0.1:7421")
OPTION(double, delay, "--delay", "MS", parse_delay, "add this to the round trip, half each way", "0")
OPTION(double, jitter, "--jitter", "MS", parse_delay, "vary the round trip by up to this, up or down", "0")
OPTION(double, stall, "--stall", "MS", parse_seconds, "how long each stall lasts", "200")
OPTION(double, stall_every, "--stall-every", "S", parse_seconds,
       "stall each way at random, this far apart on average (default: never)")
OPTION(uint32_t, bandwidth, "--bandwidth", "BYTES", parse_count,
       "the most each second, each way, for each connection")
OPTION(uint64_t, network_seed, "--seed", "N", parse_uint64, "decides the jitter and the stalls", "1")

// Every verb takes these.
OPTION(const char *, server, "--server", "HOST:PORT", parse_text,
       "the server; ws:// or wss:// in front is WebSocket", DETENT_DEFAULT_ADDRESS, "DETENT_SERVER")
OPTION(const char *, token, "--token", "JWT", parse_text, "for a server that has a secret",
       .variable = "DETENT_TOKEN")
FLAG(tls, "--tls", "connect with TLS, as --server tls://HOST:PORT does", .variable = "DETENT_TLS")
OPTION(const char *, tls_ca, "--tls-ca", "FILE", parse_text,
       "connect with TLS, and trust these certificates, not the system's", .variable = "DETENT_TLS_CA")
OPTION(double, timeout, "--timeout", "S", parse_seconds, "seconds to wait for the server", "10",
       "DETENT_TIMEOUT")
FLAG(json, "--json", "print JSON, one object a line", .variable = "DETENT_JSON")
FLAG(canonical_json, "--canonical-json",
     "print a message of the schema on each line, in canonical proto3 JSON")
FLAG(help, "--help", "print help, for the verb if there is one")
FLAG(version, "--version", "print the version")

#undef FIELD
#undef PARAMETER
