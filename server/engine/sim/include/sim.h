// One world: a scene and ticked commands in, state and events out.
//
// It has no sockets and no clock, and its course depends on nothing but those inputs. Every
// message given to it must have passed message_sanitize. It belongs to one thread at a time.

#pragma once

#include "arena.h"
#include "compact.h"
#include "fault.h"
#include "sim_state.h"
#include "vec2.h"

// An Area that has been checked. Zero is none.
typedef struct {
    enum { SIM_AREA_NONE, SIM_AREA_FIXED, SIM_AREA_FOLLOWS_BODY, SIM_AREA_FOLLOWS_SEAT } kind;
    uint32_t followed;
    vec2 center, reach; // m; `reach` is half the size
    double margin;      // m
} sim_area;

typedef struct {
    uint32_t tick_rate, snapshot_rate; // Hz
    double gravity_x, gravity_y;       // m/s²
    compact_steps precision;
    sim_area player_area;
} sim_settings;

// What one world may hold and do. They count things, never time.
typedef struct {
    uint32_t bodies, joints, contacts;
    uint32_t pairs;           // of shapes whose bounding boxes overlap; 0 for any number
    uint32_t spawns_per_tick; // of bodies and joints, while it is running
    uint32_t scheduled;       // commands
    uint32_t query_work;      // shapes that one query may test
} sim_limits;

extern const sim_limits sim_default_limits;

// Returns NULL, and the fault, for a scene that is not valid.
sim *sim_create(const pb_scene *scene, const sim_limits *limits, fault *why);
void sim_destroy(sim *world);

const sim_settings *sim_settings_of(const sim *world);
uint64_t sim_tick(const sim *world);

// Commands and faults set this. It is for the caller to stop stepping.
bool sim_is_paused(const sim *world);
void sim_set_paused(sim *world, bool paused);

// Speeds up the next step if the world is not in the cache. It changes nothing.
void sim_prefetch(const sim *world);

// Applies the commands that are due, runs the controllers and advances by one tick. Returns false
// if the physics broke down: the world is then as it was before, paused, and an event says why.
bool sim_step(sim *world);

// Commands

// Who may send a request, besides a backend.
enum { SIM_PLAYERS = 1 << PB_ROLE_PLAYER, SIM_SPECTATORS = 1 << PB_ROLE_SPECTATOR };

typedef struct {
    unsigned roles;
    unsigned cost; // to their rate limit; 0 counts as 1
} sim_permission;

bool sim_is_command(const pb_client_message *message);
const sim_permission *sim_command_permission(const pb_client_message *message); // null unless it is one

// Applies a command now, after any that are due, or keeps a copy for its `at_tick`. Fills in the
// reply, which lasts until the next command. A refused command changes nothing. If `owned` is a body, the
// command is held to what a player may do with that one.
bool sim_submit(sim *world, const pb_client_message *command, uint64_t client, uint32_t owned,
                pb_reply *reply, fault *why);

// Makes the checks on a command that do not depend on the state of the world.
bool sim_check(sim *world, const pb_client_message *command, fault *why);

// Applies a command now, as one is applied when its tick comes: what a reply would have said,
// if it is a refusal or an explanation, becomes an event.
bool sim_apply_with_no_reply(sim *world, const pb_client_message *command, uint64_t client, fault *why);

// Applies the commands that were scheduled for the next step.
void sim_apply_due(sim *world);

// Ends every target with an event, ahead of the world's destruction.
void sim_abandon_targets(sim *world);

// Resetting

// Returns the scene that the world was made from, which lives in `memory`, or NULL and the fault. Of its
// rules it has only the seed.
pb_scene *sim_scene(const sim *world, arena *memory, fault *why);

// Does what ResetWorld says, with that scene, but leaves the rules alone. Pointers to players last, and those
// to entities do not. On failure nothing has changed.
bool sim_reset(sim *world, const pb_scene *scene, fault *why);

// Saving

// Rises with every step and every command, so a world whose count has not changed needs no saving.
uint64_t sim_changes(const sim *world);
void sim_count_change(sim *world); // that has no entry in the journal, but is saved

// Fills in the world and its players, but not their resume tokens. The result lives in `memory`, which must
// have no limit, and shares nothing with the world.
pb_checkpoint *sim_save(const sim *world, arena *memory);

// Returns a world that goes on plausibly, but not bit for bit: Box2D gives no way to read its solver's
// memory. Two that are restored from one save do match. Returns NULL and the fault for a save that is not
// valid, or unless it is `trusted`, is over a limit that a scene is held to but a live world can outgrow.
sim *sim_restore(const pb_checkpoint *saved, const sim_limits *limits, bool trusted, fault *why);

// Ids

typedef enum { SIM_BODY_IDS, SIM_JOINT_IDS, SIM_PENDULUM_IDS, SIM_PLAYER_IDS, SIM_ID_SERIES } sim_id_series;

typedef struct {
    uint64_t of[SIM_ID_SERIES];
} sim_ids;

// The highest that have been given out. A player's follows from its client's, and `client` counts as one.
sim_ids sim_last_ids(const sim *world, uint64_t client);

// From now on, what would need an id above these is refused. At first nothing is.
void sim_reserve_ids(sim *world, sim_ids highest);

// The journal

// Hands over an encoded RecordingStart, from which the world can be made again exactly as it was made. Call
// it once, and free the result; until then the world holds on to it.
buffer sim_take_start(sim *world);

// Builds the world again from its own save, in place, so that there is a new start to take. Players, their
// targets and scheduled commands go on, but bodies' course changes slightly, as in sim_restore. Pointers to
// players last, and those to entities do not. On failure nothing has changed.
bool sim_rebuild(sim *world, fault *why);

// Is told of all that decides the world's course from now on. An entry lasts only for the call.
typedef struct {
    void (*note)(void *context, const pb_journal_entry *entry); // null for none
    void *context;
} sim_observer;

void sim_observe(sim *world, sim_observer observer);

// Makes the observed world again, for the revision of the engine that ran it. Returns NULL and the fault.
sim *sim_create_replay(pb_recording_start *start, fault *why);

// Does to such a world what an entry says. `*was_paused` follows whether the observed world was; this one
// stays as its owner has it. Returns false, and how, if the outcome is not what the entry says.
bool sim_replay(sim *world, const pb_journal_entry *entry, bool *was_paused, fault *why);

// Queries

// Says whether a query may find a body.
typedef struct {
    bool (*admits)(const void *context, uint32_t id); // null for all
    const void *context;
} sim_filter;

uint32_t sim_query_most_hits(const pb_query *query);

// Returns a result that lives in `memory`, which must have no limit, or NULL and the fault. It ignores the
// query's `player`.
pb_hits *sim_query(sim *world, const pb_query *query, sim_filter filter, arena *memory, fault *why);

// Likewise for the bodies' present targets.
pb_target_list *sim_list_targets(const sim *world, const pb_get_targets *request, arena *memory, fault *why);

// Returns a sentence about the first body that is too heavy for what bears it, or NULL. It lives in `memory`.
char *sim_warn_of_masses(const sim *world, arena *memory);

// Fills in a world's `warnings`: that one, and those about its seats.
void sim_warn(const sim *world, pb_world_info *info, arena *memory);

// Events. They pile up, oldest first, until they are cleared.

size_t sim_event_count(const sim *world);
pb_event *sim_event_at(sim *world, size_t index);
void sim_clear_events(sim *world);

// Raises events for contacts of at least this impulse. Infinity, as at the start, raises none. This has no
// effect on the world's course.
void sim_report_contacts(sim *world, double min_impulse);

// Whoever runs a world's rules. It hears each event once, at the latest as the events are cleared, and must
// not use the world then.
typedef struct {
    void (*hear)(void *context, const pb_event *event);
    void (*destroy)(void *context); // with the world, or when another listens
    void *context;
    bool wants_contacts; // all of them, whatever sim_report_contacts says
} sim_listener;

void sim_listen(sim *world, sim_listener listener);
void *sim_listener_context(const sim *world); // or NULL
void sim_tell_listener(sim *world);           // now, of what it has not heard

// Pauses the world with the event `world_faulted`, for a cause outside the engine.
void sim_halt(sim *world, const char *message);

// Checks

// `source` may be null.
bool sim_read_area(const sim *world, const pb_area *source, sim_area *area, fault *why);

// Whether there can be bodies of which a player must learn nothing: outside its area, or hidden from it.
bool sim_limits_player_view(const sim *world);

// The rule for the names of worlds, bodies and joints.
bool sim_check_name(const char *name, const char *path, fault *why);
