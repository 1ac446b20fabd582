#include "predictor.h"

#include "input_clock.h"
#include "involvement.h"
#include "message.h"
#include "seed.h"
#include "sim_predict.h"
#include "sorted.h"

#define HORIZON 0.75       // s beyond the last seed
#define USUAL_INTERVAL 0.1 // s between seeds. The horizon grows by as much as they are further apart.
#define PROBE_INTERVAL 0.1 // s
#define INPUT_PATIENCE 2.0 // s after its tick, by when an input that is not acknowledged must have been lost

enum {
    MOST_STEPS = 180, // of the horizon, at a high tick rate
    FORECASTS = 256,
    MOST_INPUTS = 1024,
    PLAYER_CLIENT = 1, // in the predicted world
};

typedef struct {
    pb_client_message *message;
    uint64_t tick;
    bool applied; // since the last seed
} pending_input;

// Where the seat was first predicted to be after a tick.
typedef struct {
    uint64_t tick;
    uint32_t seat;
    vec2 position;
} forecast;

struct predictor {
    known_world known;
    pb_scene *settings; // null until it is ready
    uint32_t seat;
    id_array owned, platforms;

    sim *world; // null while nothing is being predicted
    uint64_t seed_tick;
    double horizon; // s
    bool reseeded;  // since the last frame
    input_clock clock;
    ARRAY(pending_input) inputs; // oldest first
    stand_ins waiting;
    forecast forecasts[FORECASTS]; // by tick

    tracks drawn;
    uint64_t shown_tick; // that the world had reached for the last frame
    predicted_frame frame;
    predictor_stats stats;
    arena memory; // for one message
};

predictor *predictor_create(double now) {
    predictor *self = alloc(sizeof *self);
    known_world_init(&self->known);
    input_clock_init(&self->clock, now);
    return self;
}

static void drop_input(predictor *self, size_t index) {
    message_free(self->inputs.items[index].message);
    ARRAY_REMOVE(&self->inputs, index);
}

// Until the next seed.
static void stop_predicting(predictor *self) {
    if (self->world)
        sim_destroy(self->world);
    self->world = NULL;
    self->drawn.all.count = self->shown_tick = 0;
    self->stats.stalled = false;
    stand_ins_free(&self->waiting);
}

void predictor_destroy(predictor *self) {
    stop_predicting(self);
    while (self->inputs.count > 0)
        drop_input(self, self->inputs.count - 1);
    free(self->inputs.items);
    free(self->owned.items);
    free(self->platforms.items);
    known_world_free(&self->known);
    message_free(self->settings);
    tracks_free(&self->drawn);
    arena_free(&self->memory);
    free(self);
}

bool predictor_is_ready(const predictor *self) {
    return self->settings != NULL;
}

const predictor_stats *predictor_read_stats(const predictor *self) {
    return &self->stats;
}

// The engine refuses fields that it does not know, and a newer server may send some.
static void *decode(predictor *self, const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size,
                    fault *why) {
    ProtobufCMessage *message = message_decode_stored(type, data, size, &self->memory, why);
    if (message)
        message_forget_unknown(message);
    return message;
}

// Messages from the server

static void drop_refused_input(predictor *self, uint32_t seq) {
    for (size_t i = self->inputs.count; i-- > 0;) {
        if (self->inputs.items[i].message->seq == seq)
            drop_input(self, i);
    }
}

static void drop_applied_inputs(predictor *self, uint32_t tick_rate) {
    const detent_world *view = &self->known.mirror.view;
    for (size_t i = self->inputs.count; i-- > 0;) {
        pending_input *each = &self->inputs.items[i];
        bool acknowledged =
            view->last_input && view->last_input - each->message->seq < UINT32_MAX / 2; // They wrap.
        double age = ((double)view->tick - (double)each->tick) / tick_rate;
        each->applied = false;
        if ((acknowledged && age >= 0) || age > INPUT_PATIENCE)
            drop_input(self, i);
    }
}

static void measure_error(predictor *self, const pb_saved_body *seat, uint64_t tick) {
    const forecast *first = &self->forecasts[tick % FORECASTS];
    if (first->tick != tick || first->seat != seat->id)
        return;
    self->stats.error = vec2_distance(first->position, vec2_of(seat->x, seat->y));
    self->stats.errors++;
}

static void copy_ids(id_array *list, const uint32_t *ids, size_t count) {
    for (list->count = 0; count > 0; count--)
        *ARRAY_PUSH(list) = *ids++;
}

static void note_bodies(predictor *self, const pb_prediction *prediction, const pb_saved_world *excerpt) {
    uint64_t tick = self->known.mirror.view.tick;
    self->seat = prediction->seat;
    copy_ids(&self->owned, prediction->owned, prediction->n_owned);
    copy_ids(&self->platforms, prediction->platforms, prediction->n_platforms);
    for (size_t i = 0; i < excerpt->n_bodies; i++) {
        if (excerpt->bodies[i]->id == self->seat)
            measure_error(self, excerpt->bodies[i], tick);
    }
    for (size_t i = 0; i < prediction->n_spawns; i++) {
        const pb_own_spawn *spawn = prediction->spawns[i];
        known_body *body = id_table_find(&self->known.bodies, spawn->body);
        if (body) {
            body->parent = spawn->parent;
            body->ends_at = spawn->lifetime ? tick + spawn->lifetime : 0;
        }
    }
}

static bool make_world(predictor *self) {
    sim_limits limits = sim_default_limits;
    limits.pairs = 0; // The server has held its world to that already.
    self->world = self->world ? self->world : sim_create(self->settings, &limits, &(fault){0});
    return self->world != NULL;
}

// In seconds, up to the 1 of the lowest snapshot rate. A client can ask for a lower rate than the world's.
static double seed_interval(const predictor *self) {
    const sim_settings *settings = sim_settings_of(self->world);
    double ticks = self->clock.rate > 0 ? (double)self->known.mirror.view.tick - (double)self->seed_tick : 0;
    return clamp(ticks / settings->tick_rate, greater(1.0 / settings->snapshot_rate, USUAL_INTERVAL), 1);
}

// Its steps wait for the next frame, as more seeds may come first.
static bool reseed(predictor *self, const pb_prediction *prediction, double now) {
    fault why;
    pb_saved_world *excerpt =
        decode(self, &pb_saved_world_descriptor, prediction->state.data, prediction->state.len, &why);
    if (!excerpt || !message_sanitize(&excerpt->base, &why) || !make_world(self))
        return false;
    uint32_t tick_rate = sim_settings_of(self->world)->tick_rate;
    double interval = seed_interval(self);
    self->horizon = HORIZON + (interval - USUAL_INTERVAL);
    self->seed_tick = self->known.mirror.view.tick;
    input_clock_follow(&self->clock, tick_rate, self->seed_tick, prediction->arrival, now);
    note_bodies(self, prediction, excerpt);
    drop_applied_inputs(self, tick_rate);
    stand_ins_settle(&self->waiting, &self->known, tick_rate, &self->drawn, now);

    double lead = (input_clock_read(&self->clock, now) - (double)self->seed_tick) / tick_rate + interval;
    seed_source source = {&self->known, excerpt,      self->settings->precision,    &self->waiting,
                          &self->drawn, &self->owned, clamp(lead, 0, self->horizon)};
    self->reseeded = true;
    return sim_reseed(self->world, seed_gather(&source, &self->memory), &why);
}

static void take_prediction(predictor *self, pb_prediction *prediction, double now) {
    if (prediction->settings && !self->settings &&
        message_sanitize(&prediction->settings->base, &(fault){0})) {
        self->settings = message_clone(&prediction->settings->base);
    }
    self->stats.inputs = prediction->inputs;
    self->stats.late_inputs = prediction->late_inputs;
    bool paused = self->known.mirror.view.paused;
    if (paused)
        input_clock_stop(&self->clock, now);
    while (paused && self->inputs.count > 0)
        drop_input(self, self->inputs.count - 1);
    if (!self->settings || !self->known.mirror.has_baseline || paused || !reseed(self, prediction, now))
        stop_predicting(self);
    self->stats.round_trip = self->clock.round_trip;
    self->stats.earliness = self->clock.earliness;
}

void predictor_receive(predictor *self, const uint8_t *bytes, size_t size, double now) {
    pb_server_message *message = decode(self, &pb_server_message_descriptor, bytes, size, &(fault){0});
    switch (message ? message->kind_case : PB_SERVER_MESSAGE_KIND_NOT_SET) {
    case PB_SERVER_MESSAGE_KIND_SNAPSHOT:
        known_world_apply(&self->known, message->snapshot);
        break;
    case PB_SERVER_MESSAGE_KIND_PREDICTION:
        take_prediction(self, message->prediction, now);
        break;
    case PB_SERVER_MESSAGE_KIND_ERROR:
        drop_refused_input(self, message->seq);
        break;
    case PB_SERVER_MESSAGE_KIND_EVENT:
        if (message->event->kind_case == PB_EVENT_KIND_COMMAND_FAILED)
            drop_refused_input(self, message->event->seq);
        break;
    default:
        break;
    }
    arena_reset(&self->memory);
}

// Inputs

// The step that is being shown has been taken, so an input is for the one after.
uint64_t predictor_stamp(predictor *self, double now) {
    return self->clock.rate > 0 ? input_clock_stamp(&self->clock, self->shown_tick + 1, now) : 0;
}

void predictor_note_sent(predictor *self, const uint8_t *bytes, size_t size, double now) {
    pb_client_message *message = decode(self, &pb_client_message_descriptor, bytes, size, &(fault){0});
    if (message && message->request_case == PB_CLIENT_MESSAGE_REQUEST_INPUT &&
        message_sanitize(&message->base, &(fault){0})) {
        uint64_t tick = message->at_tick;
        if (tick)
            input_clock_note_sent(&self->clock, tick, now);
        if (self->inputs.count == MOST_INPUTS)
            drop_input(self, 0);
        message->at_tick = 0;
        *ARRAY_PUSH(&self->inputs) = (pending_input){message_clone(&message->base),
                                                     .tick = tick ? tick : self->known.mirror.view.tick};
    }
    arena_reset(&self->memory);
}

uint64_t predictor_probe(predictor *self, double now) {
    uint64_t stamp = now - self->clock.last_sent_at >= PROBE_INTERVAL ? predictor_stamp(self, now) : 0;
    if (stamp)
        input_clock_note_sent(&self->clock, stamp, now);
    return stamp;
}

uint32_t predictor_spawn(predictor *self, const uint8_t *bytes, size_t size, double now, buffer *description,
                         fault *why) {
    pb_spawn_prefab *request = decode(self, &pb_spawn_prefab_descriptor, bytes, size, why);
    if (request && !self->world)
        fault_set(why, PB_ERROR_CODE_WRONG_STATE, "spawnPrefab",
                  "nothing is being predicted, as in a paused world");
    const stand_in *added = request && self->world ? stand_ins_add(&self->waiting, self->world, request,
                                                                   predictor_stamp(self, now), why)
                                                   : NULL;
    if (added)
        buffer_append(description, added->info.data, added->info.size);
    arena_reset(&self->memory);
    return added ? added->id : 0;
}

// Frames

static void apply_input(predictor *self, pb_client_message *message) {
    pb_ref *named = message->input->body;
    const sim_entity *body =
        named ? sim_body_find(self->world, named, &(fault){0}) : sim_body_with_id(self->world, self->seat);
    if (!body || !ARRAY_SEARCH(&self->owned, &body->id, sim_id_order, &(size_t){0}))
        return;
    message->input->body = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = body->id);
    sim_submit(self->world, message, PLAYER_CLIENT, body->id, &(pb_reply)PB_REPLY_INIT, &(fault){0});
    message->input->body = named;
}

static void note_forecast(predictor *self) {
    uint64_t tick = sim_tick(self->world);
    forecast *first = &self->forecasts[tick % FORECASTS];
    const sim_entity *seat = sim_body_with_id(self->world, self->seat);
    if (seat && first->tick != tick)
        *first = (forecast){tick, seat->id, {sim_body_state(seat).x, sim_body_state(seat).y}};
}

static bool step(predictor *self) {
    for (size_t i = 0; i < self->inputs.count; i++) {
        pending_input *each = &self->inputs.items[i];
        if (!each->applied && each->tick <= sim_tick(self->world) + 1) {
            apply_input(self, each->message);
            each->applied = true;
        }
    }
    stand_ins_spawn_due(&self->waiting, self->world);
    bool stepped = sim_step(self->world);
    sim_clear_events(self->world);
    stand_ins_record(&self->waiting, self->world);
    tracks_follow(&self->drawn, self->world);
    note_forecast(self);
    return stepped;
}

// Returns false if the physics broke down.
static bool catch_up(predictor *self, uint64_t tick, double fraction, double now) {
    bool in_step = !self->stats.stalled && self->seed_tick <= self->shown_tick && self->shown_tick <= tick;
    if (self->reseeded)
        tracks_follow(&self->drawn, self->world);
    for (;;) {
        if (self->reseeded && in_step && sim_tick(self->world) == self->shown_tick)
            tracks_absorb_correction(&self->drawn);
        if (sim_tick(self->world) >= tick)
            break;
        if (!step(self))
            return false;
    }
    if (self->reseeded && !in_step)
        tracks_absorb_jump(&self->drawn, fraction, now);
    for (id_array *moved = &self->known.teleported; self->reseeded && moved->count > 0;)
        tracks_snap(&self->drawn, moved->items[--moved->count]);
    self->reseeded = false;
    return true;
}

const predicted_frame *predictor_show(predictor *self, double now) {
    self->frame = (predicted_frame){0};
    if (!self->world)
        return &self->frame;
    double seed = (double)self->seed_tick, rate = self->clock.rate,
           wanted = input_clock_read(&self->clock, now);
    double horizon = seed + lesser(ceil(self->horizon * rate), MOST_STEPS);
    double earliest = greater(seed, (double)sim_tick(self->world) - 1); // A step cannot be taken back.
    double shown = clamp(wanted, earliest, horizon);
    uint64_t tick = (uint64_t)lesser(floor(shown) + 1, horizon);
    double fraction = shown + 1 - (double)tick;
    if (!catch_up(self, tick, fraction, now)) {
        stop_predicting(self);
        return &self->frame;
    }
    involvement_review(
        &(involvement){self->world, &self->known, &self->owned, &self->platforms, &self->waiting},
        &self->drawn, now);
    tracks_show(&self->drawn, fraction, now);
    self->shown_tick = tick;
    self->stats.stalled = wanted > horizon;
    self->stats.lead = (shown - seed) / rate;
    self->frame = (predicted_frame){shown, self->drawn.frame.items, self->drawn.frame.count};
    return &self->frame;
}
