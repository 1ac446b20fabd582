// The requests about worlds, and about what the client is sent of them.

#include "alloc.h"
#include "build.h"

#include <limits.h>

detent_request detent_ping(detent_client *client, const char *world) {
    return raw_ask(client, IN_WORLD(world), PB_NEW(ping));
}

detent_request detent_list_worlds(detent_client *client) {
    return raw_ask(client, NULL, PB_NEW(list_worlds));
}

detent_request detent_create_world(detent_client *client, const char *name,
                                   const detent_create_options *options) {
    detent_create_options given = options ? *options : (detent_create_options){0};
    arena memory = {0};
    pb_create_world *create = PB_NEW(create_world, .paused = given.paused);
    SET_IF_NONZERO(create, empty_timeout, given.empty_timeout);
    SET_IF_GIVEN(create, record, given.record);
    if (given.scene_json) {
        create->source_case = PB_CREATE_WORLD_SOURCE_SCENE;
        create->scene =
            build_from_json(client, &pb_scene_descriptor, given.scene_json, "createWorld.scene", &memory);
    } else if (given.builtin_scene) {
        create->source_case = PB_CREATE_WORLD_SOURCE_BUILTIN_SCENE;
        create->builtin_scene = (char *)given.builtin_scene;
    } else if (given.checkpoint.data) {
        create->source_case = PB_CREATE_WORLD_SOURCE_CHECKPOINT;
        create->checkpoint = (ProtobufCBinaryData){given.checkpoint.size, (uint8_t *)given.checkpoint.data};
    }
    bool parsed = !given.scene_json || create->scene;
    return build_ask_and_free(client, IN_WORLD(name), parsed ? create : NULL, &memory);
}

detent_request detent_destroy_world(detent_client *client, const char *world) {
    return raw_ask(client, IN_WORLD(world), PB_NEW(destroy_world));
}

detent_request detent_reset_world(detent_client *client, const char *world) {
    return raw_ask(client, IN_WORLD(world), PB_NEW(reset_world));
}

detent_request detent_save_world(detent_client *client, const char *world) {
    return raw_ask(client, IN_WORLD(world), PB_NEW(save_world));
}

// Room for what an interest's message points to.
typedef struct {
    pb_area area;
    pb_vec2 center;
    pb_ref follow;
} interest_parts;

static pb_area *build_area(interest_parts *parts, const detent_area *area) {
    pb_area *out = &parts->area;
    *out = *PB_NEW(area, .width = area->width, .height = area->height);
    SET_IF_GIVEN(out, margin, area->margin);
    if ((out->follow = build_ref(&parts->follow, area->follow)))
        out->anchor_case = PB_AREA_ANCHOR_FOLLOW;
    else if ((out->center = build_vec2(&parts->center, area->center)))
        out->anchor_case = PB_AREA_ANCHOR_CENTER;
    return area->width != 0 || area->height != 0 || out->anchor_case || area->margin ? out : NULL;
}

static pb_interest *build_interest(pb_interest *out, interest_parts *parts, detent_interest interest) {
    out->area = build_area(parts, &interest.area);
    SET_IF_NONZERO(out, snapshot_rate, interest.snapshot_rate);
    SET_IF_NONZERO(out, byte_budget, interest.byte_budget);
    return out;
}

detent_request detent_set_interest(detent_client *client, const detent_interest *interest) {
    detent_interest given = interest ? *interest : (detent_interest){0};
    interest_parts parts;
    return raw_ask(client, NULL, build_interest(PB_NEW(interest), &parts, given));
}

detent_request raw_join(detent_client *client, const char *world, const detent_join_options *options,
                        uint32_t compact_version) {
    detent_join_options given = options ? *options : (detent_join_options){0};
    interest_parts parts;
    pb_join *join = PB_NEW(join, .take_seat = given.take_seat, .seat = REF(given.seat),
                           .all_events = given.all_events, .compact = !given.plain,
                           .as_player = given.as_player, .resume_token = (char *)given.resume_token,
                           .interest = build_interest(PB_NEW(interest), &parts, given.interest));
    if (join->compact) // The session lowers it to the newest that there is.
        PB_SET(join, compact_version, compact_version ? compact_version : UINT32_MAX);
    return raw_ask(client, IN_WORLD(world), join);
}

detent_request detent_join(detent_client *client, const char *world, const detent_join_options *options) {
    return raw_join(client, world, options, 0);
}

detent_request detent_leave(detent_client *client) {
    return raw_ask(client, NULL, PB_NEW(leave));
}

// Adds the subscription to what `out` has already.
static detent_request subscribe(detent_client *client, const char *world,
                                const detent_subscription *subscription, pb_subscribe out) {
    detent_subscription given = subscription ? *subscription : (detent_subscription){0};
    pb_topic topics[sizeof given.topics * CHAR_BIT];
    out.topics = topics;
    out.min_impulse = given.min_impulse;
    for (unsigned topic = 0; topic < COUNT_OF(topics); topic++) {
        if (given.topics >> topic & 1)
            topics[out.n_topics++] = (pb_topic)topic;
    }
    return raw_ask(client, IN_WORLD(world), &out);
}

detent_request detent_subscribe(detent_client *client, const char *world,
                                const detent_subscription *subscription) {
    return subscribe(client, world, subscription, *PB_NEW(subscribe));
}

detent_request detent_lockstep(detent_client *client, const char *world,
                               const detent_subscription *subscription, double turn_timeout) {
    pb_subscribe *out = PB_NEW(subscribe);
    PB_SET(out, lockstep, true);
    SET_IF_NONZERO(out, turn_timeout, turn_timeout);
    return subscribe(client, world, subscription, *out);
}

detent_request detent_unsubscribe(detent_client *client, const char *world) {
    return raw_ask(client, IN_WORLD(world), PB_NEW(unsubscribe));
}

detent_request detent_step(detent_client *client, const char *world, uint32_t ticks) {
    pb_step *step = PB_NEW(step);
    PB_SET(step, ticks, ticks);
    return raw_ask(client, IN_WORLD(world), step);
}

bool detent_step_worlds(detent_client *client, const char *const *worlds, size_t count, uint32_t ticks,
                        detent_request *requests) {
    pb_step *step = PB_NEW(step);
    PB_SET(step, ticks, ticks);
    PB_SET(step, concurrent, true);
    bool all_sent = true;
    for (size_t i = 0; i < count; i++) {
        requests[i] = raw_ask(client, IN_WORLD(worlds[i]), step);
        all_sent &= requests[i] != 0;
    }
    return all_sent;
}

detent_request detent_subscribe_telemetry(detent_client *client, detent_ref body) {
    return raw_ask(client, NULL, PB_NEW(subscribe_telemetry, .body = REF(body)));
}

detent_request detent_unsubscribe_telemetry(detent_client *client, detent_ref body) {
    return raw_ask(client, NULL, PB_NEW(subscribe_telemetry, .body = REF(body), .cancel = true));
}
