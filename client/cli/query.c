// Asks what is at a point, along a ray or in an area.

#include "table.h"
#include "verbs.h"

bool check_query(const arguments *args, fault *why) {
    if (args->given[OPT_TO] + args->given[OPT_RADIUS] + args->given[OPT_BOX] > 1)
        return fault_invalid(why, "", "give only one of --to, --radius and --box");
    return args->given[OPT_BOX] || !args->given[OPT_ANGLE] || fault_invalid(why, "--angle", "needs --box");
}

static detent_request ask(detent_client *client, const arguments *args) {
    const char *world = args->route.world;
    detent_query_options options = {.mask = args->mask,
                                    .sensors = args->given[OPT_SENSORS],
                                    .ignore = &args->other,
                                    .ignore_count = args->given[OPT_IGNORE],
                                    .max_hits = args->count,
                                    .tick = IF_GIVEN(args, OPT_TICK, tick),
                                    .player = args->player};
    if (args->given[OPT_TO])
        return detent_query_ray(client, world, args->position, args->point, &options);
    if (args->given[OPT_RADIUS])
        return detent_query_circle(client, world, args->position, args->radius, &options);
    if (args->given[OPT_BOX])
        return detent_query_box(client, world, args->position, args->area, args->angle, &options);
    return detent_query_point(client, world, args->position, &options);
}

exit_status run_query(job *work) {
    const detent_message *reply = job_await(work, ask(work->client, &work->args));
    if (!reply)
        return EXIT_FAILED;
    if (work->args.given[OPT_JSON] || reply->hit_count == 0)
        return job_print(work, job_received_json(work), "nothing is there");

    bool is_ray = work->args.given[OPT_TO];
    table grid = table_start(is_ray ? "ID,NAME,DISTANCE,X,Y,NORMAL X,NORMAL Y" : "ID,NAME");
    for (size_t i = 0; i < reply->hit_count; i++) {
        const detent_hit *hit = &reply->hits[i];
        table_number(&grid, 0, hit->body);
        table_text(&grid, hit->name);
        double numbers[] = {hit->distance, hit->point.x, hit->point.y, hit->normal.x, hit->normal.y};
        for (size_t n = 0; is_ray && n < COUNT_OF(numbers); n++)
            table_number(&grid, 3, numbers[n]);
    }
    table_print(&grid);
    if (reply->more_hits)
        puts("and more; raise --max-hits to see them");
    return EXIT_OK;
}
