#include "verbs.h"

#define WORLD ONLY(ARG_WORLD)
#define BODY ONLY(ARG_BODY)
#define AT_TICK ONLY(OPT_AT_TICK)
#define LINEAR_LIMITS                                                                                        \
    (ONLY(OPT_AXES) | ONLY(OPT_MAX_SPEED) | ONLY(OPT_MAX_ACCELERATION) | ONLY(OPT_MAX_FORCE))
#define ANGULAR_LIMITS                                                                                       \
    (ONLY(OPT_MAX_ANGULAR_SPEED) | ONLY(OPT_MAX_ANGULAR_ACCELERATION) | ONLY(OPT_MAX_TORQUE))

const verb verbs[] = {
    {"worlds", run_worlds, .summary = "List the server's worlds", .examples = "worlds --json"},
    {"create", run_create, WORLD | ONLY(ARG_SCENE), ONLY(OPT_PAUSED), "Create a world from a scene",
     .examples = "create pit arena\ncreate test level1.json --paused", .load = script_load_scene},
    {"destroy", run_destroy, WORLD, .summary = "Destroy a world", .examples = "destroy pit"},
    {"ping", run_ping, .optional = WORLD, "Measure the round trip to the server or to a world",
     .examples = "ping\nping arena"},
    {"pause", run_pause, WORLD, AT_TICK, "Stop a world's clock",
     .examples = "pause arena\npause arena --at-tick 601"},
    {"resume", run_resume, WORLD, AT_TICK, "Start a paused world's clock again", .examples = "resume arena"},
    {"step", run_step, WORLD, ONLY(ARG_TICKS), "Advance a paused world and print its state hash",
     .details = "Waits for as long as the steps take, unless --timeout is given.",
     .examples = "step arena\nstep arena 600"},

    {"state", run_state, WORLD, BODY, "Show where bodies are and how they move",
     .examples = "state arena\nstate arena crate1 --json"},
    {"bodies", run_bodies, WORLD, .summary = "Show what the bodies are: type, mass, shapes and user data",
     .examples = "bodies arena"},
    {"joints", run_joints, WORLD, .summary = "Show a world's joints", .examples = "joints arena"},
    {"watch", run_watch, WORLD, ONLY(OPT_COUNT), "Follow a world until Ctrl-C",
     .details = "A terminal shows a live map. With --json, each snapshot is a line that holds the whole\n"
                "state and the events since the line before.",
     .examples = "watch arena\nwatch arena --json --count 20"},

    {"turn", run_turn, WORLD | BODY | ONLY(ARG_ANGLE), ANGULAR_LIMITS | ONLY(OPT_WAIT) | AT_TICK,
     "Turn a body to an angle and hold it there",
     .examples = "turn arena crate1 90deg --wait\nturn arena crate1 -45deg --max-speed 30deg"},
    {"move", run_move, WORLD | BODY | ONLY(ARG_VELOCITY), LINEAR_LIMITS | ONLY(OPT_WAIT) | AT_TICK,
     "Bring a body to a velocity and hold it there",
     .examples = "move arena crate1 2 -1 --wait\nmove arena crate1 5 0 --axes x --max-acceleration 30"},
    {"clear", run_clear, WORLD | BODY, ONLY(ARG_TARGET) | AT_TICK, "Let go of a body's targets",
     .examples = "clear arena crate1\nclear arena crate1 angular"},
    {"impulse", run_impulse, WORLD | BODY | ONLY(ARG_IMPULSE),
     ONLY(OPT_POINT) | ONLY(OPT_ANGULAR_IMPULSE) | AT_TICK, "Strike a body",
     .examples = "impulse arena crate1 5 0\nimpulse arena crate1 0 0 --angular-impulse 0.5"},
    {"teleport", run_teleport, WORLD | BODY,
     ONLY(ARG_POSITION) | ONLY(OPT_ANGLE) | ONLY(OPT_VELOCITY) | ONLY(OPT_ANGULAR_VELOCITY) | AT_TICK,
     "Set a body's pose or velocity outright", .details = "What is left out stays as it is.",
     .examples = "teleport arena crate1 0 0\nteleport arena crate1 --angle 45deg --velocity -1 0",
     .check = check_teleport},
    {"spawn", run_definition, WORLD | ONLY(ARG_DEFINITION), AT_TICK, "Add a body",
     .examples = "spawn arena '{\"name\": \"ball\", \"shapes\": [{\"circle\": {\"radius\": 0.5}}]}'\n"
                 "spawn arena ball.json",
     .load = script_load_body},
    {"remove", run_remove, WORLD | BODY, AT_TICK, "Destroy a body and its joints",
     .examples = "remove arena crate1"},
    {"add-joint", run_definition, WORLD | ONLY(ARG_DEFINITION), AT_TICK, "Join two bodies",
     .examples = "add-joint arena '{\"name\": \"rod\", \"bodyA\": \"crate1\", \"bodyB\": \"crate2\", "
                 "\"distance\": {}}'",
     .load = script_load_joint},
    {"remove-joint", run_remove_joint, WORLD | ONLY(ARG_JOINT), AT_TICK, "Destroy a joint",
     .examples = "remove-joint arena rod"},

    {"send", run_send, WORLD | ONLY(ARG_FILE), .summary = "Send a file of commands",
     .details = "The file holds one ClientMessage a line, in JSON. If it has a mistake, nothing is sent.\n"
                "Waits for as long as the answers take, unless --timeout is given.",
     .examples = "send arena commands.jsonl", .load = script_load_commands},
    {"play", run_play, WORLD, ONLY(OPT_SEAT) | LINEAR_LIMITS, "Take a seat and steer it from standard input",
     .details = "Each line is \"VX VY\" or \"VX VY ANGLE\". The end of the input gives up the seat.",
     .examples = "play arena\nplay arena --seat player3 --axes x"},
    {"bots", run_bots,
     .optional = ONLY(OPT_SCENE) | ONLY(OPT_WORLD) | ONLY(OPT_WORLDS) | ONLY(OPT_PLAYERS) |
                 ONLY(OPT_SECONDS) | ONLY(OPT_SEED),
     "Load the server with players, and measure it",
     .details = "Each bot has its own connection and sends 20 inputs a second. Worlds that the bots create\n"
                "are destroyed at the end.",
     .examples = "bots --scene arena --worlds 4 --players 16 --seconds 10 --json\n"
                 "bots --world arena --players 8 --seconds 60",
     .check = check_bots, .load = script_load_scene},
};

const size_t verb_count = COUNT_OF(verbs);
