// A stream of snapshots: what its readers know of the world, and the bytes that bring them up to date.
//
// Changes are found by comparing the world with what was last sent, so the simulation need not track
// them and none can be missed. All the work follows the bodies in the feed's area, not the world's.

#pragma once

#include "interest.h"
#include "remains.h"
#include "sent_state.h"
#include "shared_buffer.h"
#include "vehicles.h"

#include <sys/queue.h>

// A vehicle as it was last sent, in the feed's format.
typedef union {
    struct {
        size_t size;
        uint8_t bytes[160]; // Four wheels of 29 bytes, and up to 25 more.
    } plain;
    compact_vehicle compact;
} vehicle_replica;

enum { FOOTING_UNSENT, FOOTING_AIRBORNE, FOOTING_GROUNDED };

typedef struct sent_property sent_property;
typedef struct lent_definition lent_definition;

typedef struct {
    ARRAY(sent_property) list; // by name
    uint64_t version;          // of the list that they were taken from, or 0
    pb_audience clearance;
} sent_properties;

// What few replicas need.
typedef struct {
    sent_properties properties;
    float urgency;   // grows while a budget keeps it waiting
    uint32_t ground; // This and `footing` are as they were last sent.
    uint8_t footing;
    bool is_character;
    vehicle_replica vehicle[]; // one if it is a chassis
} replica_extras;

// A body in the feed's area and its sight. It is small, as every player may have one for every body.
typedef struct {
    uint32_t id;
    bool known;  // the readers have it
    bool due;    // it goes in the snapshot that is being made
    bool asleep; // as it was last sent in the compact format
    bool is_vehicle : 1;
    bool is_public : 1;       // It is for everyone to see. False if that has to be looked up.
    bool teleported : 1;      // since the readers last had its state
    bool hideable : 1;        // It has been destroyed, and was not then for everyone to see.
    bool posthumous : 1;      // It had been destroyed already when it was admitted.
    bool in_roster : 1;       // That is how it was last added.
    uint8_t clearance : 2;    // the pb_audience for which its properties were last looked at
    const sim_entity *entity; // This and `watch` are good until the world next changes.
    sim_watch watch;
    sent_state *sent;       // null until it is known
    replica_extras *extras; // null until it needs any; a character or a chassis always does
} replica;

typedef ARRAY(replica) replica_list;

typedef struct {
    float urgency;
    replica *body;
} waiting_body;

enum { CONSTRAINT_JOINTS, CONSTRAINT_PENDULUMS, CONSTRAINT_KINDS };

// What a world's feeds share. The lists are kept between snapshots only so that encoding allocates nothing.
typedef struct {
    const sim *world;
    compact_scale scale;
    sim_secrets secrets; // that the world has or has had
    uint64_t round;      // of snapshots, from 1
    sent_pool states;
    remains_list remains;
    interest_scratch search;
    replica_list arrivals;
    ARRAY(replica *) appearing; // those of a feed's bodies that the snapshot may add or teleport
    id_list destroyed, left, teleported, removed_constraints[CONSTRAINT_KINDS], ids, asleep;
    ARRAY(const sim_entity *) constraints;
    ARRAY(waiting_body) waiting;
    ARRAY(float) columns;
    ARRAY(pb_instance) instances;
    buffer bits, entry;
} feed_scratch;

// What a client has asked its snapshots to be written with.
typedef struct {
    uint32_t compact; // the version of that format, or 0 for plain
    bool prefabs;
} encoding;

encoding encoding_of(const pb_join *join);

typedef struct feed {
    feed_scratch *scratch;
    const struct format *format;
    encoding encoding;
    interest interest;
    viewpoint view;
    replica_list bodies;                   // by rising id
    id_list constraints[CONSTRAINT_KINDS]; // that the readers have, by rising id
    sent_properties properties;            // the world's
    lent_definition *definitions;          // roster.c
    uint64_t tick, last_tick;              // of this snapshot, and of the one before
    bool paused;
    bool shares_states;                                     // see sent_state.h
    bool has_characters;                                    // or has had
    bool has_posthumous;                                    // bodies, which the next snapshot removes
    uint64_t properties_version, teleports, remains_serial; // as of the last snapshot
    uint64_t described; // sim_description_version, as of the last snapshot
    uint64_t gathered;  // sim_bodies_version, when `bodies` last held all of it; otherwise 0
    bool follows_reset; // so its first snapshot has every body as teleported
    uint32_t rebuilds;  // sim_rebuilds, when the bodies' entities were found
    double credit;      // bytes that a budget has left; negative after an overshoot

    // Each state of the readers' knowledge has a version, from 0 for knowing nothing. `changes` takes
    // them from `base` to `version`, and `keyframe` from anywhere to `keyframe_version`.
    uint64_t base, version, keyframe_version;
    shared_buffer *changes, *keyframe;

    // The publisher's.
    bool shared;
    uint64_t round;
    unsigned phase;
    size_t readers;
    LIST_ENTRY(feed) link;
} feed;

feed *feed_create(feed_scratch *scratch, encoding how, const interest *wanted, viewpoint view);
feed *feed_fork(const feed *original, const interest *wanted, viewpoint view);
void feed_destroy(feed *self);
void feed_prefetch(const feed *self);

// Takes the world as it is now, and encodes `changes`. Unless it is to be `complete`, that is held to the
// budget, and if the budget is overdrawn this does nothing and returns false.
bool feed_advance(feed *self, bool complete);

// Frees `changes` if it is the feed's first, whose buffer would be many times what the rest need.
void feed_forget_first(feed *self);

// The world must not have changed since the last advance.
shared_buffer *feed_keyframe(feed *self);

// Call before remains are freed, as a slow feed may not have looked at them yet.
void feed_note_remains(feed *self, const remains *last);

// Returns NULL unless the readers have the body.
const replica *feed_find(const feed *self, uint32_t id);

// For the feed's own files.

// Snapshot's fields that are put together from bytes that are already encoded.
enum {
    FIELD_LAST_INPUT = 4,
    FIELD_ADDED_BODIES = 5,
    FIELD_ADDED_JOINTS = 7,
    FIELD_COMPACT = 8,
    FIELD_ADDED_PENDULUMS = 17,
    FIELD_VEHICLES = 19,
    FIELD_UPDATED_BODIES = 24,
    FIELD_CHARACTERS = 25,
    FIELD_PROPERTIES = 26,
    FIELD_PREFABS = 28,
    FIELD_ADDED_INSTANCES = 29,
};

// A way to put bodies' state into a snapshot.
typedef struct format {
    // Whether the body has changed, as far as this format could tell its readers.
    bool (*differs)(const feed *self, const replica *body);

    // About how many bytes sending its state would take.
    double (*cost)(const feed *self, const replica *body);

    // Puts the state of the bodies that are due into `message`, or already encoded into `out`, and
    // notes it as sent. For a keyframe it puts what was sent of every known body, and changes nothing.
    void (*write)(feed *self, bool keyframe, pb_snapshot *message, buffer *out);
} format;

extern const format plain_format, compact_format;

// Makes them if it has none.
replica_extras *replica_extras_of(replica *body);

// Whether the readers are to have every body that there is.
bool feed_has_everything(const feed *self);

// Whether a budget has put off the body's pose. All that goes with that pose waits too.
bool feed_holds_back(const feed *self, const replica *body);

// Whether the snapshot that is being made adds the body.
static inline bool feed_adds(const replica *body, bool keyframe) {
    return keyframe ? body->known : body->due && !body->known;
}

// Returns false if the body has to be spelled out.
bool feed_describe_instance(const feed *self, const replica *body, pb_instance *out);

// The bytes that it takes to say what a body is.
size_t feed_addition_size(const feed *self, const replica *body);

// Puts off the least urgent of the bodies that are due, until the rest fit the feed's credit.
void budget_trim(feed *self);

// Starts a compact stream of version 2. Call it before the bodies that are being added are `known`.
void roster_write(feed *self, bool keyframe, pb_snapshot *message, bit_writer *bits, buffer *out);

// Appends the joints and pendulums that the readers lack, and lists in `message` those to remove.
// Returns whether there was any of either.
bool constraints_write(feed *self, bool keyframe, pb_snapshot *message, buffer *out);

// Appends the state of the characters for which the readers' is out of date, or for a keyframe what was sent
// of all. Call it once `known` is up to date. Returns whether there was any.
bool character_states_write(feed *self, bool keyframe, buffer *out);

// Likewise for properties, but call it before the bodies that are being added are `known`.
bool property_changes_write(feed *self, bool keyframe, buffer *out);

sent_properties sent_properties_copy(const sent_properties *original);
void sent_properties_free(sent_properties *self);
