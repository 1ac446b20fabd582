// Turns the public structs and JSON text into the schema's requests.

#include "client.h"

#include "build.h"
#include "document.h"
#include "raw.h"

#include <limits.h>
#include <string.h>

// Returns a message that lives in `memory`, or NULL with the client's last error set. `field` is
// where the message goes in a request, so that its paths read like the server's.
static void *parse(detent_client *client, const ProtobufCMessageDescriptor *type, const char *json,
                   const char *field, arena *memory) {
    document text;
    document_open_text(&text, "", json, strlen(json));
    fault why;
    void *message = document_read_only(&text, type, memory, &why);
    document_close(&text);
    if (message)
        return message;
    if (field)
        fault_within(&why, "%s", field);
    return client_fail(client, &why);
}

detent_request detent_ping(detent_client *client, const char *world) {
    return client_send_to(client, world, RAW_REQUEST(PING, .ping = NEW(ping)));
}

detent_request detent_list_worlds(detent_client *client) {
    return client_send_to(client, NULL, RAW_REQUEST(LIST_WORLDS, .list_worlds = NEW(list_worlds)));
}

detent_request detent_create_world(detent_client *client, const char *name,
                                   const detent_create_options *options) {
    detent_create_options given = options ? *options : (detent_create_options){0};
    arena memory = {0};
    pb_create_world *create = NEW(create_world);
    create->paused = given.paused;
    SET_IF_NONZERO(create, empty_timeout, given.empty_timeout);
    SET_IF_GIVEN(create, record, given.record);
    if (given.scene_json) {
        create->source_case = PB_CREATE_WORLD_SOURCE_SCENE;
        create->scene = parse(client, &pb_scene_descriptor, given.scene_json, "createWorld.scene", &memory);
    } else if (given.builtin_scene) {
        create->source_case = PB_CREATE_WORLD_SOURCE_BUILTIN_SCENE;
        create->builtin_scene = (char *)given.builtin_scene;
    } else if (given.checkpoint.data) {
        create->source_case = PB_CREATE_WORLD_SOURCE_CHECKPOINT;
        create->checkpoint = (ProtobufCBinaryData){given.checkpoint.size, (uint8_t *)given.checkpoint.data};
    }
    bool parsed = !given.scene_json || create->scene;
    detent_request request =
        parsed ? client_send_to(client, name, RAW_REQUEST(CREATE_WORLD, .create_world = create)) : 0;
    arena_free(&memory);
    return request;
}

detent_request detent_destroy_world(detent_client *client, const char *world) {
    return client_send_to(client, world, RAW_REQUEST(DESTROY_WORLD, .destroy_world = NEW(destroy_world)));
}

detent_request detent_save_world(detent_client *client, const char *world) {
    return client_send_to(client, world, RAW_REQUEST(SAVE_WORLD, .save_world = NEW(save_world)));
}

typedef struct {
    pb_interest interest;
    pb_area area;
    pb_vec2 center;
    pb_ref follow;
} interest_storage;

static pb_area *build_area(interest_storage *storage, const detent_area *area) {
    pb_area *out = &storage->area;
    *out = *NEW(area);
    out->width = area->width;
    out->height = area->height;
    SET_IF_GIVEN(out, margin, area->margin);
    if ((out->follow = build_ref(&storage->follow, area->follow)))
        out->anchor_case = PB_AREA_ANCHOR_FOLLOW;
    else if ((out->center = build_vec2(&storage->center, area->center)))
        out->anchor_case = PB_AREA_ANCHOR_CENTER;
    return area->width != 0 || area->height != 0 || out->anchor_case || area->margin ? out : NULL;
}

static pb_interest *build_interest(interest_storage *storage, const detent_interest *interest) {
    pb_interest *out = &storage->interest;
    *out = *NEW(interest);
    if (interest) {
        out->area = build_area(storage, &interest->area);
        SET_IF_NONZERO(out, snapshot_rate, interest->snapshot_rate);
        SET_IF_NONZERO(out, byte_budget, interest->byte_budget);
    }
    return out;
}

detent_request detent_set_interest(detent_client *client, const detent_interest *interest) {
    interest_storage storage;
    return client_send_to(client, NULL,
                          RAW_REQUEST(SET_INTEREST, .set_interest = build_interest(&storage, interest)));
}

detent_request detent_join(detent_client *client, const char *world, const detent_join_options *options) {
    detent_join_options given = options ? *options : (detent_join_options){0};
    pb_join *join = NEW(join);
    join->take_seat = given.take_seat;
    join->seat = build_ref(NEW(ref), given.seat);
    join->all_events = given.all_events;
    join->compact = !given.plain;
    join->as_player = given.as_player;
    join->resume_token = (char *)given.resume_token;
    interest_storage storage;
    join->interest = build_interest(&storage, &given.interest);
    return client_send_to(client, world, RAW_REQUEST(JOIN, .join = join));
}

detent_request detent_leave(detent_client *client) {
    return client_send_to(client, NULL, RAW_REQUEST(LEAVE, .leave = NEW(leave)));
}

detent_request detent_subscribe(detent_client *client, const char *world,
                                const detent_subscription *subscription) {
    detent_subscription given = subscription ? *subscription : (detent_subscription){0};
    pb_topic topics[sizeof given.topics * CHAR_BIT];
    pb_subscribe *out = NEW(subscribe);
    out->min_impulse = given.min_impulse;
    out->topics = topics;
    for (unsigned topic = 0; topic < COUNT_OF(topics); topic++) {
        if (given.topics >> topic & 1)
            topics[out->n_topics++] = (pb_topic)topic;
    }
    return client_send_to(client, world, RAW_REQUEST(SUBSCRIBE, .subscribe = out));
}

detent_request detent_unsubscribe(detent_client *client, const char *world) {
    return client_send_to(client, world, RAW_REQUEST(UNSUBSCRIBE, .unsubscribe = NEW(unsubscribe)));
}

detent_request detent_step(detent_client *client, const char *world, uint32_t ticks) {
    pb_step *step = NEW(step);
    PB_SET(step, ticks, ticks);
    return client_send_to(client, world, RAW_REQUEST(STEP, .step = step));
}

detent_request detent_apply_impulse(detent_client *client, const detent_impulse *impulse,
                                    const detent_route *route) {
    pb_apply_impulse *out = NEW(apply_impulse);
    out->body = build_ref(NEW(ref), impulse->body);
    out->impulse = build_vec2(NEW(vec2), &impulse->impulse);
    out->point = build_vec2(NEW(vec2), impulse->point);
    out->angular_impulse = impulse->angular_impulse;
    return raw_send(client, RAW_REQUEST(APPLY_IMPULSE, .apply_impulse = out), route);
}

detent_request detent_teleport(detent_client *client, const detent_placement *placement,
                               const detent_route *route) {
    pb_teleport *out = NEW(teleport);
    out->body = build_ref(NEW(ref), placement->body);
    out->position = build_vec2(NEW(vec2), placement->position);
    out->velocity = build_vec2(NEW(vec2), placement->velocity);
    SET_IF_GIVEN(out, angle, placement->angle);
    SET_IF_GIVEN(out, angular_velocity, placement->angular_velocity);
    return raw_send(client, RAW_REQUEST(TELEPORT, .teleport = out), route);
}

detent_request detent_update_body(detent_client *client, const detent_body_update *update,
                                  const detent_route *route) {
    pb_update_body *out = NEW(update_body);
    out->body = build_ref(NEW(ref), update->body);
    out->limits = build_limits(NEW(limits), update->limits);
    out->filter = build_filter(NEW(filter), update->filter);
    SET_IF_GIVEN(out, shape, update->shape);
    SET_IF_GIVEN(out, friction, update->friction);
    SET_IF_GIVEN(out, restitution, update->restitution);
    SET_IF_GIVEN(out, density, update->density);
    SET_IF_GIVEN(out, grip, update->grip);
    return raw_send(client, RAW_REQUEST(UPDATE_BODY, .update_body = out), route);
}

detent_request detent_destroy_body(detent_client *client, detent_ref body, const detent_route *route) {
    pb_destroy_body *out = NEW(destroy_body);
    out->body = build_ref(NEW(ref), body);
    return raw_send(client, RAW_REQUEST(DESTROY_BODY, .destroy_body = out), route);
}

detent_request detent_destroy_joint(detent_client *client, detent_ref joint, const detent_route *route) {
    pb_destroy_joint *out = NEW(destroy_joint);
    out->joint = build_ref(NEW(ref), joint);
    return raw_send(client, RAW_REQUEST(DESTROY_JOINT, .destroy_joint = out), route);
}

detent_request detent_explain(detent_client *client, detent_ref body, const detent_route *route) {
    pb_explain *out = NEW(explain);
    out->body = build_ref(NEW(ref), body);
    return raw_send(client, RAW_REQUEST(EXPLAIN, .explain = out), route);
}

detent_request detent_pause(detent_client *client, const detent_route *route) {
    return raw_send(client, RAW_REQUEST(PAUSE, .pause = NEW(pause)), route);
}

detent_request detent_resume(detent_client *client, const detent_route *route) {
    return raw_send(client, RAW_REQUEST(RESUME, .resume = NEW(resume)), route);
}

detent_request detent_spawn(detent_client *client, const char *body_json, const detent_route *route) {
    arena memory = {0};
    pb_body *body = parse(client, &pb_body_descriptor, body_json, "spawn", &memory);
    detent_request request = body ? raw_send(client, RAW_REQUEST(SPAWN, .spawn = body), route) : 0;
    arena_free(&memory);
    return request;
}

detent_request detent_spawn_vehicle(detent_client *client, const char *vehicle_json,
                                    const detent_route *route) {
    arena memory = {0};
    pb_vehicle *vehicle = parse(client, &pb_vehicle_descriptor, vehicle_json, "spawnVehicle", &memory);
    detent_request request =
        vehicle ? raw_send(client, RAW_REQUEST(SPAWN_VEHICLE, .spawn_vehicle = vehicle), route) : 0;
    arena_free(&memory);
    return request;
}

detent_request detent_create_joint(detent_client *client, const char *joint_json, const detent_route *route) {
    arena memory = {0};
    pb_joint *joint = parse(client, &pb_joint_descriptor, joint_json, "createJoint", &memory);
    detent_request request =
        joint ? raw_send(client, RAW_REQUEST(CREATE_JOINT, .create_joint = joint), route) : 0;
    arena_free(&memory);
    return request;
}

detent_request detent_batch(detent_client *client, const char *commands_json, const detent_route *route) {
    static const char opening[] = "{\"commands\": ", closing[] = "}";
    buffer text = {0};
    buffer_append(&text, opening, strlen(opening));
    buffer_append(&text, commands_json, strlen(commands_json));
    buffer_append(&text, closing, sizeof closing);
    arena memory = {0};
    pb_batch *batch = parse(client, &pb_batch_descriptor, (const char *)text.data, "batch", &memory);
    detent_request request = batch ? raw_send(client, RAW_REQUEST(BATCH, .batch = batch), route) : 0;
    arena_free(&memory);
    buffer_free(&text);
    return request;
}

detent_request detent_send_json(detent_client *client, const char *message_json, const detent_route *route) {
    arena memory = {0};
    pb_client_message *message = parse(client, &pb_client_message_descriptor, message_json, NULL, &memory);
    detent_request request = message ? raw_send(client, message, route) : 0;
    arena_free(&memory);
    return request;
}
