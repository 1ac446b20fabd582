// The commands that make and destroy joints.

#include "tables.h"

#include "capacity.h"
#include "joint_reading.h"
#include "joints.h"

COMMAND_DRAFT_FITS(joint_draft);

static bool validate_create(sim *world, const command *order, fault *why) {
    const pb_joint *source = order->request;
    return joint_read(order->draft, world, source, why) &&
           (!order->validate_only ||
            (check_ref(source->body_a, "bodyA", why) && check_ref(source->body_b, "bodyB", why)));
}

static bool check_create(sim *world, const command *order, fault *why) {
    const pb_joint *source = order->request;
    body *a = body_find(world, source->body_a, "bodyA", why);
    body *b = a ? body_find(world, source->body_b, "bodyB", why) : NULL;
    if (!b || !joint_check_ends(a, b, why))
        return false;
    physics_joint_def def = joint_place(order->draft, source, a, b);
    return joint_check_placed(&def, why) && capacity_check_joint(world, source->name, why);
}

static void create(sim *world, const command *order) {
    const pb_joint *source = order->request;
    body *a = body_get(world, source->body_a), *b = body_get(world, source->body_b);
    order->reply->result_case = PB_REPLY_RESULT_JOINT_ID;
    order->reply->joint_id =
        joint_create(world, source, joint_place(order->draft, source, a, b), a, b)->entity.id;
}

static const pb_ref *doomed(const command *order) {
    return ((const pb_destroy_joint *)order->request)->joint;
}

static bool validate_destroy(sim *world, const command *order, fault *why) {
    (void)world;
    return check_ref(doomed(order), "joint", why);
}

static bool check_destroy(sim *world, const command *order, fault *why) {
    return registry_find(&bodies_of(world)->joints, doomed(order), "joint", why) != NULL;
}

static void destroy(sim *world, const command *order) {
    joint_destroy(world, (joint *)registry_look_up(&bodies_of(world)->joints, doomed(order)));
}

const command_type joint_commands[] = {
    {COMMAND(CREATE_JOINT), validate_create, check_create, create, .scene = SCENE_JOINTS},
    {COMMAND(DESTROY_JOINT), validate_destroy, check_destroy, destroy},
    {0},
};
