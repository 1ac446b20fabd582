// Receiving answers, events and snapshots.

#pragma once

#include "errors.h"
#include "events.h"
#include "mirror.h"

DETENT_BEGIN

typedef enum {
    DETENT_MESSAGE_REPLY = 1, // Each request but an input gets either a reply or a refusal.
    DETENT_MESSAGE_REFUSAL,
    DETENT_MESSAGE_SNAPSHOT,  // The mirror has moved on by one snapshot.
    DETENT_MESSAGE_TELEMETRY, // Follows a snapshot, for each vehicle that the client subscribes to.

    // Events.
    DETENT_MESSAGE_COMMAND_FAILED, // A scheduled command was refused when its tick came.
    DETENT_MESSAGE_REACHED,
    DETENT_MESSAGE_BLOCKED, // A body has got no nearer to its target for half a second.
    DETENT_MESSAGE_TARGET_ENDED,
    DETENT_MESSAGE_WORLD_FAULTED,
    DETENT_MESSAGE_WORLD_DESTROYED,
    DETENT_MESSAGE_EXPLANATION, // A scheduled detent_explain has come to its tick.
    DETENT_MESSAGE_CONTACT,
    DETENT_MESSAGE_SENSOR_ENTERED,
    DETENT_MESSAGE_SENSOR_EXITED,
    DETENT_MESSAGE_JOINT_BROKEN,
    DETENT_MESSAGE_OUT_OF_BOUNDS,
    DETENT_MESSAGE_PLAYER_JOINED,
    DETENT_MESSAGE_PLAYER_DROPPED, // Its targets have stopped, and its place waits for it.
    DETENT_MESSAGE_PLAYER_RESUMED,
    DETENT_MESSAGE_PLAYER_CHANGED, // It was given a body, or had one taken away.
    DETENT_MESSAGE_PLAYER_LEFT,
    DETENT_MESSAGE_NOTE, // The schema's `message`, from a player or a backend.

    // With `reconnect`. The `error` says how the connection was lost. Each request that had no answer is then
    // refused with DETENT_ERROR_INTERRUPTED, and none is sent again. Events are missed until the next kind.
    DETENT_MESSAGE_CONNECTION_LOST,
    // The client is back in its world, with its interest and its subscriptions. If it is not back in its
    // world, the `error` says why.
    DETENT_MESSAGE_RECONNECTED,
    // Comes before that if the joined world has meanwhile gone on from a checkpoint, which was made at
    // `tick`. What the client saw after that tick is undone. The mirror already has the world as it now is.
    DETENT_MESSAGE_WORLD_RESTORED,

    // More events.
    DETENT_MESSAGE_LANDED, // `body` is a character. See detent_message_character_event.
    DETENT_MESSAGE_JUMPED,
    DETENT_MESSAGE_CONTACT_ENDED,  // It has no `contact`. See detent_message_touch.
    DETENT_MESSAGE_CRUSHED,        // `body` is squeezed between things that will not yield.
    DETENT_MESSAGE_BUTTON_PRESSED, // On `body`. See detent_message_button.
    DETENT_MESSAGE_BUTTON_RELEASED,
    DETENT_MESSAGE_WORLD_RESET, // It is as its scene made it. A player's controls have ended, so send an
                                // input.
    DETENT_MESSAGE_TURN,        // Every event up to `tick` has come. See detent_lockstep.
} detent_message_kind;

typedef struct {
    const char *name;
    uint64_t tick, skipped_ticks;
    uint32_t tick_rate, snapshot_rate; // Hz
    detent_vec2 gravity;
    bool paused;
    uint32_t bodies, seats, players, clients, worker;
    uint64_t late_inputs;
    uint32_t restores;      // How many times it has gone on from a checkpoint,
    uint64_t restored_tick; // and the tick of the last.
    bool recording;
    bool replay;            // It shows a recording, and can only be watched, paused, resumed and stepped.
    const char *replay_end; // For people: why the replay can go no further. Empty until then.
} detent_world_info;

// A field that does not apply is zero or NULL.
typedef struct {
    detent_message_kind kind;
    detent_request request; // The request of this client's that it answers or that caused it.
    uint64_t tick;          // For a command's reply, the first tick that the command affects.

    const detent_error *error; // Of a refusal, a failed command, a faulted world or a lost connection.
    uint32_t body;             // The body that was spawned, or that this is about.
    uint32_t joint;            // The joint that was created, or that broke.

    const detent_world_info *worlds; // Those listed, or the one created, joined or restored.
    size_t world_count;
    const char *state_hash;  // After a step.
    uint64_t server_time;    // After a ping: microseconds since 1970.
    detent_bytes checkpoint; // After a save: a .detsave file. It holds the players' resume tokens.

    const char *world;  // Where an event happened.
    uint64_t client_id; // Whose command caused an event.
    detent_target_kind target;
    detent_end_reason end_reason;

    const detent_telemetry *telemetry;
    const detent_explanation *explanation; // In a reply, or in an event if it was scheduled.

    const detent_contact *contact;
    uint32_t sensor; // The body whose sensor `body` has entered or exited.
    const detent_broken_joint *broken_joint;
    const detent_out_of_bounds *out_of_bounds;
    const detent_note *note;

    const detent_player *players; // Those listed, or the one that an event is about.
    size_t player_count;
    detent_leave_reason leave_reason;
    bool resumed; // On joining or reconnecting: the player has its old place, and the bodies that it owned.

    const detent_hit *hits; // For a ray or a cast, nearest first; otherwise by rising id.
    size_t hit_count;
    bool more_hits; // There were more than `max_hits`.
    detent_ids ids; // What each command of a batch made, or 0. For a faulted world, the bodies involved.
} detent_message;

// A timeout is in milliseconds. Zero never blocks, and a negative one never expires.

// Sends what is queued and returns the next message. Returns NULL if none comes in time or the client
// is no longer open. With a timeout of zero it always returns NULL between one read of the socket and
// the next, so a loop over it ends however fast the server sends.
const detent_message *detent_poll(detent_client *client, int timeout_ms);

// Returns the reply to a request. Returns NULL, with the reason in detent_last_error, if the request
// is zero or is refused, the time runs out or the connection is lost.
//
// Every wait applies the snapshots and telemetry that it passes to the mirror, and keeps other answers
// and events for a later wait or poll. Beyond `max_kept_size` of them, it drops the oldest.
const detent_message *detent_wait(detent_client *client, detent_request request, int timeout_ms);

// Returns the event that says that a request's target was reached, whether or not its reply has been
// taken. Fails as detent_wait does, and if the command fails later, the target ends first or the body
// is blocked. A target is reported blocked only once, so call this again to go on waiting.
const detent_message *detent_wait_reached(detent_client *client, detent_request request, int timeout_ms);

// Returns the reply or the event that has the explanation asked for. Fails as detent_wait does, and if
// the command fails later.
const detent_message *detent_wait_explanation(detent_client *client, detent_request request, int timeout_ms);

// Returns the mirror once it is at or past a tick. Fails as detent_wait does, and if not joined.
const detent_world *detent_wait_tick(detent_client *client, uint64_t tick, int timeout_ms);

// If the message that was returned last is the reply to detent_create_world, returns one of its warnings
// about the scene, counting from 0. NULL after the last.
const char *detent_message_warning(const detent_client *client, size_t index);

// If the message that was returned last is the reply to detent_join, and a fault has paused the world,
// returns what DETENT_MESSAGE_WORLD_FAULTED said of it, and fills in `bodies` unless that is NULL. Otherwise
// NULL.
const char *detent_message_fault(const detent_client *client, detent_ids *bodies);

// The rest of the message that was returned last, if that is a landing or a jump. Otherwise NULL.
const detent_character_event *detent_message_character_event(const detent_client *client);

// Likewise if it is a contact, the end of one, or a sensor's event.
const detent_touch *detent_message_touch(const detent_client *client);

// Returns the message that was returned last, whole, as a ServerMessage in JSON. NULL if there is none.
const char *detent_message_json(detent_client *client);

DETENT_END
