#include "tracks.h"

#include "sim.h"
#include "sorted.h"
#include "vehicles.h"

// All in seconds.
#define ERROR_FADE 0.065 // the time constant, so that a twentieth of a correction is left after 200 ms
#define FADE_IN 0.2
#define LINGER 0.5 // for which a body stays ahead once it is no longer wanted
#define FADE_OUT 0.5
#define STAY_HIDDEN 1.5 // longer than any picture trails
#define LONGEST_FRAME 0.25

void tracks_free(tracks *self) {
    free(self->all.items);
    free(self->frame.items);
}

track *tracks_find(const tracks *self, uint32_t id) {
    size_t place;
    return ARRAY_SEARCH(&self->all, &id, sim_id_order, &place) ? &self->all.items[place] : NULL;
}

void tracks_remove(tracks *self, uint32_t id) {
    const track *found = tracks_find(self, id);
    if (found)
        ARRAY_REMOVE(&self->all, (size_t)(found - self->all.items));
}

static track *insert(tracks *self, track added) {
    size_t place;
    tracks_remove(self, added.shown.id);
    ARRAY_SEARCH(&self->all, &added.shown.id, sim_id_order, &place);
    *ARRAY_INSERT(&self->all, place) = added;
    return &self->all.items[place];
}

static track_pose difference(track_pose a, track_pose b) {
    return (track_pose){vec2_sub(a.position, b.position), angle_wrap(a.angle - b.angle)};
}

static track_pose add_scaled(track_pose a, track_pose b, double factor) {
    return (track_pose){vec2_add_scaled(a.position, b.position, factor),
                        angle_wrap(a.angle + b.angle * factor)};
}

static track_pose pose_within_step(const track *self, double fraction) {
    return add_scaled(self->before, difference(self->after, self->before), fraction);
}

static void read_body(track *self, const sim_entity *body) {
    sim_state state = sim_body_state(body);
    self->after = (track_pose){{state.x, state.y}, state.angle};
    if (!(self->shown.has_wheels = sim_body_is_vehicle(body)))
        return;
    sim_vehicle_storage storage;
    const pb_vehicle_state *vehicle = sim_vehicle_state(body, &storage);
    for (size_t i = 0; i < DETENT_WHEEL_COUNT; i++) {
        const pb_wheel_pose *wheel = vehicle->wheels[i];
        self->shown.wheels[i] = (detent_wheel_pose){
            {wheel->x, wheel->y}, wheel->jounce, wheel->steer, wheel->roll, wheel->grounded};
    }
}

track *tracks_want(tracks *self, const sim_entity *body, double dt, bool at_once, double now) {
    track *wanted = tracks_find(self, body->id);
    if (!wanted) {
        wanted = insert(self, (track){.shown.id = body->id, .present_at = now});
        read_body(wanted, body);
        sim_state state = sim_body_state(body);
        track_pose rate = {{state.velocity_x, state.velocity_y}, state.angular_velocity};
        wanted->before = add_scaled(wanted->after, rate, -dt);
    }
    wanted->wanted_at = now;
    wanted->shown.weight = at_once ? 1 : wanted->shown.weight;
    return wanted;
}

void tracks_hand_over(tracks *self, uint32_t stand_in, uint32_t id, double now) {
    const track *old = tracks_find(self, stand_in);
    track taken = old ? *old : (track){.shown = {.weight = 1, .hidden = true}, .is_spawn = true};
    taken.shown.id = id;
    taken.shown.replaces = stand_in;
    taken.wanted_at = taken.present_at = now;
    tracks_remove(self, stand_in);
    insert(self, taken);
}

void tracks_follow(tracks *self, const sim *world) {
    for (size_t i = 0; i < self->all.count; i++) {
        track *each = &self->all.items[i];
        const sim_entity *body = sim_body_with_id(world, each->shown.id);
        each->before = each->after;
        if (body)
            read_body(each, body);
        if (each->shown.hidden)
            each->before = each->after;
        each->shown.hidden = !body;
    }
}

void tracks_absorb_correction(tracks *self) {
    for (size_t i = 0; i < self->all.count; i++) {
        track *each = &self->all.items[i];
        if (each->drawn && !each->shown.hidden)
            each->error = add_scaled(each->error, difference(each->expected, each->after), 1);
    }
}

void tracks_absorb_jump(tracks *self, double fraction, double now) {
    for (size_t i = 0; i < self->all.count; i++) {
        track *each = &self->all.items[i];
        const detent_pose *last = &each->shown.pose;
        bool on_screen = each->drawn && now - self->shown_at < LONGEST_FRAME;
        each->error = on_screen ? difference((track_pose){{last->position.x, last->position.y}, last->angle},
                                             pose_within_step(each, fraction))
                                : (track_pose){0};
    }
}

void tracks_snap(tracks *self, uint32_t id) {
    track *found = tracks_find(self, id);
    if (!found)
        return;
    found->error = (track_pose){0};
    found->shown.weight = 1; // Its interpolated pose is still on the other side.
}

// Returns whether it is still to be drawn ahead.
static bool fade(track *self, double elapsed, double now) {
    predicted_body *shown = &self->shown;
    if (shown->hidden)
        return shown->weight > 0.5 && now - self->present_at < STAY_HIDDEN;
    bool wanted = now - self->wanted_at <= LINGER;
    self->present_at = now;
    self->error = add_scaled((track_pose){0}, self->error, exp(-elapsed / ERROR_FADE));
    shown->weight = lesser(shown->weight + (wanted ? elapsed / FADE_IN : -elapsed / FADE_OUT), 1);
    return wanted || shown->weight > 0;
}

void tracks_show(tracks *self, double fraction, double now) {
    double elapsed = clamp(now - self->shown_at, 0, LONGEST_FRAME);
    self->shown_at = now;
    size_t kept = self->frame.count = 0;
    for (size_t i = 0; i < self->all.count; i++) {
        track *each = &self->all.items[i];
        if (!fade(each, elapsed, now))
            continue;
        track_pose pose = add_scaled(pose_within_step(each, fraction), each->error, 1);
        each->shown.pose = (detent_pose){{pose.position.x, pose.position.y}, pose.angle};
        each->expected = each->after;
        each->drawn = !each->shown.hidden;
        if (each->shown.weight > 0)
            *ARRAY_PUSH(&self->frame) = each->shown;
        self->all.items[kept++] = *each;
    }
    self->all.count = kept;
}
