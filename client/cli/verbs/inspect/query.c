// The verbs that ask one question: what is in a place, or why a body does what it does.

#include "verb.h"

static bool check_query(const arguments *args, fault *why) {
    if (args->given.to + args->given.radius + args->given.box > 1)
        return fault_invalid(why, "", "give only one of --to, --radius and --box");
    return args->given.box || !args->given.angle || fault_invalid(why, "--angle", "needs --box");
}

// It points into `args`.
static detent_query_options options_of(const arguments *args) {
    return (detent_query_options){.mask = args->query_mask,
                                  .sensors = args->given.sensors,
                                  .ignore = &args->ignore,
                                  .ignore_count = args->given.ignore,
                                  .max_hits = args->max_hits,
                                  .tick = IF_GIVEN(args, tick),
                                  .player = args->viewer};
}

#define QUERY_OPTIONS                                                                                        \
    TAKES(sensors), TAKES(query_mask), TAKES(ignore), TAKES(max_hits), TAKES(tick), TAKES(viewer)

static detent_request ask(detent_client *client, const arguments *args) {
    const char *world = args->world;
    detent_query_options options = options_of(args);
    if (args->given.to)
        return detent_query_ray(client, world, args->position, args->to, &options);
    if (args->given.radius)
        return detent_query_circle(client, world, args->position, args->radius, &options);
    if (args->given.box)
        return detent_query_box(client, world, args->position, args->box, args->angle, &options);
    return detent_query_point(client, world, args->position, &options);
}

static exit_status print_hits(context *ctx, detent_request request, bool travels) {
    const detent_message *reply = context_await(ctx, request);
    if (!reply)
        return EXIT_FAILED;
    if (ctx->args.given.json || reply->hit_count == 0)
        return context_print(ctx, context_received_json(ctx), "nothing is there");

    table grid = table_start(travels ? "ID,NAME,DISTANCE,X,Y,NORMAL X,NORMAL Y" : "ID,NAME");
    for (size_t i = 0; i < reply->hit_count; i++) {
        const detent_hit *hit = &reply->hits[i];
        table_add(&grid, "%u %s", hit->body, hit->name);
        if (travels)
            table_add(&grid, "%.3f %.3f %.3f %.3f %.3f", hit->distance, hit->point.x, hit->point.y,
                      hit->normal.x, hit->normal.y);
    }
    table_print(grid);
    if (reply->more_hits)
        puts("and more; raise --max-hits to see them");
    return EXIT_OK;
}

static exit_status run_query(context *ctx) {
    return print_hits(ctx, ask(ctx->client, &ctx->args), ctx->args.given.to);
}

VERB(query, "query", "Find the bodies at a point, along a ray or in an area", .run = run_query,
     .uses = {WORLD, NEEDS(position), TAKES(to), TAKES(radius), TAKES(box), TAKES(angle), QUERY_OPTIONS},
     .details = "X Y is the point, the start of the ray or the centre of the area.",
     .examples = "query arena 1.75 1.75\nquery arena 0 1.75 --to 20 1.75 --max-hits 3\n"
                 "query arena 0 0 --box 10x2 --angle 45deg",
     .check = check_query);

static bool check_cast(const arguments *args, fault *why) {
    return args->given.cast_radius + args->given.cast_box + args->given.cast_capsule == 1 ||
           fault_invalid(why, "", "\"cast\" needs just one of --radius, --box and --capsule");
}

static exit_status run_cast(context *ctx) {
    const arguments *args = &ctx->args;
    detent_vec2 size = args->given.cast_box ? args->cast_box : args->cast_capsule;
    detent_shape shape = {.kind = args->given.cast_box       ? DETENT_SHAPE_BOX
                                  : args->given.cast_capsule ? DETENT_SHAPE_CAPSULE
                                                             : DETENT_SHAPE_CIRCLE,
                          .radius = args->cast_radius,
                          .width = size.x,
                          .height = size.y};
    detent_query_options options = options_of(args);
    detent_request request =
        detent_query_cast(ctx->client, args->world, &shape, args->position, args->end, args->angle, &options);
    return print_hits(ctx, request, true);
}

VERB(
    cast, "cast", "Find the bodies that a shape would hit on its way", .run = run_cast,
    .uses = {WORLD, NEEDS(position), NEEDS(end), TAKES(cast_radius), TAKES(cast_box), TAKES(cast_capsule),
             TAKES(angle), QUERY_OPTIONS},
    .details = "The shape's centre starts at X Y. Each hit says how far it went, and where they met.",
    .examples = "cast arena 0 0 20 0 --radius 0.5\ncast arena 0 0 0 -20 --box 2x1 --angle 45deg --max-hits 3",
    .check = check_cast);

static exit_status run_hidden(context *ctx) {
    return print_hits(ctx, detent_find_hidden(ctx->client, ctx->args.world, ctx->args.onlookers), false);
}

VERB(hidden, "hidden", "Find the bodies that a team cannot see", .run = run_hidden,
     .uses = {WORLD, NEEDS(onlookers)}, .details = "A team looks from all its seats, taken or not.",
     .examples = "hidden arena 1");

static exit_status run_explain(context *ctx) {
    detent_request request = detent_explain(ctx->client, ctx->args.body, &ctx->args.route);
    const detent_message *answer = detent_wait_explanation(ctx->client, request, ctx->timeout_ms);
    if (!answer)
        return context_fail(ctx);
    return context_print(ctx, context_received_json(ctx), "%s", answer->explanation->text);
}

VERB(explain, "explain", "Say why a body is, or is not, doing what it was told", .run = run_explain,
     .uses = {WORLD, BODY, AT_TICK},
     .details = "With --at-tick, waits for that tick, for as long as --timeout allows.",
     .examples = "explain track car1\nexplain arena crate1 --json");
