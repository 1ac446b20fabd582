// The verbs that ask one question: what is in a place, or why a body does what it does.

#include "verb.h"

static bool check_query(const arguments *args, fault *why) {
    if (args->given.to + args->given.radius + args->given.box > 1)
        return fault_invalid(why, "", "give only one of --to, --radius and --box");
    return args->given.box || !args->given.angle || fault_invalid(why, "--angle", "needs --box");
}

static detent_request ask(detent_client *client, const arguments *args) {
    const char *world = args->world;
    detent_query_options options = {.mask = args->query_mask,
                                    .sensors = args->given.sensors,
                                    .ignore = &args->ignore,
                                    .ignore_count = args->given.ignore,
                                    .max_hits = args->max_hits,
                                    .tick = IF_GIVEN(args, tick),
                                    .player = args->viewer};
    if (args->given.to)
        return detent_query_ray(client, world, args->position, args->to, &options);
    if (args->given.radius)
        return detent_query_circle(client, world, args->position, args->radius, &options);
    if (args->given.box)
        return detent_query_box(client, world, args->position, args->box, args->angle, &options);
    return detent_query_point(client, world, args->position, &options);
}

static exit_status run_query(context *ctx) {
    const detent_message *reply = context_await(ctx, ask(ctx->client, &ctx->args));
    if (!reply)
        return EXIT_FAILED;
    if (ctx->args.given.json || reply->hit_count == 0)
        return context_print(ctx, context_received_json(ctx), "nothing is there");

    bool is_ray = ctx->args.given.to;
    table grid = table_start(is_ray ? "ID,NAME,DISTANCE,X,Y,NORMAL X,NORMAL Y" : "ID,NAME");
    for (size_t i = 0; i < reply->hit_count; i++) {
        const detent_hit *hit = &reply->hits[i];
        table_add(&grid, "%u %s", hit->body, hit->name);
        if (is_ray)
            table_add(&grid, "%.3f %.3f %.3f %.3f %.3f", hit->distance, hit->point.x, hit->point.y,
                      hit->normal.x, hit->normal.y);
    }
    table_print(grid);
    if (reply->more_hits)
        puts("and more; raise --max-hits to see them");
    return EXIT_OK;
}

VERB(query, "query", "Find the bodies at a point, along a ray or in an area", .run = run_query,
     .uses = {WORLD, NEEDS(position), TAKES(to), TAKES(radius), TAKES(box), TAKES(angle), TAKES(sensors),
              TAKES(query_mask), TAKES(ignore), TAKES(max_hits), TAKES(tick), TAKES(viewer)},
     .details = "X Y is the point, the start of the ray or the centre of the area.",
     .examples = "query arena 1.75 1.75\nquery arena 0 1.75 --to 20 1.75 --max-hits 3\n"
                 "query arena 0 0 --box 10x2 --angle 45deg",
     .check = check_query);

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
