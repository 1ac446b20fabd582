#include "verbs.h"

#define NEEDS(id) [id] = USE_REQUIRED
#define TAKES(id) [id] = USE_OPTIONAL

#define WORLD NEEDS(ARG_WORLD)
#define BODY NEEDS(ARG_BODY)
#define AT_TICK TAKES(OPT_AT_TICK)
#define RECORDING TAKES(OPT_RECORD), TAKES(OPT_NO_RECORD)
#define CREATE_OPTIONS TAKES(OPT_PAUSED), TAKES(OPT_EMPTY_TIMEOUT), RECORDING
#define TARGET_OPTIONS TAKES(OPT_EXPIRE_AFTER), TAKES(OPT_WAIT), AT_TICK
#define LINEAR_LIMITS TAKES(OPT_AXES), TAKES(OPT_MAX_SPEED), TAKES(OPT_MAX_ACCELERATION), TAKES(OPT_MAX_FORCE)
#define ANGULAR_LIMITS                                                                                       \
    TAKES(OPT_MAX_ANGULAR_SPEED), TAKES(OPT_MAX_ANGULAR_ACCELERATION), TAKES(OPT_MAX_TORQUE)
#define TURN_OPTIONS                                                                                         \
    TAKES(OPT_ANGLE_METHOD), TAKES(OPT_LOOK_AHEAD), TAKES(OPT_CHANGE), ANGULAR_LIMITS, TARGET_OPTIONS
#define INTEREST                                                                                             \
    TAKES(OPT_AREA), TAKES(OPT_CENTER), TAKES(OPT_FOLLOW), TAKES(OPT_SNAPSHOT_RATE), TAKES(OPT_BYTE_BUDGET)
#define THRESHOLDS                                                                                           \
    TAKES(OPT_MAX_ERRORS), TAKES(OPT_MAX_SKIPPED), TAKES(OPT_MIN_TICK_HZ), TAKES(OPT_MAX_LATENESS),          \
        TAKES(OPT_MAX_LATENCY), TAKES(OPT_MAX_GAP)

static const char angle_methods[] =
    "METHOD is braking, or a classic recipe: teleport, constant-torque, look-ahead-torque or\n"
    "look-ahead-impulse.";

const verb verbs[] = {
    {"worlds", run_worlds, .summary = "List the server's worlds", .examples = "worlds --json"},
    {"top", run_top, .uses = {TAKES(OPT_INTERVAL), TAKES(OPT_READING_COUNT)},
     .summary = "Follow the server's load and its worlds until Ctrl-C",
     .details = "A terminal shows a live table, with the worlds that are losing ticks first.",
     .examples = "top\ntop --interval 10 --count 6 --json"},
    {"create", run_create, .uses = {WORLD, NEEDS(ARG_SCENE), CREATE_OPTIONS},
     .summary = "Create a world from a scene",
     .examples = "create pit arena --empty-timeout 5m\ncreate test level1.json --paused",
     .check = check_create, .load = script_load_scene},
    {"save", run_save, .uses = {WORLD, NEEDS(ARG_DESTINATION)},
     .summary = "Write a world's checkpoint to a file",
     .details = "The world runs on. The file holds its players' resume tokens, so only you can read it.",
     .examples = "save arena arena.detsave", .check = check_save},
    {"load", run_create, .uses = {NEEDS(ARG_CHECKPOINT), TAKES(ARG_NEW_NAME), CREATE_OPTIONS},
     .summary = "Create a world from a checkpoint",
     .details = "What the options leave out is as it was saved. To copy a world to another server:\n"
                "detent save arena - | detent --server HOST:PORT load -",
     .examples = "load arena.detsave\nload arena.detsave copy --paused", .check = check_load,
     .load = script_load_checkpoint},
    {"destroy", run_destroy, .uses = {WORLD}, .summary = "Destroy a world", .examples = "destroy pit"},
    {"ping", run_ping, .uses = {TAKES(ARG_WORLD)},
     .summary = "Measure the round trip to the server or to a world", .examples = "ping\nping arena"},
    {"pause", run_pause, .uses = {WORLD, AT_TICK}, .summary = "Stop a world's clock",
     .examples = "pause arena\npause arena --at-tick 601"},
    {"resume", run_resume, .uses = {WORLD, AT_TICK}, .summary = "Start a paused world's clock again",
     .examples = "resume arena"},
    {"step", run_step, .uses = {WORLD, TAKES(ARG_TICKS)},
     .summary = "Advance a paused world and print its state hash",
     .details = "Waits for as long as the steps take, unless --timeout is given.",
     .examples = "step arena\nstep arena 600"},

    {"state", run_state, .uses = {WORLD, TAKES(ARG_BODY)},
     .summary = "Show where bodies are and how they move",
     .examples = "state arena\nstate arena crate1 --json"},
    {"bodies", run_bodies, .uses = {WORLD},
     .summary = "Show what the bodies are: type, mass, shapes and user data", .examples = "bodies arena"},
    {"joints", run_joints, .uses = {WORLD}, .summary = "Show a world's joints", .examples = "joints arena"},
    {"pendulums", run_pendulums, .uses = {WORLD},
     .summary = "Show a world's pendulums, with their amplitudes and periods",
     .examples = "pendulums pendulums"},
    {"vehicles", run_vehicles, .uses = {WORLD},
     .summary = "Show a world's vehicles, with their speeds, gears and revs", .examples = "vehicles track"},
    {"explain", run_explain, .uses = {WORLD, BODY, AT_TICK},
     .summary = "Say why a body is, or is not, doing what it was told",
     .details = "With --at-tick, waits for that tick, for as long as --timeout allows.",
     .examples = "explain track car1\nexplain arena crate1 --json"},
    {"query", run_query,
     .uses = {WORLD, NEEDS(ARG_POSITION), TAKES(OPT_TO), TAKES(OPT_RADIUS), TAKES(OPT_BOX), TAKES(OPT_ANGLE),
              TAKES(OPT_SENSORS), TAKES(OPT_QUERY_MASK), TAKES(OPT_IGNORE), TAKES(OPT_MAX_HITS),
              TAKES(OPT_TICK), TAKES(OPT_VIEWER)},
     .summary = "Find the bodies at a point, along a ray or in an area",
     .details = "X Y is the point, the start of the ray or the centre of the area.",
     .examples = "query arena 1.75 1.75\nquery arena 0 1.75 --to 20 1.75 --max-hits 3\n"
                 "query arena 0 0 --box 10x2 --angle 45deg",
     .check = check_query},
    {"events", run_events,
     .uses = {NEEDS(ARG_WORLDS), TAKES(OPT_TOPICS), TAKES(OPT_MIN_IMPULSE), TAKES(OPT_EVENT_COUNT)},
     .summary = "Follow the events of one or more worlds until Ctrl-C",
     .details = "The topics are contacts, sensors, joints, targets, bounds, players and messages.",
     .examples = "events arena track\nevents arena --topics contacts,players --min-impulse 2 --json"},
    {"watch", run_watch,
     .uses = {WORLD, TAKES(OPT_COUNT), TAKES(OPT_CONTACTS), TAKES(OPT_MIN_IMPULSE), INTEREST},
     .summary = "Follow a world until Ctrl-C",
     .details = "A terminal shows a live map. With --json, each snapshot is a line that holds the whole\n"
                "state and the events since the line before.",
     .examples = "watch arena\nwatch arena --json --count 20\n"
                 "watch arena --area 20x10 --follow player1 --snapshot-rate 5",
     .check = check_watch},
    {"telemetry", run_telemetry, .uses = {WORLD, BODY, TAKES(OPT_COUNT), TAKES(OPT_CSV)},
     .summary = "Follow a vehicle's engine and tyres until Ctrl-C",
     .details = "A terminal shows a live table. CSV and JSON are in metres, seconds, newtons and radians.",
     .examples = "telemetry track car1\ntelemetry hills car2 --csv --count 200", .check = check_telemetry},

    {"turn", run_turn, .uses = {WORLD, BODY, NEEDS(ARG_ANGLE), TURN_OPTIONS},
     .summary = "Turn a body to an angle and hold it there", .details = angle_methods,
     .examples = "turn arena crate1 90deg --wait\n"
                 "turn arena crate1 -45deg --max-speed 30deg\n"
                 "turn methods braking 0 --method look-ahead-impulse --look-ahead 0.2 --change 20deg"},
    {"face", run_turn, .uses = {WORLD, BODY, NEEDS(ARG_POINT), TAKES(OPT_FORWARD), TURN_OPTIONS},
     .summary = "Keep a body facing a point", .details = angle_methods,
     .examples = "face playground arm 5 10 --wait\nface arena crate1 0 0 --forward 0 1"},
    {"track", run_turn, .uses = {WORLD, BODY, NEEDS(ARG_OTHER), TAKES(OPT_FORWARD), TURN_OPTIONS},
     .summary = "Keep a body facing another", .details = angle_methods,
     .examples = "track playground arm weight\ntrack playground arm hero --max-speed 90deg"},
    {"spin", run_turn, .uses = {WORLD, BODY, NEEDS(ARG_SPIN), ANGULAR_LIMITS, TARGET_OPTIONS},
     .summary = "Bring a body to an angular velocity and hold it there",
     .examples = "spin playground arm 180deg --wait\nspin playground ball -10 --expire-after 120"},
    {"move", run_move,
     .uses = {WORLD, BODY, NEEDS(ARG_VELOCITY), TAKES(OPT_VELOCITY_METHOD), TAKES(OPT_LOCAL),
              TAKES(OPT_RELATIVE_TO), LINEAR_LIMITS, TARGET_OPTIONS},
     .summary = "Bring a body to a velocity and hold it there",
     .examples = "move arena crate1 2 -1 --wait\n"
                 "move arena crate1 5 0 --axes x --max-acceleration 30\n"
                 "move methods force 3 0 --local --method force\n"
                 "move playground crate2 0 0 --relative-to crate1 --axes x"},
    {"move-to", run_move_to, .uses = {WORLD, BODY, NEEDS(ARG_POSITION), LINEAR_LIMITS, TARGET_OPTIONS},
     .summary = "Move a body to a position and hold it there",
     .examples = "move-to playground lift -18 6 --max-speed 2 --wait\nmove-to playground hero -8 0 --axes x"},
    {"clear", run_clear, .uses = {WORLD, BODY, TAKES(ARG_TARGET), AT_TICK},
     .summary = "Let go of a body's targets", .examples = "clear arena crate1\nclear arena crate1 angular"},
    {"impulse", run_impulse,
     .uses = {WORLD, BODY, NEEDS(ARG_IMPULSE), TAKES(OPT_POINT), TAKES(OPT_ANGULAR_IMPULSE), AT_TICK},
     .summary = "Strike a body",
     .examples = "impulse arena crate1 5 0\nimpulse arena crate1 0 0 --angular-impulse 0.5"},
    {"teleport", run_teleport,
     .uses = {WORLD, BODY, TAKES(ARG_POSITION), TAKES(OPT_ANGLE), TAKES(OPT_VELOCITY),
              TAKES(OPT_ANGULAR_VELOCITY), AT_TICK},
     .summary = "Set a body's pose or velocity outright", .details = "What is left out stays as it is.",
     .examples = "teleport arena crate1 0 0\nteleport arena crate1 --angle 45deg --velocity -1 0",
     .check = check_teleport},
    {"update", run_update,
     .uses = {WORLD, BODY, TAKES(OPT_MAX_SPEED), TAKES(OPT_MAX_ACCELERATION), TAKES(OPT_MAX_FORCE),
              TAKES(OPT_OWN_ANGULAR_SPEED), TAKES(OPT_OWN_ANGULAR_ACCELERATION), TAKES(OPT_OWN_TORQUE),
              TAKES(OPT_NO_LIMITS), TAKES(OPT_SHAPE), TAKES(OPT_CATEGORY), TAKES(OPT_MASK), TAKES(OPT_GROUP),
              TAKES(OPT_FRICTION), TAKES(OPT_RESTITUTION), TAKES(OPT_DENSITY), TAKES(OPT_GRIP), AT_TICK},
     .summary = "Change a body's limits, filter or material",
     .details = "Any limit replaces all six, and any of --category, --mask and --group all three.",
     .examples = "update arena player1 --max-speed 3 --max-acceleration 10\n"
                 "update arena crate1 --restitution 0.9 --density 4",
     .check = check_update},
    {"spawn", run_definition, .uses = {WORLD, NEEDS(ARG_DEFINITION), AT_TICK}, .summary = "Add a body",
     .examples = "spawn arena '{\"name\": \"ball\", \"shapes\": [{\"circle\": {\"radius\": 0.5}}]}'\n"
                 "spawn arena ball.json",
     .load = script_load_body},
    {"remove", run_remove, .uses = {WORLD, BODY, AT_TICK},
     .summary = "Destroy a body, with its joints and its pendulum", .examples = "remove arena crate1"},
    {"add-joint", run_definition, .uses = {WORLD, NEEDS(ARG_DEFINITION), AT_TICK},
     .summary = "Join two bodies",
     .examples = "add-joint arena '{\"name\": \"rod\", \"bodyA\": \"crate1\", \"bodyB\": \"crate2\", "
                 "\"distance\": {}}'",
     .load = script_load_joint},
    {"remove-joint", run_remove_joint, .uses = {WORLD, NEEDS(ARG_JOINT), AT_TICK},
     .summary = "Destroy a joint", .examples = "remove-joint arena rod"},
    {"add-pendulum", run_add_pendulum,
     .uses = {WORLD, BODY, NEEDS(ARG_ANCHOR), TAKES(OPT_MODE), TAKES(OPT_AMPLITUDE), TAKES(OPT_G),
              TAKES(OPT_DOWN), TAKES(OPT_PHASE), AT_TICK},
     .summary = "Hang a body from a point and keep it swinging",
     .examples = "add-pendulum playground ball -10 8 --amplitude 30deg\n"
                 "add-pendulum methods braking -10 9 --mode driven --g 9.8 --amplitude 1 --phase 90deg"},
    {"set-amplitude", run_set_amplitude, .uses = {WORLD, BODY, NEEDS(ARG_AMPLITUDE), AT_TICK},
     .summary = "Change how far a pendulum swings",
     .details = "It takes a few swings to get there. Zero brings it to rest.",
     .examples = "set-amplitude pendulums sustained 20deg"},
    {"remove-pendulum", run_remove_pendulum, .uses = {WORLD, BODY, AT_TICK},
     .summary = "Let go of a pendulum's bob", .examples = "remove-pendulum pendulums trap1"},

    {"add-vehicle", run_add_vehicle,
     .uses = {WORLD, NEEDS(ARG_VEHICLE), TAKES(ARG_POSITION), TAKES(OPT_PRESET), TAKES(OPT_VIEW),
              TAKES(OPT_ANGLE), AT_TICK},
     .summary = "Add a vehicle",
     .details = "The position and the options override the JSON. \"remove\" destroys a vehicle.",
     .examples = "add-vehicle track racer 0 5 --preset kart\n"
                 "add-vehicle hills lorry 10 2 --preset truck --view side\n"
                 "add-vehicle track '{\"name\": \"hot\", \"engine\": {\"peakTorque\": 600}}' 0 -5",
     .load = script_load_vehicle},
    {"drive", run_drive,
     .uses = {WORLD, BODY, TAKES(OPT_THROTTLE), TAKES(OPT_BRAKE), TAKES(OPT_HANDBRAKE), TAKES(OPT_STEER),
              AT_TICK},
     .summary = "Set a vehicle's pedals and steering",
     .details = "Sets all four controls, so what is left out is released. They stay until the next time.",
     .examples = "drive track car1 --throttle 1 --steer -0.2\ndrive track car1 --brake 1"},
    {"shift", run_shift, .uses = {WORLD, BODY, NEEDS(ARG_GEAR), TAKES(OPT_IMMEDIATE), AT_TICK},
     .summary = "Change a vehicle's gear",
     .details = "An automatic gearbox stays in reverse or neutral, and carries on from a forward gear.",
     .examples = "shift track car1 2\nshift track car1 reverse --immediate"},
    {"automatic", run_automatic, .uses = {WORLD, BODY, NEEDS(ARG_AUTOMATIC), AT_TICK},
     .summary = "Make a vehicle's gearbox automatic or manual", .examples = "automatic track car1 off"},
    {"reset", run_reset, .uses = {WORLD, BODY, AT_TICK},
     .summary = "Bring a vehicle to rest where it is, as if new", .examples = "reset track car1"},

    {"players", run_players, .uses = {WORLD},
     .summary = "List a world's players and the bodies that they own", .examples = "players arena"},
    {"give", run_give, .uses = {WORLD, BODY, NEEDS(ARG_OWNER)},
     .summary = "Give a body to a player, or take it back",
     .examples = "give arena crate1 7\ngive arena crate1 0"},
    {"kick", run_kick, .uses = {WORLD, NEEDS(ARG_PLAYER), TAKES(ARG_REASON)},
     .summary = "Remove a player and close its connection", .examples = "kick arena 7 'away for too long'"},
    {"tell", run_tell, .uses = {WORLD, NEEDS(ARG_TEXT), TAKES(OPT_RECIPIENT)},
     .summary = "Send a message to a player, or to everyone in a world",
     .examples = "tell arena 'one minute left'\ntell arena welcome --player 7"},

    {"send", run_send, .uses = {WORLD, NEEDS(ARG_FILE)}, .summary = "Send a file of commands",
     .details = "The file holds one ClientMessage a line, in JSON. If it has a mistake, nothing is sent.\n"
                "Waits for as long as the answers take, unless --timeout is given.",
     .examples = "send arena commands.jsonl", .load = script_load_commands},
    {"play", run_play, .uses = {WORLD, TAKES(OPT_SEAT), LINEAR_LIMITS},
     .summary = "Take a seat and steer it from standard input",
     .details = "Each line is \"VX VY\" or \"VX VY ANGLE\". The end of the input gives up the seat.",
     .examples = "play arena\nplay arena --seat player3 --axes x"},
    {"token", run_token,
     .uses = {TAKES(OPT_SECRET_FILE), TAKES(OPT_ROLE), TAKES(OPT_TOKEN_WORLD), TAKES(OPT_SUBJECT),
              TAKES(OPT_TTL)},
     .summary = "Sign a token for a server that has a secret",
     .details = "Needs --secret-file and --role, and no server. Prints the token alone.",
     .examples = "token --secret-file secret --role backend --ttl 30d\n"
                 "token --secret-file secret --role player --world arena --sub alice --ttl 10m",
     .check = check_token, .offline = true},
    {"bots", run_bots,
     .uses = {TAKES(OPT_SCENE), TAKES(OPT_WORLD), TAKES(OPT_WORLDS), TAKES(OPT_PLAYERS),
              TAKES(OPT_SPECTATORS), TAKES(OPT_BEHAVIOUR), TAKES(OPT_SEED), TAKES(OPT_RAMP),
              TAKES(OPT_WARMUP), TAKES(OPT_SECONDS), INTEREST, TAKES(OPT_PLAIN), THRESHOLDS,
              TAKES(OPT_FIND_CAPACITY), TAKES(OPT_UP_TO), RECORDING},
     .summary = "Load the server with players, and measure it",
     .details =
         "Each bot has its own connection and sends 20 inputs a second. Worlds that the bots create\n"
         "are destroyed at the end. MIX is wander, chase, drive, idle, slow or churn, or several with\n"
         "weights. An area follows each bot's seat, unless --center or --follow is given.",
     .examples = "bots --scene arena --worlds 4 --players 16 --seconds 10 --json\n"
                 "bots --world arena --players 8 --seconds 60\n"
                 "bots --worlds 8 --behaviour wander=80,chase=10,slow=5,churn=5 --ramp 5\n"
                 "bots --scene track --behaviour drive --area 80x60 --max-latency 100\n"
                 "bots --find-capacity --warmup 1 --seconds 5",
     .check = check_bots, .load = script_load_scene},
};

const size_t verb_count = COUNT_OF(verbs);
