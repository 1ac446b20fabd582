// A script of requests against a real world, with clients whose mirrors are checked against it. The same
// script then goes to a server, from several connections and roles: see served.h.
//
// If the first request creates a world, its scene is the one played in. `seq` says which client joins or
// changes its interest or is given a body, and `leave` makes that one stop reading, or start again. One that
// joins with `allEvents` is a spectator. With DETENT_TRACE set, each request is printed as JSON, with any
// refusal.

#include "fuzz.h"
#include "invariants.h"
#include "json_map.h"
#include "mirrored_world.h"
#include "pendulums.h"
#include "served.h"

enum { CLIENTS = 3, MAX_TICKS = 120, MAX_STEP = 40 };

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    setenv("CMOCKA_TEST_ABORT", "1", true); // for the assertions of test helpers, outside any test
    served_start();
    return 0;
}

static bool step(mirrored_world *mirrored, const pb_step *request) {
    sim *world = mirrored->world;
    for (uint32_t i = 0; i < PB_GET(request, ticks, 1) && i < MAX_STEP && sim_tick(world) < MAX_TICKS; i++) {
        bool stepped = sim_step(world);
        invariants_check_world(world);
        if (!stepped || publisher_is_due(&mirrored->publisher))
            mirrored_world_publish(mirrored, stepped);
        if (!stepped)
            break;
    }
    return true;
}

// Inputs and explanations are a player's if their client has a seat. The rest are a backend's.
static uint32_t body_owned_by(const viewer *client, pb_request_kind kind) {
    bool for_players = kind == PB_CLIENT_MESSAGE_REQUEST_INPUT || kind == PB_CLIENT_MESSAGE_REQUEST_EXPLAIN;
    return for_players && client->present ? client->reader.interest.seat : 0;
}

static bool command(mirrored_world *mirrored, const viewer *client, const pb_client_message *request,
                    fault *why) {
    sim *world = mirrored->world;
    sim_apply_due(world);
    invariants_check_world(world);
    sim_hash before = sim_state_hash(world);
    size_t joints = sim_joint_count(world), pendulums = sim_pendulum_count(world);

    pb_reply reply = PB_REPLY_INIT;
    if (sim_submit(world, request, TEST_WORLD_CLIENT, body_owned_by(client, request->request_case), &reply,
                   why)) {
        invariants_check_message(&reply.base);
        invariants_check_world(world);
        if (sim_is_paused(world))
            mirrored_world_publish(mirrored, false);
        return true;
    }
    insist(strcmp(sim_state_hash(world).text, before.text) == 0 && sim_event_count(world) == 0);
    insist(sim_joint_count(world) == joints && sim_pendulum_count(world) == pendulums);
    return false;
}

static bool query(sim *world, const pb_query *request, fault *why) {
    arena memory = {0};
    sim_hash before = sim_state_hash(world);
    pb_hits *found = sim_query(world, request, (sim_filter){0}, &memory, why);
    insist(strcmp(sim_state_hash(world).text, before.text) == 0);
    if (found) {
        invariants_check_message(&found->base);
        for (size_t i = 0; i < found->n_hits; i++)
            insist(sim_body_with_id(world, found->hits[i]->body));
    }
    arena_free(&memory);
    return found != NULL;
}

static bool join(mirrored_world *mirrored, viewer *client, const pb_join *request, fault *why) {
    const sim_entity *seat = request->seat ? sim_body_find(mirrored->world, request->seat, why) : NULL;
    interest wanted;
    if (!interest_read(mirrored->world, request->interest, seat || request->as_player, seat ? seat->id : 0,
                       &wanted, why))
        return false;
    if (client->present)
        mirrored_world_leave(mirrored, client);
    reader_profile profile = {encoding_of(request), request->all_events ? PB_ROLE_SPECTATOR : PB_ROLE_BACKEND,
                              NULL};
    if ((seat || request->as_player) && sim_check_player_id(mirrored->world, ++mirrored->last_client, why))
        profile.player = sim_join(mirrored->world, mirrored->last_client, PB_ROLE_PLAYER, "", wanted.seat);
    mirrored_world_add(mirrored, client, profile, &wanted);
    sim_clear_events(mirrored->world);
    return true;
}

static bool set_interest(mirrored_world *mirrored, viewer *client, const pb_interest *request, fault *why) {
    interest wanted;
    const interest *old = &client->reader.interest;
    if (!interest_read(mirrored->world, request, old->imposed.kind != SIM_AREA_NONE, old->seat, &wanted, why))
        return false;
    publisher_set_interest(&mirrored->publisher, &client->reader, &wanted);
    return true;
}

static bool give_body(sim *world, const viewer *client, pb_give_body request, fault *why) {
    request.player = client->present && client->reader.profile.player ? client->reader.profile.player->id : 0;
    bool given = sim_give_body(world, &request, why);
    sim_clear_events(world);
    return given;
}

static bool reset(mirrored_world *mirrored, fault *why) {
    arena memory = {0};
    const pb_scene *scene = sim_scene(mirrored->world, &memory, why);
    bool done = scene && sim_reset(mirrored->world, scene, why);
    if (done)
        mirrored_world_start_over(mirrored);
    sim_clear_events(mirrored->world);
    arena_free(&memory);
    return done;
}

static bool play(mirrored_world *mirrored, const pb_client_message *request, fault *why) {
    viewer *client = &mirrored->viewers[request->seq % CLIENTS];
    switch (request->request_case) {
    case PB_CLIENT_MESSAGE_REQUEST_STEP:
        return step(mirrored, request->step);
    case PB_CLIENT_MESSAGE_REQUEST_QUERY:
        return query(mirrored->world, request->query, why);
    case PB_CLIENT_MESSAGE_REQUEST_JOIN:
        return join(mirrored, client, request->join, why);
    case PB_CLIENT_MESSAGE_REQUEST_SET_INTEREST:
        return !client->present || set_interest(mirrored, client, request->set_interest, why);
    case PB_CLIENT_MESSAGE_REQUEST_GIVE_BODY:
        return give_body(mirrored->world, client, *request->give_body, why);
    case PB_CLIENT_MESSAGE_REQUEST_RESET_WORLD:
        return reset(mirrored, why);
    case PB_CLIENT_MESSAGE_REQUEST_LEAVE:
        client->stalled = !client->stalled;
        return true;
    default:
        return !sim_is_command(request) || command(mirrored, client, request, why);
    }
}

static const pb_scene *scene_of(const script *text) {
    static const pb_scene empty = PB_SCENE_INIT;
    if (text->count == 0 || text->requests[0]->request_case != PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD)
        return &empty;
    const pb_create_world *first = text->requests[0]->create_world;
    return first->source_case == PB_CREATE_WORLD_SOURCE_SCENE ? first->scene : &empty;
}

static void run(const script *text, sim *world, bool trace) {
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, world);
    sim_report_contacts(world, 0);
    for (size_t i = 0; i < text->count; i++) {
        fault why;
        if (trace)
            json_map_print(stderr, json_map_write(&text->requests[i]->base));
        if (!play(&mirrored, text->requests[i], &why) && trace)
            fprintf(stderr, "refused: %s\n", fault_describe(&why).text);
    }
    step(&mirrored, &(pb_step)PB_STEP_INIT);
    mirrored_world_publish(&mirrored, false);
    invariants_check_survey(world);
    mirrored_world_close(&mirrored);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    script text = script_read(data, size);
    fault why;
    sim *world = sim_create(scene_of(&text), &invariants_limits, &why);
    if (world) {
        run(&text, world, getenv("DETENT_TRACE"));
        served_play(&text, scene_of(&text));
    }
    arena_free(&text.memory);
    return 0;
}
