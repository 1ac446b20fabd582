// Turns the public structs and JSON text into the schema's requests.

#include "client.h"

#include "document.h"
#include "raw.h"

#include <string.h>

// The builders below fill in storage that the caller supplies, and return it or NULL for "absent".
#define NEW(type) (&(pb_##type){.base = PROTOBUF_C_MESSAGE_INIT(&pb_##type##_descriptor)})

// Sets an optional field unless the value is zero.
#define SET_LIMIT(message, field, has_case, value)                                                           \
    ((message)->has_##field##_case = (value) != 0 ? (has_case) : 0, (message)->field = (value))

static pb_ref *build_ref(pb_ref *out, detent_ref ref) {
    if (ref.name) {
        out->by_case = PB_REF_BY_NAME;
        out->name = (char *)ref.name;
    } else if (ref.id) {
        out->by_case = PB_REF_BY_ID;
        out->id = ref.id;
    }
    return out->by_case ? out : NULL;
}

static pb_vec2 *build_vec2(pb_vec2 *out, const detent_vec2 *vector) {
    if (!vector)
        return NULL;
    out->x = vector->x;
    out->y = vector->y;
    return out;
}

static pb_set_target_angle *build_angle(pb_set_target_angle *out, pb_ref *body,
                                        const detent_target_angle *target) {
    if (!target)
        return NULL;
    out->body = build_ref(body, target->body);
    out->target_case = PB_SET_TARGET_ANGLE_TARGET_ANGLE;
    out->angle = target->angle;
    SET_LIMIT(out, max_speed, PB_SET_TARGET_ANGLE_HAS_MAX_SPEED, target->max_speed);
    SET_LIMIT(out, max_acceleration, PB_SET_TARGET_ANGLE_HAS_MAX_ACCELERATION, target->max_acceleration);
    SET_LIMIT(out, max_torque, PB_SET_TARGET_ANGLE_HAS_MAX_TORQUE, target->max_torque);
    return out;
}

static pb_set_target_velocity *build_velocity(pb_set_target_velocity *out, pb_ref *body, pb_vec2 *velocity,
                                              const detent_target_velocity *target) {
    if (!target)
        return NULL;
    out->body = build_ref(body, target->body);
    out->target_case = PB_SET_TARGET_VELOCITY_TARGET_VELOCITY;
    out->velocity = build_vec2(velocity, &target->velocity);
    out->axes = (pb_axes)target->axes;
    SET_LIMIT(out, max_speed, PB_SET_TARGET_VELOCITY_HAS_MAX_SPEED, target->max_speed);
    SET_LIMIT(out, max_acceleration, PB_SET_TARGET_VELOCITY_HAS_MAX_ACCELERATION, target->max_acceleration);
    SET_LIMIT(out, max_force, PB_SET_TARGET_VELOCITY_HAS_MAX_FORCE, target->max_force);
    return out;
}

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

static detent_request send_to(detent_client *client, const char *world, pb_client_message *message) {
    return raw_send(client, message, &(detent_route){.world = world});
}

detent_request detent_ping(detent_client *client, const char *world) {
    return send_to(client, world, RAW_REQUEST(PING, .ping = NEW(ping)));
}

detent_request detent_list_worlds(detent_client *client) {
    return send_to(client, NULL, RAW_REQUEST(LIST_WORLDS, .list_worlds = NEW(list_worlds)));
}

detent_request detent_create_world(detent_client *client, const char *name,
                                   const detent_create_options *options) {
    detent_create_options given = options ? *options : (detent_create_options){0};
    arena memory = {0};
    pb_create_world *create = NEW(create_world);
    create->paused = given.paused;
    if (given.scene_json) {
        create->source_case = PB_CREATE_WORLD_SOURCE_SCENE;
        create->scene = parse(client, &pb_scene_descriptor, given.scene_json, "createWorld.scene", &memory);
    } else if (given.builtin_scene) {
        create->source_case = PB_CREATE_WORLD_SOURCE_BUILTIN_SCENE;
        create->builtin_scene = (char *)given.builtin_scene;
    }
    bool parsed = !given.scene_json || create->scene;
    detent_request request =
        parsed ? send_to(client, name, RAW_REQUEST(CREATE_WORLD, .create_world = create)) : 0;
    arena_free(&memory);
    return request;
}

detent_request detent_destroy_world(detent_client *client, const char *world) {
    return send_to(client, world, RAW_REQUEST(DESTROY_WORLD, .destroy_world = NEW(destroy_world)));
}

detent_request detent_join(detent_client *client, const char *world, const detent_join_options *options) {
    detent_join_options given = options ? *options : (detent_join_options){0};
    pb_join *join = NEW(join);
    join->take_seat = given.take_seat;
    join->seat = build_ref(NEW(ref), given.seat);
    join->all_events = given.all_events;
    return send_to(client, world, RAW_REQUEST(JOIN, .join = join));
}

detent_request detent_leave(detent_client *client) {
    return send_to(client, NULL, RAW_REQUEST(LEAVE, .leave = NEW(leave)));
}

detent_request detent_step(detent_client *client, const char *world, uint32_t ticks) {
    pb_step *step = NEW(step);
    step->has_ticks_case = PB_STEP_HAS_TICKS;
    step->ticks = ticks;
    return send_to(client, world, RAW_REQUEST(STEP, .step = step));
}

detent_request detent_send_input(detent_client *client, const detent_input *input,
                                 const detent_route *route) {
    pb_input *out = NEW(input);
    out->target_velocity = build_velocity(NEW(set_target_velocity), NEW(ref), NEW(vec2), input->velocity);
    out->target_angle = build_angle(NEW(set_target_angle), NEW(ref), input->angle);
    return raw_send(client, RAW_REQUEST(INPUT, .input = out), route);
}

detent_request detent_set_target_angle(detent_client *client, const detent_target_angle *target,
                                       const detent_route *route) {
    pb_set_target_angle *out = build_angle(NEW(set_target_angle), NEW(ref), target);
    return raw_send(client, RAW_REQUEST(SET_TARGET_ANGLE, .set_target_angle = out), route);
}

detent_request detent_set_target_velocity(detent_client *client, const detent_target_velocity *target,
                                          const detent_route *route) {
    pb_set_target_velocity *out = build_velocity(NEW(set_target_velocity), NEW(ref), NEW(vec2), target);
    return raw_send(client, RAW_REQUEST(SET_TARGET_VELOCITY, .set_target_velocity = out), route);
}

detent_request detent_clear_targets(detent_client *client, detent_ref body, detent_target_kind which,
                                    const detent_route *route) {
    pb_clear_targets *out = NEW(clear_targets);
    out->body = build_ref(NEW(ref), body);
    out->target = (pb_target_kind)which;
    return raw_send(client, RAW_REQUEST(CLEAR_TARGETS, .clear_targets = out), route);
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
    if (placement->angle) {
        out->has_angle_case = PB_TELEPORT_HAS_ANGLE;
        out->angle = *placement->angle;
    }
    if (placement->angular_velocity) {
        out->has_angular_velocity_case = PB_TELEPORT_HAS_ANGULAR_VELOCITY;
        out->angular_velocity = *placement->angular_velocity;
    }
    return raw_send(client, RAW_REQUEST(TELEPORT, .teleport = out), route);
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

detent_request detent_create_joint(detent_client *client, const char *joint_json, const detent_route *route) {
    arena memory = {0};
    pb_joint *joint = parse(client, &pb_joint_descriptor, joint_json, "createJoint", &memory);
    detent_request request =
        joint ? raw_send(client, RAW_REQUEST(CREATE_JOINT, .create_joint = joint), route) : 0;
    arena_free(&memory);
    return request;
}

detent_request detent_send_json(detent_client *client, const char *message_json, const detent_route *route) {
    arena memory = {0};
    pb_client_message *message = parse(client, &pb_client_message_descriptor, message_json, NULL, &memory);
    detent_request request = message ? raw_send(client, message, route) : 0;
    arena_free(&memory);
    return request;
}
