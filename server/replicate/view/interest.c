#include "interest.h"

#include "sorted.h"

enum { MIN_BUDGET = 1000, MAX_BUDGET = 100000000 }; // bytes a second

bool interest_read(const sim *world, const pb_interest *source, bool player, uint32_t seat, interest *out,
                   fault *why) {
    static const pb_interest everything = PB_INTEREST_INIT;
    const sim_settings *settings = sim_settings_of(world);
    source = source ? source : &everything;
    *out = (interest){.imposed = player ? settings->player_area : (sim_area){0},
                      .seat = seat,
                      .rate = PB_GET(source, snapshot_rate, settings->snapshot_rate),
                      .budget = PB_GET(source, byte_budget, 0)};
    if (out->rate < 1 || out->rate > settings->snapshot_rate)
        return fault_invalid(why, "snapshotRate", "must be 1 to the world's %u, got %u",
                             settings->snapshot_rate, out->rate);
    if (PB_HAS(source, byte_budget) && (out->budget < MIN_BUDGET || out->budget > MAX_BUDGET))
        return fault_invalid(why, "byteBudget", "must be %d to %d bytes a second, got %u", MIN_BUDGET,
                             MAX_BUDGET, out->budget);
    if (!sim_read_area(world, source->area, &out->wanted, why))
        return fault_within(why, "area");
    const vec2 nowhere = {1e12, 1e12}; // until it has found the seat
    if (out->wanted.kind == SIM_AREA_FOLLOWS_SEAT)
        out->wanted.center = nowhere;
    if (out->imposed.kind == SIM_AREA_FOLLOWS_SEAT)
        out->imposed.center = nowhere;
    return out->wanted.kind != SIM_AREA_FOLLOWS_SEAT || player ||
           fault_invalid(why, "area", "needs a center or a body to follow, as this client has no seat");
}

bool interest_has_area(const interest *self) {
    return self->wanted.kind != SIM_AREA_NONE || self->imposed.kind != SIM_AREA_NONE || self->only;
}

bool interest_is_shareable(const interest *self) {
    return !interest_has_area(self) && self->budget == 0;
}

static bool locate(const sim *world, uint32_t id, vec2 *position) {
    const sim_entity *body = sim_body_with_id(world, id);
    if (body) {
        sim_state state = sim_body_state(body);
        *position = vec2_of(state.x, state.y);
    }
    return body != NULL;
}

typedef struct {
    box2 inner, outer;
} area_boxes;

static void narrow_to(area_boxes *self, sim_area *area, const sim *world, uint32_t seat,
                      const viewpoint *view) {
    if (area->kind == SIM_AREA_NONE)
        return;
    const sim_entity *followed =
        sim_body_with_id(world, area->kind == SIM_AREA_FOLLOWS_SEAT ? seat : area->followed);
    if (followed && (followed->id == seat || viewpoint_sees(view, world, followed, false)))
        locate(world, followed->id, &area->center);
    vec2 with_margin = vec2_add(area->reach, vec2_of(area->margin, area->margin));
    self->inner = box2_intersect(self->inner, box2_around(area->center, area->reach));
    self->outer = box2_intersect(self->outer, box2_around(area->center, with_margin));
}

static void note(void *found, uint32_t id, bool inside) {
    *ARRAY_PUSH((area_hit_list *)found) = (area_hit){id, inside, NULL};
}

static void search_areas(const interest *self, const sim *world, area_boxes looking, area_hit_list *found) {
    if (sim_body_with_id(world, self->seat))
        note(found, self->seat, true);
    sim_search_area(world, looking.inner, looking.outer, note, found);
    if (found->count == 0)
        return;

    ARRAY_SORT(found, sim_id_order);
    area_hit *last = found->items;
    for (const area_hit *each = last + 1; each < found->items + found->count; each++) {
        if (each->id == last->id)
            last->inside |= each->inside;
        else
            *++last = *each;
    }
    found->count = (size_t)(last + 1 - found->items);
}

void interest_scratch_free(interest_scratch *self) {
    free(self->found.items);
    free(self->everything.items);
}

static const area_hit_list *list_everything(interest_scratch *self, const sim *world) {
    if (self->version == sim_bodies_version(world) && self->rebuilds == sim_rebuilds(world))
        return &self->everything;
    self->version = sim_bodies_version(world);
    self->rebuilds = sim_rebuilds(world);
    self->everything.count = sim_body_count(world);
    ARRAY_RESERVE(&self->everything, self->everything.count);
    for (size_t i = 0; i < self->everything.count; i++) {
        const sim_entity *body = sim_body_at(world, i);
        self->everything.items[i] = (area_hit){body->id, true, body};
    }
    return &self->everything;
}

const area_hit_list *interest_search(interest *self, const sim *world, const viewpoint *view,
                                     interest_scratch *scratch, box2 *common) {
    const box2 everywhere = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    area_boxes looking = {everywhere, everywhere};
    narrow_to(&looking, &self->wanted, world, self->seat, view);
    narrow_to(&looking, &self->imposed, world, self->seat, &(viewpoint){0});
    *common = looking.inner;
    if (!interest_has_area(self))
        return list_everything(scratch, world);
    scratch->found.count = 0;
    for (size_t i = 0; self->only && i < self->only->count; i++)
        note(&scratch->found, self->only->items[i], true);
    if (!self->only)
        search_areas(self, world, looking, &scratch->found);
    return &scratch->found;
}

bool interest_focus(const interest *self, const sim *world, vec2 *focus) {
    *focus = self->wanted.center;
    return self->wanted.kind != SIM_AREA_NONE || locate(world, self->seat, focus);
}
