// Behaviours: what makes a body more than a passive shape.
//
// Each kind has a folder, and a `behaviour_type` in the table of sim/behaviours.c. A body that has the
// behaviour has a struct of that kind, which starts with a `behaviour`. The rest of the struct is its state,
// and `size` and `fields` are the one description of that. A faulted step and a batch's trial copy it as
// bytes, so it must own no memory, and must refer to other bodies by id. Checkpoints and hashes go by
// `fields`.

#pragma once

#include "body.h"
#include "state.h"

typedef struct behaviour {
    sim_entity entity; // Its id orders its type's list, and is its body's unless the type gives it another.
    const struct behaviour_type *type;
    struct behaviour *next; // of its body's
    bool listed;
    body *body;
} behaviour;

// What a command can do to a body.
typedef enum { BODY_MOVED, BODY_GIVEN_VELOCITY, BODY_GIVEN_MASS, BODY_GIVEN_LIMITS } body_change;

// A body as a checkpoint has it.
typedef struct {
    const pb_saved_body *saved;
    const pb_body_info *info;
    physics_state pose;
    bool trusted; // see sim_restore
} saved_body;

// Only such a body may lack the state of its behaviours.
static inline bool is_in_seed(const pb_saved_body *saved) {
    return saved->id != 0;
}

struct behaviour_list;
struct body_draft;
struct command;
struct explanation;

// Adds a behaviour's state to its body's entry, or to one of the world's lists, which have room for it.
typedef void behaviour_saver(const behaviour *self, pb_saved_body *entry, pb_saved_world *out, arena *memory);

// Any function may be null, and so may `commands`.
typedef struct behaviour_type {
    size_t size;
    const state_field *fields;
    bool remembers; // `before_step` calls behaviours_remember itself, so that less is copied at each step.
    const struct command_type *commands; // which make it and change it

    // For one that has charge of how its body moves, as only one of a body's can: what that makes the body,
    // as in "a vehicle", and how it follows targets, if it takes any.
    const char *driver_noun;
    const struct target_follower *follower;

    // For one that a body's own definition asks for. Every body is offered to them: as it is read, when its
    // draft may be changed, and once it is made.
    bool (*read)(struct body_draft *draft, fault *why);
    void (*spawn)(sim *world, body *owner, const struct body_draft *draft);

    // Each step goes through the types in the table's order. `before_step` returns whether `after_step` is
    // to follow, as it always does without one. One that is idle is left out of steps, saves and hashes,
    // until it is listed again.
    bool (*is_idle)(const behaviour *self);
    bool (*before_step)(sim *world, behaviour *self);
    void (*after_step)(sim *world, behaviour *self);

    // Goes through the whole list, for a type that has a quicker way with most. See behaviour_before_step.
    void (*before_step_all)(sim *world, struct behaviour_list *list);

    // Its part of an `input`. With no body, the check is of what does not depend on one.
    bool (*check_input)(const body *self, const pb_input *input, fault *why);
    void (*apply_input)(sim *world, const struct command *order);

    // Ends what a client had going as the body's owner.
    void (*release)(sim *world, behaviour *self, uint64_t client);

    // Returns why a change is not possible, as in "is a vehicle, so...", or NULL if it is.
    const char *(*forbids)(const behaviour *self, body_change change);
    void (*notice)(sim *world, behaviour *self, body_change change);

    // Is asked about the bodies that it drives, or if it is no driver, about all that have none.
    void (*explain)(sim *world, body *self, struct explanation *out);

    // Finishes a copy in a trial world, if it needs more than its bytes.
    void (*copy)(sim *trial, behaviour *self);

    // The second is for a player that may be about to touch the body. It has what the body is doing now, and
    // not its plans.
    behaviour_saver *save, *save_glimpse;

    // `restore` is for all of its type, once the bodies and joints are done. `restore_body` is offered each
    // body first, and makes it if it is one that the type's own command had spawned.
    bool (*restore_body)(sim *world, const saved_body *from, fault *why);
    bool (*restore)(sim *world, const pb_saved_world *saved, fault *why);

    // For a predicted world: if the entry lacks its state, makes some up that keeps the body going as it is.
    void (*guess)(behaviour *self, const pb_saved_body *entry);

    // Is told of every body that is about to be destroyed, with this behaviour or without.
    void (*destroy)(sim *world, body *doomed);
} behaviour_type;

// A world's behaviours of one type.
typedef struct behaviour_list {
    const behaviour_type *type;
    ARRAY(behaviour *) listed; // by rising id
    uint32_t last_id;          // for a type that gives them ids of their own
} behaviour_list;

typedef struct behaviours {
    ARRAY(behaviour *) to_follow_up; // after this step
    buffer undo;                     // bytes from before this step, each run followed by where it goes
    bool rolled_back;                // the last step failed
    size_t type_count;
    behaviour_list lists[]; // in the table's order
} behaviours;

// `types` ends with NULL.
behaviours *behaviours_create(const behaviour_type *const *types);
void behaviours_free(const sim *world);

static inline behaviours *behaviours_of(const sim *world) {
    return world_parts_of(world)->behaviours;
}

// Declares `list`, and runs the next statement with it at each of the world's lists.
#define EACH_BEHAVIOUR_LIST(list, world)                                                                     \
    for (behaviour_list *list = behaviours_of(world)->lists;                                                 \
         list < behaviours_of(world)->lists + behaviours_of(world)->type_count; list++)

behaviour_list *behaviour_list_of(const sim *world, const behaviour_type *type);

// Returns the body's struct of that type, or NULL.
void *behaviour_find(const body *owner, const behaviour_type *type);

// Returns a struct whose state is zero, and which is not listed yet.
void *behaviour_attach(body *owner, const behaviour_type *type);
void behaviour_detach(sim *world, behaviour *self); // and frees it

// Each does nothing if it is so already.
void behaviour_enlist(sim *world, behaviour *self);
void behaviour_unlist(sim *world, behaviour *self);

// For all of one body's behaviours.
bool behaviours_allow(const body *owner, body_change change, const char *path, fault *why);
void behaviours_notice(sim *world, const body *owner, body_change change);
void behaviours_copy(sim *trial, body *owner, const body *model);

// One behaviour's part of behaviours_before_step. Returns whether it is to stay in its list.
bool behaviour_before_step(sim *world, behaviour *self);
void behaviour_follow_up(sim *world, behaviour *self); // as if `before_step` had returned true

// Unless they are inlined, the compiler drops these two for having no effect.
__attribute__((always_inline)) static inline void prefetch(const void *start, size_t size) {
    const size_t cache_line = 64;
#pragma GCC unroll 4
    for (size_t offset = 0; offset < size; offset += cache_line)
        __builtin_prefetch((const char *)start + offset);
}

// Steering a free body is so little work that waiting for memory would be a third of it. So each pointer is
// followed three turns after it was asked for. Returns the behaviour to ask for on this turn, or NULL.
__attribute__((always_inline)) static inline const behaviour *
behaviour_list_look_ahead(const behaviour_list *list, size_t index) {
    behaviour *const *next = &list->listed.items[index];
    if (index + 9 >= list->listed.count)
        return NULL;
    prefetch(&next[6]->body->state, offsetof(body, mass) - offsetof(body, state));
    prefetch(next[3]->body->state, 3 * sizeof(physics_state)); // and what is beside it
    return next[9];
}

// In `before_step`: if the step fails, these bytes are put back as they are now.
void behaviours_remember(sim *world, void *start, size_t size);

// For all of a world's. After `before_step` comes either `after_step` or, if the step failed, `roll_back`.
void behaviours_before_step(sim *world);
void behaviours_after_step(sim *world);
void behaviours_roll_back(sim *world);
uint64_t behaviours_hash(const sim *world); // 0 if there are none
